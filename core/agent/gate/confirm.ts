import { isDeepStrictEqual } from 'node:util';
import { changesNothing, isFileTouch, type Touch } from '../../permissions/effects';
import { judge, type Policy } from '../../permissions/policy';
import type { Verdict } from '../../permissions/verdict';
import { ToolError, type Drafts, type Preview } from '../../tools/tool';
import { realFolder } from '../../workspace/folder';
import type { Turn } from '../turn';
import { currentPolicy, touchesWithDoubts, verdictOn } from './judge';
import { Denial, type GateServices, type JudgedCall, type ToolCall } from './tool-call';

const CHANGED = 'The file changed while the user was deciding, so nothing was done. Read it again.';

/**
 * Checks again just before the call runs, since the user may have thought for minutes. It throws if the
 * call would now do something other than what was approved, and otherwise returns what it touches now.
 */
export async function confirm(
  turn: Turn,
  { call, judgement: approved }: JudgedCall,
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

/** Whether a call that waits would ask something else under this policy, or run elsewhere. */
export function isOutdated({ call, judgement }: JudgedCall, policy: Policy): boolean {
  const { effects, touches, verdict } = judgement;
  if (effects?.command && policy.isSandboxed !== judgement.policy.isSandboxed) return true;
  return !isDeepStrictEqual(questionsOf(verdict), questionsOf(verdictOn(call, touches, policy)));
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
export async function previewOf(
  { tool, args, context }: ToolCall,
  touches: Touch[],
  policy: Policy,
  drafts?: Drafts,
): Promise<Preview | undefined> {
  try {
    return await tool.preview?.(args, context, drafts);
  } catch (error) {
    const asReads = touches.filter(isFileTouch).map((touch): Touch => ({ ...touch, kind: 'read' }));
    if (asReads.length === 0 || judge(policy, tool.name, asReads).decision === 'allow') throw error;
    return undefined;
  }
}
