import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { changeStamp } from '../files/change-stamp';

const DESCRIBE = ['cat-file', '--buffer', '--batch-check'];

type Lines = (args: string[], input: string[]) => Promise<string[] | undefined>;

/** The commits and file contents in a git store. Packs are listed again only when they change. */
export class GitObjects {
  commits = new Set<string>();
  /** The size of each. */
  blobs = new Map<string, number>();
  private packs?: string;
  /** The loose objects' names at the last call that succeeded, by their folder. */
  private loose = new Map<string, string[]>();
  private readonly listings = new Map<string, { stamp: string; names: string[] }>();

  constructor(
    private readonly folder: string,
    private readonly lines: Lines,
  ) {}

  /** What has come and gone since the last call, or nothing if git fails. */
  async changes(): Promise<Record<'added' | 'removed', string[]> | undefined> {
    const loose = new Map<string, string[]>();
    for (const start of await this.namesIn(''))
      if (start.length === 2) loose.set(start, await this.namesIn(start));

    // A store that borrows from another can gain objects with no change of its own.
    const borrows = existsSync(join(this.folder, 'info', 'alternates'));
    const packs = (await this.namesIn('pack')).join();
    const isWhole = borrows || packs !== this.packs || onlyIn(this.loose, loose).length > 0;
    const fresh = isWhole ? [] : onlyIn(loose, this.loose);
    if (!isWhole && fresh.length === 0) return { added: [], removed: [] };

    const lines = await (isWhole
      ? this.lines([...DESCRIBE, '--batch-all-objects', '--unordered'], [])
      : this.lines(DESCRIBE, fresh));
    if (!lines) return undefined;

    const { commits, blobs } = this;
    if (isWhole) [this.commits, this.blobs] = [new Set(), new Map()];
    [this.packs, this.loose] = [packs, loose];

    const added: string[] = [];
    for (const line of lines) {
      const [hash = '', type, size] = line.split(' ');
      if (type !== 'commit' && type !== 'blob') continue;
      if (!commits.has(hash) && !blobs.has(hash)) added.push(hash);
      if (type === 'commit') this.commits.add(hash);
      else this.blobs.set(hash, Number(size));
    }
    const before = isWhole ? [...commits, ...blobs.keys()] : [];
    return { added, removed: before.filter((hash) => !this.commits.has(hash) && !this.blobs.has(hash)) };
  }

  private async namesIn(name: string): Promise<string[]> {
    const path = join(this.folder, name);
    const stamp = changeStamp(path);
    const old = this.listings.get(name);
    if (stamp && old?.stamp === stamp) return old.names;

    const names = await readdir(path).catch(() => []);
    this.listings.set(name, { stamp, names });
    return names;
  }
}

/** The hashes of the loose objects that one listing has and the other lacks. An unchanged folder has the same array in both. */
function onlyIn(one: Map<string, string[]>, other: Map<string, string[]>): string[] {
  return [...one].flatMap(([start, names]) => {
    if (other.get(start) === names) return [];
    const known = new Set(other.get(start));
    return names.filter((rest) => !known.has(rest) && /^[\da-f]+$/.test(rest)).map((rest) => start + rest);
  });
}
