import { lstat } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import type { Services } from '../../agent/services';
import { gitOperationAt } from '../../config/git-helpers';
import { problemOf, type Problem } from '../../errors/user-error';
import { isInside } from '../../files/real-path';
import { timeSlicer } from '../../files/time-slicer';
import { watchFolder } from '../../files/watch-folder';
import type { View } from '../../mirror/protocol';
import { liveView, onChange } from '../../session/live-view';
import type { ChangedFile, OpenChange } from '../history';
import { changesSince, diffOf, lineCounts, startOf, type Change, type GitScope } from './changes';
import { secretTest } from './draft';
import { findGh } from './pull-request';
import { Repository } from './repository';
import { shortName, standingOf, type Standing } from './standing';

const MAX_FILES = 2000;

/** Counting a new file's lines means reading it, so past these the list gives its bytes. */
const MAX_COUNTED = 100;
const MAX_COUNTED_BYTES = 64_000;

/** Git writes several files for one command. */
const SETTLE_MS = 100;

/** Any file may change, so an open list is read again this often, or in a slow repository a tenth of the time. */
const POLL_MS = 3000;
const IDLE_FACTOR = 10;

export interface GitFile extends ChangedFile {
  isSecret: boolean;
}

export interface GitChanges {
  files: GitFile[];
  /** How many more there are than `files` holds. */
  more: number;
  /** `base` is a short name here, and is missing if there is nothing to compare the branch with. */
  standing: Standing | null;
  operation: string;
  hasGh: boolean;
  problem: Problem | null;
}

/** Fires when the user's own click has changed a repository. */
export type Acted = Services['settings'];

type Sources = Services & { acted: Acted };

/** What is checked out in a folder, which is the key. `head` is `null` where there is no repository. */
export function branchView(
  services: Sources,
  folder: string,
): Promise<View<{ head: { name: string; isDetached: boolean; isWorktree: boolean } | null }>> {
  return following(services, folder, 'HEAD', async (repository) => {
    if (!repository) return { head: null };

    const branch = await repository.branch();
    const name = branch ?? (await repository.ask('rev-parse', '--short', 'HEAD')) ?? 'HEAD';
    const isWorktree = Boolean(await services.projects.worktreeAt(repository.top));
    return { head: { name, isDetached: !branch, isWorktree } };
  });
}

/** The key is `SCOPE/FOLDER`. */
export function gitChangesView(services: Sources, key: string): Promise<View<GitChanges>> {
  const [scope, folder] = splitScope(key);
  const empty = { files: [], more: 0, standing: null, operation: '', hasGh: false, problem: null };

  const read = async (repository: Repository): Promise<GitChanges> => {
    const [standing, start, operation = ''] = await Promise.all([
      standingOf(repository),
      startOf(repository, scope),
      gitOperationAt(repository.top),
    ]);
    const changes = start ? await changesSince(repository, start) : [];
    return {
      files:
        start && changes.length > 0
          ? await describe(services, repository, start, changes.slice(0, MAX_FILES))
          : [],
      more: Math.max(0, changes.length - MAX_FILES),
      standing: { ...standing, base: start && standing.base && shortName(standing.base) },
      operation,
      hasGh: Boolean(await findGh(await services.shells.withLoginPath(services.env))),
      problem: null,
    };
  };
  return following<GitChanges>(services, folder, 'files', async (repository) =>
    repository
      ? read(repository).catch((error: unknown) => ({ ...empty, problem: problemOf(error) }))
      : empty,
  );
}

/** One file's diff. The key is `SCOPE/FOLDER`, a zero byte and its path. */
export function gitChangeView(services: Sources, key: string): Promise<View<OpenChange>> {
  const [place = '', path = ''] = key.split('\0');
  const [scope, folder] = splitScope(place);

  return following<OpenChange>(services, folder, 'files', async (repository) => {
    const start = repository && isInside(repository.folder, path) && (await startOf(repository, scope));
    if (!start) return { review: null };

    const route = relative(repository.top, path).replaceAll(sep, '/');
    const change = (await changesSince(repository, start, route)).find((each) => each.route === route);
    if (!change) return { review: null };

    const diff = await diffOf(repository, start, change);
    const basis = change.kind === 'removed' ? '' : start;
    return {
      review: { diff, isBinary: !diff, basis, canRevert: false, isEditedSince: false, isUncertain: false },
    };
  });
}

async function describe(
  services: Services,
  repository: Repository,
  start: string,
  changes: Change[],
): Promise<GitFile[]> {
  const [counts, isSecret] = await Promise.all([
    lineCounts(repository, start),
    secretTest(services, repository.folder),
  ]);
  const pauseIfDue = timeSlicer();
  const files: GitFile[] = [];

  for (const change of changes) {
    const { path, name, kind, route, isUntracked } = change;
    const bytes = counts.has(route) ? undefined : (await lstat(path).catch(() => undefined))?.size;
    const isCounted = isUntracked && files.length < MAX_COUNTED && (bytes ?? 0) <= MAX_COUNTED_BYTES;
    const diff = isCounted ? await diffOf(repository, start, change) : undefined;

    const inBytes = bytes === undefined ? null : { bytes };
    const size = counts.get(route) ?? (diff ? { added: diff.added, removed: 0 } : inBytes);
    files.push({ path, name, kind, size, isSecret: isSecret(path) });
    await pauseIfDue();
  }
  return files;
}

function splitScope(key: string): [GitScope, string] {
  return [key.startsWith('branch/') ? 'branch' : 'uncommitted', key.slice(key.indexOf('/') + 1)];
}

/** A view that follows a folder's `HEAD`, or all of its files, also into a repository that is made later. */
function following<State extends object>(
  services: Sources,
  folder: string,
  what: 'HEAD' | 'files',
  read: (repository: Repository | undefined) => Promise<State>,
): Promise<View<State>> {
  let readSoon: ((delayMs: number) => void) | undefined;
  let stopWatchingGit = (): void => {};
  const watch = (path: string, names: string[]): (() => void) =>
    watchFolder(path, async (name) => names.includes(name) && readSoon?.(SETTLE_MS));

  const load = async (): Promise<State> => {
    const startedAt = Date.now();
    const repository = await Repository.at(services, folder).catch(() => undefined);
    stopWatchingGit();
    if (readSoon && folder)
      stopWatchingGit = watch(repository?.gitFolder ?? `${folder}/.git`, [
        'HEAD',
        'config',
        'MERGE_HEAD',
        'COMMIT_EDITMSG',
      ]);

    const state = await read(repository);
    if (what === 'files') readSoon?.(Math.max(POLL_MS, IDLE_FACTOR * (Date.now() - startedAt)));
    return state;
  };

  return liveView(load, (refresh) => {
    let next: { timer: NodeJS.Timeout; at: number } | undefined;
    readSoon = (delayMs) => {
      const at = Date.now() + delayMs;
      if (next && next.at <= at) return;

      clearTimeout(next?.timer);
      next = { at, timer: setTimeout(() => ((next = undefined), refresh()), delayMs).unref() };
    };

    const now = (): void => readSoon?.(0);
    const sources = what === 'files' ? [services.acted, services.turns] : [services.acted];
    const stops = [watch(folder, ['.git']), onChange(sources, now)];
    return () => {
      readSoon = undefined;
      clearTimeout(next?.timer);
      for (const stop of [...stops, stopWatchingGit]) stop();
    };
  });
}
