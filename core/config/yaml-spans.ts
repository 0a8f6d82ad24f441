import { isCollection, isMap, isNode, isPair, isScalar, type Pair, type YAMLMap, type YAMLSeq } from 'yaml';

export type Collection = YAMLMap | YAMLSeq;

/** Offsets in the text of a YAML file, which has LF line ends and ends with one. */
export type Span = [start: number, end: number];

export function splice(text: string, [start, end]: Span, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the next line. */
export function lineEnd(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === '';
}

export function isBlock(node: unknown): node is Collection {
  return isCollection(node) && !node.flow;
}

/** Whether nothing at all is written as the value. */
export function isUnwritten(node: unknown): boolean {
  return !isNode(node) || (isScalar(node) && node.range?.[0] === node.range?.[1]);
}

export function afterColon(text: string, { key }: Pair): number {
  return text.indexOf(':', endOf(text, key)) + 1;
}

export function startOf(node: unknown): number {
  if (isPair(node)) return startOf(node.key);
  return (isNode(node) && node.range?.[0]) || 0;
}

/** The parser's own range goes on over the comments and blank lines that follow. */
export function endOf(text: string, node: unknown): number {
  if (isPair(node)) return isUnwritten(node.value) ? afterColon(text, node) : endOf(text, node.value);
  if (isBlock(node)) return endOf(text, node.items.at(-1));
  return text.slice(0, (isNode(node) && node.range?.[1]) || 0).trimEnd().length;
}

/** Where each entry is: a key with its value, or an item with its dash. The document must keep its source tokens. */
export function spansOf(text: string, collection: Collection): Span[] {
  const { srcToken } = collection;
  const tokens = srcToken?.type === 'block-seq' ? srcToken.items.flatMap(({ start }) => start) : [];
  const dashes = tokens.filter(({ type }) => type === 'seq-item-ind');

  return collection.items.map((item, index) => [dashes[index]?.offset ?? startOf(item), endOf(text, item)]);
}

export function indexIn(collection: Collection, key: string | number): number {
  if (isMap(collection)) return collection.items.findIndex((pair) => String(pair.key) === key);
  return typeof key === 'number' && key < collection.items.length ? key : -1;
}

/** Removes an entry, with the comment on its line. The comment above may speak of more than it, and stays. */
export function withoutEntry(text: string, collection: Collection, index: number): string {
  const spans = spansOf(text, collection);
  const [start, end] = spans[index] ?? [0, 0];
  const [comma = ''] = (collection.flow && /^\s*, */.exec(text.slice(end))) || [];
  const rest = text.slice(end + comma.length, lineEnd(text, end + comma.length));

  if (startsLine(text, start) && /^\s*(#.*)?\n$/.test(rest))
    return splice(text, [lineStart(text, start), end + comma.length + rest.length]);

  // The first key of a list's item shares its line with the dash.
  const next = spans[index + 1]?.[0];
  if (!collection.flow) return splice(text, [start, next && !text.slice(end, next).trim() ? next : end]);

  const [commaBefore = ''] = (!comma && /, *$/.exec(text.slice(lineStart(text, start), start))) || [];
  return splice(text, [start - commaBefore.length, end + comma.length]);
}

/** Adds an entry to a collection in brackets, on a line of its own if the last one has one. */
export function withFlowEntry(text: string, collection: Collection, entry: string): string {
  const last = spansOf(text, collection).at(-1);
  const inside = startOf(collection) + 1;
  if (!last) return splice(text, [inside, inside], entry);

  const [start, end] = last;
  const below = lineEnd(text, end);
  if (!startsLine(text, start) || endOf(text, collection) < below)
    return splice(text, [end, end], `, ${entry}`);

  const hasComma = /^ *,/.test(text.slice(end));
  const line = `${' '.repeat(columnOf(text, start))}${entry}${hasComma ? ',' : ''}\n`;
  return splice(splice(text, [below, below], line), [end, end], hasComma ? '' : ',');
}

/** Puts a list's items in the order of these indexes. An item with lines of its own takes its comments along. */
export function reordered(text: string, list: YAMLSeq, order: number[]): string {
  const withComments = ([start, end]: Span): Span => {
    let top = lineStart(text, start);
    while (top > 0 && /^ *#/.test(text.slice(lineStart(text, top - 1), top))) top = lineStart(text, top - 1);
    return [top, lineEnd(text, end)];
  };
  const spans = list.flow ? spansOf(text, list) : spansOf(text, list).map(withComments);
  const items = spans.map((span) => text.slice(...span));

  return spans.reduceRight((result, span, index) => splice(result, span, items[order[index] ?? index]), text);
}
