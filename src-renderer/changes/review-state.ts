import { autorun, observable, runInAction } from 'mobx';
import type { GitScope } from '../../core/view-models/types';

const STORAGE_KEY = 'cairn-comments';
const VERSION = 1;

export interface LinePlace {
  name: string;
  side: 'old' | 'new';
  line: number;
  /** The line's text, which still tells the agent what was meant once the numbers have moved. */
  quote: string;
  /** In a document, the place that stands for the line's number. */
  where?: string;
}

export interface Comment extends LinePlace {
  text: string;
}

/** Where the reader is in a session's changes. It outlasts a jump to the trajectory or another session. */
export interface Review {
  /** 0 is the whole session. */
  turn: number;
  /** Set while git's changes show in place of the turn's. Choosing a turn ends that. */
  git: GitScope | null;
  /** Set until the commit form has asked for a message. */
  wantsDraft: boolean;
  page: number;
  /** By path. */
  expanded: string[];
  isSplit: boolean;
  /** The latest revert, while it can be undone. */
  reverted: { name: string; from: number; to: number } | null;
}

const START: Review = {
  turn: 0,
  git: null,
  wantsDraft: false,
  page: 0,
  expanded: [],
  isSplit: true,
  reverted: null,
};

const reviews = observable.map<string, Review>({}, { deep: false });
const comments = observable.map<string, Comment[]>(load(), { deep: false });

export function reviewOf(id: string): Review {
  return reviews.get(id) ?? START;
}

export function updateReview(id: string, changes: Partial<Review>): void {
  runInAction(() =>
    reviews.set(id, { ...reviewOf(id), ...('turn' in changes && { git: null }), ...changes }),
  );
}

export function commentsOf(id: string): Comment[] {
  return comments.get(id) ?? [];
}

export function isAt(one: LinePlace, other: LinePlace): boolean {
  return (
    one.name === other.name && one.side === other.side && one.line === other.line && one.quote === other.quote
  );
}

/** It is saved as it is typed. With no text, the comment goes. */
export function setComment(id: string, place: LinePlace, text: string): void {
  const others = commentsOf(id).filter((comment) => !isAt(comment, place));
  const all = text ? [...others, { ...place, text }] : others;
  all.sort((a, b) => a.name.localeCompare(b.name) || a.line - b.line);
  runInAction(() => (all.length > 0 ? comments.set(id, all) : comments.delete(id)));
}

/** Gives a function that brings them back. */
export function dropComments(id: string): () => void {
  const dropped = comments.get(id);
  runInAction(() => comments.delete(id));
  return () => void runInAction(() => dropped && comments.set(id, dropped));
}

function load(): Record<string, Comment[]> {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}') as {
      version?: number;
      sessions: Record<string, Comment[]>;
    };
    return stored.version === VERSION ? stored.sessions : {};
  } catch {
    return {};
  }
}

let isTakingIn = false;

// Every tab writes all the comments, so each must take in the others'.
addEventListener('storage', ({ key }) => {
  isTakingIn = true;
  if (key === STORAGE_KEY) runInAction(() => comments.replace(load()));
  isTakingIn = false;
});

autorun(() => {
  const json = JSON.stringify({ version: VERSION, sessions: Object.fromEntries(comments) });
  try {
    if (!isTakingIn) localStorage.setItem(STORAGE_KEY, json);
  } catch {
    // Past the browser's quota a comment stays in the window, and is only not kept over a restart.
  }
});
