import { observable, runInAction } from 'mobx';
import { machine } from '../app/connection';
import { followLargeDrafts, loadLargeDrafts, storeLargeDraft } from './large-drafts';

const PREFIX = 'cairn.draft.';
const VERSION = 1;

/** A path from the subject to the form, such as `['session', id, 'message']`. Deleting a subject drops all below it. */
export type DraftKey = readonly string[];

/** `secret` stays in memory, and so is lost on a reload. `large` is for what would not fit in local storage. */
export type Keeping = 'plain' | 'secret' | 'large';

interface Draft {
  value: unknown;
  keeping: Keeping;
}

/** The forms show what is here. The browser's storage is only a copy, so its failures change nothing on screen. */
const drafts = observable.map<string, Draft>({}, { deep: false });

/** Those that local storage lacks, and that another tab must therefore not replace. */
const unstored = new Set<string>();

export function getDraft(key: DraftKey): unknown {
  return drafts.get(nameOf(key))?.value;
}

/** The last part of the key of each draft that lies right under a subject. */
export function draftsUnder(subject: DraftKey): string[] {
  const start = nameOf(subject);
  return [...drafts.keys()]
    .filter((name) => name.startsWith(start))
    .map((name) => name.slice(start.length, -1).replaceAll('%2F', '/').replaceAll('%25', '%'));
}

/** The value must be plain JSON data, and `undefined` removes the draft. */
export function putDraft(key: DraftKey, value: unknown, keeping: Keeping = 'plain'): void {
  put(nameOf(key), value === undefined ? undefined : { value, keeping });
}

/** Drops the drafts of a subject, and gives a function that brings them back. */
export function dropDrafts(subject: DraftKey): () => void {
  const dropped = [...drafts].filter(([name]) => name.startsWith(nameOf(subject)));
  for (const [name] of dropped) put(name, undefined);
  return () => dropped.forEach(([name, draft]) => put(name, draft));
}

/** For a subject that was renamed. */
export function moveDrafts(from: DraftKey, to: DraftKey): void {
  for (const [name, draft] of [...drafts].filter(([each]) => each.startsWith(nameOf(from)))) {
    put(name, undefined);
    put(nameOf(to) + name.slice(nameOf(from).length), draft);
  }
}

/** Drops the drafts of every subject under `list` but those that still exist. */
export function dropOtherDrafts(list: DraftKey, existing: string[]): void {
  const kept = existing.map((id) => nameOf([...list, id]));
  const isGone = (name: string): boolean =>
    name.startsWith(nameOf(list)) && !kept.some((start) => name.startsWith(start));

  for (const name of [...drafts.keys()].filter(isGone)) put(name, undefined);
}

/** Sessions and settings are one machine's, so each has drafts of its own. */
function nameOf(key: DraftKey): string {
  const parts = [machine ?? '', ...key].map((part) => part.replaceAll('%', '%25').replaceAll('/', '%2F'));
  return `${PREFIX}${parts.join('/')}/`;
}

function put(name: string, draft: Draft | undefined): void {
  const wasLarge = drafts.get(name)?.keeping === 'large';
  show(name, draft);

  if (draft?.keeping === 'large') storeLargeDraft(name, { version: VERSION, value: draft.value });
  else if (wasLarge) storeLargeDraft(name, undefined);

  unstored.add(name);
  try {
    if (draft?.keeping === 'plain')
      localStorage.setItem(name, JSON.stringify({ version: VERSION, value: draft.value }));
    else localStorage.removeItem(name);
    if (!draft || draft.keeping === 'plain') unstored.delete(name);
  } catch {
    // Past the browser's quota a draft stays in the window, and is only not kept over a reload.
  }
}

function show(name: string, draft: Draft | undefined): void {
  runInAction(() => (draft ? drafts.set(name, draft) : drafts.delete(name)));
}

/** A record that is damaged, or of another version, is passed over. */
function takeIn(name: string, record: unknown, keeping: Keeping): void {
  const { version, value } = (record ?? {}) as { version?: number; value?: unknown };
  if (version === VERSION && value !== undefined) show(name, { value, keeping });
}

function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function takeInStored(name: string): void {
  if (!name.startsWith(nameOf([])) || unstored.has(name)) return;

  const json = localStorage.getItem(name);
  if (json === null) return show(name, undefined);

  const record: unknown = orNothing(() => JSON.parse(json));
  takeIn(name, record, 'plain');
}

orNothing(() => Object.keys(localStorage).forEach(takeInStored));
addEventListener('storage', ({ key }) => key && takeInStored(key));
loadLargeDrafts((name, record) => drafts.has(name) || takeIn(name, record, 'large'));
followLargeDrafts((name, record) => (record ? takeIn(name, record, 'large') : show(name, undefined)));
