import type { EventOf, LoggedEvent } from './events';
import type { SessionState } from './session-state';

/** A rewind that can still be undone, with what it replaced. */
export interface Undoable {
  seq: number;
  toTurn: number;
  replaced?: Pick<SessionState, 'turn' | 'todos' | 'ended' | 'pages' | 'rewoundPages' | 'context' | 'review'>;
}

export function isInRanges(ranges: SessionState['rewound'], seq: number): boolean {
  return ranges.some(([from, to]) => seq >= from && seq < to);
}

/** Whether an event belongs to a turn that has left the conversation. */
export function isRewound({ rewound }: SessionState, event: LoggedEvent): boolean {
  return 'turn' in event && isInRanges(rewound, event.seq);
}

export function foldRewind(
  state: SessionState,
  { seq, toTurn, conversation }: EventOf<'session.rewound'>,
): void {
  const { turn, todos, ended, pages, rewoundPages, context, review } = state;
  state.undoable = [
    ...state.undoable,
    { seq, toTurn, replaced: conversation && { turn, todos, ended, pages, rewoundPages, context, review } },
  ];
  if (!conversation) return;

  const { from, rewound, ...earlier } = conversation;
  state.rewound = [...(rewound ?? state.rewound), [from, seq]];
  // The way back from another answer is to choose again.
  if (rewound) state.undoable = [];

  const allPages = [...pages, ...rewoundPages].sort((a, b) => a.seq - b.seq);
  Object.assign(state, earlier, {
    pages: allPages.filter((page) => !isInRanges(state.rewound, page.seq)),
    rewoundPages: allPages.filter((page) => isInRanges(state.rewound, page.seq)),
    context: null,
    review: null,
  });
}

export function foldUndo(state: SessionState): void {
  const latest = state.undoable.at(-1);
  state.undoable = state.undoable.slice(0, -1);
  state.rewound = state.rewound.filter(([, to]) => to !== latest?.seq);
  Object.assign(state, latest?.replaced);
}
