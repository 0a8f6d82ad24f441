import { spawnSync } from 'node:child_process';
import { readdirSync, readlinkSync } from 'node:fs';

/** A process that has died but has not been collected does not count. */
export function isAlive(pid: number | string) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid).trim()], {
    encoding: 'utf8',
  }).stdout.trim();
  return !/^(Z.*)?$/.test(state);
}

/** Starts a process in a group of its own, as a daemon does, and prints its pid. */
export const DAEMON = 'set -m; sleep 60 >/dev/null 2>&1 & echo $!; set +m';

/** The processes whose working folder is this one. Linux only. */
export function processesIn(folder: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === folder;
    } catch {
      return false;
    }
  });
}
