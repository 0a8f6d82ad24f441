import type { Document } from '@firecrawl/anydoc-wasm';
import { damaged, encrypted } from '../document-error';
import {
  attributeOf,
  childOf,
  childrenOf,
  descendantsOf,
  elementsFrom,
  escapeXml,
  parseXml,
  xmlText,
  type Element,
} from '../office/xml';
import { readZip, unpack, writeZip, type Packed } from '../office/zip';
import { shiftedText } from '../shifted-text';
import { isSymbolFont, symbolOf } from '../word/symbols';
import { parse } from './anydoc';

export interface Section {
  /** A sheet's. */
  name?: string;
  isHidden: boolean;
  document: Document;
}

const SECTIONS = { odt: undefined, ods: 'table', odp: 'page' };

/** A text as one section, and each sheet or slide as one, since the library does not say where those start. */
export async function parseOpenDocument(bytes: Buffer, format: keyof typeof SECTIONS): Promise<Section[]> {
  const parts = await readZip(bytes);
  const textOf = (name: string): string => {
    const part = parts.get(name);
    return part ? unpack(name, part).toString() : '';
  };
  if (textOf('META-INF/manifest.xml').includes('encryption-data')) throw encrypted();

  const content = parseXml(textOf('content.xml'), 'content.xml');
  const root = content.documentElement ?? undefined;
  const [body] = childrenOf(childOf(root, 'body'));
  if (!body) throw damaged('it has no body');

  const styles = new Map(descendantsOf(root, 'style').map((style) => [attributeOf(style, 'name'), style]));
  const propertyOf = (element: Element, name: string): string | undefined =>
    childrenOf(styles.get(attributeOf(element, 'style-name')))
      .map((each) => attributeOf(each, name))
      .find(Boolean);

  for (const span of descendantsOf(body, 'span')) spellOutStyle(span, (name) => propertyOf(span, name));
  for (const comment of descendantsOf(body, 'annotation')) spellOutComment(comment);

  // Pictures are only named, so they need not be copied.
  const kept = [...parts].filter(([name]) => /\.xml$|^mimetype$/.test(name) && name !== 'content.xml');
  const parsed = (): Document => {
    const entries: [string, Packed | Buffer][] = [...kept, ['content.xml', Buffer.from(xmlText(content))]];
    return parse(writeZip(entries), format);
  };

  const kind = SECTIONS[format];
  if (!kind) return [{ isHidden: false, document: parsed() }];

  const sections = childrenOf(body, kind);
  for (const section of sections) body.removeChild(section);
  return sections.map((section) => {
    body.appendChild(section);
    const document = parsed();
    body.removeChild(section);
    const isHidden =
      propertyOf(section, 'display') === 'false' || propertyOf(section, 'visibility') === 'hidden';
    return { name: attributeOf(section, 'name'), isHidden, document };
  });
}

/** Puts into the text what the library would drop with the style. */
function spellOutStyle(span: Element, property: (name: string) => string | undefined): void {
  if (childrenOf(span).length > 0) return;
  let text = span.textContent ?? '';

  const font = property('font-name')?.replace(/(?<=\D\S)\d$/, '');
  if (isSymbolFont(font))
    text = text.replace(/[\uf000-\uf0ff]/g, (each) => symbolOf(font, each.charCodeAt(0)));

  const position = property('text-position') ?? '0';
  if (!position.startsWith('0')) text = shiftedText(text, /^(sub|-)/.test(position) ? 'lowered' : 'raised');
  span.textContent = property('display') === 'none' ? `[hidden: ${text}]` : text;
}

function spellOutComment(comment: Element): void {
  const parent = comment.parentNode as Element;
  const author = childOf(comment, 'creator')?.textContent;
  const said = descendantsOf(comment, 'p').map(({ textContent }) => textContent);
  const text = escapeXml(`[Comment${author ? ` by ${author}` : ''}: ${said.join(' ')}]`);

  const paragraph = `<text:p>${text}</text:p>`;
  const isInline = parent.localName !== 'table-cell' && parent.localName !== 'page';
  const block =
    parent.localName === 'page'
      ? `<draw:frame><draw:text-box>${paragraph}</draw:text-box></draw:frame>`
      : paragraph;

  for (const element of elementsFrom(isInline ? `<text:span>${text}</text:span>` : block, parent))
    parent.insertBefore(element, isInline ? comment : null);
  parent.removeChild(comment);
}
