import { EventEmitter } from 'node:events';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { Projects } from '../../config/projects';
import { aboutFile, problemOf, unlessMissing, UserError, type Problem } from '../../errors/user-error';
import { JsonStore, withFileLock } from '../../files/json-store';
import { PRIVATE_FILE } from '../../files/private-modes';
import { replaceFile } from '../../files/replace-file';
import { oneLine } from '../../workspace/bounded-text';
import { readBytes, readText } from '../../files/text-file';
import {
  firstLineOf,
  formatMemory,
  MAX_BODY,
  MAX_DESCRIPTION,
  parseMemory,
  slugOf,
  versionOf,
  type Fact,
  type MemoryFile,
} from './memory-file';
import { formatIndex, INDEX_FILE, ownLinesOf } from './memory-index';
import { MemoryTrash } from './memory-trash';
import { placeOf, placeSchema, readersOf, USER_PLACE } from './places';
import { holdsSecret } from './secrets';

const MAX_MEMORIES = 500;
const MAX_FILE_MEGABYTES = 0.1;
const MAX_INDEX_MEGABYTES = 2;
const READ_AT_ONCE = 16;

const projectSchema = z.object({ folder: z.string().optional() });

export interface Memory extends MemoryFile {
  place: string;
  file: string;
  name: string;
  changedAt: number;
}

export interface Shelf {
  /** Newest first. */
  memories: Memory[];
  /** What the user has added to the index by hand. */
  ownLines: string[];
  /** The files that could not be read. */
  problems: Problem[];
}

/** What became of one memory. `before` and `after` are its versions. */
export interface MemoryChange {
  place: string;
  name: string;
  before: string | null;
  after: string | null;
}

export interface SaveOptions {
  /** Masks the API keys that we know of. A fact that it would change is refused. */
  hideKeys: (text: string) => string;
  /** The project's folder, for a place that may be new. */
  folder?: string | null;
  /** Sees what is there under that name while nobody else can change it, and may throw. */
  check?: (present: Memory | undefined) => void;
}

/** The memories in one home. The files are the truth, and any number of processes and people may change them. */
export class MemoryStore extends EventEmitter<{ changed: [] }> {
  readonly root: string;
  readonly trash: MemoryTrash;

  /** By place and file. Every turn looks at the memories, and few of them change. */
  private readonly known = new Map<string, Map<string, { stamp: string; memory: Memory }>>();

  constructor(
    home: string,
    private readonly projects: Projects,
  ) {
    super();
    this.setMaxListeners(0);
    this.root = join(home, 'memory');
    this.trash = new MemoryTrash(home);
  }

  /** The user's place first, and then each project's with its folder. */
  async places(): Promise<{ place: string; folder: string | null }[]> {
    const projects = (await namesIn(this.root)).filter((name) => name !== USER_PLACE && isPlace(name));
    const folders = await pLimit(READ_AT_ONCE).map(projects, async (place) => {
      if (readersOf(place) !== 'folder') return { place, folder: null };

      const { folder } = await this.projectOf(place)
        .read()
        .catch(() => ({ folder: place }));
      return { place, folder: folder ?? place };
    });
    return [{ place: USER_PLACE, folder: null }, ...folders];
  }

  /** The folder whose memories a session has. A worktree shares its project's. */
  async ownerOf(folder: string | null): Promise<string | null> {
    return folder && this.projects.originOf(folder);
  }

  /** What a session in this folder can see: its own memories, and then the user's. */
  async visibleIn(folder: string | null): Promise<Memory[]> {
    const places = [placeOf(await this.ownerOf(folder)), USER_PLACE];
    return (await Promise.all(places.map((place) => this.read(place)))).flatMap(({ memories }) => memories);
  }

  /** A file that cannot be read costs only itself. */
  async read(place: string): Promise<Shelf> {
    const problems: Problem[] = [];
    const report = (error: unknown): undefined => void problems.push(problemOf(error));

    const names = (await namesIn(join(this.root, place)).catch(report)) ?? [];
    const files = names.filter((name) => /^[^.].*\.md$/i.test(name) && !isIndex(name));
    if (files.length > MAX_MEMORIES) report(new UserError('memory.full', { limit: MAX_MEMORIES }));

    const loaded = await pLimit(READ_AT_ONCE).map(files.slice(0, MAX_MEMORIES), (file) =>
      this.load(place, file).catch(report),
    );
    const indexPath = join(this.root, place, names.find(isIndex) ?? INDEX_FILE);
    const index = names.some(isIndex) ? await readText(indexPath, MAX_INDEX_MEGABYTES).catch(report) : '';

    const memories = loaded
      .filter((memory) => memory !== undefined)
      .sort((a, b) => b.changedAt - a.changedAt);
    return { memories, ownLines: ownLinesOf(index ?? ''), problems };
  }

  /** Adds a memory, or replaces the one of that name, whose old text goes to the trash. */
  async save(
    place: string,
    name: string,
    given: Fact,
    { hideKeys, folder, check }: SaveOptions,
  ): Promise<MemoryChange> {
    const fact = checkedFact(name, given, hideKeys);

    return this.change(place, name, async (present, isFull) => {
      check?.(present);
      if (isFull) throw new UserError('memory.full', { limit: MAX_MEMORIES });
      if (
        present?.body === fact.body &&
        present.description === fact.description &&
        present.type === fact.type
      )
        return;

      const text = formatMemory({ otherFields: [], ...present, ...fact });
      if (folder && !present) await this.projectOf(place).update((project) => (project.folder = folder));
      await this.replace(place, present?.file ?? `${slugOf(name)}.md`, text);
    });
  }

  /** Moves a memory to the trash, from where `restore` brings it back. */
  forget(place: string, name: string, check?: SaveOptions['check']): Promise<MemoryChange> {
    return this.change(place, name, async (present) => {
      check?.(present);
      if (!present) throw new UserError('memory.missing', { name });
      await this.replace(place, present.file, null);
    });
  }

  /** What has taken its name since goes to the trash in its turn. */
  async restore(place: string, id: string, check?: SaveOptions['check']): Promise<void> {
    const name = (await this.trash.list(place)).find((each) => each.id === id)?.name;
    if (name === undefined) throw new UserError('memory.missing', { name: id });

    await this.change(place, name, async (present, isFull) => {
      check?.(present);
      const bytes = await readBytes(this.trash.pathOf(place, id), MAX_INDEX_MEGABYTES);
      if (!bytes) throw new UserError('memory.missing', { name: id });
      if (isFull) throw new UserError('memory.full', { limit: MAX_MEMORIES });

      await this.replace(place, present?.file ?? `${name}.md`, bytes);
      await rm(this.trash.pathOf(place, id));
    });
  }

  /** Changes one memory as the only process that does, and brings the index up to date. */
  private async change(
    place: string,
    name: string,
    work: (present: Memory | undefined, isFull: boolean) => Promise<void>,
  ): Promise<MemoryChange> {
    const folder = join(this.root, place);
    try {
      return await withFileLock(join(folder, INDEX_FILE), async () => {
        const index = join(folder, (await namesIn(folder)).find(isIndex) ?? INDEX_FILE);
        const ownLines = ownLinesOf((await readText(index, MAX_INDEX_MEGABYTES)) ?? '');

        const { memories: earlier } = await this.read(place);
        const old = findMemory(earlier, name);
        await work(old, !old && earlier.length >= MAX_MEMORIES);

        const { memories } = await this.read(place);
        await replaceFile(index, formatIndex(ownLines, memories), PRIVATE_FILE);

        const now = memories.find((each) => each.name === (old?.name ?? slugOf(name)));
        return { place, name: (old ?? now)?.name ?? name, before: versionOf(old), after: versionOf(now) };
      });
    } catch (error) {
      throw aboutFile(error, folder);
    } finally {
      this.emit('changed');
    }
  }

  /** What was there goes to the trash. `null` leaves nothing. */
  private async replace(place: string, file: string, content: string | Buffer | null): Promise<void> {
    const path = join(this.root, place, file);
    await this.trash.keep(place, path);
    await (content === null ? rm(path, { force: true }) : replaceFile(path, content, PRIVATE_FILE));
  }

  private async load(place: string, file: string): Promise<Memory | undefined> {
    const path = join(this.root, place, file);
    const info = await unlessMissing(stat(path));
    const known = this.known.get(place) ?? new Map<string, { stamp: string; memory: Memory }>();
    this.known.set(place, known);

    const stamp = `${info?.ino} ${info?.ctimeMs} ${info?.size}`;
    const before = known.get(file);
    if (before?.stamp === stamp) return before.memory;

    const parsed = parseMemory((await readText(path, MAX_FILE_MEGABYTES)) ?? '');
    if (!info || !parsed.body) return undefined;

    const memory = { ...parsed, place, file, name: file.slice(0, -'.md'.length), changedAt: info.mtimeMs };
    known.set(file, { stamp, memory });
    return memory;
  }

  private projectOf(place: string): JsonStore<z.infer<typeof projectSchema>> {
    return new JsonStore(join(this.root, place, 'project.json'), projectSchema);
  }
}

/** By its exact name, or else by one that differs only in case or punctuation. */
export function findMemory<Named extends { name: string }>(
  memories: Named[],
  name: string,
): Named | undefined {
  const slug = slugOf(name);
  return (
    memories.find((each) => each.name === name) ?? memories.find((each) => slug && slugOf(each.name) === slug)
  );
}

/** The fact as it would be saved. It throws if it may not be. */
export function checkedFact(name: string, given: Fact, hideKeys: SaveOptions['hideKeys']): Fact {
  const body = given.body.replace(/\r\n?/g, '\n').trim();
  const description = oneLine(given.description) || firstLineOf(body);

  if (!slugOf(name)) throw new UserError('memory.noName');
  if (!body) throw new UserError('memory.noText');
  if (body.length > MAX_BODY || description.length > MAX_DESCRIPTION)
    throw new UserError('memory.tooLong', { body: MAX_BODY, description: MAX_DESCRIPTION });

  const text = [name, description, body].join('\n');
  if (hideKeys(text) !== text || holdsSecret(text)) throw new UserError('memory.secret');
  return { ...given, description, body };
}

async function namesIn(folder: string): Promise<string[]> {
  return ((await unlessMissing(readdir(folder))) ?? []).sort();
}

function isIndex(name: string): boolean {
  return name.toLowerCase() === INDEX_FILE.toLowerCase();
}

function isPlace(name: string): boolean {
  return placeSchema.safeParse(name).success;
}
