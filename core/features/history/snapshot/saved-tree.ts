import { basename, dirname, sep } from 'node:path';
import type { ContentStore } from '../store/content-store';
import type { ContentWriter } from '../store/content-writer';
import { timeSlicer } from '../../../files/time-slicer';
import type { Entry } from './entry';
import { childOf, type Tree } from './tree';

/**
 * A tree is saved in the store as a chain of pages, each with the hash of the one before. Its id is that of
 * the last. A save adds only the rows that have changed.
 */

/** Small enough to parse at once. */
const PAGE_ROWS = 4000;

/** A path from the root, with `/`. With nothing after it, the entry has been removed. */
type Row =
  | [route: string]
  | [
      route: string,
      kind: Entry['kind'],
      mode: number,
      size: number,
      modifiedAt: number,
      changedAt: number,
      inode: number,
      bornAt: number,
      links: number,
      hash: string,
      note: NonNullable<Entry['gap'] | Entry['leftOut']> | 'racy' | '',
    ];

interface Page {
  previous?: string;
  rows: Row[];
}

export interface Saved {
  id: string;
  /** The hashes of its pages. */
  pages: string[];
  rows: number;
}

/** A chain with this many pages beyond those that its rows need is written afresh. */
const MAX_EXTRA_PAGES = 200;

export async function saveTree(tree: Tree, writer: ContentWriter, last: Saved | undefined): Promise<Saved> {
  const { unsaved } = tree;
  if (last && unsaved?.size === 0) return last;

  const isWorn =
    last &&
    (last.rows > 2 * tree.count + PAGE_ROWS || last.pages.length > last.rows / PAGE_ROWS + MAX_EXTRA_PAGES);
  const base = unsaved && !isWorn ? last : undefined;
  const changed = base && unsaved && [...unsaved].sort().map((path) => [path, tree.at(path)] as const);
  const saved: Saved = { id: base?.id ?? '', pages: [...(base?.pages ?? [])], rows: base?.rows ?? 0 };

  const prefix = childOf(tree.root, '').length;
  const pauseIfDue = timeSlicer();
  let rows: Row[] = [];
  const addPage = (): void => {
    saved.id = writer.addBytes(
      Buffer.from(JSON.stringify({ previous: saved.id || undefined, rows } satisfies Page)),
    );
    saved.pages.push(saved.id);
    saved.rows += rows.length;
    rows = [];
  };

  for (const [path, entry] of changed ?? tree.walk()) {
    if (rows.push(rowOf(path.slice(prefix).replaceAll(sep, '/'), entry)) < PAGE_ROWS) continue;
    addPage();
    await pauseIfDue();
  }
  addPage();
  tree.unsaved = new Set();
  return saved;
}

/** Fills an empty tree. It gives nothing, and leaves the tree empty, if a page has gone. */
export async function loadTree(tree: Tree, store: ContentStore, id: string): Promise<Saved | undefined> {
  const pages: string[] = [];

  for (let hash: string | undefined = id; hash;) {
    // Only a page's first chunk is read here, since holding all the pages would add a tenth to the peak memory.
    const start: Buffer | undefined = await store.get(store.objectsOf(hash)?.[1] ?? hash);
    if (!start) return undefined;
    pages.unshift(hash);
    hash = /^\{"previous":"(\w+)"/.exec(start.toString('latin1', 0, 100))?.[1];
  }

  const pauseIfDue = timeSlicer();
  let count = 0;
  for (const hash of pages) {
    const text = await store.get(hash);
    if (!text) {
      tree.put(undefined, '', tree.root, undefined);
      return undefined;
    }
    const { rows } = JSON.parse(text.toString()) as Page;
    for (const row of rows) applyRow(tree, row);
    count += rows.length;
    await pauseIfDue();
  }
  tree.unsaved = new Set();
  return { id, pages, rows: count };
}

function rowOf(route: string, entry: Entry | undefined): Row {
  if (!entry) return [route];

  const { kind, mode, size, modifiedAt, changedAt, inode, bornAt, links, hash } = entry;
  const note = entry.gap ?? entry.leftOut ?? (entry.isRacy ? 'racy' : '');
  return [route, kind, mode, size, modifiedAt, changedAt, inode, bornAt, links, hash, note];
}

function applyRow(tree: Tree, row: Row): void {
  const path = row[0] ? childOf(tree.root, row[0].replaceAll('/', sep)) : tree.root;
  const parent = row[0] ? tree.at(dirname(path)) : undefined;
  if (row[0] && !parent?.children) return;
  if (row.length === 1) return tree.put(parent, basename(path), path, undefined);

  const [, kind, mode, size, modifiedAt, changedAt, inode, bornAt, links, hash, note] = row;
  const isLeftOut = note === 'disposable' || note === 'git' || note === 'home';
  const gap = isLeftOut || note === 'racy' || note === '' ? undefined : note;
  const leftOut = isLeftOut ? note : undefined;
  const children = kind === 'folder' && !leftOut ? (tree.at(path)?.children ?? new Map()) : undefined;

  tree.put(parent, basename(path), path, {
    kind,
    mode,
    size,
    modifiedAt,
    changedAt,
    inode,
    bornAt,
    links,
    hash,
    gap,
    leftOut,
    isRacy: note === 'racy',
    children,
  });
}
