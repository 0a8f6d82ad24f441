import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { insideAny } from '../files/real-path';
import { ifReachable } from './reachable';

/** The operating system and what is installed on it. The rest of the machine may be somebody's files, and is closed. */
export const SYSTEM_PATHS = `
  /bin /sbin /lib /lib32 /lib64 /libx32 /usr /etc /opt/homebrew /opt/local /opt/X11 /nix /gnu /snap /dev /proc /sys
  /var/lib/dpkg /var/lib/rpm /var/lib/snapd/snap /var/cache/fontconfig /run/current-system /home/linuxbrew
  /System /Library /Applications /private/etc /private/var/db /private/var/select
`
  .trim()
  .split(/\s+/);

/** Through these, macOS shows the whole disk, Linux other programs' command lines, and a terminal what is typed in it. */
const BACK_DOORS = /^\/(System\/Volumes|proc\/\d+|dev\/(shm|pts|ttys\d+))(\/|$)/i;

/** Where people deploy their own apps and keep those apps' data. Of `/usr/local`, only the usual folders are the system's. */
const DEPLOYED = `
  /usr/src /usr/share/nginx /usr/share/webapps /opt/homebrew/var /opt/local/var /home/linuxbrew/.linuxbrew/var /Library/WebServer
`
  .trim()
  .split(/\s+/);
const DEPLOYED_LOCALLY =
  /^\/usr\/local\/(?!(s?bin|lib(32|64|exec)?|include|share|etc|man|games|ssl|opt|go|cuda[^/]*|texlive|Cellar|Caskroom|Frameworks|Homebrew)(\/|$))/;

/** The system's folders in which people keep secrets. */
export const SYSTEM_SETTINGS = `
  /etc /private/etc /usr/local/etc /opt/homebrew/etc /opt/local/etc /home/linuxbrew/.linuxbrew/etc
`
  .trim()
  .split(/\s+/);

/** Apps that are installed with npm are often set up in their own folders. */
export const GLOBAL_PACKAGES = ['/usr', '/usr/local', '/opt/homebrew'].map(
  (top) => `${top}/lib/node_modules`,
);

const isListed = insideAny(SYSTEM_PATHS);
const isInDeployed = insideAny(DEPLOYED);
const isSearched = insideAny([...SYSTEM_SETTINGS, ...GLOBAL_PACKAGES]);

export function isSystemPath(path: string): boolean {
  return isListed(path) && !BACK_DOORS.test(path) && !isDeployed(path);
}

/** Whether a path lies where programs are installed by hand, among people's own apps. */
export function isDeployed(path: string): boolean {
  return isInDeployed(path) || DEPLOYED_LOCALLY.test(path) || (path.startsWith('/opt/') && !isListed(path));
}

/** Whether a path is where only the system's package manager puts files. */
export function isSystemOwned(path: string): boolean {
  return isSystemPath(path) && !isSearched(path) && !/^\/(proc|dev|sys|Library|private)\//.test(path);
}

/** The outermost folders that are not the system's. */
export async function closedRoots(): Promise<string[]> {
  const inside = async (folder: string): Promise<string[]> =>
    ((await ifReachable(readdir(folder, { withFileTypes: true }))) ?? [])
      .filter((entry) => !entry.isSymbolicLink())
      .map(({ name }) => join(folder, name));

  return [...(await inside('/')), ...(await inside('/usr/local')), ...DEPLOYED].filter(
    (path) => !isSystemPath(path),
  );
}
