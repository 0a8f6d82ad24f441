import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { gitIn } from '../worktrees';
import { hasOpenTurn } from '../../session/session-state';
import type { DiscoveryServices } from './discovery';

export const IDLE_MS = 5 * 60_000;

/** Past this many uncommitted files, only the names of the rest count. */
const MAX_FILES = 5000;
const AT_ONCE = 16;

export interface ProjectState {
  /** Changes with the commit, and with any file that git does not ignore. */
  fingerprint: string;
  changedAt: number;
}

/** A time far in the future is a wrong clock's, and must not hold runs back until then. */
export function isRecent(time: number, now: number): boolean {
  return Math.abs(now - time) < IDLE_MS;
}

/** Whether a turn is running, or has lately, in any process on this home. */
export async function isAgentActive({ turns, sessions, clock }: DiscoveryServices): Promise<boolean> {
  if (turns.count > 0) return true;

  for (const { id, outcome, updatedAt } of await sessions.index.all()) {
    if (outcome !== null) {
      if (isRecent(updatedAt, clock.now())) return true;
      continue;
    }
    // A turn whose process has died is closed by this.
    const session = await sessions.get(id).catch(() => undefined);
    await session?.recover();
    if (session && hasOpenTurn(session.state) && session.isOpenElsewhere) return true;
  }
  return false;
}

/** It asks git, which knows what to ignore, and takes no lock on the user's index. */
export async function stateOfProject(services: DiscoveryServices, folder: string): Promise<ProjectState> {
  const git = await gitIn(services, folder);
  const [commit, seconds] = (await git.run('log', '-1', '--no-show-signature', '--format=%H %ct')).split(' ');
  const lines = await git.list('status', '--porcelain', '-uall', '--no-renames', '--ignore-submodules=dirty');

  const found = await pLimit(AT_ONCE).map(lines.slice(0, MAX_FILES), (line) =>
    lstat(join(folder, line.slice('XY '.length))).catch(() => undefined),
  );
  const stamps = found.map((stats) => [stats?.size, stats?.mtimeMs]);

  return {
    fingerprint: createHash('sha256')
      .update(JSON.stringify([commit, lines, stamps]))
      .digest('hex'),
    changedAt: Math.max(Number(seconds) * 1000, ...found.map((stats) => stats?.mtimeMs ?? 0)),
  };
}
