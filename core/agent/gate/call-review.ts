import { phrase, type Phrase } from '../../../resources/translations';
import { errorText } from '../../errors/user-error';
import { hideKeys } from '../../model/providers';
import { validate } from '../../tools/registry';
import { ToolError, type Tool, type ToolContext } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import type { Feature, Ruling, Turn } from '../feature';

const MAX_DETAIL = 300;

/** A call with valid arguments, and what features have said of it so far. */
export interface ReviewedCall {
  tool: Tool;
  args: unknown;
  /** Why the user must be asked, whatever the policy says. */
  doubts: Phrase[];
  ruling?: Ruling;
}

/**
 * Puts a call to each feature, and gives the very same object if none has a word to say. A guard that
 * breaks neither lets the call through nor locks the tool: the user is asked.
 */
export async function reviewCall(
  turn: Turn,
  point: 'beforeCall' | 'beforeAsking',
  given: ReviewedCall,
  ids: ToolContext['ids'],
  features: Feature[],
): Promise<ReviewedCall> {
  const { tool } = given;
  let call = given;

  for (const feature of features) {
    if (call.ruling?.decision === 'deny') break;

    try {
      const review = await feature[point]?.(turn, tool, call.args, ids);
      if (!review) continue;

      const args = review.args ? validate(tool, review.args) : call.args;
      // Leave that was given for some arguments says nothing of others.
      const ruling = review.ruling ?? (review.args ? undefined : call.ruling);
      call = { tool, args, ruling, doubts: [...call.doubts, ...(review.doubts ?? [])] };
    } catch (error) {
      if (error instanceof ToolError || turn.signal.aborted) throw error;

      const detail = clip(hideKeys(errorText(error), turn.keys), MAX_DETAIL);
      call = { ...call, doubts: [...call.doubts, phrase('reason.guardFailed', { detail })] };
    }
  }
  return call;
}
