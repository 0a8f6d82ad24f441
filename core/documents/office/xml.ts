import { DOMParser, XMLSerializer, type Document, type Element, type Node } from '@xmldom/xmldom';
import { damaged } from '../document-error';

export type { Document, Element };

/** Elements and attributes are found by their local names, so that any prefix will do, and Office's strict format too. */

const ELEMENT_NODE = 1;

/** XML cannot hold these at all, and one of them makes Office refuse the file. */
// oxlint-disable-next-line no-control-regex -- these are what it is for
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f\uFFFE\uFFFF]/g;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** The parser expands no entity that a file defines, and fetches nothing. */
export function parseXml(text: string, name: string): Document {
  const parser = new DOMParser({
    locator: false,
    // Its default would also turn Unicode's line separators into line feeds.
    normalizeLineEndings: (source) => source.replace(/\r\n?/g, '\n'),
    onError(level) {
      if (level !== 'warning') throw new Error(level);
    },
  });
  try {
    return parser.parseFromString(text, 'application/xml');
  } catch {
    throw damaged(`${name} is not well-formed XML`);
  }
}

/** A part is always written as UTF-8. */
export function xmlText(document: Document): string {
  const text = new XMLSerializer().serializeToString(document);
  return text.replace(/^(<\?xml[^>]*encoding=["'])[^"']*/, '$1UTF-8');
}

export function childrenOf(parent: Element | undefined, name?: string): Element[] {
  const found: Element[] = [];
  for (let node: Node | null | undefined = parent?.firstChild; node; node = node.nextSibling)
    if (node.nodeType === ELEMENT_NODE && (name === undefined || node.localName === name))
      found.push(node as Element);
  return found;
}

/** Follows the first child of each name. */
export function childOf(parent: Element | undefined, ...names: string[]): Element | undefined {
  return names.reduce((element, name) => childrenOf(element, name)[0], parent);
}

export function descendantsOf(parent: Element | undefined, name: string): Element[] {
  return [...(parent?.getElementsByTagNameNS('*', name) ?? [])];
}

/** `r:id` asks for the attribute that refers to a relationship, where an element also has a plain `id`. */
export function attributeOf(element: Element | undefined, name: string): string | undefined {
  const isRelation = name.startsWith('r:');
  for (const { localName, namespaceURI, value } of element?.attributes ?? []) {
    const isOfRelations = namespaceURI?.endsWith('/relationships') ?? false;
    if (isOfRelations === isRelation && localName === name.replace('r:', '')) return value;
  }
  return undefined;
}

/** Text as XML can hold it. */
export function xmlSafe(text: string): string {
  return text.toWellFormed().replace(FORBIDDEN, '');
}

/** For text within markup that is written as a string. */
export function escapeXml(text: string): string {
  return xmlSafe(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

/** Elements from markup, to be put into the document of `near`, with the prefixes that hold there. */
export function elementsFrom(markup: string, near: Element): Element[] {
  const declared = new Map<string, string>();
  for (let node: Node | null = near; node?.nodeType === ELEMENT_NODE; node = node.parentNode)
    for (const { name, value } of (node as Element).attributes)
      if (/^xmlns(:|$)/.test(name) && !declared.has(name))
        declared.set(name, `${name}="${escapeXml(value)}"`);

  const { documentElement } = parseXml(
    `<new ${[...declared.values()].join(' ')}>${markup}</new>`,
    'its new markup',
  );
  return childrenOf(documentElement ?? undefined).map(
    (each) => near.ownerDocument?.importNode(each, true) ?? each,
  );
}
