import { stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { listField, readFrontMatter } from '../../files/front-matter';
import { isCostlyGlob } from '../../files/glob-cost';
import { isInside } from '../../files/real-path';
import { readText } from '../../files/text-file';
import { clip } from '../../workspace/bounded-text';
import {
  loadablePath,
  namesIn,
  spellingOf,
  type Owner,
  type InstructionFolders,
} from '../../agent/instruction-folders';

export const MAX_MEGABYTES = 8;
export const MAX_FILES = 200;

/** Also ends a walk through folders that link to each other. */
const MAX_RULE_ENTRIES = 2000;

/** As for the `glob` tool. */
const MAX_PATTERN = 1000;

export interface InstructionFile {
  path: string;
  owner: Owner;
  /** Set for a rule that holds only for some files. Its patterns start at `base`. */
  scope?: { base: string; patterns: string[] };
}

/** The files of one of a project's folders, the weakest first. */
export async function projectFilesIn(
  folder: string,
  sourceFolders: InstructionFolders,
): Promise<InstructionFile[]> {
  const names = await namesIn(folder);
  const files = mainFiles(folder, names, 'project');

  for (const name of ['.claude', '.cairn'].filter((each) => names.includes(each))) {
    const own = join(folder, name);
    if (!sourceFolders.user.includes(own))
      files.push(...(await agentFilesIn(own, 'project', folder, sourceFolders)));
  }

  const local = spellingOf('CLAUDE.local.md', names);
  return local ? [...files, { path: join(folder, local), owner: 'project' }] : files;
}

export async function userFiles(sourceFolders: InstructionFolders): Promise<InstructionFile[]> {
  const found = sourceFolders.user.map((folder) =>
    agentFilesIn(folder, 'user', sourceFolders.root, sourceFolders),
  );
  return (await Promise.all(found)).flat();
}

/** As in gitignore, a pattern with no slash matches at any depth, and one for a folder covers what is in it. */
export function isInScope({ scope }: InstructionFile, path: string): boolean {
  if (!scope || !isInside(scope.base, path)) return false;

  const globs = scope.patterns.flatMap((pattern) => {
    const glob = /\/./.test(pattern) ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
    const bare = glob.replace(/\/$/, '');
    return [bare, `${bare}/**`];
  });
  const route = relative(scope.base, path).replaceAll(sep, '/');
  return picomatch.isMatch(
    route,
    globs.filter((glob) => glob && !isCostlyGlob(glob)),
    { dot: true, nocase: true, nonegate: true },
  );
}

function mainFiles(folder: string, names: string[], owner: Owner): InstructionFile[] {
  const agents = spellingOf('AGENTS.override.md', names) ?? spellingOf('AGENTS.md', names);
  return [agents, spellingOf('CLAUDE.md', names)].flatMap((name) =>
    name ? [{ path: join(folder, name), owner }] : [],
  );
}

async function agentFilesIn(
  folder: string,
  owner: Owner,
  base: string,
  places: InstructionFolders,
): Promise<InstructionFile[]> {
  const names = await namesIn(folder);
  const files = mainFiles(folder, names, owner);
  if (!names.includes('rules')) return files;

  for (const path of await markdownUnder(join(folder, 'rules'), owner, places)) {
    const patterns = await patternsOf(path, owner, places).catch((): string[] => []);
    files.push({ path, owner, scope: patterns.length > 0 ? { base, patterns } : undefined });
  }
  return files;
}

/** A rule that cannot be read has none, and is reported when it is loaded. */
async function patternsOf(path: string, owner: Owner, sourceFolders: InstructionFolders): Promise<string[]> {
  const real = await loadablePath(path, owner, sourceFolders);
  const { fields } = await readFrontMatter((real && (await readText(real, MAX_MEGABYTES))) ?? '');
  return listField(fields.paths ?? fields.globs).map((pattern) => clip(pattern, MAX_PATTERN));
}

async function markdownUnder(
  top: string,
  owner: Owner,
  sourceFolders: InstructionFolders,
): Promise<string[]> {
  const [queue, found, walked] = [[top], [] as string[], new Set<string>()];

  for (const [index, path] of queue.entries()) {
    if (index >= MAX_RULE_ENTRIES) break;
    if (/\.md$/i.test(path)) {
      found.push(path);
      continue;
    }

    const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
    const real = isFolder && (await loadablePath(path, owner, sourceFolders));
    if (!real || walked.has(real)) continue;

    walked.add(real);
    for (const name of await namesIn(real)) queue.push(join(path, name));
  }
  return found;
}
