import { stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { deciding } from '../../config/other-agents/choices';
import { listField, readFrontMatter, textField, type FrontMatter } from '../../files/front-matter';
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
  /** Stands in for the file's own text. */
  body?: string;
  /** Set for a rule of Cursor's that nothing brings but a mention. */
  isManual?: boolean;
}

/** The files of one of a project's folders, the weakest first. */
export async function projectFilesIn(
  folder: string,
  sourceFolders: InstructionFolders,
): Promise<InstructionFile[]> {
  const names = await namesIn(folder);
  const fallbacks = deciding(sourceFolders, 'codex', ({ choices }) => choices.fallbackNames)?.choices
    .fallbackNames;
  const files = [
    ...(await cursorRulesIn(folder, names, sourceFolders)),
    ...(folder === sourceFolders.policy.workspace ? inSettings('project', sourceFolders) : []),
    ...mainFiles(folder, names, 'project', fallbacks),
  ];

  for (const name of ['.claude', '.cairn'].filter((each) => names.includes(each))) {
    const own = join(folder, name);
    if (!sourceFolders.user.includes(own))
      files.push(...(await agentFilesIn(own, 'project', folder, sourceFolders)));
  }

  const local = spellingOf('CLAUDE.local.md', names);
  if (local) files.push({ path: join(folder, local), owner: 'project' });
  return files.filter((file) => !isExcluded(file, sourceFolders));
}

export async function userFiles(sourceFolders: InstructionFolders): Promise<InstructionFile[]> {
  const found = sourceFolders.user.map((folder) =>
    agentFilesIn(folder, 'user', sourceFolders.root, sourceFolders),
  );
  const files = (await Promise.all(found)).flat().filter((file) => !isExcluded(file, sourceFolders));
  return [...inSettings('user', sourceFolders), ...files];
}

/** Instructions that are written in another agent's settings, such as Codex's `developer_instructions`. */
function inSettings(owner: Owner, { agentFiles }: InstructionFolders): InstructionFile[] {
  return agentFiles.flatMap(({ path, owner: from, choices: { instructions } }) =>
    from === owner && instructions?.trim() ? { path, owner, body: instructions.trim() } : [],
  );
}

/** Claude Code's `claudeMdExcludes`, which is about its own files. A project cannot exclude the user's. */
function isExcluded({ path, owner }: InstructionFile, { agentFiles }: InstructionFolders): boolean {
  const route = path.replaceAll(sep, '/');
  const globs = agentFiles
    .flatMap((file) =>
      file.owner === 'user' || owner === 'project' ? (file.choices.excludedInstructions ?? []) : [],
    )
    .filter((glob) => glob && glob.length <= MAX_PATTERN && !isCostlyGlob(glob));
  return (
    globs.length > 0 &&
    /\/CLAUDE[^/]*$|\/\.claude\/rules\//i.test(route) &&
    picomatch.isMatch(route, globs, { dot: true })
  );
}

/** As in Cursor, a rule holds always, or for some files, or is offered by its description. */
async function cursorRulesIn(
  base: string,
  names: string[],
  sourceFolders: InstructionFolders,
): Promise<InstructionFile[]> {
  const owner = 'project';
  const files: InstructionFile[] = names.includes('.cursorrules')
    ? [{ path: join(base, '.cursorrules'), owner }]
    : [];
  if (!names.includes('.cursor')) return files;

  for (const path of await markdownUnder(join(base, '.cursor', 'rules'), owner, sourceFolders, /\.mdc?$/i)) {
    const fields = await fieldsOf(path, owner, sourceFolders);
    const [patterns, description] = [patternsIn(fields), textField(fields?.description)];

    if (!fields || /^true$/i.test(textField(fields.alwaysapply) ?? '')) files.push({ path, owner });
    else if (patterns.length > 0) files.push({ path, owner, scope: { base, patterns } });
    else if (description)
      files.push({
        path,
        owner,
        body: `Read this file first if the task fits: ${clip(description, MAX_PATTERN)}`,
      });
    else files.push({ path, owner, isManual: true });
  }
  return files;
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

function mainFiles(
  folder: string,
  names: string[],
  owner: Owner,
  fallbacks: string[] = [],
): InstructionFile[] {
  const agents = ['AGENTS.override.md', 'AGENTS.md', ...fallbacks]
    .map((name) => spellingOf(name, names))
    .find(Boolean);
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
    const patterns = patternsIn(await fieldsOf(path, owner, places));
    files.push({ path, owner, scope: patterns.length > 0 ? { base, patterns } : undefined });
  }
  return files;
}

/** A rule that cannot be read has none, and is reported when it is loaded. */
async function fieldsOf(
  path: string,
  owner: Owner,
  sourceFolders: InstructionFolders,
): Promise<FrontMatter['fields'] | undefined> {
  try {
    const real = await loadablePath(path, owner, sourceFolders);
    return real ? (await readFrontMatter((await readText(real, MAX_MEGABYTES)) ?? '')).fields : undefined;
  } catch {
    return undefined;
  }
}

function patternsIn(fields: FrontMatter['fields'] = {}): string[] {
  return listField(fields.paths ?? fields.globs).map((pattern) => clip(pattern, MAX_PATTERN));
}

async function markdownUnder(
  top: string,
  owner: Owner,
  sourceFolders: InstructionFolders,
  ending = /\.md$/i,
): Promise<string[]> {
  const [queue, found, walked] = [[top], [] as string[], new Set<string>()];

  for (const [index, path] of queue.entries()) {
    if (index >= MAX_RULE_ENTRIES) break;
    if (ending.test(path)) {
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
