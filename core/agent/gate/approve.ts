import { isDeepStrictEqual } from 'node:util';
import { phrase, translate } from '../../../resources/translations';
import type { ApprovalRequest, Resolution } from '../../permissions/approval-broker';
import { audit, type AuditEntry } from '../../permissions/audit-log';
import { changesNothing, isFileTouch, type Touch } from '../../permissions/effects';
import { judge, type Policy } from '../../permissions/policy';
import type { Verdict } from '../../permissions/verdict';
import type { Permit } from '../../session/events';
import { ToolError, type Preview } from '../../tools/tool';
import { realFolder } from '../../workspace/folder';
import type { RanCall } from '../call-hooks';
import type { Turn } from '../turn';
import { requestFor } from './approval-request';
import { currentPolicy, touchesWithDoubts, verdictOn } from './judge';
import { Denial, type GateServices, type Judgement, type ToolCall } from './tool-call';

const CHANGED = 'The file changed while the user was deciding, so nothing was done. Read it again.';

/** Asks the user if the verdict says so, and audits the decision. It throws unless the call may run. */
export async function approve(
  turn: Turn,
  call: ToolCall,
  judgement: Judgement,
  services: GateServices,
): Promise<Judgement> {
  const { effects, touches, policy, verdict, leavesSandbox } = judgement;
  const { log } = turn.session;
  const { ids } = call.context;
  const named = { tool: call.tool, ids };

  if (verdict.decision !== 'ask') {
    const by = verdict.reason === call.ruling?.reason ? 'hook' : 'policy';
    await recordDecision(turn, named, judgement, { decision: verdict.decision, by }, services);
    if (verdict.decision === 'deny') throw new Denial(verdict.reason);
    return judgement;
  }

  const preview = await previewOf(call, touches, policy);
  const request = await requestFor(
    turn,
    { ...call, line: effects?.command?.line, leavesSandbox },
    verdict,
    preview,
  );

  log.append({ type: 'call.asked', ...ids, reason: verdict.reason });
  const { answer, ...grants } = await askUser(turn, named, judgement, request, turn.signal, services);
  log.append({ type: 'call.answered', ...ids, allowed: answer.decision === 'allow', ...grants });

  const isPlan = effects?.plan !== undefined;
  if (answer.decision !== 'allow') throw denialOf(answer, isPlan);
  if (isPlan) log.append({ type: 'session.changed', mode: answer.mode ?? 'normal' });
  return { ...judgement, preview };
}

/**
 * Checks again just before the call runs, since the user may have thought for minutes. It throws if the
 * call would now do something other than what was approved, and otherwise returns what it touches now.
 */
export async function confirm(
  turn: Turn,
  call: ToolCall,
  approved: Judgement,
  services: GateServices,
): Promise<Touch[]> {
  const { effects, touches, policy, verdict } = approved;

  // If the folder was renamed, a write would create it again under its old name.
  if (!touches.every(changesNothing)) await realFolder(policy.workspace);

  const losses = touches.filter(({ kind }) => kind === 'loss');
  const current = [...(await touchesWithDoubts(call, effects, policy)), ...losses];
  if (!isDeepStrictEqual(questionsOf(verdict), questionsOf(verdictOn(call, current, policy))))
    throw new ToolError(CHANGED);

  const preview = verdict.decision === 'ask' ? await previewOf(call, current, policy) : undefined;
  if (preview?.basis !== approved.preview?.basis) throw new ToolError(CHANGED);

  const hasModeChanged = turn.session.state.mode !== policy.mode;
  const latest = hasModeChanged ? verdictOn(call, current, await currentPolicy(turn, services)) : verdict;
  if (latest.decision === 'deny') throw new Denial(latest.reason);
  return current;
}

/** Who allowed the call, for the log. An allow rule is named ahead of the mode. */
export function permitOf({ ruling }: ToolCall, { verdict, policy: { mode } }: Judgement): Permit {
  const { decision, reason, findings } = verdict;
  if (reason === ruling?.reason) return { by: 'hook', mode, reason };
  if (decision === 'ask') return { by: 'user', mode, reason };

  const reasons = findings.map((finding) => finding.reason);
  const rule = reasons.find(({ key }) => key === phrase('reason.allowRule').key);
  if (rule) return { by: 'rule', mode, reason: rule };
  return {
    by: 'mode',
    mode,
    reason: reasons.find(({ key }) => key !== phrase('reason.readOnly').key) ?? reason,
  };
}

export function recordDecision(
  { session, workspace, keys }: Turn,
  { tool, ids }: Pick<RanCall, 'tool' | 'ids'>,
  { effects, policy, verdict, isSandboxed }: Judgement,
  outcome: Pick<AuditEntry, 'decision' | 'by' | 'granted'>,
  { home }: GateServices,
): Promise<void> {
  const where = { session: session.id, call: ids.call, folder: workspace, mode: policy.mode };
  return audit(
    home,
    { ...where, tool: tool.name, effects, ...outcome, reason: translate('en', verdict.reason), isSandboxed },
    keys,
  );
}

/**
 * Asks the user, audits the answer, and saves a grant for the project or a subagent's parent.
 * It returns the grants that the caller must log for this session.
 */
export async function askUser(
  turn: Turn,
  call: Pick<RanCall, 'tool' | 'ids'>,
  judgement: Judgement,
  request: ApprovalRequest,
  signal: AbortSignal,
  services: GateServices,
): Promise<{ answer: Resolution; grants?: string[]; folderGrants?: string[] }> {
  const { policy, touches } = judgement;
  const isCoveredBy = (rules: string[]): boolean =>
    judge({ ...policy, allow: [...policy.allow, ...rules] }, call.tool.name, touches).decision === 'allow';

  const asking = services.approvals.ask(request, isCoveredBy, signal, turn.isUnattended);
  const answer = await asking.catch(async (error: unknown) => {
    await recordDecision(turn, call, judgement, { decision: 'deny', by: 'stop' }, services);
    throw error;
  });

  if (answer.decision !== 'allow') {
    const by = answer.decision === 'deny' ? 'user' : answer.decision;
    await recordDecision(turn, call, judgement, { decision: 'deny', by }, services);
    return { answer };
  }

  const { remember } = answer;
  await recordDecision(turn, call, judgement, { decision: 'allow', by: 'user', granted: remember }, services);
  if (!remember) return { answer };

  if (remember.scope === 'project' && request.hasFolder) {
    await services.projects.update(turn.workspace, (project) => {
      project.grants = [...new Set([...project.grants, ...remember.rules])];
    });
    return { answer, folderGrants: remember.rules };
  }

  const { root } = turn.session;
  if (root === turn.session) return { answer, grants: remember.rules };

  await root.withLock(() => {
    root.log.append({ type: 'grants.set', grants: [...root.state.grants, ...remember.rules] });
    return root.log.sync();
  });
  return { answer };
}

function denialOf(answer: Exclude<Resolution, { decision: 'allow' }>, isPlan: boolean): Denial {
  const message = answer.decision === 'deny' ? answer.message?.trim() : undefined;
  const said = message ? `They say: ${message}` : undefined;

  if (answer.decision !== 'deny') {
    const reason = phrase(answer.decision === 'timeout' ? 'reason.byTimeout' : 'reason.byNobody');
    return new Denial(reason, isPlan ? 'Give the plan as your answer, and change nothing.' : undefined);
  }
  if (isPlan) return new Denial(phrase('reason.planSentBack'), said ?? 'Ask what they want changed.');
  return new Denial(phrase('reason.byUser'), said);
}

/** What the user has said yes to, if anything. */
function questionsOf({ findings }: Verdict): unknown[] {
  return findings
    .filter(({ decision }) => decision !== 'allow')
    .map(({ touch, reason }) => [touch.kind, touch.target, reason]);
}

/**
 * If the preview fails, the call fails without a question. The error can reveal what a file holds, though,
 * so the user is still asked when the model may not read that file freely.
 */
async function previewOf(
  { tool, args, context }: ToolCall,
  touches: Touch[],
  policy: Policy,
): Promise<Preview | undefined> {
  try {
    return await tool.preview?.(args, context);
  } catch (error) {
    const asReads = touches.filter(isFileTouch).map((touch): Touch => ({ ...touch, kind: 'read' }));
    if (asReads.length === 0 || judge(policy, tool.name, asReads).decision === 'allow') throw error;
    return undefined;
  }
}
