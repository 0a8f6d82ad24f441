import { observable, runInAction } from 'mobx';
import type { Hit } from '../../core/view-models/types';

/** A message that the chat is to show, and what to mark in it. */
export interface Target extends Hit {
  session: string;
  words: string[];
}

interface SearchState {
  /** What is in the sidebar's search box, or `null` while that is closed. */
  query: string | null;
  /** The session whose find bar is open. */
  findIn: string | null;
  target: Target | null;
}

export const search = observable<SearchState>(
  { query: null, findIn: null, target: null },
  {},
  { deep: false },
);

export function updateSearch(changes: Partial<SearchState>): void {
  runInAction(() => Object.assign(search, changes));
}
