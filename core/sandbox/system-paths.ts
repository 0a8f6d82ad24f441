import { readdir } from 'node:fs/promises';
import { insideAny } from '../files/real-path';
import { ifReachable } from './reachable';

/** The operating system and what is installed on it. The rest of the machine may be somebody's files, and is closed. */
export const SYSTEM_PATHS = `
  /bin /sbin /lib /lib32 /lib64 /libx32 /usr /etc /opt /nix /gnu /snap /dev /proc /sys
  /var/lib/dpkg /var/lib/rpm /var/lib/snapd/snap /var/cache/fontconfig /run/current-system /home/linuxbrew
  /System /Library /Applications /private/etc /private/var/db /private/var/select
`
  .trim()
  .split(/\s+/);

/** Through these, macOS shows the whole disk and Linux shows other programs' command lines. */
const BACK_DOORS = /^\/(System\/Volumes|proc\/\d+|dev\/shm)(\/|$)/i;

const isListed = insideAny(SYSTEM_PATHS);

export function isSystemPath(path: string): boolean {
  return isListed(path) && !BACK_DOORS.test(path);
}

/** What lies at the top of the disk and is not the system's. */
export async function closedRoots(): Promise<string[]> {
  const entries = (await ifReachable(readdir('/', { withFileTypes: true }))) ?? [];
  return entries
    .filter((entry) => !entry.isSymbolicLink())
    .map(({ name }) => `/${name}`)
    .filter((path) => !isListed(path));
}
