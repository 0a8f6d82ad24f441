import { isDeepStrictEqual } from 'node:util';
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  visit,
  type Alias,
} from 'yaml';
import type { Keys } from '../files/data-file';
import { isLayer, valueAt, withValue } from './changes';
import { editDocument } from './yaml-edit';
import {
  afterColon,
  columnOf,
  endOf,
  indexIn,
  isBlock,
  isUnwritten,
  lineEnd,
  reordered,
  spansOf,
  splice,
  startOf,
  withFlowEntry,
  withoutEntry,
  type Collection,
} from './yaml-spans';

/** Sets a value in YAML text with LF line ends, or with `undefined` removes it. Only the lines of what differs change. */
export function editYaml(given: string, keys: string[], value: unknown): string {
  if (isDeepStrictEqual(valueAt(dataIn(given), keys), value)) return given;

  const ended = given.replace(/[^\n]$/, '$&\n');
  const text = isMap(read(ended).contents) ? ended : `${ended}version: 1\n`;
  const wanted = withoutEmpty(withValue(dataIn(text), keys, value));

  const attempt = (copied: string[]): string | undefined => {
    const edited = set(withCopies(text, copied), keys, value);
    return isDeepStrictEqual(withoutEmpty(dataIn(edited)), wanted) && dataIn(edited) ? edited : undefined;
  };

  // To change an anchored value would change its aliases too. They become copies, and other anchors' aliases stay.
  let copied = [...new Set(aliasesIn(read(text)).map(({ source }) => source))];
  for (const anchor of copied) {
    const fewer = copied.filter((each) => each !== anchor);
    if (attempt(fewer)) copied = fewer;
  }
  const edited = attempt([]) ?? attempt(copied);
  if (edited) return edited;

  // Rare syntax, such as `? key`, is printed afresh. That keeps the comments, though not the layout.
  const document = read(given);
  editDocument(document, keys, value);
  return document.toString({ lineWidth: 0 });
}

function read(text: string): Document {
  return parseDocument(text, { keepSourceTokens: true, prettyErrors: false, logLevel: 'silent' });
}

/** Gives nothing for text that is broken. */
export function dataIn(text: string): unknown {
  const document = read(text);
  try {
    return document.errors.length > 0 ? undefined : (document.toJS() ?? {});
  } catch {
    // An alias has lost its anchor.
    return undefined;
  }
}

/** To the config, an empty map or list is the same as none. */
function withoutEmpty(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(withoutEmpty) : undefined;
  if (!isLayer(value)) return value ?? undefined;

  const entries = Object.entries(value).map(([key, item]) => [key, withoutEmpty(item)]);
  const filled = entries.filter(([, item]) => item !== undefined);
  return filled.length > 0 ? Object.fromEntries(filled) : undefined;
}

function aliasesIn(document: Document): Alias[] {
  const aliases: Alias[] = [];
  visit(document, { Alias: (_key, alias) => void aliases.push(alias) });
  return aliases;
}

/** Writes out the value of each alias of these anchors. */
function withCopies(text: string, anchors: string[]): string {
  const document = read(text);
  return aliasesIn(document)
    .filter(({ source }) => anchors.includes(source))
    .reduceRight(
      (result, alias) => splice(result, [startOf(alias), endOf(text, alias)], flow(alias.toJS(document))),
      text,
    );
}

interface Place {
  /** The innermost collection on the way to the keys. */
  parent: Collection;
  /** Of the entry in it, or -1. */
  index: number;
  node: unknown;
  /** The keys that lead to that entry. */
  reached: Keys;
}

function find(text: string, keys: Keys): Place | undefined {
  let place: Place | undefined;
  let node: unknown = read(text).contents;

  for (const [depth, key] of keys.entries()) {
    if (!isCollection(node) || (place && node.items.length === 0)) break;

    const [parent, index] = [node, indexIn(node, key)];
    const item: unknown = parent.items[index];
    node = isPair(item) ? item.value : item;
    place = { parent, index, node, reached: keys.slice(0, depth + 1) };
  }
  return place;
}

function set(text: string, keys: Keys, value: unknown): string {
  const data = dataIn(text);
  const old = valueAt(data, keys);
  const place = find(text, keys);
  if (!data || !place || isDeepStrictEqual(old, value)) return text;

  const { parent, index, node, reached } = place;
  if (index === -1 || reached.length < keys.length) {
    const whole = withValue(valueAt(data, reached), keys.slice(reached.length), value);
    if (index !== -1) return replace(text, place, whole);
    return append(text, parent, isMap(parent) ? { [String(reached.at(-1))]: whole } : [whole]);
  }

  if (value === undefined) return pruned(withoutEntry(text, parent, index), keys.slice(0, -1));
  if (isSeq(node) && node.items.length > 0 && Array.isArray(old) && Array.isArray(value))
    return setItems(text, keys, old, value);
  if (!isMap(node) || !isLayer(old) || !isLayer(value)) return replace(text, place, value);

  const names = Object.keys({ ...value, ...old });
  return names.reduce((result, name) => set(result, [...keys, name], valueAt(value, [name])), text);
}

/** Removes a key that has lost its last entry, unless a comment is still with it. */
function pruned(text: string, keys: Keys): string {
  const place = find(text, keys);
  if (!place || !isMap(place.parent) || !isUnwritten(place.node)) return text;

  const [start, end] = spansOf(text, place.parent)[place.index] ?? [0, 0];
  const hasComment = new RegExp(`^( *|\\s*\\n {${columnOf(text, start) + 1},})#`).test(text.slice(end));
  return hasComment ? text : set(text, keys, undefined);
}

/** An item that stays keeps its text, and so does the rest of one that is changed in its place. */
function setItems(given: string, keys: Keys, old: unknown[], wanted: unknown[]): string {
  const order: number[] = [];
  for (const item of wanted)
    order.push(old.findIndex((each, index) => !order.includes(index) && isDeepStrictEqual(each, item)));

  let text = given;
  let count = old.length;
  for (const [index, item] of wanted.entries()) {
    if (order[index] !== -1) continue;
    const target = old.length === wanted.length && !order.includes(index) ? index : count++;
    order[index] = target;
    text = set(text, [...keys, target], item);
  }

  for (let index = old.length - 1; index >= 0; index--)
    if (!order.includes(index)) text = set(text, [...keys, index], undefined);

  const list = find(text, keys)?.node;
  const ranks = order.map((index) => order.filter((other) => other < index).length);
  return isSeq(list) ? reordered(text, list, ranks) : text;
}

/** `entry` is a map or a list with one thing in it. */
function append(text: string, parent: Collection, entry: object): string {
  if (parent.flow) return withFlowEntry(text, parent, flow(entry).slice(1, -1).trim());

  const [start, end] = spansOf(text, parent).at(-1) ?? [0, 0];
  const below = lineEnd(text, end);
  return splice(text, [below, below], block(text, entry, columnOf(text, start)));
}

function replace(text: string, { parent, index, node }: Place, value: unknown): string {
  const item: unknown = parent.items[index];
  const end = endOf(text, item);
  const isNested = typeof value === 'object' && Object.keys(value ?? {}).length > 0;

  if (isPair(item) && isBlock(parent) && isNested) {
    const below = lineEnd(text, end);
    const lines = block(text, { key: value }, columnOf(text, startOf(item))).replace(/.*\n/, '');
    return splice(splice(text, [below, below], lines), [afterColon(text, item), end]);
  }

  const written = inline(value, node, isBlock(parent));
  if (isPair(item) && (isUnwritten(node) || isBlock(node)))
    return splice(text, [afterColon(text, item), end], ` ${written}`);
  return isNode(node) ? splice(text, [startOf(node), end], written) : text;
}

/** A value on one line, in the quotes that the old one had. */
function inline(value: unknown, old: unknown, isInBlock: boolean): string {
  const type = isScalar(old) ? old.type : undefined;
  if (typeof value !== 'string') return flow(value);
  if (type === 'QUOTE_DOUBLE' || /\p{Cc}/u.test(value)) return JSON.stringify(value);
  if (type === 'QUOTE_SINGLE') return `'${value.replaceAll("'", "''")}'`;
  return isInBlock ? stringify(value, { lineWidth: 0, blockQuote: false }).trimEnd() : flow(value);
}

function flow(value: unknown): string {
  const options = { collectionStyle: 'flow', lineWidth: 0, aliasDuplicateObjects: false } as const;
  const written = stringify([value], options).trim().slice(1, -1).trim();
  return written.includes('\n') ? JSON.stringify(value) : written;
}

/** New lines, indented as the file's own are. */
function block(text: string, value: object, column: number): string {
  const indent = /^[^\s#].*\n( +)[^\s#]/m.exec(text)?.[1]?.length ?? 2;
  const indentSeq = !/^( *)[^\s#-].*:\n\1- /m.test(text);
  const document = new Document(value, { aliasDuplicateObjects: false });

  // Text of several lines goes on one, where it cannot take in a comment below it.
  visit(document, {
    Scalar(_key, node) {
      if (String(node.value).includes('\n')) node.type = 'QUOTE_DOUBLE';
    },
  });
  const lines = document.toString({ indent, indentSeq, lineWidth: 0, doubleQuotedAsJSON: true });
  return lines.replace(/^(?=.)/gm, ' '.repeat(column));
}
