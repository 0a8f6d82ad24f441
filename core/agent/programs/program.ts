import { existsSync } from 'node:fs';
import { lstat, stat } from 'node:fs/promises';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { userHomeOf, type Environment } from '../../config/home';
import { jsonDigest } from '../../files/digest';
import { fromGitBash } from '../../files/git-bash-path';
import { foldersAbove, isInside, realLocation } from '../../files/real-path';
import type { Policy } from '../../permissions/policy';
import type { Launch } from '../../sandbox/sandbox';
import { findProgram } from '../../workspace/find-program';

/** Whether the agent can have written a path, or a link on the way to it, without a question. */
export type IsChangeable = (path: string) => Promise<boolean>;

/** Something that Cairn starts by itself, and not as a tool call that the gate has judged. */
export interface Program {
  /** Its kind and name, as in `mcp:tracker`. A rule names it by this. */
  id: string;
  /** The command as the user is shown it, with no secret. */
  line: string;
  launch: Launch;
  /** Each word of its definition that may name a file, the program first. */
  words: string[];
  /** A launch that runs nothing changeable, if there is one. `named` holds the changeable files among its words. */
  harmless?(isChangeable: IsChangeable, named: string[]): Promise<Launch | undefined>;
  /** What it must reach in the sandbox, besides the working folders and the scripts that it names. */
  readable?: string[];
  writable?: string[];
  /** The variables that its definition sets. */
  variables?: string[];
  /** Guarded files of the workspace that it may write in the sandbox. */
  stateFiles?: string[];
  /** In the sandbox it may only read the working folders. */
  onlyReads?: boolean;
  /** In the sandbox it reaches the servers that its session's commands have started. */
  joinsSession?: boolean;
}

const WORD = /(?:"[^"]*"|'[^']*'|[^\s;|&<>()`"'])+/g;
export const SCRIPT = /\.([cm]?[jt]s|py|rb|pl|php|(ba|z)?sh|jar)$/i;

/** The words of a command line, as far as they can be told without running it. */
export function wordsIn(line: string, env: Environment): string[] {
  return (line.match(WORD) ?? []).map((word) =>
    word
      .replace(/["']/g, '')
      .replace(/^~(?=[/\\]|$)/, () => userHomeOf(env))
      .replace(/\$\{(\w+)\}|\$(?:env:)?(\w+)/g, (written, braced?: string, bare?: string) => {
        return env[braced ?? bare ?? ''] ?? written;
      }),
  );
}

/** The paths that a program's words name: those that are written as paths, and others that exist. */
export async function namedPaths({ words, launch: { cwd, env } }: Program): Promise<string[]> {
  const [first = ''] = words;
  const parts = words.flatMap((word) => [word, ...word.replace(/^[\w-]+=/, '').split(delimiter)]);
  const onPath = /[/\\]/.test(first) ? undefined : await findProgram(first, env);

  const found = await Promise.all(
    [...new Set(parts)].map(async (word) => {
      // What follows the colon of an address is no path.
      if (word === '' || word.startsWith('//')) return [];
      const path = resolve(cwd, fromGitBash(word));
      const isPath = isAbsolute(word) || /^\.\.?[/\\]/.test(word);
      return isPath || (await lstat(path).catch(() => undefined)) ? [path] : [];
    }),
  );
  return [...new Set([...(onPath ? [onPath] : []), ...found.flat()])];
}

/** Where the scripts among these paths keep what they load: beside them, or in the packages around them. */
export async function scriptFolders(paths: string[], { home, userHome }: Policy): Promise<string[]> {
  // A folder such as `~/.claude` or `~/Documents` holds much else.
  const isTooWide = (folder: string): boolean => folder === home || isInside(dirname(folder), userHome);
  const holdsPackages = (folder: string): boolean =>
    basename(folder) === 'node_modules' || existsSync(join(folder, 'pyvenv.cfg'));

  const found = await Promise.all(
    paths.map(async (given) => {
      const info = await stat(given).catch(() => undefined);
      if (!info?.isFile() || !(info.mode & 0o111 || SCRIPT.test(given))) return [];

      const path = await realLocation(given);
      const packages = foldersAbove(path).findLast(holdsPackages);
      return [dirname(given), packages ?? dirname(path)].map((folder) => (isTooWide(folder) ? path : folder));
    }),
  );
  return [...new Set(found.flat())];
}

/** Changes when one of these files does. Nothing that a program can do sets a file's change time back. */
export async function stampOf(paths: string[]): Promise<string | undefined> {
  const infos = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  const stamps = infos.flatMap((info) => (info?.isFile() ? [[info.ino, info.size, info.ctimeMs]] : []));
  if (stamps.length === 0) return undefined;
  return jsonDigest(stamps).slice(0, 12);
}

/** Leaves out of `PATH`, `PYTHONPATH` and their like each folder that is relative or changeable. */
export async function withoutChangeable(env: Environment, isChangeable: IsChangeable): Promise<Environment> {
  const entries = Object.entries(env).map(async ([name, value]) => {
    if (!value || !/^(|PYTHON|NODE_|LD_LIBRARY_|DYLD_\w+_|CLASS|GEM_)PATH$/i.test(name)) return [name, value];

    const folders = value.split(delimiter).filter((folder) => isAbsolute(folder.replaceAll('"', '')));
    const changeable = await Promise.all(folders.map((folder) => isChangeable(folder.replaceAll('"', ''))));
    // An empty PATH would mean the working folder.
    return [name, folders.filter((_, index) => !changeable[index]).join(delimiter) || undefined];
  });
  return Object.fromEntries(await Promise.all(entries));
}
