import { readdirSync, realpathSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { agentHomesOf, type Environment } from '../config/home';
import { realLocation } from '../files/real-path';
import { holdsSecrets } from './sensitive-paths';

/** A link whose name makes its target a secret or one of the user's settings, as in a folder of dotfiles. */
export interface LinkedFile {
  link: string;
  real: string;
}

/** Every call needs the list, and links seldom change. */
const FRESH_MS = 2000;

let latest: { key: string; time: number; links: LinkedFile[] } | undefined;

/** Looks at the top of the workspace and of the home, and two levels into `~/.config`. */
export function linkedFiles(userHome: string, workspace: string): LinkedFile[] {
  const key = `${userHome}\0${workspace}`;
  if (latest?.key === key && Date.now() - latest.time < FRESH_MS) return latest.links;

  const config = entriesOf(join(userHome, '.config'));
  const entries = [
    ...entriesOf(workspace).filter(({ entry, path }) => entry.isSymbolicLink() && holdsSecrets(path)),
    ...entriesOf(userHome).filter(({ entry }) => entry.name.startsWith('.')),
    ...config,
    ...config.flatMap(({ entry, path }) => (entry.isDirectory() ? entriesOf(path) : [])),
  ];
  const links = entries.flatMap(({ entry, path: link }) => {
    try {
      return entry.isSymbolicLink() ? [{ link, real: realpathSync(link) }] : [];
    } catch {
      // It leads nowhere.
      return [];
    }
  });

  latest = { key, time: Date.now(), links };
  return links;
}

/** Where a variable has moved another agent's files, they are guarded as they would be in their usual place. */
export async function movedAgentFiles(env: Environment, userHome: string): Promise<LinkedFile[]> {
  const [usual, now] = [agentHomesOf({}, userHome), agentHomesOf(env, userHome)];
  const logins = [
    ['claude', '.credentials.json'],
    ['codex', 'auth.json'],
  ] as const;

  const moved = logins
    .filter(([agent]) => now[agent] !== usual[agent])
    .flatMap(([agent, login]) =>
      ['', login].map(async (name) => {
        const path = join(now[agent], name);
        return { link: join(usual[agent], name), real: await realLocation(path).catch(() => path) };
      }),
    );
  return Promise.all(moved);
}

function entriesOf(folder: string): { entry: Dirent; path: string }[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).map((entry) => ({
      entry,
      path: join(folder, entry.name),
    }));
  } catch {
    return [];
  }
}
