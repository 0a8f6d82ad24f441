import {
  PDFArray,
  PDFDict,
  PDFHexString,
  PDFName,
  PDFString,
  type PDFDocument,
  type PDFObject,
  type PDFObjectCopier,
} from '@cantoo/pdf-lib';

/** A file that gives pages to a new one. */
export interface Source {
  name: string;
  pdf: PDFDocument;
  /** The pages that it gives. */
  indexes: number[];
  /** Whether the result replaces it. */
  isTarget?: boolean;
}

export interface Copying extends Source {
  copy: PDFObjectCopier['copy'];
}

export const key = (name: string): PDFName => PDFName.of(name);

export function listAt(dict: PDFDict | undefined, name: string): PDFObject[] {
  const list = dict?.lookup(key(name));
  return list instanceof PDFArray ? list.asArray() : [];
}

/** Follows the names. An entry of the wrong type counts as missing. */
export function dictAt(dict: PDFDict | undefined, ...names: string[]): PDFDict | undefined {
  return names.reduce((parent, name) => {
    const child = parent?.lookup(key(name));
    return child instanceof PDFDict ? child : undefined;
  }, dict);
}

/** As `dictAt`, and makes those that are missing. */
export function ensureDict(dict: PDFDict, ...names: string[]): PDFDict {
  return names.reduce((parent, name) => {
    const child = dictAt(parent, name) ?? parent.context.obj({});
    if (!dictAt(parent, name)) parent.set(key(name), child);
    return child;
  }, dict);
}

export function dictsAt(dict: PDFDict | undefined, name: string): PDFDict[] {
  return listAt(dict, name)
    .map((each) => dict?.context.lookup(each))
    .filter((each) => each instanceof PDFDict);
}

export function textOf(object: PDFObject | undefined): string | undefined {
  const isText = object instanceof PDFString || object instanceof PDFHexString || object instanceof PDFName;
  return isText ? object.decodeText() : undefined;
}

/** The keys and values of a tree of names, or of numbers. */
export function treeEntries(root: PDFDict | undefined, leaves: 'Names' | 'Nums'): [PDFObject, PDFObject][] {
  const entries: [PDFObject, PDFObject][] = [];
  const nodes = new Set(root ? [root] : []);

  for (const node of nodes) {
    for (const kid of dictsAt(node, 'Kids')) nodes.add(kid);
    const list = listAt(node, leaves);
    for (let at = 0; at < list.length; at += 2) {
      const [name, value] = [node.context.lookup(list[at]), list[at + 1]];
      if (name && value) entries.push([name, value]);
    }
  }
  return entries;
}

/** One of the catalog's lists of named things, such as `EmbeddedFiles`. */
export function namedIn({ catalog }: PDFDocument, list: string): [string, PDFObject][] {
  return treeEntries(dictAt(catalog, 'Names', list), 'Names').map(([name, value]) => [
    textOf(name) ?? '',
    value,
  ]);
}

export function freeName(name: string, taken: Pick<Set<string>, 'has'>): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}_${number}`;
  return free;
}

/** Adds all of one such list to that of `joined`. */
export function copyNamed({ pdf, copy }: Copying, joined: PDFDocument, list: string): void {
  const all = new Map(namedIn(joined, list));
  for (const [name, value] of namedIn(pdf, list)) all.set(freeName(name, all), copy(value));
  if (all.size === 0) return;

  // Readers search it by halves.
  const sorted = [...all].sort(([one], [other]) => (one < other ? -1 : 1));
  const pairs = sorted.flatMap(([name, value]) => [PDFHexString.fromText(name), value]);
  ensureDict(joined.catalog, 'Names', list).set(key('Names'), joined.context.obj(pairs));
}
