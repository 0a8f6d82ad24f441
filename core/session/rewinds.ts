import type { EventOf, LoggedEvent } from './events';
import type { SessionState } from './session-state';

/** A rewind that can still be undone, with what it replaced. */
export interface Undoable {
  seq: number;
  toTurn: number;
  replaced?: Pick<SessionState, 'turn' | 'todos' | 'ended' | 'pages' | 'context' | 'review'>;
}

/** Whether an event belongs to a turn that has left the conversation. */
export function isRewound({ rewound }: SessionState, event: LoggedEvent): boolean {
  return 'turn' in event && rewound.some(([from, to]) => event.seq >= from && event.seq < to);
}

export function foldRewind(
  state: SessionState,
  { seq, toTurn, conversation }: EventOf<'session.rewound'>,
): void {
  const { turn, todos, ended, pages, context, review } = state;
  state.undoable = [
    ...state.undoable,
    { seq, toTurn, replaced: conversation && { turn, todos, ended, pages, context, review } },
  ];
  if (!conversation) return;

  const { from, ...earlier } = conversation;
  state.rewound = [...state.rewound, [from, seq]];
  Object.assign(state, earlier, {
    pages: pages.filter((page) => page.seq < from),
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
