import { posix } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { ZipArchive } from './zip-archive';

/** Between batches of this many tags, the UI's process gets a turn. */
const BATCH_TAGS = 5000;

const ENTITIES: Record<string, string | undefined> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const MAX_CODE_POINT = 0x10ffff;

export interface Tag {
  /** Without its prefix. A closing tag's starts with a slash, and an empty element gives both tags. */
  name: string;
  attributes: string;
  /** What stands between this tag and the next. */
  text: string;
}

/** Walks a part's tags in batches. No tree is built and no custom entity expanded, so the cost is linear. */
export async function* tagsOf(xml: string): AsyncIterable<Tag[]> {
  let batch: Tag[] = [];

  for (const match of xml.matchAll(/<(\/?)([\w:.-]+)([\s/][^<>]*)?>([^<]*)/g)) {
    const [, slash, qualified = '', attributes = '', text = ''] = match;
    const name = qualified.slice(qualified.indexOf(':') + 1);

    if (attributes.endsWith('/')) {
      batch.push({ name, attributes, text: '' }, { name: `/${name}`, attributes: '', text: '' });
    } else batch.push({ name: slash + name, attributes, text: unescaped(text) });

    if (batch.length < BATCH_TAGS) continue;
    yield batch;
    batch = [];
    await breathe();
  }
  yield batch;
}

/** `name` is a pattern, so that it can allow for any prefix. */
export function attributeOf({ attributes }: Tag, name: string): string | undefined {
  const match = new RegExp(`\\s${name}=(?:"([^"]*)"|'([^']*)')`).exec(attributes);
  return match ? unescaped(match[1] ?? match[2] ?? '') : undefined;
}

export async function tagsNamed(xml: string, name: string): Promise<Tag[]> {
  const found: Tag[] = [];
  for await (const tags of tagsOf(xml)) found.push(...tags.filter((tag) => tag.name === name));
  return found;
}

/** The parts that one part refers to, by the id of the reference. */
export async function relationsOf(zip: ZipArchive, part: string): Promise<Map<string, string>> {
  const folder = posix.dirname(part);
  const list = `${folder}/_rels/${posix.basename(part)}.rels`;
  const relations = new Map<string, string>();
  if (!zip.has(list)) return relations;

  for (const tag of await tagsNamed(await zip.text(list), 'Relationship')) {
    const target = posix.resolve('/', folder, attributeOf(tag, 'Target') ?? '');
    relations.set(attributeOf(tag, 'Id') ?? '', target.slice(1));
  }
  return relations;
}

/** The part that a tag refers to with `r:id`. */
export function partOf(tag: Tag, relations: Map<string, string>): string {
  return relations.get(attributeOf(tag, '\\w+:id') ?? '') ?? 'part that it lists';
}

function unescaped(text: string): string {
  if (!text.includes('&')) return text;

  return text.replace(/&(?:#(x[\da-f]{1,6}|\d{1,7})|(amp|lt|gt|quot|apos));/gi, (whole, code, name) => {
    if (name) return ENTITIES[name as string] ?? whole;
    const point = Number(`0${code}`);
    return point <= MAX_CODE_POINT ? String.fromCodePoint(point) : whole;
  });
}
