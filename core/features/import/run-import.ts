import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Phrase } from '../../../resources/translations';
import { settingsAt } from '../../agent/workspace-settings';
import { keysOf } from '../../config/secret-variables';
import { aboutFile, errorCode, problemOf } from '../../errors/user-error';
import { takeLock, type Unlock } from '../../files/file-lock';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import type { OtherAgent } from '../../session/events';
import { realFolder } from '../../workspace/folder';
import { agentSecrets } from './agent-secrets';
import type { SessionFile, Transcript } from './items';
import { Ledger } from './ledger';
import { addProvider, codexProviders } from './providers';
import { importSession } from './session-import';
import { pendingOf, type ImportServices, type Pending } from './survey';

/** How soon a wait for another import notices Cancel. */
const LOCK_PATIENCE_MS = 200;

/** So many failures are named. The rest are counted. */
const MAX_NAMED = 20;

export interface Wanted {
  /** The agents whose sessions are imported. */
  agents: OtherAgent[];
  /** The names of the providers to add, as the user was shown them. */
  providers: string[];
}

export interface Tally {
  /** Whether another process is importing. */
  isWaiting: boolean;
  done: number;
  total: number;
  added: number;
  grown: number;
  split: number;
  damagedLines: number;
  failed: number;
  failures: { name: string; message: Phrase }[];
  providers: string[];
  isCancelled: boolean;
}

export function emptyTally(): Tally {
  const counts = { done: 0, total: 0, added: 0, grown: 0, split: 0, damagedLines: 0, failed: 0 };
  return { ...counts, isWaiting: false, failures: [], providers: [], isCancelled: false };
}

/** Imports, one process at a time. After Cancel or a crash, what was finished stays, and the next import does the rest. */
export async function runImport(
  services: ImportServices,
  wanted: Wanted,
  signal: AbortSignal,
  onProgress: (tally: Tally) => void,
): Promise<Tally> {
  const tally = emptyTally();
  const folder = join(services.home, 'import');
  let unlock: Unlock | null = null;

  try {
    await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });
    while (!(unlock = await takeLock(join(folder, 'lock'), LOCK_PATIENCE_MS))) {
      signal.throwIfAborted();
      onProgress({ ...tally, isWaiting: true });
    }
    await importAll(services, wanted, signal, tally, () => onProgress(tally));
  } catch (error) {
    if (!signal.aborted) throw aboutFile(error, folder);
    tally.isCancelled = true;
  } finally {
    if (unlock) await rm(join(folder, 'staging'), { recursive: true, force: true }).finally(unlock);
  }
  return tally;
}

async function importAll(
  services: ImportServices,
  wanted: Wanted,
  signal: AbortSignal,
  tally: Tally,
  report: () => void,
): Promise<void> {
  const { home, sessions } = services;
  const ledger = await Ledger.read(home);

  /** One that fails costs only itself, unless every other would fail too. */
  const attempt = (name: string, work: () => Promise<void>): Promise<void> =>
    work().catch((error: unknown) => {
      if (signal.aborted || errorCode(error) === 'ENOSPC') throw error;
      if (tally.failed++ < MAX_NAMED) tally.failures.push({ name, message: problemOf(error).message });
    });

  const { providers, secrets } = await codexProviders(services, ledger);
  for (const provider of providers.filter(({ name, isNew }) => isNew && wanted.providers.includes(name)))
    await attempt(provider.name, async () => {
      await addProvider(services, provider);
      await ledger.put({ key: provider.key, stamp: '' });
      tally.providers.push(provider.name);
      services.settings.emit('changed');
    });

  const usual = await settingsAt(services, null);
  const everywhere = [...usual.keys, ...secrets, ...(await agentSecrets(services.env, null))];
  const keysByFolder = new Map<string | null, string[]>([[null, keysOf([], everywhere)]]);
  // The other agent's mode never comes along, and neither does a default that would allow more than `normal`.
  const mode = usual.config.permissions.mode === 'plan' ? 'plan' : 'normal';

  const keysIn = async (folder: string | null): Promise<string[]> => {
    const known = keysByFolder.get(folder);
    if (known) return known;

    const settings = await settingsAt(services, folder).catch(() => usual);
    const keys = keysOf([], [...everywhere, ...settings.keys, ...(await agentSecrets(services.env, folder))]);
    keysByFolder.set(folder, keys);
    return keys;
  };

  const importOne = async ({ agent, key, files, stamp, known }: Pending): Promise<void> => {
    const staging = join(home, 'import', 'staging');
    let latest = known;
    let isCounted = false;

    for (const transcript of await openInOrder(files, signal)) {
      const workspace = await realFolder(transcript.folder ?? '').catch(() => null);
      const keys = await keysIn(workspace);
      const job = { sessions, staging, agent, key, transcript, workspace, mode, keys } as const;
      const { outcome, session = latest } = await importSession(job, latest);

      if (outcome !== 'unchanged' && !(outcome === 'grown' && isCounted)) tally[outcome]++;
      isCounted ||= outcome !== 'unchanged';
      tally.damagedLines += transcript.damagedLines;
      latest = session;
    }
    await ledger.put({ key, stamp, session: latest });
  };

  const found = await Promise.all(wanted.agents.map((agent) => pendingOf(services, ledger, agent, signal)));
  // The newest come first: they are the ones wanted, and the top of the sidebar then stands still.
  const pending = found
    .flatMap((each) => each.pending)
    .sort((a, b) => b.files[0].changedAt - a.files[0].changedAt);
  tally.total = pending.length;

  for (const each of pending) {
    report();
    signal.throwIfAborted();
    await attempt(each.files[0].path, () => importOne(each));
    tally.done++;
  }
}

/** One session's files, by when each conversation ended. A file's own time says only when it was copied. */
async function openInOrder(files: SessionFile[], signal: AbortSignal): Promise<Transcript[]> {
  const opened: { transcript: Transcript; endedAt: number }[] = [];

  for (const file of files) {
    const transcript = await file.open(signal);
    let endedAt = 0;
    if (files.length > 1) for await (const { time } of transcript.items()) endedAt = Math.max(endedAt, time);
    opened.push({ transcript, endedAt });
  }
  return opened.sort((a, b) => a.endedAt - b.endedAt).map(({ transcript }) => transcript);
}
