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

/** What starts the work, where the user has given only a goal. */
export function goalMessage(say: Say, { command, criteria = '' }: GoalRequest): string {
  return command ? say('goal.start', { command }) : say('goal.startCriteria', { criteria });
}

/** Refuses a goal that could never give a true verdict, and trims the rest. */
export function checkedGoal(request: GoalRequest, keys: string[]): GoalRequest {
  const command = request.command?.trim() || undefined;
  const criteria = request.criteria?.trim() || undefined;
  const text = command ?? criteria;

  if (text === undefined || (command && criteria)) throw new UserError('goal.oneCheck', {}, 'settings');
  if (text.length > MAX_GOAL_LENGTH || text.includes('\0'))
    throw new UserError('goal.tooLong', { limit: MAX_GOAL_LENGTH }, 'settings');
  if (command && endsInBackground(command)) throw new UserError('goal.background', {}, 'settings');
  if (hideKeys(text, keys) !== text) throw new UserError('goal.holdsKey', {}, 'settings');
  return { ...request, command, criteria };
}
