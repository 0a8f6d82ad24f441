import { callsOf, NO_USAGE, textOf, type Usage } from '../../core/model/protocol';
import type { Fold } from '../../core/session/events';

/** What one run did, as opposed to its whole session. */
export interface TurnSummary {
  sessionId: string;
  /** The text of the latest reply if it called no tool. In a turn that ends well, this is the answer. */
  lastWords: string;
  steps: number;
  denied: number;
  usage: Usage;
}

export function emptySummary(sessionId: string): TurnSummary {
  return { sessionId, lastWords: '', steps: 0, denied: 0, usage: { ...NO_USAGE } };
}

export const foldSummary: Fold<TurnSummary> = (summary, event) => {
  if (event.type === 'step.started') summary.steps++;
  if (event.type === 'call.finished' && event.outcome === 'denied') summary.denied++;
  if (event.type !== 'step.replied') return;

  summary.lastWords = callsOf(event.blocks).length === 0 ? textOf(event.blocks) : '';
  for (const kind of Object.keys(NO_USAGE) as (keyof Usage)[]) summary.usage[kind] += event.usage[kind];
};
