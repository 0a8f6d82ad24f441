import * as fs from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../../files/json-store';
import { fileDigest } from '../../files/digest';
import { walkFiles, type WalkedFile } from '../../files/walk-files';

/** Lists a plugin's files as they were installed, so that an update can tell what has changed in its folder since. */
const RECORD = '.cairn-files.json';

const recordSchema = z.object({ files: z.array(z.tuple([z.string(), z.string()])).optional() });

const LITTER = new Set(['__pycache__', '.DS_Store']);

/** Each file's fingerprint, by its path in the plugin. */
type Prints = Map<string, string>;

export interface Comparison {
  /** The source has the same files as at the last install. */
  isSame: boolean;
  /** Added, edited or deleted since then, by the user or the plugin, and not touched by the update. */
  kept: string[];
  /** Changed both here and in the source. */
  overwritten: string[];
}

/** Call this on a fresh copy. A record that came with the plugin is replaced. */
export async function recordFiles(root: string): Promise<Prints> {
  await fs.rm(join(root, RECORD), { recursive: true, force: true });

  const prints: Prints = new Map();
  for (const [name, file] of await filesIn(root)) prints.set(name, await printOf(file));
  await storeIn(root).replace({ files: [...prints] });
  return prints;
}

/** With no usable record, any file that the update lacks or changes may be the user's work. */
export async function compareWith(installed: string, update: Prints): Promise<Comparison> {
  const { files } = await storeIn(installed)
    .read()
    .catch(() => ({ files: undefined }));
  const before: Prints = new Map(files);
  const now = await filesIn(installed);

  const folders = new Set([...update.keys()].flatMap(foldersOf));
  const isInTheWay = (name: string): boolean =>
    folders.has(name) || foldersOf(name).some((folder) => update.has(folder));

  // A folder that the user has replaced with a link is in the way, and its files come back with it.
  const isDeleted = (name: string): boolean => ![name, ...foldersOf(name)].some((path) => now.has(path));

  const kept = [...before.keys()].filter((name) => isDeleted(name) && before.get(name) === update.get(name));
  const overwritten: string[] = [];
  for (const [name, file] of now) {
    const [old, next] = [before.get(name), update.get(name)];
    // Data can be large, and need not be read.
    const mine = (old ?? next) ? await printOf(file) : 'added';
    if (mine === old || mine === next) continue;
    (files && old === next && !isInTheWay(name) ? kept : overwritten).push(name);
  }

  const isSame =
    before.size === update.size && [...update].every(([name, print]) => before.get(name) === print);
  return { isSame, kept, overwritten };
}

/** Makes these files of the new copy what they are in the installed one, which is left as it is. */
export async function carryOver(names: string[], installed: string, staged: string): Promise<void> {
  const now = await filesIn(installed);

  for (const name of names) {
    const [file, target] = [now.get(name), join(staged, name)];
    await fs.rm(target, { force: true });
    if (!file) continue;

    await fs.mkdir(dirname(target), { recursive: true });
    if (file.info.isSymbolicLink()) await fs.symlink(await fs.readlink(file.path), target);
    // With a hard link, what a running server still writes to its database is not lost.
    else await fs.link(file.path, target).catch(() => fs.copyFile(file.path, target));
  }
}

function storeIn(root: string): JsonStore<z.infer<typeof recordSchema>> {
  return new JsonStore(join(root, RECORD), recordSchema);
}

async function filesIn(root: string): Promise<Map<string, WalkedFile>> {
  const files = new Map<string, WalkedFile>();
  for await (const file of walkFiles(root, ({ name }) => !LITTER.has(name))) {
    const name = relative(root, file.path).replaceAll(sep, '/');
    if (name !== RECORD && (file.info.isFile() || file.info.isSymbolicLink())) files.set(name, file);
  }
  return files;
}

async function printOf({ path, info }: WalkedFile): Promise<string> {
  if (info.isSymbolicLink()) return `link ${await fs.readlink(path)}`;
  return `${info.mode & 0o100 ? 'program' : 'file'} ${await fileDigest(path)}`;
}

/** `a/b/c` is in `a` and `a/b`. */
function foldersOf(name: string): string[] {
  const parts = name.split('/');
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('/'));
}
