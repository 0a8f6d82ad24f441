import { phrase } from '../../../resources/translations';
import { errorText } from '../../errors/user-error';
import { hideKeys } from '../../model/providers';
import { validate } from '../../tools/arguments';
import { ToolError, type ToolContext } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import type { Feature } from '../feature';
import type { ToolCall } from './tool-call';
import type { Turn } from '../turn';

const MAX_DETAIL = 300;

type Reviewed = Omit<ToolCall, 'card' | 'context'>;

/**
 * Shows a call to each feature, and returns the same object if none changes it. If a feature throws
 * unexpectedly, the user is asked: a broken hook neither lets the call through nor blocks the tool.
 */
export async function review(
  turn: Turn,
  point: 'beforeCall' | 'beforeAsking',
  given: Reviewed,
  ids: ToolContext['ids'],
  features: Feature[],
): Promise<Reviewed> {
  const { tool } = given;
  let call = given;

  for (const feature of features) {
    if (call.ruling?.decision === 'deny') break;

    try {
      const answer = await feature[point]?.(turn, tool, call.args, ids);
      if (!answer) continue;

      const args = answer.args ? validate(tool, answer.args) : call.args;
      // A hook's approval no longer applies once the arguments are rewritten.
      const ruling = answer.ruling ?? (answer.args ? undefined : call.ruling);
      call = { tool, args, ruling, doubts: [...call.doubts, ...(answer.doubts ?? [])] };
    } catch (error) {
      if (error instanceof ToolError || turn.signal.aborted) throw error;

      const detail = clip(hideKeys(errorText(error), turn.keys), MAX_DETAIL);
      call = { ...call, doubts: [...call.doubts, phrase('reason.guardFailed', { detail })] };
    }
  }
  return call;
}
