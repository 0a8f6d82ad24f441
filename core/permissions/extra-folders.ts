import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { userHomeOf, type Environment } from '../config/home';
import type { Projects } from '../config/projects';
import type { Config } from '../config/schema';
import { isInside } from '../files/real-path';

/** Where a session works. Every path is a real path. */
export interface WorkingFolders {
  workspace: string;
  /** Other folders that count as the workspace does. */
  folders: string[];
}

/** The workspace or the extra folder that a path is in, if any. */
export function rootOf({ workspace, folders }: WorkingFolders, path: string): string | undefined {
  return isInside(workspace, path) ? workspace : folders.find((folder) => isInside(folder, path));
}

/** The folders of the config and those `added` to a session, as far as they exist now and add anything. */
export async function extraFolders(
  { home, env, projects }: { home: string; env: Environment; projects: Projects },
  { permissions: { additionalDirectories: written } }: Config,
  workspace: string,
  added: string[] = [],
): Promise<string[]> {
  if (written.length + added.length === 0) return [];

  // In a worktree, `../lib` still means the project's neighbour.
  const base = isInside(home, workspace) ? await projects.originOf(workspace) : workspace;
  const named = written.map((path) =>
    resolve(
      base,
      path.replace(/^~(?=$|[/\\])/, () => userHomeOf(env)),
    ),
  );

  // What lies in a folder that the agent can write to could be swapped for a link to anywhere.
  const outermost = (paths: string[]): string[] =>
    [...new Set(paths)].filter(
      (path) =>
        ![workspace, home].some((folder) => isInside(folder, path)) &&
        !paths.some((other) => other !== path && isInside(other, path)),
    );

  const found = await Promise.all(
    outermost([...named, ...added]).map(async (path) => {
      const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
      const real = isFolder ? await realpath(path) : undefined;
      return real && (real === path || named.includes(path)) ? [real] : [];
    }),
  );
  return outermost(found.flat());
}
