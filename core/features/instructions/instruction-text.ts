import { stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { phrase, type Phrase } from '../../../resources/translations';
import { errorText, problemOf } from '../../errors/user-error';
import { readFrontMatter } from '../../files/front-matter';
import { isInside, shortPath } from '../../files/real-path';
import { readDecoded } from '../../files/text-file';
import { clipBytes } from '../../workspace/bounded-text';
import { MAX_FILES, MAX_MEGABYTES, type InstructionFile } from './instruction-files';
import { withoutCode } from '../../workspace/markdown-code';
import { loadablePath, type Owner, type InstructionFolders } from '../../agent/instruction-folders';

/** Instructions travel with every request, so they may not crowd out the work. */
const MAX_FILE_BYTES = 32_768;
const MAX_IMPORT_DEPTH = 4;

/** A word that starts with `@`, in which a space may be escaped. Chinese needs no space before or after it. */
const IMPORT = /(?<![\w@./\\-])@((?:\\ |[^\s，。；：、！？（）])+)/g;

const TITLES: Record<Owner, string> = { user: "The user's instructions", project: 'Project instructions' };
const CUT = '\n[Cut here. Read the file for the rest.]';

export interface Section {
  /** The real path. */
  path: string;
  text: string;
}

export interface Loaded {
  sections: Section[];
  /** What the user should know was left out. */
  warnings: Phrase[];
}

interface Part extends InstructionFile {
  body: string;
}

/** Whether a prompt or a note holds the section of the file with this real path. */
export function hasSection(text: string, path: string): boolean {
  return text.includes(`nstructions from ${path}:\n`);
}

/** Reads files, each followed by what it imports, into sections that together fit in `bytes`. */
export async function loadInstructions(
  files: InstructionFile[],
  sourceFolders: InstructionFolders,
  bytes: number,
  isKnown: (realPath: string) => boolean = () => false,
): Promise<Loaded> {
  const parts: Part[] = [];
  const warnings: Phrase[] = [];
  const visited = new Set<string>();
  const shown = (path: string): string => shortPath(sourceFolders.policy.workspace, path);

  const unreadable = (error: unknown): string => {
    warnings.push(problemOf(error).message);
    return `(They could not be read: ${errorText(error)})`;
  };

  const add = async (file: InstructionFile, depth: number): Promise<void> => {
    const path = await loadablePath(file.path, file.owner, sourceFolders);
    if (!path) return void warnings.push(phrase('instructions.withheld', { path: shown(file.path) }));
    if (visited.has(path) || isKnown(path) || parts.length > MAX_FILES) return;
    visited.add(path);

    const body = file.body ?? (await bodyOf(path, depth > 0).catch(unreadable));
    const isCopy = parts.some((other) => other.body === body && covers(other, { ...file, path }));
    if (body === '' || isCopy) return;

    parts.push({ ...file, path, body });
    if (depth === MAX_IMPORT_DEPTH) return;
    for (const imported of await importsOf(body, path, sourceFolders))
      await add({ ...file, body: undefined, path: imported }, depth + 1);
  };

  for (const file of files.filter(({ isManual }) => !isManual)) {
    await add(file, 0).catch((error: unknown) => {
      if (!isKnown(file.path)) parts.push({ ...file, body: unreadable(error) });
    });
  }
  if (parts.splice(MAX_FILES).length > 0) warnings.push(phrase('instructions.tooMany', { limit: MAX_FILES }));

  const limit = fairShare(parts, bytes);
  const sections = parts.map(({ path, owner, scope, body }) => {
    const isCut = Buffer.byteLength(body) > limit;
    if (isCut) warnings.push(phrase('instructions.cut', { path: shown(path) }));

    const reach = scope ? `(For files that match ${scope.patterns.join(', ')})\n` : '';
    return {
      path,
      text: `${TITLES[owner]} from ${path}:\n${reach}\n${isCut ? clipBytes(body, limit) + CUT : body}`,
    };
  });
  return { sections, warnings };
}

/** The same words in two sibling folders are not a copy: each holds for its own. */
function covers(earlier: InstructionFile, later: InstructionFile): boolean {
  return !earlier.scope && (earlier.owner === 'user' || isInside(dirname(earlier.path), later.path));
}

/** An import may be any text, such as YAML that starts with `---`, so it keeps its head. */
async function bodyOf(path: string, isImport: boolean): Promise<string> {
  const read = await readDecoded(path, MAX_MEGABYTES);
  const text = read?.guess
    ? `${read.text}\n\n[This file is not valid UTF-8, and was read as ${read.guess}, a guess. If it is garbled, read it with read_file and another encoding.]`
    : read?.text;
  if (!text) return '';
  if (!isImport) return (await readFrontMatter(text.replaceAll('\0', ''))).body;

  const isBinary = text.includes('\0');
  return isBinary ? '' : text.replace(/\r\n?/g, '\n').trim();
}

/** Only what names a file is an import: `@alice` and `@types/node` are just words. */
async function importsOf(body: string, from: string, { policy }: InstructionFolders): Promise<string[]> {
  const words = [...withoutCode(body.slice(0, MAX_FILE_BYTES)).matchAll(IMPORT)].slice(0, MAX_FILES);
  const paths = new Set<string>();

  for (const [, word = ''] of words) {
    const name = word.replaceAll('\\ ', ' ').replace(/#.*|[.,;:!?)\]*"']{1,9}$/, '');
    const path = name.startsWith('~/') ? join(policy.userHome, name.slice(2)) : resolve(dirname(from), name);

    // On Windows, even a look at `\\host\share` would sign in there.
    if (!path.startsWith('\\\\') && (await stat(path).catch(() => undefined))?.isFile()) paths.add(path);
  }
  return [...paths];
}

/** The most that one file may take. Short files stay whole, and the long ones share what is left. */
function fairShare(parts: Part[], bytes: number): number {
  const sizes = parts.map(({ body }) => Buffer.byteLength(body)).sort((a, b) => a - b);
  let left = bytes;

  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return Math.min(share, MAX_FILE_BYTES);
    left -= size;
  }
  return MAX_FILE_BYTES;
}
