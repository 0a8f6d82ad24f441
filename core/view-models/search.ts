import { observable, runInAction } from 'mobx';
import { withFileNames } from '../../resources/translations/attached-text';
import { folded } from '../workspace/keywords';
import { problemOf, type Problem } from '../errors/user-error';
import type { View } from '../mirror/protocol';
import type { Session } from '../session/session';
import type { SessionSummary } from '../session/session-index';
import { readChatPage } from './chat-pages';
import type { Services } from '../agent/services';

const TIME_LIMIT_MS = 20_000;
const MAX_QUERY = 200;
const MAX_SESSIONS = 50;
const MAX_SNIPPETS = 3;
const MAX_FOUND = 1000;

/** Most of a short session's time goes on waiting for the disk. */
const READ_AT_ONCE = 8;

/** How much of a message a snippet has before and after the match. */
const LEAD = 14;
const TAIL = 110;

/** Markdown's commonest marks, and the half of a character that a cut can leave. */
const MARKUP_OR_HALF = /[*`\p{Cs}]/gu;

/** A message, by its page and its id in the chat, and which of its matches is meant. */
export interface Hit {
  page: number;
  item: string;
  nth: number;
}

export interface SessionMatch extends Pick<SessionSummary, 'id' | 'title' | 'workspace' | 'updatedAt'> {
  hits: (Hit & { snippet: [before: string, match: string, after: string] })[];
}

export interface Results<Found> {
  found: Found[];
  isSearching: boolean;
  /** Whether it ran into a limit, or a log that it could not read. */
  isPartial: boolean;
  problem: Problem | null;
}

/** The sessions, newest first, that have every word of the key in their title or in one message. */
export function searchView({ sessions }: Services, key: string): View<Results<SessionMatch>> {
  const words = folded(key.slice(0, MAX_QUERY)).split(/\s+/).filter(Boolean);
  const isMatch = (text: string): boolean => {
    const plain = folded(text);
    return words.every((word) => plain.includes(word));
  };

  const hitsIn = async (id: string, signal: AbortSignal): Promise<SessionMatch['hits']> => {
    const hits: SessionMatch['hits'] = [];
    for await (const { text, ...at } of messagesOf(await sessions.get(id), signal)) {
      if (isMatch(text)) hits.push({ ...at, nth: 0, snippet: snippetOf(text, words[0] ?? '') });
      if (hits.length === MAX_SNIPPETS) break;
    }
    return hits;
  };

  return resultsView(MAX_SESSIONS, async function* (signal, skip) {
    if (words.length === 0) return;

    const all = await sessions.index.all(signal);
    const look = async ({ id, title, workspace, updatedAt }: SessionSummary): Promise<SessionMatch> => {
      const hits = (await hitsIn(id, signal).catch(skip)) ?? [];
      return { id, title, workspace, updatedAt, hits };
    };

    for (let start = 0; start < all.length; start += READ_AT_ONCE) {
      signal.throwIfAborted();
      const looked = await Promise.all(all.slice(start, start + READ_AT_ONCE).map(look));
      yield* looked.filter(({ title, hits }) => hits.length > 0 || isMatch(title));
    }
  });
}

/** Every place where one session has a phrase, newest first. The key is `SESSION/TURN/PHRASE`, so a new turn looks again. */
export function findView({ sessions }: Services, key: string): View<Results<Hit>> {
  const [id = '', , ...rest] = key.split('/');
  const phrase = folded(rest.join('/').slice(0, MAX_QUERY));

  return resultsView(MAX_FOUND, async function* (signal) {
    if (phrase.trim() === '') return;
    const { shownText } = await import('./shown-text');

    for await (const { text, ...at } of messagesOf(await sessions.get(id), signal, shownText))
      for (let nth = folded(text).split(phrase).length - 2; nth >= 0; nth--) yield { ...at, nth };
  });
}

/** Shows results as they come. Closing the view ends the search. */
function resultsView<Found>(
  limit: number,
  search: (signal: AbortSignal, skip: () => undefined) => AsyncIterable<Found>,
): View<Results<Found>> {
  const state = observable<Results<Found>>({ found: [], isSearching: true, isPartial: false, problem: null });
  const update = (changes: Partial<Results<Found>>): undefined =>
    void runInAction(() => Object.assign(state, changes));

  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), TIME_LIMIT_MS).unref();

  const run = async (): Promise<void> => {
    for await (const found of search(stop.signal, () => update({ isPartial: true }))) {
      if (state.found.length === limit) return update({ isPartial: true });
      runInAction(() => state.found.push(found));
    }
  };
  void run()
    .catch((error: unknown) =>
      update(stop.signal.aborted ? { isPartial: true } : { problem: problemOf(error) }),
    )
    .finally(() => {
      clearTimeout(timer);
      update({ isSearching: false });
    });

  return { state, close: () => stop.abort() };
}

/** What the user and the model said, newest first. */
async function* messagesOf(
  session: Session,
  signal: AbortSignal,
  readReply = (markdown: string): string => markdown,
): AsyncIterable<{ page: number; item: string; text: string }> {
  for (let page = session.state.pages.length - 1; page >= 0; page--)
    for (const item of (await readChatPage(session, page, signal)).reverse())
      if (item.kind === 'user' || item.kind === 'reply')
        yield { page, item: item.id, text: (item.kind === 'user' ? withFileNames : readReply)(item.text) };
}

function snippetOf(text: string, word: string): [string, string, string] {
  const position = folded(text).indexOf(word);
  const [start, end] = [unfolded(text, position), unfolded(text, position + word.length)];
  const tidy = (part: string): string => part.replace(MARKUP_OR_HALF, '').replace(/\s+/g, ' ');

  const before = tidy(text.slice(Math.max(0, start - LEAD), start));
  return [start > LEAD ? `…${before}` : before, text.slice(start, end), tidy(text.slice(end, end + TAIL))];
}

/** Where a place in the folded text is in the text itself. Folding can change the length, as of `…` or `ﬁ`. */
function unfolded(text: string, position: number): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (folded(text.slice(0, middle)).length <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}
