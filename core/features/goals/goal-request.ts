import type { Say } from '../../../resources/translations';
import { UserError } from '../../errors/user-error';
import { hideKeys } from '../../model/providers';
import type { GoalRequest } from '../../session/goal-parts';

export const DEFAULTS = { maxRounds: 10, maxMinutes: 60, maxCost: 10, checkMinutes: 15 };

/** The goal is repeated to the model after each compaction. More than this belongs in a file. */
const MAX_GOAL_LENGTH = 8000;

/** Such a line exits with 0 at once, whatever becomes of the command. */
export function endsInBackground(command: string): boolean {
  return /(?<![&\\>|])&(\s*disown)?[\s);]*(#[^\n'"]*)?$/.test(command);
}

/** Words of a sentence, which no command takes bare. */
const PROSE_WORD = /^(the|an|is|are|be|should|must|until|that|my|our|its|passes|works)$/i;

/** Sentences start with these, and a shell passes them whatever plain words follow. */
const ALWAYS_PASSES = /^(set|export|declare|unset|read|return|exit)$|^test \S+$|^touch up /;

/** Whether it describes a goal in words. A shell would run "set up the build" or "export the report", and exit with 0. */
function isProse(command: string): boolean {
  if (/[|&;<>$`"\\=#\n]|(^|\s)['-]/.test(command)) return false;

  const words = command.split(/\s+/);
  const [first = ''] = words;
  if (/^[^/.]*\p{Script=Han}[^/.]*$/u.test(first) || /^让|通过$/.test(command)) return true;
  return (
    [first, command].some((start) => ALWAYS_PASSES.test(start)) ||
    /\btests? (pass|passing|green)$/i.test(command) ||
    words.some((word) => PROSE_WORD.test(word))
  );
}

/** People mark a command as they would in a chat. In backticks, a shell would run the command's output. */
function unwrapped(command: string): string {
  return (
    /^(?:`+([^`]+)`+|"([^"/\\]+)"|'([^'/\\]+)'|“([^”]+)”)$/.exec(command)?.slice(1).join('').trim() ?? command
  );
}

/** What starts the work, where the user has given only a goal. */
export function goalMessage(say: Say, { command, criteria = '' }: GoalRequest): string {
  return command ? say('goal.start', { command }) : say('goal.startCriteria', { criteria });
}

/** Refuses a goal that could never give a true verdict, and trims the rest. */
export function checkedGoal(request: GoalRequest, keys: string[]): GoalRequest {
  const command = unwrapped(request.command?.trim() ?? '') || undefined;
  const criteria = request.criteria?.trim() || undefined;
  const text = command ?? criteria;

  if (text === undefined || (command && criteria)) throw new UserError('goal.oneCheck');
  if (text.length > MAX_GOAL_LENGTH || text.includes('\0'))
    throw new UserError('goal.tooLong', { limit: MAX_GOAL_LENGTH });
  if (command && endsInBackground(command)) throw new UserError('goal.background');
  if (hideKeys(text, keys) !== text) throw new UserError('goal.holdsKey');
  if (command && isProse(command)) throw new UserError('goal.prose');
  return { ...request, command, criteria };
}
