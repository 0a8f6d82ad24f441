import { z } from 'zod';
import { phrase, type Phrase } from '../../../resources/translations';
import { phraseSchema } from '../../errors/user-error';
import { goalSchema, roundSchema, testChangesSchema, type TestChanges } from '../../session/goal-parts';
import type { Session } from '../../session/session';
import { readGoals, type GoalState } from './goal-state';

const MAX_NAMED = 5;

const shownRound = roundSchema.omit({ failure: true, files: true });

/** A goal as the card, `cairn run --json` and the API show it. */
export const goalReportSchema = goalSchema.extend({
  id: z.string(),
  status: z.enum(['active', 'paused', 'met', 'cleared']),
  isOpinion: z.boolean().describe("Set for written criteria, whose verdict is a model's opinion"),
  reason: phraseSchema.optional().describe('Why it is paused'),
  rounds: z.array(shownRound),
  isBegun: z.boolean().describe('Whether a turn has worked towards it'),
  lastRound: z.int().describe('The round after which it pauses'),
  workedMs: z.number(),
  cost: z.number(),
  testsChanged: z.boolean().describe("Whether tests or the check's script were changed, beyond adding tests"),
  tests: testChangesSchema,
});
export type GoalReport = z.infer<typeof goalReportSchema>;

/** The session's latest goal. */
export async function goalReport(session: Session): Promise<GoalReport | null> {
  const goal = (await readGoals(session)).at(-1);
  return goal ? reportOf(goal) : null;
}

/** With a `turn`, the goal as that turn left it. Time and cost are always the whole goal's. */
export function reportOf(goal: GoalState, turn?: number): GoalReport {
  const { id, command, criteria, maxRounds, maxMinutes, maxCost, checkMinutes, used, usedBefore } = goal;
  const upTo = <Item extends { turn: number }>(items: Item[]): Item[] =>
    items.filter((item) => item.turn <= (turn ?? Infinity));

  const { changes = [], omitted = 0, isPartial = false } = upTo(goal.comparisons).at(-1) ?? {};
  const pause = goal.pauses.findLast((each) => each.turn === (turn ?? each.turn));
  let { status } = goal;
  if (turn !== undefined && goal.turns.some((later) => later > turn)) status = 'active';
  if (turn !== undefined && pause) status = 'paused';

  return {
    id,
    command,
    criteria,
    maxRounds,
    maxMinutes,
    maxCost,
    checkMinutes,
    status,
    isOpinion: command === undefined,
    reason: status === 'paused' ? pause?.reason : undefined,
    rounds: upTo(goal.rounds).map((round) => shownRound.parse(round)),
    isBegun: goal.turns.length > 0,
    lastRound: usedBefore.rounds + maxRounds,
    workedMs: used.ms,
    cost: used.cost,
    testsChanged: changes.some(({ isAlarming }) => isAlarming),
    tests: { changes, omitted, isPartial },
  };
}

/** Whether a notice is the one that says so, which a front end that shows few notices should still show. */
export function isGoalMet({ key }: Phrase): boolean {
  return key === phrase('goal.metByCheck').key || key === phrase('goal.metByOpinion').key;
}

/** What the user must know before they trust the check, if anything. */
export function testsWarning({ changes, isPartial }: TestChanges): Phrase | undefined {
  const paths = changes.filter(({ isAlarming }) => isAlarming).map(({ path }) => path);
  if (paths.length === 0) return isPartial ? phrase('goal.testsUnknown') : undefined;

  const names = [...paths.slice(0, MAX_NAMED), ...(paths.length > MAX_NAMED ? ['…'] : [])].join(', ');
  return phrase('goal.testsChangedIn', { names });
}
