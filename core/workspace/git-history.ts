import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Environment } from '../config/home';
import { changeStamp } from '../files/change-stamp';
import { keepRecent } from '../files/keep-recent';
import { detached, gitRecords } from './git';
import { GitObjects } from './git-objects';
import { HashTable } from './hash-table';

/** `-c` lists what a merge itself adds. Checking a signature would run a program that the repository names. */
const LIST_NAMES =
  `log --stdin --no-walk=unsorted --format= --root -c --raw --no-abbrev --no-renames --no-relative
  --no-ext-diff --no-textconv --no-show-signature -z`.split(/\s+/);

/** Lists annotated tags too. */
const LIST_TIPS = `rev-list --ignore-missing --no-walk --all --reflog --objects --no-object-names
  --filter=tree:0`.split(/\s+/);

const COMMITS_AT_ONCE = 2000;

/** One caller waits about this long. The next one goes on from there. */
const PATIENCE_MS = 5000;

/** Those of a few projects, with their submodules. */
const MAX_REMEMBERED = 200;
const remembered = new Map<string, GitHistory>();

/** What a repository's store holds. */
export interface Holdings {
  /**
   * The hashes of each file's versions, by its name. They are joined by spaces, since most files have one, and an array
   * for it would double its memory. This only grows, and a rewritten history gets a new one.
   */
  files: Map<string, string>;
  /** Content that no commit and no index names, such as a file that was staged and then unstaged. */
  nameless: Set<string>;
}

/** All files in a repository's store, whether or not a ref still leads to them. Each commit is read once. */
export class GitHistory {
  /** The commits and tags that the refs and reflogs named when they were last read. */
  tips: string[] = [];
  private holdings: Holdings = { files: new Map(), nameless: new Set() };
  private unread: string[] = [];
  /** The commits that have been read, and the contents that have a name. */
  private known = new HashTable();
  private readonly objects: GitObjects;
  /** Objects that are new in the store. */
  private unsorted: Iterable<string>[] = [];
  private indexStamp = '';
  private stamp = '';
  private reading: Promise<unknown> = Promise.resolve();

  private constructor(readonly commonDir: string) {
    this.objects = new GitObjects(join(commonDir, 'objects'), async (args, input, onRecord) =>
      Boolean(await this.git(args, input, { separator: '\n', onRecord })),
    );
  }

  static of(commonDir: string): GitHistory {
    const history = remembered.get(commonDir) ?? new GitHistory(commonDir);
    keepRecent(remembered, commonDir, history, MAX_REMEMBERED);
    return history;
  }

  /** Gives nothing if git fails or needs more time. */
  read(): Promise<Holdings | undefined> {
    const names = this.reading.then(() => this.catchUp());
    this.reading = names.catch(() => {});
    return names;
  }

  /** The lines that a git command prints, given these lines. */
  async lines(args: string[], input: string[] = [], env: Environment = {}): Promise<string[] | undefined> {
    return (await this.git(args, input, { env }))?.join('').split('\n').filter(Boolean);
  }

  /** The size of a file's content, if the store has it. */
  sizeOf(hash: string): number | undefined {
    return this.objects.blobs.get(hash);
  }

  /** These contents as text, in order and less any zero bytes. */
  async texts(hashes: string[]): Promise<string[] | undefined> {
    const mark = randomUUID();
    const printed = (await this.git(['cat-file', `--batch=${mark}`], hashes))?.join('');
    const texts = printed?.split(`${mark}\n`).slice(1);
    return texts?.length === hashes.length ? texts : undefined;
  }

  private git(
    args: string[],
    input: string[],
    options?: Parameters<typeof gitRecords>[2],
  ): Promise<string[] | undefined> {
    return gitRecords(
      [`--git-dir=${this.commonDir}`, '--no-replace-objects', ...args],
      dirname(this.commonDir),
      {
        ...options,
        keepsRepeats: true,
        input: input.map((line) => `${line}\n`).join(''),
      },
    );
  }

  private async catchUp(): Promise<Holdings | undefined> {
    const deadline = Date.now() + PATIENCE_MS;
    const stamp = refsStamp(this.commonDir);
    const changes = await this.objects.changes();
    if (!changes) return undefined;
    this.unsorted.push(changes.added);
    if (changes.removed.some((hash) => this.known.has(hash))) this.forget();
    for (const hash of changes.removed) this.holdings.nameless.delete(hash);

    if ((!stamp || stamp !== this.stamp) && !(await this.findCommits())) return undefined;
    this.stamp = stamp;

    while (this.unread.length > 0) {
      if (!(await this.readCommits(this.unread.slice(0, COMMITS_AT_ONCE)))) return undefined;
      this.unread.splice(0, COMMITS_AT_ONCE);
      if (this.unread.length > 0 && Date.now() > deadline) return undefined;
    }

    const unreached: string[] = [];
    for (const hashes of this.unsorted.splice(0))
      for (const hash of hashes) if (!this.known.has(hash)) unreached.push(hash);
    for (const hash of unreached) if (this.objects.blobs.has(hash)) this.holdings.nameless.add(hash);
    await this.readUnreached(unreached.filter((hash) => this.objects.commits.has(hash)));
    if (unreached.length > 0) this.indexStamp = '';
    if (this.holdings.nameless.size > 0) await this.readIndexes();
    return this.holdings;
  }

  private forget(): void {
    [this.tips, this.unread, this.known, this.stamp] = [[], [], new HashTable(), ''];
    this.holdings = { files: new Map(), nameless: new Set() };
    this.unsorted = [this.objects.all()];
  }

  private note(name: string, hash: string): void {
    const { files, nameless } = this.holdings;
    const versions = files.get(name);
    if (!versions) files.set(name, hash);
    else if (!this.known.has(hash) || !versions.includes(hash)) files.set(name, `${versions} ${hash}`);
    nameless.delete(hash);
    this.known.set(hash);
  }

  private async readCommits(commits: string[]): Promise<boolean> {
    // Each name follows a record that ends in the new hash and the kind of change.
    const hashes: string[] = [];
    const names: string[] = [];
    const onRecord = (record: string): void => {
      if (names.length < hashes.length) names.push(detached(record));
      else if (record.trim()) hashes.push(detached(record.split(' ').at(-2) ?? ''));
    };
    if (!(await this.git(LIST_NAMES, commits, { onRecord }))) return false;

    for (const [at, name] of names.entries()) this.note(name, hashes[at] ?? '');
    for (const commit of commits) this.known.set(commit);
    return true;
  }

  /** Git may have removed a part of such a commit. What is left of its files is then nameless. */
  private async readUnreached(commits: string[]): Promise<void> {
    if (commits.length === 0 || (await this.readCommits(commits)) || commits.length === 1) return;
    await this.readUnreached(commits.slice(0, commits.length >> 1));
    await this.readUnreached(commits.slice(commits.length >> 1));
  }

  private async readIndexes(): Promise<void> {
    const worktrees = join(this.commonDir, 'worktrees');
    const linked = (await readdir(worktrees).catch(() => [])).map((name) => join(worktrees, name));
    const indexes = [this.commonDir, ...linked].map((folder) => join(folder, 'index'));
    const stamps = indexes.map(changeStamp);
    if (!stamps.includes('') && stamps.join() === this.indexStamp) return;

    for (const index of indexes) {
      const names = new Map<string, string>();
      const onRecord = (entry: string): void => {
        const hash = entry.split(' ')[1] ?? '';
        if (this.holdings.nameless.has(hash) && !names.has(hash))
          names.set(detached(hash), detached(entry.slice(entry.indexOf('\t') + 1)));
      };
      if (await this.git(['ls-files', '--stage', '-z'], [], { env: { GIT_INDEX_FILE: index }, onRecord }))
        for (const [hash, name] of names) this.note(name, hash);
    }
    this.indexStamp = stamps.join();
  }

  private async findCommits(): Promise<boolean> {
    const tips = await this.lines(LIST_TIPS);
    if (!tips) return false;
    if (tips.join() === this.tips.join()) return true;

    const current = new Set(tips);
    const gone = this.tips.filter((tip) => !current.has(tip));
    const dropped = gone.length > 0 ? await this.commitsBetween(tips, gone) : [];
    if (dropped?.length !== 0) this.forget();

    const added = await this.commitsBetween(this.tips, tips);
    if (added) [this.tips, this.unread] = [tips, this.unread.concat(added)];
    return added !== undefined;
  }

  private commitsBetween(from: string[], to: string[]): Promise<string[] | undefined> {
    return this.lines(['rev-list', '--stdin'], [...to, ...from.map((tip) => `^${tip}`)]);
  }
}

/** Git changes a ref by renaming a file, which its folder records. Empty if the refs must be read in any case. */
function refsStamp(commonDir: string): string {
  const folders = ['refs', 'reftable', 'worktrees'].map((name) => join(commonDir, name));
  try {
    for (const folder of folders) {
      if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (entry.isDirectory()) folders.push(join(folder, entry.name));
    }
  } catch {
    return '';
  }

  const files = ['HEAD', 'packed-refs', 'shallow', 'logs/HEAD'].map((name) => join(commonDir, name));
  const stamps = [...files, ...folders].map(changeStamp);
  return stamps.includes('') ? '' : stamps.join();
}
