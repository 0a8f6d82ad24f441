import type { GoalRequest } from '../../core/view-models/types';
import { getDraft, putDraft } from '../drafts/draft-store';
import { sessionKey } from '../drafts/message-drafts';

export const LIMITS = ['maxRounds', 'maxMinutes', 'maxCost', 'checkMinutes'] as const;

/** A goal as a form holds it. A limit that is empty has its default. */
export type GoalChoice = { kind: 'none' | 'command' | 'criteria' } & Record<
  'command' | 'criteria' | (typeof LIMITS)[number],
  string
>;

export function goalChoiceOf(goal: GoalRequest | undefined): GoalChoice {
  const { command = '', criteria = '', maxRounds, maxMinutes, maxCost, checkMinutes } = goal ?? {};
  const kind = criteria ? 'criteria' : 'command';

  return {
    kind: goal ? kind : 'none',
    command,
    criteria,
    maxRounds: String(maxRounds ?? ''),
    maxMinutes: String(maxMinutes ?? ''),
    maxCost: String(maxCost ?? ''),
    checkMinutes: String(checkMinutes ?? ''),
  };
}

export function goalRequestOf(choice: GoalChoice): GoalRequest | undefined {
  if (choice.kind === 'none') return undefined;

  const limits = LIMITS.filter((name) => choice[name] !== '').map(
    (name) => [name, Number(choice[name])] as const,
  );
  return { [choice.kind]: choice[choice.kind], ...Object.fromEntries(limits) };
}

/** The goal of the session that has not had its first message yet. */
export function firstGoal(): GoalRequest | undefined {
  const stored = getDraft(sessionKey(null, 'goal'));
  return typeof stored === 'object' && stored !== null ? { ...stored } : undefined;
}

export function keepFirstGoal(goal: GoalRequest | undefined): void {
  putDraft(sessionKey(null, 'goal'), goal);
}
