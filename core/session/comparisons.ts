import type { EventOf, Fold } from './events';
import { isInRanges } from './rewinds';
import type { SessionState } from './session-state';

/** One message that went to several attempts. `seq` and `time` are those of its start. */
export interface ComparisonRecord extends Omit<EventOf<'compare.started'>, 'type' | 'offset' | 'ignorable'> {
  kept?: Pick<EventOf<'compare.kept'>, 'seq' | 'turn' | 'attempt' | 'changes'>;
  /** Its copies have gone, so nothing more can be kept. */
  isCleared?: boolean;
}

export const foldComparisons: Fold<SessionState> = (state, event) => {
  const latest = state.comparisons.at(-1);

  if (event.type === 'compare.started') {
    const { type: _type, offset: _offset, ignorable: _ignorable, ...record } = event;
    state.comparisons.push(record);
  }
  if (event.type === 'compare.kept' && latest)
    latest.kept = { seq: event.seq, turn: event.turn, attempt: event.attempt, changes: event.changes };
  if (event.type === 'compare.cleared' && latest) latest.isCleared = true;
  if (event.type === 'attempt.checked') state.hasPassed = event.isPassed;
  if (event.type === 'attempt.measured') state.hasPassed &&= event.changes.changedTests.length === 0;
};

export function keptIn(state: SessionState, { kept }: ComparisonRecord): ComparisonRecord['kept'] {
  return kept && !isInRanges(state.rewound, kept.seq) ? kept : undefined;
}

/** The comparison that is running or waits for a choice. A session has one at most. */
export function openComparison(state: SessionState): ComparisonRecord | undefined {
  const latest = state.comparisons.at(-1);
  if (!latest || latest.isCleared || isInRanges(state.rewound, latest.seq)) return undefined;
  return keptIn(state, latest) ? undefined : latest;
}

/** The comparison that a turn began. A rewound turn's number is used again. */
export function comparisonAt(
  { comparisons, rewound }: SessionState,
  turn: number,
): ComparisonRecord | undefined {
  return comparisons.findLast((each) => each.turn === turn && !isInRanges(rewound, each.seq));
}

/** A window shows the scoreboard, and has no use for the notice that tells other front ends of `/keep`. */
export function isForWindows({ message }: EventOf<'turn.notice'>): boolean {
  return message.key !== 'compare.ready';
}
