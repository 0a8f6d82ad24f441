import { isDeepStrictEqual } from 'node:util';
import { phrase, type Phrase } from '../../resources/translations';
import { changesNothing, isFileTouch, type Touch } from '../permissions/effects';
import { judge, type Policy } from '../permissions/policy';
import type { Verdict } from '../permissions/verdict';
import { touchesOf } from '../permissions/touches';
import type { Card, Permit } from '../session/events';
import { ToolError, type Preview, type Tool, type ToolContext } from '../tools/tool';
import { requestFor } from './approval-request';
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
import type { Turn } from './feature';

const CHANGED = 'The file changed while the user was deciding, so nothing was done. Read it again.';

/** A call whose arguments are valid and final. */
export interface Candidate {
  tool: Tool;
  args: unknown;
  card: Card;
  /** Why the user must be asked, whatever the policy says. */
  doubts: Phrase[];
  context: ToolContext;
}

/** Leave to run one call. */
export interface Clearance extends Pick<Case, 'effects' | 'touches'> {
  permit: Permit;
  hasSideEffects: boolean;
  /** Set for a command that may run only in the sandbox. */
  isSandboxed: boolean;
  /**
   * Call this just before the call runs. The user may have thought for minutes, about this call or a
   * neighbour, and it throws if what was judged is no longer what would happen.
   */
  confirm(): Promise<void>;
}

/** The one gate that every call passes. It throws unless the call may run. */
export async function passGate(
  turn: Turn,
  call: Candidate,
  policy: Policy,
  services: GateServices,
): Promise<Clearance> {
  const { tool, args, context } = call;
  const effects = tool.effects?.(args, turn.workspace, turn.session, turn.config);
  const doubts = call.doubts.map((reason): Touch => ({ kind: 'question', target: '', reason }));
  const resolve = async (): Promise<Touch[]> => [...doubts, ...(await touchesOf(effects, policy))];

  const touches = await resolve();
  const verdict = judge(policy, tool.name, touches);

  const couldBeSandboxed =
    effects?.command !== undefined && (policy.isSandboxed || (await inheritsSandbox(turn, services)));
  const leavesSandbox = couldBeSandboxed && verdict.findings.some(({ isUnconfinable }) => isUnconfinable);
  const isSandboxed = couldBeSandboxed && !leavesSandbox;
  const judged: Case = {
    tool: tool.name,
    call: context.ids.call,
    effects,
    touches,
    policy,
    verdict,
    isSandboxed: isSandboxed || undefined,
  };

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
    await recordDecision(turn, judged, { decision: verdict.decision, by: 'policy' }, services);
    if (verdict.decision === 'deny') throw new Denial(verdict.reason);
  }

  return {
    permit: permitOf(verdict, policy),
    hasSideEffects: !touches.every(changesNothing),
    isSandboxed,
    effects,
    touches,

    async confirm() {
      const current = await resolve();
      if (!isDeepStrictEqual(questionsOf(verdict), questionsOf(judge(policy, tool.name, current))))
        throw new ToolError(CHANGED);

      const preview = verdict.decision === 'ask' ? await previewOf(call, current, policy) : undefined;
      if (preview?.basis !== shown?.basis) throw new ToolError(CHANGED);

      const hasModeChanged = turn.session.state.mode !== policy.mode;
      const latest = hasModeChanged
        ? judge(await currentPolicy(turn, services), tool.name, current)
        : verdict;
      if (latest.decision === 'deny') throw new Denial(latest.reason);
    },
  };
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
