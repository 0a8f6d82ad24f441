import type { Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import { errorCode } from '../../../errors/user-error';
import { fs } from '../../../files/plain-fs';
import { holdsSecrets } from '../../../permissions/sensitive-paths';
import { timeSlicer } from '../../../files/time-slicer';
import { isDisposable } from './disposable';
import { entryOf, identityOf, isSameEntry, type Entry } from './entry';
import { childOf, type Tree } from './tree';
import type { Watcher } from './watcher';

/** A folder with more than this is not a project, but something like a whole home. */
const MAX_ENTRIES = 500_000;

/** A remote's address in it may hold a token. */
const GIT_CONFIG = /[/\\]\.git[/\\](modules[/\\].*[/\\])?config$/;

export interface ScanOptions {
  /** Cairn's home, which is never looked into. */
  home: string;
  /** The working folder. Only what is under it can be disposable. */
  workingFolder: string;
  watcher?: Watcher;
  /** Whether the folders that are visited may not be watched yet, although they are known. */
  watchesAll: boolean;
  signal?: AbortSignal;
}

/** One pass over some paths, which brings the tree's entries there up to date. It follows no link. */
export class Scan {
  /** Set if a file has gained a name. Its other names, wherever they are, may then have changed with it. */
  hasNewLink = false;

  private readonly pauseIfDue: () => Promise<void> | undefined;
  /** By identity, the files whose entries were replaced, and which may turn up elsewhere. */
  private readonly replaced = new Map<string, Entry>();
  private readonly added: [string, Entry][] = [];
  private readonly hadEntries: boolean;

  constructor(
    private readonly tree: Tree,
    private readonly options: ScanOptions,
  ) {
    this.pauseIfDue = timeSlicer(options.signal);
    this.hadEntries = tree.count > 0;
  }

  async run(paths: Iterable<string>): Promise<void> {
    const { tree } = this;
    const done = new Set<string>();

    for (const given of [...paths].sort((a, b) => a.length - b.length)) {
      // A path under a folder that is new, or is none, is seen by a visit to that.
      let path = given;
      while (path !== tree.root && !tree.at(dirname(path))?.children) path = dirname(path);
      if (this.isUnder(done, path) || (path !== given && tree.at(path)?.leftOut)) continue;

      done.add(path);
      const parent = path === tree.root ? undefined : tree.at(dirname(path));
      const isSeen = await this.visit(parent, basename(path), path, true);
      if (isSeen !== true && parent) tree.update(dirname(path), parent, { hash: '', gap: isSeen });
      await this.pauseIfDue();
    }
    this.followMoves();
  }

  private isUnder(folders: Set<string>, path: string): boolean {
    return folders.has(path) || (path !== this.tree.root && this.isUnder(folders, dirname(path)));
  }

  /** Gives `true`, or why the parent is not wholly known. Only a folder costs a promise. */
  private visit(
    parent: Entry | undefined,
    name: string,
    path: string,
    isNews: boolean,
  ): true | NonNullable<Entry['gap']> | Promise<true> {
    const old = parent ? parent.children?.get(name) : this.tree.top;
    let stats: Stats | undefined;
    try {
      stats = fs.lstatSync(path, { throwIfNoEntry: false });
    } catch (error) {
      if (errorCode(error) !== 'ENOTDIR') return 'unreadable';
    }

    // A name that is not valid UTF-8 is listed with this character, and cannot be opened by it.
    if (!stats && name.includes('\uFFFD') && !old) return 'badName';
    const entry = stats && entryOf(stats);
    if (entry && !old && this.tree.count >= MAX_ENTRIES) return 'tooLarge';
    if (stats && entry?.kind === 'folder')
      return this.visitFolder(parent, name, path, entry, stats.dev, isNews);
    if (old && entry ? isSameEntry(old, entry) && !old.isRacy : old === entry) return true;

    if (entry?.kind === 'file') {
      if (holdsSecrets(path) || GIT_CONFIG.test(path)) entry.gap = 'secret';
      this.hasNewLink ||= entry.links > 1 && entry.links !== old?.links;
      if (this.hadEntries) this.added.push([path, entry]);
    }
    this.replace(parent, name, path, entry, isNews);
    return true;
  }

  private async visitFolder(
    parent: Entry | undefined,
    name: string,
    path: string,
    found: Entry,
    device: number,
    isNews: boolean,
  ): Promise<true> {
    const { tree } = this;
    const { watcher, watchesAll } = this.options;
    const old = parent ? parent.children?.get(name) : tree.top;
    const isKnown = old !== undefined && identityOf(old) === identityOf(found);

    // A folder that has been kept stays so wherever it goes: no tag, ignore rule or move may uncover it.
    const isKept = isKnown ? Boolean(old.children?.size) : tree.keptFolders.has(identityOf(found));
    found.leftOut = this.whyLeftOut(path, parent, isKept);
    if (!found.leftOut) found.children = old?.children ?? new Map();
    if (!found.leftOut && (watchesAll || !isKnown || old.leftOut || old.gap))
      await watcher?.watch(path, device);

    const isSame = old && isSameEntry(old, found) && old.leftOut === found.leftOut;
    const entry = isSame ? old : found;
    if (!isSame) this.replace(parent, name, path, entry, isNews);
    if (!entry.children) return true;

    // What has only ceased to be left out is not new.
    const isInnerNews = isNews && !(isKnown && old.leftOut);
    const names = namesIn(path);
    let gap: Entry['gap'] = names ? undefined : 'unreadable';

    const listed = new Set(names);
    for (const each of names ? [...entry.children.keys()] : [])
      if (!listed.has(each)) this.replace(entry, each, childOf(path, each), undefined, isInnerNews);

    for (const each of names ?? []) {
      const visiting = this.visit(entry, each, childOf(path, each), isInnerNews);
      if (typeof visiting === 'string') gap = visiting;

      const due = visiting instanceof Promise ? visiting : this.pauseIfDue();
      if (due) await due;
    }
    tree.update(path, entry, { hash: '', gap });
    return true;
  }

  private whyLeftOut(path: string, parent: Entry | undefined, isKept: boolean): Entry['leftOut'] {
    const { home, workingFolder } = this.options;
    if (path === workingFolder) return undefined;
    if (path === home) return 'home';
    if (parent && basename(path) === '.git') return 'git';

    const names = isKept ? undefined : namesIn(path);
    return names && isDisposable(path, names, workingFolder) ? 'disposable' : undefined;
  }

  private replace(
    parent: Entry | undefined,
    name: string,
    path: string,
    entry: Entry | undefined,
    isNews: boolean,
  ): void {
    const old = parent ? parent.children?.get(name) : this.tree.top;

    for (const [inner, gone] of old && !(old.children && old.children === entry?.children)
      ? this.tree.walk(path, old)
      : []) {
      if (gone.children) this.options.watcher?.unwatch(inner);
      else if (gone.kind === 'file') this.replaced.set(identityOf(gone), gone);
    }
    this.tree.put(parent, name, path, entry, isNews);
  }

  /** A file in a folder that was moved need not be read again, and a secret stays one under any name. */
  private followMoves(): void {
    for (const [path, entry] of this.replaced.size > 0 ? this.added : []) {
      const old = this.replaced.get(identityOf(entry));
      const isUntouched = old?.size === entry.size && old.modifiedAt === entry.modifiedAt;

      if (isUntouched && old.gap === 'secret') this.tree.update(path, entry, { hash: '', gap: 'secret' });
      else if (old?.hash && isSameEntry(old, entry) && !old.isRacy && !entry.gap)
        this.tree.update(path, entry, { hash: old.hash, gap: undefined });
    }
  }
}

/** Gives nothing for a folder that may not be listed. */
function namesIn(folder: string): string[] | undefined {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '') ? [] : undefined;
  }
}
