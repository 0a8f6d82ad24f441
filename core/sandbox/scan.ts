import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ifReachable } from './reachable';
import type { Confinement } from './sandbox';

export interface Findings {
  hidden: string[];
  protected: string[];
  /** Every `.git`, whether a folder or a file. */
  repositories: string[];
}

/** Every command waits for the scan. It goes level by level, so what it misses is what lies deepest. */
const MAX_ENTRIES = 10_000;

/** Each finding is a mount, and bubblewrap takes 9,000 arguments. */
const MAX_FINDINGS = 400;

/** Other people's code: large, and full of certificates and test keys that it needs to read. */
const DEPENDENCIES = new Set(['node_modules', 'site-packages', '.venv', '__pycache__', '.gradle', '.next']);

/** Logins that a command has no need of, under names that do not give them away. */
const LOGINS = [
  '.azure',
  '.cargo/credentials.toml',
  '.claude/.credentials.json',
  '.codex/auth.json',
  '.config/BraveSoftware',
  '.config/chromium',
  '.config/gcloud',
  '.config/gh',
  '.config/google-chrome',
  '.docker/config.json',
  '.local/share/keyrings',
  '.mozilla',
  '.password-store',
  'Library/Application Support/Firefox',
  'Library/Application Support/Google/Chrome',
  'Library/Cookies',
  'Library/Keychains',
];

/** The folders of a user's home whose entries are put to the policy. */
const USUAL_PLACES = ['.', '.config', '.config/git', '.cargo', '.gem', '.docker', '.m2', '.gradle'];

export async function scanWorkspace(confinement: Confinement): Promise<Findings> {
  const found: Findings = { hidden: [], protected: [], repositories: [] };
  const queue = [{ folder: confinement.workspace, isProtected: false }];
  let seen = 0;

  for (const { folder, isProtected } of queue) {
    for (const entry of (await ifReachable(readdir(folder, { withFileTypes: true }))) ?? []) {
      const path = join(folder, entry.name);
      const count = found.hidden.length + found.protected.length + found.repositories.length;

      // The top is always read whole, so that no number of files can crowd the configuration out.
      const isSpent = ++seen > MAX_ENTRIES || count >= MAX_FINDINGS;
      if (isSpent && folder !== confinement.workspace) return found;

      if (entry.name === '.git') {
        found.repositories.push(path);
      } else if (confinement.isHidden(path)) {
        found.hidden.push(path);
      } else if (path !== confinement.home) {
        const startsProtection = !isProtected && confinement.isProtected(path);
        if (startsProtection) found.protected.push(path);
        if (entry.isDirectory() && !DEPENDENCIES.has(entry.name)) {
          queue.push({ folder: path, isProtected: isProtected || startsProtection });
        }
      }
    }
  }
  return found;
}

/** The secrets in the usual places of a user's home. */
export async function scanHome(userHome: string, confinement: Confinement): Promise<string[]> {
  const list = async (place: string): Promise<string[]> => {
    const names = (await ifReachable(readdir(join(userHome, place)))) ?? [];
    return names.slice(0, MAX_ENTRIES).map((name) => join(userHome, place, name));
  };
  const entries = (await Promise.all(USUAL_PLACES.map(list))).flat();

  return [
    ...entries.filter((path) => confinement.isHidden(path)),
    ...LOGINS.map((name) => join(userHome, name)),
  ];
}
