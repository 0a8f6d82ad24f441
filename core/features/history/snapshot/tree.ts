import { sep } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { identityOf, type Changes, type Entry } from './entry';

/** A database's size is a number of pages. It may be written through a memory map, of which no watcher hears. */
const PAGE_BYTES = 4096;

/** From here on, a tree is a large part of the heap. */
const MANY_ENTRIES = 10_000;

/**
 * V8 lets the heap grow to as much as four times what is in use before it collects, which with a large tree is over a
 * hundred megabytes of garbage. Electron's flags are left alone, as Chromium sets them.
 */
function collectGarbageSooner(): void {
  if (!process.versions.electron) setFlagsFromString('--heap-growing-percent=30');
}

/** The entries at and under one path, with what must be known of them without a walk. */
export class Tree {
  top: Entry | undefined;
  count = 0;
  /** The sizes of the files that have a copy. */
  copiedBytes = 0;

  /** Files and links with no copy, and folders that are not wholly known. */
  readonly uncopied = new Map<string, Entry>();
  /** Every `.git` folder. */
  readonly repositories = new Set<string>();
  /** Files that can change with no event in their folder. */
  readonly silent = new Set<string>();
  /** The identity of every folder that has been looked into, also of those that have since gone or moved. */
  readonly keptFolders = new Set<string>();
  /** Each is told of every entry that is replaced. */
  readonly listeners = new Set<Changes>();
  /** The paths that differ from what was last saved. Unset when all of it must be saved. */
  unsaved: Set<string> | undefined;

  constructor(readonly root: string) {}

  at(path: string): Entry | undefined {
    if (path === this.root) return this.top;
    const prefix = childOf(this.root, '');
    if (!path.startsWith(prefix)) return undefined;

    let entry = this.top;
    for (const name of path.slice(prefix.length).split(sep)) entry = entry?.children?.get(name);
    return entry;
  }

  /** Parents come before their children. */
  *walk(path = this.root, entry = this.at(path)): Iterable<[string, Entry]> {
    const waiting: [string, Entry][] = entry ? [[path, entry]] : [];

    for (let next = waiting.pop(); next; next = waiting.pop()) {
      yield next;
      for (const [name, child] of next[1].children ?? []) waiting.push([childOf(next[0], name), child]);
    }
  }

  /** Replaces one entry. What was under the old one goes, unless the new one has the same `children`. */
  put(parent: Entry | undefined, name: string, path: string, entry: Entry | undefined, isNews = true): void {
    const old = parent ? parent.children?.get(name) : this.top;
    if (old?.children && old.children !== entry?.children)
      for (const [inner, gone] of this.walk(path, old))
        if (gone !== old) this.note(inner, gone, undefined, isNews);
    this.note(path, old, entry, isNews);
    if (!old && this.count === MANY_ENTRIES) collectGarbageSooner();

    if (!parent) this.top = entry;
    else if (entry) parent.children?.set(name, entry);
    else parent.children?.delete(name);
  }

  /** Notes that an entry has gained or lost its copy, or why it has none. */
  update(path: string, entry: Entry, state: Pick<Entry, 'hash' | 'gap'>): void {
    if (entry.hash === state.hash && entry.gap === state.gap) return;

    this.tally(path, entry, -1);
    Object.assign(entry, state);
    this.tally(path, entry, 1);
    this.unsaved?.add(path);
  }

  private note(path: string, before: Entry | undefined, after: Entry | undefined, isNews: boolean): void {
    if (before) this.tally(path, before, -1);
    if (after) this.tally(path, after, 1);
    this.unsaved?.add(path);

    for (const changes of isNews ? this.listeners : []) {
      const known = changes.get(path);
      if (known) known.after = after;
      else changes.set(path, { before, after });
    }
  }

  private tally(path: string, entry: Entry, sign: 1 | -1): void {
    const { kind, hash, size, links, gap, leftOut } = entry;
    this.count += sign;
    if (hash) this.copiedBytes += sign * size;

    if (sign < 0) for (const each of [this.uncopied, this.repositories, this.silent]) each.delete(path);
    else {
      if (kind === 'folder' ? gap : !hash) this.uncopied.set(path, entry);
      if (entry.children) this.keptFolders.add(identityOf(entry));
      if (leftOut === 'git') this.repositories.add(path);
      if (kind === 'file' && (links > 1 || (size > 0 && size % PAGE_BYTES === 0))) this.silent.add(path);
    }
  }
}

/** As `join`, for a path that is already normal, and quick enough for every file of a folder. */
export function childOf(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}
