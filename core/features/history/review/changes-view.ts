import { formatByName } from '../../../documents/formats';
import { basename, dirname } from 'node:path';
import { watchFolder } from '../../../files/watch-folder';
import type { View } from '../../../mirror/protocol';
import { isSameVersion, type Version } from '../../../session/file-change';
import { liveView, onChange } from '../../../session/live-view';
import type { Session } from '../../../session/session';
import { clip } from '../../../workspace/bounded-text';
import type { ChangeRecord } from '../change-record';
import { notesOf } from '../session-notes';
import type { ContentStore } from '../store/content-store';
import type { ViewServices } from '../surface';
import type { ChangedPath } from './changed-files';
import { diffBytes } from './line-history';
import { folderOf, LiveRecord, nameIn } from './live-record';
import { reviewFile, type FileReview } from './review-changes';

const PAGE_FILES = 50;
const MAX_LEFT_OUT_NAMED = 5;
const TURN_TEXT_LENGTH = 60;

/** A larger file is diffed only when it is opened, and the list gives its bytes. */
const MAX_COUNTED_BYTES = 256 * 1024;

/** In lines for text, and otherwise in bytes. A content that is no longer kept has none. */
export type ChangeSize = { added: number; removed: number } | { bytes: number } | null;

export interface ChangedFile {
  path: string;
  name: string;
  kind: 'added' | 'modified' | 'removed' | 'moved';
  /** Its earlier name, if it has been moved. */
  from?: string;
  size: ChangeSize;
}

export interface ChangesPage {
  files: ChangedFile[];
  /** Where this page starts among the `total`. A page past the end gives the last. */
  start: number;
  total: number;
  page: number;
  pageCount: number;
  /** The turns that changed files, latest first. */
  turns: { turn: number; text: string }[];
  leftOut: { count: number; names: string[] };
  /** Whether these changes, or the oldest of them, can no longer be undone. */
  isExpired: boolean;
  isOff: boolean;
}

/** One page of the changed files. The key is `SESSION/TURN/PAGE`, and turn 0 is the whole session. */
export async function changesView(services: ViewServices, key: string): Promise<View<ChangesPage>> {
  const [id = '', ...numbers] = key.split('/');
  const [turn = 0, wanted = 0] = numbers.map((text) => Math.max(0, Math.trunc(Number(text)) || 0));
  const session = await services.sessions.get(id);
  let sizes = new Map<string, ChangeSize>();

  const read = async (live: LiveRecord): Promise<ChangesPage> => {
    await services.history.settle(session);
    const [record, all, folder] = await Promise.all([live.record(), live.files(turn), folderOf(session)]);
    const pageCount = Math.ceil(all.length / PAGE_FILES);
    const page = Math.max(0, Math.min(wanted, pageCount - 1));
    const start = page * PAGE_FILES;

    const store = all.length > 0 ? (await services.history.keeper()).store : undefined;
    const { expiredBefore } = await notesOf(session.folder).read();
    const known = sizes;
    const files: ChangedFile[] = [];
    sizes = new Map();
    for (const change of all.slice(start, start + PAGE_FILES)) {
      const pair = `${change.first?.hash}/${change.last?.hash}/${change.last?.size}`;
      const size = known.get(pair) ?? sizes.get(pair) ?? (store ? await sizeOf(store, change) : null);
      sizes.set(pair, size);
      files.push(rowOf(change, folder, size));
    }

    const leftOut = leftOutOf(record, turn);
    const names = leftOut.slice(0, MAX_LEFT_OUT_NAMED).map((path) => nameIn(folder, path));
    // A config that cannot be read has its own card in the chat.
    const loaded = await services.loadConfig(null).catch(() => undefined);

    return {
      files,
      start,
      total: all.length,
      page,
      pageCount,
      turns: turnsWithChanges(record),
      leftOut: { count: leftOut.length, names },
      isExpired: (record.turns.find((mark) => mark.turn >= turn)?.seq ?? Infinity) < expiredBefore,
      isOff: loaded?.config.fileHistory === false,
    };
  };
  return recordView(session, read, (refresh) => onChange([services.settings], refresh));
}

export interface OpenChange {
  /** `null` once the file is as it was. */
  review: (FileReview & { isUncertain: boolean }) | null;
}

/** One file's diff, up to what is on disk. The key is `SESSION/TURN/PATH`. */
export async function changeView(services: ViewServices, key: string): Promise<View<OpenChange>> {
  const [, id = '', turn, path = ''] = /^([^/]*)\/(\d+)\/([^]*)$/.exec(key) ?? [];
  const session = await services.sessions.get(id);

  const read = async (live: LiveRecord): Promise<OpenChange> => {
    await services.history.settle(session);
    const change = (await live.files(Number(turn))).find((each) => each.path === path);
    return {
      review: change ? { ...(await reviewFile(services, change)), isUncertain: change.isUncertain } : null,
    };
  };
  return recordView(session, read, (refresh) =>
    watchFolder(dirname(path), async (name) => name === basename(path) && refresh()),
  );
}

/** The turns that a file can be shown after, latest first. The key is the session's id. */
export async function pastTurnsView(
  services: ViewServices,
  id: string,
): Promise<View<{ turns: ChangesPage['turns'] }>> {
  const read = async (live: LiveRecord): Promise<{ turns: ChangesPage['turns'] }> => ({
    turns: turnChoices((await live.record()).turns.filter(({ endedAt }) => endedAt !== undefined)),
  });
  return recordView(await services.sessions.get(id), read, () => () => {});
}

export function recordView<State extends object>(
  session: Session,
  read: (live: LiveRecord) => Promise<State>,
  watch: (refresh: () => void) => () => void,
): Promise<View<State>> {
  return liveView(
    () => LiveRecord.borrow(session, read),
    (refresh) => {
      const stopWatching = watch(refresh);
      const { release } = LiveRecord.hold(session, refresh);
      return () => {
        release();
        stopWatching();
      };
    },
  );
}

export async function changedFileOf(
  change: ChangedPath,
  folder: string,
  store?: ContentStore,
): Promise<ChangedFile> {
  return rowOf(change, folder, store ? await sizeOf(store, change) : null);
}

function rowOf(change: ChangedPath, folder: string, size: ChangeSize): ChangedFile {
  const from = change.movedFrom && nameIn(folder, change.movedFrom);
  return { path: change.path, name: nameIn(folder, change.path), from, kind: kindOf(change), size };
}

function kindOf({ first, last }: ChangedPath): ChangedFile['kind'] {
  if (isSameVersion(first, last)) return 'moved';
  if (!first || first.kind === 'folder') return 'added';
  return last && last.kind !== 'folder' ? 'modified' : 'removed';
}

async function sizeOf(store: ContentStore, change: ChangedPath): Promise<ChangeSize> {
  const { first, last } = change;
  const bytesOf = (version: Version): number | undefined =>
    version && version.kind !== 'folder' ? (store.sizeOf(version.hash) ?? version.size) : 0;
  const contentOf = async (version: Version): Promise<Buffer | undefined> =>
    version && version.kind !== 'folder' ? store.get(version.hash) : Buffer.alloc(0);

  const [was, is] = [bytesOf(first), bytesOf(last)];
  if (was === undefined || is === undefined || kindOf(change) === 'moved') return null;

  const bytes = kindOf(change) === 'removed' ? was : is;
  if (Math.max(was, is) > MAX_COUNTED_BYTES || formatByName(change.path)) return { bytes };

  const [before, after] = await Promise.all([contentOf(first), contentOf(last)]);
  const diff = before && after && (await diffBytes(before, after));
  return diff ? { added: diff.added, removed: diff.removed } : { bytes };
}

export function leftOutOf({ turns, leftOut }: ChangeRecord, turn: number): string[] {
  const from = turn === 0 ? 0 : (turns.find((mark) => mark.turn === turn)?.seq ?? Infinity);
  const to = turn === 0 ? Infinity : (turns.find(({ seq }) => seq > from)?.seq ?? Infinity);
  return [...new Set(leftOut.filter(({ seq }) => seq >= from && seq < to).map(({ path }) => path))];
}

/** By `seq`, because a rewound turn's changes stay and its number is used again. */
function turnsWithChanges({ turns, changes }: ChangeRecord): ChangesPage['turns'] {
  const starts = new Map(turns.map(({ turn, seq }) => [turn, seq]));
  const changed = new Set<number>();
  for (const { by, seq } of changes) if (by && seq > (starts.get(by.turn) ?? Infinity)) changed.add(by.turn);

  return turnChoices(turns.filter(({ turn }) => changed.has(turn)));
}

function turnChoices(turns: ChangeRecord['turns']): ChangesPage['turns'] {
  return turns.map(({ turn, text = '' }) => ({ turn, text: clip(text.trim(), TURN_TEXT_LENGTH) })).reverse();
}
