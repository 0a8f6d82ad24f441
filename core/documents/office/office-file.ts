import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { damaged } from '../document-error';
import {
  attributeOf,
  childrenOf,
  elementsFrom,
  escapeXml,
  parseXml,
  xmlText,
  type Document,
  type Element,
} from './xml';
import { readZip, unpack, unpackInChunks, writeZip, type Packed } from './zip';

const CONTENT_TYPES = '[Content_Types].xml';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
export const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
export const XML_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

export interface Relation {
  id: string;
  /** The last word of its type, such as `image` or `worksheet`. */
  kind: string;
  /** A part's name, or with `isExternal` an address. */
  target: string;
  isExternal: boolean;
}

/** The parts of a docx, xlsx or pptx, by their names in any letter case. A part that is not changed is saved byte for byte. */
export class OfficeFile {
  private readonly parts = new Map<string, { name: string; content: Packed | Buffer }>();
  private readonly parsed = new Map<string, Document>();
  private readonly edited = new Set<string>();

  static async open(bytes: Buffer): Promise<OfficeFile> {
    const file = new OfficeFile();
    for (const [name, content] of await readZip(bytes)) file.parts.set(keyOf(name), { name, content });
    return file;
  }

  static blank(): OfficeFile {
    const file = new OfficeFile();
    file.put(
      CONTENT_TYPES,
      `${XML_HEAD}<Types xmlns="${PACKAGE}/content-types"><Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/></Types>`,
    );
    return file;
  }

  /** The document, the workbook or the presentation, wherever it lies. */
  get mainPart(): string {
    const main = this.related('', 'officeDocument');
    if (!main) throw damaged('it names no main part');
    return main;
  }

  names(): string[] {
    return [...this.parts.values()].map(({ name }) => name);
  }

  has(name: string): boolean {
    return this.parts.has(keyOf(name));
  }

  bytes(name: string): Buffer {
    const content = this.contentOf(name);
    return Buffer.isBuffer(content) ? content : unpack(name, content);
  }

  text(name: string): string {
    const bytes = this.bytes(name);
    return decoderFor(bytes).decode(bytes);
  }

  /** For a part that may be too large to hold. */
  async *chunks(name: string): AsyncIterable<string> {
    const content = this.contentOf(name);
    let decoder: TextDecoder | undefined;
    for await (const chunk of Buffer.isBuffer(content) ? [content] : unpackInChunks(name, content))
      yield (decoder ??= decoderFor(chunk)).decode(chunk, { stream: true });
  }

  /** A part's root element. Call `edit` instead for one that is to be changed. */
  xml(name: string): Element {
    const document = this.parsed.get(keyOf(name)) ?? parseXml(this.text(name), name);
    this.parsed.set(keyOf(name), document);
    if (!document.documentElement) throw damaged(`${name} is empty`);
    return document.documentElement;
  }

  /** As `xml`, and what is done to it is saved. */
  edit(name: string): Element {
    const root = this.xml(name);
    this.edited.add(keyOf(name));
    return root;
  }

  /** Adds or replaces a part. A new one needs its content type. */
  put(name: string, content: string | Buffer, type?: string): void {
    const key = keyOf(name);
    this.forget(key);
    this.parts.set(key, { name: this.parts.get(key)?.name ?? name, content: Buffer.from(content) });
    if (!type) return;

    this.dropType(name);
    append(this.edit(CONTENT_TYPES), 'Override', { PartName: `/${name}`, ContentType: type });
  }

  /** With its content type and its own relationships. Those that lead to it are the caller's to remove. */
  remove(name: string): void {
    for (const key of [name, relationsPart(name)].map(keyOf)) {
      this.forget(key);
      this.parts.delete(key);
    }
    this.dropType(name);
  }

  /** Adds a part like this one beside it, with the same content type and relationships. Gives its name. */
  copy(name: string): string {
    const copy = this.freeName(name.replace(/\d*(\.\w+)?$/, '#$1'));
    this.put(copy, this.bytes(name), attributeOf(this.typesOf(name)[0], 'ContentType'));
    if (this.has(relationsPart(name))) this.put(relationsPart(copy), this.bytes(relationsPart(name)));
    return copy;
  }

  /** The first name that is free, with a number in place of `#`. */
  freeName(pattern: string): string {
    let number = 1;
    while (this.has(pattern.replace('#', String(number)))) number++;
    return pattern.replace('#', String(number));
  }

  /** Those of a part, or with `''` of the file itself. */
  relations(part: string): Relation[] {
    const list = relationsPart(part);
    return (this.has(list) ? childrenOf(this.xml(list)) : []).map((element) => {
      const [id = '', type = '', given = ''] = ['Id', 'Type', 'Target'].map((name) =>
        attributeOf(element, name),
      );
      const isExternal = attributeOf(element, 'TargetMode') === 'External';
      const target = isExternal
        ? given
        : posix.resolve('/', posix.dirname(part), given.replaceAll('\\', '/')).slice(1);
      return { id, kind: posix.basename(type), target, isExternal };
    });
  }

  /** The first part of that kind that `part` refers to, if it is there. */
  related(part: string, kind: string): string | undefined {
    return this.relations(part).find((each) => each.kind === kind && this.has(each.target))?.target;
  }

  /** Gives the new relationship's id. `kind` may also be a whole type. */
  relate(part: string, kind: string, target: string, isExternal = false): string {
    const list = relationsPart(part);
    if (!this.has(list)) this.put(list, `${XML_HEAD}<Relationships xmlns="${PACKAGE}/relationships"/>`);

    const relations = this.relations(part);
    let number = relations.length + 1;
    while (relations.some(({ id }) => id === `rId${number}`)) number++;

    // The strict format has types of its own, which start as that of the main part does.
    const main = this.has('_rels/.rels')
      ? childrenOf(this.xml('_rels/.rels')).map((each) => attributeOf(each, 'Type'))
      : [];
    const base = main.find((type) => type?.endsWith('/officeDocument'))?.replace(/\/officeDocument$/, '');
    append(this.edit(list), 'Relationship', {
      Id: `rId${number}`,
      Type: kind.includes('/') ? kind : `${base ?? RELATIONSHIPS}/${kind}`,
      Target: isExternal ? target : pathFrom(part, target),
      ...(isExternal && { TargetMode: 'External' }),
    });
    return `rId${number}`;
  }

  retarget(part: string, id: string, target: string): void {
    for (const element of childrenOf(this.edit(relationsPart(part))))
      if (attributeOf(element, 'Id') === id) element.setAttribute('Target', pathFrom(part, target));
  }

  unrelate(part: string, id: string): void {
    const root = this.edit(relationsPart(part));
    for (const element of childrenOf(root)) if (attributeOf(element, 'Id') === id) root.removeChild(element);
  }

  save(): Buffer {
    return writeZip([...this.parts.values()].map(({ name }) => [name, this.contentOf(name)]));
  }

  private contentOf(name: string): Packed | Buffer {
    const key = keyOf(name);
    const document = this.edited.has(key) && this.parsed.get(key);
    const content = document ? Buffer.from(xmlText(document)) : this.parts.get(key)?.content;
    if (!content) throw damaged(`it has no ${name}`);
    return content;
  }

  private forget(key: string): void {
    this.parsed.delete(key);
    this.edited.delete(key);
  }

  private typesOf(name: string): Element[] {
    return childrenOf(this.xml(CONTENT_TYPES), 'Override').filter(
      (element) => keyOf(attributeOf(element, 'PartName') ?? '') === keyOf(name),
    );
  }

  private dropType(name: string): void {
    for (const element of this.typesOf(name)) this.edit(CONTENT_TYPES).removeChild(element);
  }
}

/** A relationship spells a part's name as a URL does, and a zip may or may not. */
function keyOf(name: string): string {
  return unescapeUrl(name).replace(/^\//, '').toLowerCase();
}

function pathFrom(part: string, target: string): string {
  return posix.relative(`/${posix.dirname(part)}`, `/${target}`);
}

function relationsPart(part: string): string {
  return posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`);
}

/** Office's XML is UTF-8, or UTF-16 with a byte order mark. */
function decoderFor([first]: Buffer): TextDecoder {
  return new TextDecoder({ 0xff: 'utf-16le', 0xfe: 'utf-16be' }[first ?? 0] ?? 'utf-8');
}

function append(root: Element, name: string, attributes: Record<string, string>): void {
  const written = Object.entries(attributes).map(([key, value]) => `${key}="${escapeXml(value)}"`);
  const tag = root.prefix ? `${root.prefix}:${name}` : name;
  for (const element of elementsFrom(`<${tag} ${written.join(' ')}/>`, root)) root.appendChild(element);
}
