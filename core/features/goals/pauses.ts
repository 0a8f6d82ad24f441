import { phrase, type Phrase } from '../../../resources/translations';
import { amountText } from '../../../resources/translations/cost-text';
import type { Turn } from '../../agent/turn';
import type { TurnEnd } from '../../session/events';
import type { GoalState } from './goal-state';

/** Ends the turn with the goal unmet. */
export function pause({ session, number }: Turn, { id }: GoalState, reason: Phrase): TurnEnd {
  session.log.append({ type: 'goal.paused', turn: number, id, reason });
  return { outcome: 'limit', problem: { message: reason, remedy: 'retry' } };
}

/** These are looked at between steps, so a goal can pass one by a step. */
export function limitReached({ used, usedBefore, maxMinutes, maxCost }: GoalState): Phrase | undefined {
  if (used.ms - usedBefore.ms >= maxMinutes * 60_000)
    return phrase('goal.timeLimit', { minutes: Number(maxMinutes.toPrecision(3)) });
  if (used.cost - usedBefore.cost >= maxCost)
    return phrase('goal.costLimit', { cost: amountText(used.cost), limit: maxCost });
  return undefined;
}
