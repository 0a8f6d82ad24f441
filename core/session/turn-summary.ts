import { callsOf, textOf } from '../model/protocol';
import { addSpend, NO_SPEND, type Spend } from '../model/usage';
import type { Fold, LoggedEvent } from './events';

/** What one turn did, as opposed to its whole session. */
export interface TurnSummary {
  sessionId: string;
  /** The text of the latest reply if it called no tool. In a turn that ends well, this is the answer. */
  lastWords: string;
  /** Whether the next reply is the rest of `lastWords`. */
  isToBeContinued: boolean;
  /** The model of the latest step. */
  model: { provider: string; model: string } | null;
  steps: number;
  /** Subagents' calls count too, so whoever follows their logs keeps this. */
  denied: number;
  spend: Spend;
  isWorkflow?: boolean;
}

export function emptySummary(sessionId: string): TurnSummary {
  return {
    sessionId,
    lastWords: '',
    isToBeContinued: false,
    model: null,
    steps: 0,
    denied: 0,
    spend: NO_SPEND,
  };
}

/** Whether the next reply is the rest of the last, which was cut off or paused. `was` is the answer before `event`. */
export function continuesReply(event: LoggedEvent, was = false): boolean {
  if (event.type === 'context.nudge') return event.joins ?? false;
  if (event.type === 'step.replied')
    return event.stop.reason === 'pause' && callsOf(event.blocks).length === 0;
  return was && event.type !== 'turn.started';
}

export const foldSummary: Fold<TurnSummary> = (summary, event) => {
  if ('isAside' in event && event.isAside) return;

  const before = summary.isToBeContinued ? summary.lastWords : '';
  summary.isToBeContinued = continuesReply(event, summary.isToBeContinued);

  if (event.type === 'step.started') summary.model = { provider: event.provider, model: event.model };
  if (event.type === 'workflow.started') summary.isWorkflow = true;
  if (event.type === 'aside.replied' || event.type === 'agent.spent')
    summary.spend = addSpend(summary.spend, event);
  if (event.type === 'step.replied' && event.isScripted) summary.lastWords = textOf(event.blocks);
  if (event.type !== 'step.replied' || event.isScripted) return;

  summary.lastWords = callsOf(event.blocks).length === 0 ? before + textOf(event.blocks) : '';
  summary.spend = addSpend(summary.spend, event);
  summary.steps++;
};
