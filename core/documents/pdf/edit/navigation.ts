import {
  PDFArray,
  PDFDict,
  PDFHexString,
  PDFNumber,
  type PDFDocument,
  type PDFObject,
  type PDFRef,
} from '@cantoo/pdf-lib';
import {
  dictAt,
  dictsAt,
  key,
  listAt,
  namedIn,
  textOf,
  treeEntries,
  type Copying,
  type Source,
} from './objects';

export interface Bookmark {
  /** Its title, its look and where it leads, as objects of the new file. */
  entries: Record<string, PDFObject>;
  isOpen: boolean;
  children: Bookmark[];
}

/** A link's or a bookmark's way to a page of its own file. */
interface Jump {
  holder: PDFDict;
  entry: 'Dest' | 'D';
  /** The page and the spot on it. Nothing, if that page is not taken. */
  place?: PDFArray;
}

/** Carries one file's links and bookmarks over. They get their pages outright, since names of places clash between files. */
export class Navigation {
  /** The links that led to a page that is not taken. */
  cutLinks = 0;

  private readonly named: Map<string, PDFObject>;
  private readonly taken: Set<PDFObject | undefined>;
  private readonly links: Jump[] = [];

  constructor(private readonly source: Copying) {
    const { pdf, indexes } = source;
    const older = dictAt(pdf.catalog, 'Dests')?.entries() ?? [];
    this.named = new Map([
      ...older.map(([name, place]) => [name.decodeText(), place] as const),
      ...namedIn(pdf, 'Dests'),
    ]);
    this.taken = new Set(indexes.map((index) => pdf.getPage(index).ref));
  }

  /** Call it before the pages are copied. The copier would follow links from page to page until its stack ran out. */
  detachLinks(): void {
    const { pdf, indexes } = this.source;

    for (const { node } of indexes.map((index) => pdf.getPage(index))) {
      const dead = new Set<PDFObject | undefined>();
      for (const annotation of dictsAt(node, 'Annots')) {
        const jump = this.jumpOf(annotation);
        if (!jump) continue;

        if (jump.place) this.links.push(jump);
        else if (annotation.lookup(key('Subtype')) === key('Link')) dead.add(annotation);
        else annotation.delete(key('A'));
        if (!jump.place) this.cutLinks++;
      }
      const rest = listAt(node, 'Annots').filter((each) => !dead.has(pdf.context.lookup(each)));
      if (dead.size > 0) node.set(key('Annots'), pdf.context.obj(rest));
    }
    for (const { holder, entry } of this.links) holder.delete(key(entry));
  }

  attachLinks(): void {
    const { copy } = this.source;
    for (const { holder, entry, place } of this.links) if (place) copy(holder).set(key(entry), copy(place));
  }

  /** One whose page is not taken goes, since its title tells of that page. Those below it move up. */
  bookmarks(parent = dictAt(this.source.pdf.catalog, 'Outlines'), seen = new Set<PDFDict>()): Bookmark[] {
    const { pdf, copy } = this.source;
    const found: Bookmark[] = [];

    for (let item = dictAt(parent, 'First'); item && !seen.has(item); item = dictAt(item, 'Next')) {
      const children = this.bookmarks(item, seen.add(item));
      const jump = this.jumpOf(item);
      const isKept = jump ? jump.place : children.length > 0 || this.taken.size === pdf.getPageCount();
      if (!isKept) {
        found.push(...children);
        continue;
      }

      const entries: Bookmark['entries'] = jump?.place ? { Dest: copy(jump.place) } : {};
      for (const name of ['Title', 'C', 'F', ...(jump ? [] : ['A'])]) {
        const value = item.get(key(name));
        if (value) entries[name] = copy(value);
      }
      const count = item.lookup(key('Count'));
      found.push({ entries, children, isOpen: count instanceof PDFNumber && count.asNumber() > 0 });
    }
    return found;
  }

  private jumpOf(owner: PDFDict): Jump | undefined {
    if (owner.has(key('Dest')))
      return { holder: owner, entry: 'Dest', place: this.placeOf(owner.lookup(key('Dest'))) };

    const action = dictAt(owner, 'A');
    if (action?.lookup(key('S')) !== key('GoTo')) return undefined;
    return { holder: action, entry: 'D', place: this.placeOf(action.lookup(key('D'))) };
  }

  private placeOf(given: PDFObject | undefined): PDFArray | undefined {
    const { pdf } = this.source;
    const name = textOf(given);
    const found = name === undefined ? given : pdf.context.lookup(this.named.get(name));
    const place = found instanceof PDFDict ? found.lookup(key('D')) : found;
    if (!(place instanceof PDFArray)) return undefined;

    // Some programs give the page's index.
    const [first, ...spot] = place.asArray();
    const page = first instanceof PDFNumber ? pdf.getPages()[first.asNumber()]?.ref : first;
    return this.taken.has(page) ? pdf.context.obj([page, ...spot]) : undefined;
  }
}

export function writeBookmarks({ context, catalog }: PDFDocument, bookmarks: Bookmark[]): void {
  const shownOf = (list: Bookmark[]): number =>
    list.reduce((sum, { isOpen, children }) => sum + 1 + (isOpen ? shownOf(children) : 0), 0);

  const write = (ref: PDFRef, { entries, isOpen, children }: Bookmark, neighbours: object): void => {
    const refs = children.map(() => context.nextRef());
    for (const [at, child] of children.entries())
      write(refs[at] as PDFRef, child, { Parent: ref, Prev: refs[at - 1], Next: refs[at + 1] });

    const Count = shownOf(children) * (isOpen ? 1 : -1) || undefined;
    context.assign(ref, context.obj({ ...entries, ...neighbours, First: refs[0], Last: refs.at(-1), Count }));
  };
  if (bookmarks.length === 0) return;

  const root = context.nextRef();
  write(root, { entries: {}, isOpen: true, children: bookmarks }, { Type: 'Outlines' });
  catalog.set(key('Outlines'), root);
}

/** Each page keeps the number that readers show for it, such as "iv". One that had none gets its position. */
export function writePageLabels(joined: PDFDocument, pages: { source: Source; index: number }[]): void {
  const ranges = new Map(
    [...new Set(pages.map(({ source }) => source))].map((source) => [source, labelRanges(source.pdf)]),
  );
  if ([...ranges.values()].every((each) => each.length === 0)) return;

  const labels = pages.flatMap(({ source, index }, position) => {
    const range = ranges.get(source)?.findLast(({ first }) => first <= index);
    const label = range
      ? { S: range.style, P: PDFHexString.fromText(range.prefix), St: range.start + index - range.first }
      : { S: 'D', St: position + 1 };
    return [position, label];
  });
  joined.catalog.set(key('PageLabels'), joined.context.obj({ Nums: labels }));
}

function labelRanges(pdf: PDFDocument): { first: number; start: number; prefix: string; style?: string }[] {
  const ranges = treeEntries(dictAt(pdf.catalog, 'PageLabels'), 'Nums').flatMap(([first, value]) => {
    const label = pdf.context.lookup(value);
    if (!(first instanceof PDFNumber) || !(label instanceof PDFDict)) return [];

    const [start, prefix, style] = ['St', 'P', 'S'].map((name) => label.lookup(key(name)));
    return {
      first: first.asNumber(),
      start: start instanceof PDFNumber ? start.asNumber() : 1,
      prefix: textOf(prefix) ?? '',
      style: textOf(style),
    };
  });

  // Labels that only count the pages from 1 should go on doing so.
  const isPlain = ranges.every(
    ({ first, start, prefix, style }) => start === first + 1 && !prefix && style === 'D',
  );
  return isPlain ? [] : ranges.sort((one, other) => one.first - other.first);
}
