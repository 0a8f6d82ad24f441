import { isDeepStrictEqual } from 'node:util';
import { phrase } from '../../../resources/translations';
import { lossesOf } from '../../permissions/cover';
import { changesNothing, isFileTouch, type Effects, type Touch } from '../../permissions/effects';
import { judge, type Policy } from '../../permissions/policy';
import type { Verdict } from '../../permissions/verdict';
import { touchesOf } from '../../permissions/touches';
import type { Card, Permit } from '../../session/events';
import { ToolError, type Preview, type ToolContext } from '../../tools/tool';
import { realFolder } from '../../workspace/folder';
import { requestFor } from './approval-request';
import type { ReviewedCall } from './call-review';
import {
  askUser,
  currentPolicy,
  Denial,
  denialOf,
  inheritsSandbox,
  recordDecision,
  type Case,
  type GateServices,
} from './decision';
import { firstAnswer, type Feature, type Turn } from '../feature';

const CHANGED = 'The file changed while the user was deciding, so nothing was done. Read it again.';

/** A call as it is put to the gate. */
export interface Candidate extends ReviewedCall {
  card: Card;
  context: ToolContext;
}

/** A call that has been judged. Nobody has been asked yet, and nothing is recorded. */
export interface Hearing {
  call: Candidate;
  judged: Case;
  leavesSandbox: boolean;
}

/** Leave to run one call. */
export interface Clearance extends Pick<Case, 'effects' | 'touches'> {
  permit: Permit;
  hasSideEffects: boolean;
  folders: string[];
  /** Set for a command that may run only in the sandbox. */
  isSandboxed: boolean;
  /** What the sandbox will keep it from changing. Features add to this until the command starts. */
  readOnly: string[];
  /**
   * Call this just before the call runs. The user may have thought for minutes, about this call or a
   * neighbour, and it throws if what was judged is no longer what would happen.
   */
  confirm(): Promise<void>;
}

export async function judgeCall(
  turn: Turn,
  call: Candidate,
  policy: Policy,
  services: GateServices & { features: Feature[] },
): Promise<Hearing> {
  const { tool, args, context } = call;
  const effects = tool.effects?.(args, turn.workspace, turn.session, turn.config);
  const touches = await touchesWithDoubts(call, effects, policy);
  const { decision, findings } = verdictOn(call, touches, policy);

  const couldBeSandboxed =
    effects?.command !== undefined && (policy.isSandboxed || (await inheritsSandbox(turn, policy, services)));
  const leavesSandbox = couldBeSandboxed && findings.some(({ isUnconfinable }) => isUnconfinable);
  const isSandboxed = (couldBeSandboxed && !leavesSandbox) || undefined;

  if (decision !== 'deny' && policy.mode !== 'bypass' && !touches.every(changesNothing)) {
    const { ids, progress } = context;
    const changing = {
      ids,
      effects,
      touches,
      folders: policy.folders,
      isSandboxed: Boolean(isSandboxed),
      progress,
    };
    const gaps = await firstAnswer(services.features, (each) =>
      each.gapsOf?.(turn, changing, decision === 'ask'),
    );
    touches.push(...lossesOf(gaps ?? [], policy.workspace));
  }

  const verdict = verdictOn(call, touches, policy);
  const judged = { tool: tool.name, call: context.ids.call, effects, touches, policy, verdict, isSandboxed };
  return { call, judged, leavesSandbox };
}

/** The one gate that every call passes. It throws unless the call may run. */
export async function passGate(
  turn: Turn,
  { call, judged, leavesSandbox }: Hearing,
  services: GateServices,
): Promise<Clearance> {
  const { context, ruling } = call;
  const { effects, touches, policy, verdict, isSandboxed = false } = judged;
  const isByHook = verdict.reason === ruling?.reason;

  let shown: Preview | undefined;
  if (verdict.decision === 'ask') {
    shown = await previewOf(call, touches, policy);
    const request = await requestFor(
      turn,
      { ...call, line: effects?.command?.line, leavesSandbox },
      verdict,
      shown,
    );

    turn.session.log.append({ type: 'call.asked', ...context.ids, reason: verdict.reason });
    const { answer, grants, folderGrants } = await askUser(turn, judged, request, turn.signal, services);
    turn.session.log.append({
      type: 'call.answered',
      ...context.ids,
      allowed: answer.decision === 'allow',
      grants,
      folderGrants,
    });

    const isPlan = effects?.plan !== undefined;
    if (answer.decision !== 'allow') throw denialOf(answer, isPlan);
    if (isPlan) turn.session.log.append({ type: 'session.changed', mode: answer.mode ?? 'normal' });
  } else {
    await recordDecision(
      turn,
      judged,
      { decision: verdict.decision, by: isByHook ? 'hook' : 'policy' },
      services,
    );
    if (verdict.decision === 'deny') throw new Denial(verdict.reason);
  }

  const clearance: Clearance = {
    permit: isByHook ? { by: 'hook', mode: policy.mode, reason: verdict.reason } : permitOf(verdict, policy),
    folders: policy.folders,
    hasSideEffects: !touches.every(changesNothing),
    isSandboxed,
    readOnly: [],
    effects,
    touches,

    async confirm() {
      // A write would otherwise make a renamed folder again under its old name.
      if (!touches.every(changesNothing)) await realFolder(policy.workspace);

      const losses = touches.filter(({ kind }) => kind === 'loss');
      const current = [...(await touchesWithDoubts(call, effects, policy)), ...losses];
      if (!isDeepStrictEqual(questionsOf(verdict), questionsOf(verdictOn(call, current, policy))))
        throw new ToolError(CHANGED);

      const preview = verdict.decision === 'ask' ? await previewOf(call, current, policy) : undefined;
      if (preview?.basis !== shown?.basis) throw new ToolError(CHANGED);

      const hasModeChanged = turn.session.state.mode !== policy.mode;
      const latest = hasModeChanged ? verdictOn(call, current, await currentPolicy(turn, services)) : verdict;
      if (latest.decision === 'deny') throw new Denial(latest.reason);
      clearance.touches = current;
    },
  };
  return clearance;
}

async function touchesWithDoubts(
  { doubts }: Candidate,
  effects: Effects | undefined,
  policy: Policy,
): Promise<Touch[]> {
  const questions = doubts.map((reason): Touch => ({ kind: 'question', target: '', reason }));
  return [...questions, ...(await touchesOf(effects, policy))];
}

/** A hook can deny anything, and can spare the user only the questions that an allow rule could. */
function verdictOn({ tool, ruling }: Candidate, touches: Touch[], policy: Policy): Verdict {
  const verdict = judge(policy, tool.name, touches);
  if (!ruling || verdict.decision === 'deny') return verdict;

  const stands = ruling.decision === 'deny' || (verdict.decision === 'ask' && isAllowable(verdict));
  return stands ? { ...verdict, ...ruling } : verdict;
}

function isAllowable({ findings }: Verdict): boolean {
  return findings.every(({ decision, isRoutine }) => decision === 'allow' || isRoutine);
}

/** A call that passed unasked is put down to the part of it that needed most: a rule, or else the mode. */
function permitOf({ decision, reason, findings }: Verdict, { mode }: Policy): Permit {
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

/** What the user has said yes to, if anything. */
function questionsOf({ findings }: Verdict): unknown[] {
  return findings
    .filter(({ decision }) => decision !== 'allow')
    .map(({ touch, reason }) => [touch.kind, touch.target, reason]);
}

/**
 * A preview that fails spares the user a pointless question. But why it fails tells the model what is
 * in the file, so where the model may not read that file unasked, the user is asked all the same.
 */
async function previewOf(
  { tool, args, context }: Candidate,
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
