import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { MEGABYTE } from '../../files/text-file';

/** Changes to an environment. `null` unsets a variable. */
export type Variables = Record<string, string | null>;

/** What a command did to its shell. */
export interface ShellChanges {
  folder: string;
  variables: Variables;
  /** The exit codes of its last pipe, where they are known. */
  pipe: number[];
  /** Whether `&` jobs were still running. */
  hadJobs: boolean;
  /** The functions and aliases that it defined. */
  functions: string[];
}

interface Snapshot {
  folder: string;
  variables: Map<string, string>;
}

/** The shell writes one before the command and one after, so what a sandbox or the shell itself sets is no change. */
export const SNAPSHOT_FILES = { before: 'before', after: 'after' };

/** What bash adds to a snapshot, as if they were variables. */
export const REPORTS = { pipe: '__cairn_pipe', jobs: '__cairn_jobs', functions: '__cairn_functions' };

/** About the most that a system lets an environment be. */
const MAX_SNAPSHOT_BYTES = MEGABYTE;

/** Gives nothing if the shell was killed or replaced before it could say. */
export async function readChanges(exchangeFolder: string): Promise<ShellChanges | undefined> {
  const [before, after] = await Promise.all([
    readSnapshot(join(exchangeFolder, SNAPSHOT_FILES.before)),
    readSnapshot(join(exchangeFolder, SNAPSHOT_FILES.after)),
  ]);
  if (!before || !after) return undefined;

  const names = new Set([...before.variables.keys(), ...after.variables.keys()]);
  const changed = [...names].filter((name) => before.variables.get(name) !== after.variables.get(name));
  const wordsOf = ({ variables }: Snapshot, name: string): string[] =>
    variables.get(name)?.match(/\S+/g) ?? [];
  const known = wordsOf(before, REPORTS.functions);

  return {
    folder: after.folder,
    pipe: wordsOf(after, REPORTS.pipe).map(Number).filter(Number.isInteger),
    hadJobs: wordsOf(after, REPORTS.jobs).length > 0,
    functions: wordsOf(after, REPORTS.functions).filter((name) => !known.includes(name)),
    variables: Object.fromEntries(changed.map((name) => [name, after.variables.get(name) ?? null])),
  };
}

/** The folder, then each `NAME=value`, each ended by a zero byte, and one more to show that it is whole. */
async function readSnapshot(path: string): Promise<Snapshot | undefined> {
  const text = await readUntrusted(path).catch(() => '');
  if (!text.endsWith('\0\0')) return undefined;

  const [printed = '', ...entries] = text.slice(0, -2).split('\0');
  const variables = new Map<string, string>();
  for (const entry of entries) {
    const equals = entry.indexOf('=');
    if (equals > 0) variables.set(entry.slice(0, equals), entry.slice(equals + 1));
  }

  const folder = printed.replace(/\n$/, '');
  return { folder: isAbsolute(folder) ? folder : '', variables };
}

/** The command could have left anything here: a link to a secret, a pipe that never ends, a huge file. */
async function readUntrusted(path: string): Promise<string> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const info = await file.stat();
    if (!info.isFile() || info.nlink > 1 || info.size > MAX_SNAPSHOT_BYTES) return '';

    const { buffer, bytesRead } = await file.read(Buffer.alloc(info.size), 0, info.size, 0);
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file.close();
  }
}
