import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { changeStamp } from '../files/change-stamp';
import { detached } from './git';
import { HashTable } from './hash-table';

const DESCRIBE = ['cat-file', '--buffer', '--batch-check'];

/** Runs git, and tells whether it succeeded. */
type EachLine = (args: string[], input: string[], onLine: (line: string) => void) => Promise<boolean>;

type Objects = Pick<GitObjects, 'commits' | 'blobs'>;

/** The commits and file contents in a git store. Packs are listed again only when they change. */
export class GitObjects {
  commits = new Set<string>();
  /** The size of each. */
  blobs = new HashTable();
  private packs?: string;
  /** The loose objects' names at the last call that succeeded, by their folder. */
  private loose = new Map<string, string>();
  private readonly listings = new Map<string, { stamp: string; names: string }>();

  constructor(
    private readonly folder: string,
    private readonly eachLine: EachLine,
  ) {}

  /** What has come and gone since the last call, or nothing if git fails. */
  async changes(): Promise<{ added: Iterable<string>; removed: string[] } | undefined> {
    const loose = new Map<string, string>();
    for (const start of (await this.namesIn('')).split('/'))
      if (start.length === 2) loose.set(start, await this.namesIn(start));

    // A store that borrows from another can gain objects with no change of its own.
    const borrows = existsSync(join(this.folder, 'info', 'alternates'));
    const packs = await this.namesIn('pack');
    const isWhole = borrows || packs !== this.packs || onlyIn(this.loose, loose).length > 0;
    const fresh = isWhole ? [] : onlyIn(loose, this.loose);
    if (!isWhole && fresh.length === 0) return { added: [], removed: [] };

    const listed = { commits: new Set<string>(), blobs: new HashTable() };
    const args = isWhole ? [...DESCRIBE, '--batch-all-objects', '--unordered'] : DESCRIBE;
    const isListed = await this.eachLine(args, fresh, (line) => {
      const [hash = '', type, size] = line.split(' ');
      if (type === 'commit') listed.commits.add(detached(hash));
      if (type === 'blob') listed.blobs.set(hash, Number(size));
    });
    if (!isListed) return undefined;

    const old = { commits: this.commits, blobs: this.blobs };
    const isFirst = this.packs === undefined;
    [this.packs, this.loose] = [packs, loose];
    if (isWhole) [this.commits, this.blobs] = [listed.commits, listed.blobs];
    if (isFirst) return { added: this.all(), removed: [] };

    const added = [...absentFrom(old, listed)];
    if (isWhole) return { added, removed: [...absentFrom(listed, old)] };

    for (const hash of listed.commits) this.commits.add(hash);
    for (const hash of listed.blobs.keys()) this.blobs.set(hash, listed.blobs.get(hash));
    return { added, removed: [] };
  }

  /** One at a time, since a list of them would be large. */
  all(): Iterable<string> {
    return absentFrom({ commits: new Set(), blobs: new HashTable() }, this);
  }

  /** Joined by slashes, since one text takes less memory than many. */
  private async namesIn(name: string): Promise<string> {
    const path = join(this.folder, name);
    const stamp = changeStamp(path);
    const old = this.listings.get(name);
    if (stamp && old?.stamp === stamp) return old.names;

    const names = (await readdir(path).catch(() => [])).join('/');
    this.listings.set(name, { stamp, names });
    return names;
  }
}

function* absentFrom(other: Objects, { commits, blobs }: Objects): Iterable<string> {
  for (const hash of commits) if (!other.commits.has(hash)) yield hash;
  for (const hash of blobs.keys()) if (!other.blobs.has(hash)) yield hash;
}

/** The hashes of the loose objects that one listing has and the other lacks. */
function onlyIn(one: Map<string, string>, other: Map<string, string>): string[] {
  return [...one].flatMap(([start, names]) => {
    if (other.get(start) === names) return [];
    const known = new Set(other.get(start)?.split('/'));
    return names
      .split('/')
      .filter((rest) => !known.has(rest) && /^[\da-f]+$/.test(rest))
      .map((rest) => start + rest);
  });
}
