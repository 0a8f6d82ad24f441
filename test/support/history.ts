import { createCipheriv, createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { changesIn, previewRewind, readChangeRecord, rewind } from '../../core/features/history';
import { startEngine, type Options } from './engine';

export const bash = (command: string, more = {}) => ({ name: 'bash', args: { command, ...more } });
export const task = (command: string) => bash(command, { run_in_background: true });
export const write = (file_path: string, content: string) => ({
  name: 'write_file',
  args: { file_path, content },
});
export const edit = (file_path: string, old_string: string, new_string: string) => ({
  name: 'edit_file',
  args: { file_path, old_string, new_string },
});
export const move = (...pairs: [string, string][]) => ({
  name: 'move_files',
  args: { moves: pairs.map(([from, to]) => ({ from, to })) },
});

export const BOTH = { what: 'both' } as const;

/** Bytes that depend on the seed alone, and share no chunk with those of another. */
export function noise(seed: unknown, size: number) {
  const key = createHash('sha256').update(String(seed)).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(size));
}

/** Every entry under a folder, with its mode and its target or its bytes, or for a larger file their hash. */
export function treeOf(folder: string, found: Record<string, string> = {}, prefix = '') {
  for (const name of readdirSync(folder)) {
    const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
    const bytes = stats.isFile() ? readFileSync(path) : Buffer.alloc(0);
    const content =
      bytes.length > 200 ? createHash('sha1').update(bytes).digest('hex') : bytes.toString('latin1');

    found[prefix + name] = stats.isSymbolicLink()
      ? `-> ${readlinkSync(path)}`
      : `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) treeOf(path, found, `${prefix}${name}/`);
  }
  return found;
}

export function filesUnder(folder: string) {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

export function storedBytes(home: string) {
  return filesUnder(join(home, 'history')).reduce((sum, path) => sum + lstatSync(path).size, 0);
}

export async function startHistory(files: Options['files'] = {}, options: Options = {}) {
  const context = await startEngine({ mode: 'bypass', files, ...options });
  const { engine, session, project, events } = context;

  return {
    ...context,
    tree: () => treeOf(project),
    read: (name: string) => readFileSync(join(project, name), 'utf8'),
    has: (name: string) => existsSync(join(project, name)),
    back: (turn: number, choice: any = BOTH) => rewind(engine, session, turn, choice),
    /** Also what may have been somebody else's change, as any is once a slow machine has made a command take a second. */
    backAll: async (turn: number) =>
      rewind(engine, session, turn, {
        ...BOTH,
        overwrite: (await previewRewind(engine, session, turn)).files,
      }),
    /** Why each call asked. */
    reasons: () => events('call.asked').map(({ reason }) => reason.key),
    states: async (turn: number) =>
      Object.fromEntries(
        (await previewRewind(engine, session, turn)).files.map(({ path, state }) => [
          path.slice(project.length + 1),
          state,
        ]),
      ),
    changeOf: async (name: string) =>
      changesIn(await readChangeRecord(session)).find(({ path }) => path === join(project, name)),
  };
}
