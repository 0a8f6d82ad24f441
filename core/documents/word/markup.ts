import { RELATIONSHIPS } from '../office/office-file';
import { attributeOf, childOf, childrenOf, elementsFrom, escapeXml, type Element } from '../office/xml';

export const WORD = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
export const TYPES = 'application/vnd.openxmlformats-officedocument.wordprocessingml';

/** Word refuses properties that are out of the schema's order. Those that are not listed come last. */
const ORDER: Record<string, string[] | undefined> = {
  rPr: `ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof
    snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign`.split(
    /\s+/,
  ),
  pPr: `pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs
    suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid
    spacing ind contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment textboxTightWrap outlineLvl
    divId cnfStyle rPr sectPr`.split(/\s+/),
  trPr: 'cnfStyle divId gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader tblCellSpacing jc hidden ins del'.split(
    ' ',
  ),
};

export function valueOf(parent: Element | undefined, ...names: string[]): string | undefined {
  return attributeOf(childOf(parent, ...names), 'val');
}

/** A switch such as `<w:b/>` is on unless its value says otherwise. */
export function isOn(element: Element | undefined): boolean {
  return element !== undefined && !['0', 'false', 'off'].includes(attributeOf(element, 'val') ?? '');
}

export function parentOf(element: Element | undefined): Element | undefined {
  const parent = element?.parentNode;
  return parent && parent.nodeType === element.nodeType ? (parent as Element) : undefined;
}

export function ancestorOf(element: Element | undefined, name: string): Element | undefined {
  const parent = parentOf(element);
  return !parent || parent.localName === name ? parent : ancestorOf(parent, name);
}

export function siblingOf(element: Element, side: 'nextSibling' | 'previousSibling'): Element | undefined {
  let node = element[side];
  while (node && node.nodeType !== element.nodeType) node = node[side];
  return (node ?? undefined) as Element | undefined;
}

export function copyOf(element: Element, isDeep = true): Element {
  return element.cloneNode(isDeep) as Element;
}

export function remove(...elements: (Element | undefined)[]): void {
  for (const element of elements) element?.parentNode?.removeChild(element);
}

export function putBefore(next: Element, element: Element): Element {
  next.parentNode?.insertBefore(element, next);
  return element;
}

export function putAfter(previous: Element, element: Element): Element {
  previous.parentNode?.insertBefore(element, previous.nextSibling);
  return element;
}

/** One element for the part that `near` is in. The markup may use `w:` and `r:`, whichever prefixes the part has. */
export function create(markup: string, near: Element): Element {
  const root = near.ownerDocument?.documentElement ?? near;
  const isStrict = root.namespaceURI?.includes('purl.oclc.org');
  const relations = isStrict ? 'http://purl.oclc.org/ooxml/officeDocument/relationships' : RELATIONSHIPS;

  for (const [prefix, address] of Object.entries({ w: root.namespaceURI ?? WORD, r: relations }))
    if (!root.hasAttribute(`xmlns:${prefix}`))
      root.setAttributeNS('http://www.w3.org/2000/xmlns/', `xmlns:${prefix}`, address);

  const [element] = elementsFrom(markup, root);
  if (!element) throw new Error('The markup has no element.');
  return element;
}

export function setAttribute(element: Element | undefined, name: string, value: string | number): void {
  element?.setAttributeNS(element.namespaceURI, `${element.prefix ?? 'w'}:${name}`, String(value));
}

/** The properties of a run, a paragraph or a row, or those of a paragraph's mark. They are added if it has none. */
export function propertiesOf(owner: Element): Element {
  const name = owner.localName === 'pPr' ? 'rPr' : `${owner.localName}Pr`;
  const found = childOf(owner, name);
  if (found) return found;
  if (owner.localName === 'pPr') return setProperty(owner, '<w:rPr/>');

  const made = create(`<w:${name}/>`, owner);
  const exceptions = childOf(owner, 'tblPrEx');
  owner.insertBefore(made, exceptions ? exceptions.nextSibling : owner.firstChild);
  return made;
}

export function setProperty(properties: Element, markup: string): Element {
  const property = create(markup, properties);
  const order = ORDER[properties.localName ?? ''] ?? [];
  const rank = ({ localName }: Element): number => order.indexOf(localName ?? '') + 1 || Infinity;

  remove(childOf(properties, property.localName ?? ''));
  properties.insertBefore(
    property,
    childrenOf(properties).find((each) => rank(each) > rank(property)) ?? null,
  );
  return property;
}

/** What a run holds for some text, with its tabs and line breaks. */
export function textMarkup(text: string): string {
  const special: Record<string, string> = { '\t': '<w:tab/>', '\n': '<w:br/>' };
  return text.replace(
    /[\t\n]|[^\t\n]+/g,
    (part) => special[part] ?? `<w:t xml:space="preserve">${escapeXml(part)}</w:t>`,
  );
}

/** Of the forms in which Word stores one thing, the first is the newest. */
export function chosenOf(alternatives: Element): Element | undefined {
  return childrenOf(alternatives)[0];
}

/** The paragraphs, rows or cells in an element, through the content controls and other wrappers around them. */
export function contentOf(parent: Element | undefined, names: string[]): Element[] {
  return childrenOf(parent).flatMap((child) => {
    const name = child.localName ?? '';
    if (names.includes(name)) return child;
    if (name === 'AlternateContent') return contentOf(chosenOf(child), names);
    return /^(sdt|sdtContent|customXml|ins|moveTo)$/.test(name) ? contentOf(child, names) : [];
  });
}
