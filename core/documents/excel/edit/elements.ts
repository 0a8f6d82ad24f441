import { XMLSerializer } from '@xmldom/xmldom';
import type { OfficeFile } from '../../office/office-file';
import { childOf, childrenOf, xmlSafe, type Element } from '../../office/xml';

type Attributes = Record<string, string | number>;

/** The children of each element that we add to, in the order that Excel insists on. */
const ORDERS: Record<string, string> = {
  worksheet:
    'sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags drawing',
  workbook:
    'fileVersion fileSharing workbookPr AlternateContent revisionPtr workbookProtection bookViews sheets functionGroups externalReferences definedNames calcPr',
  styleSheet: 'numFmts fonts fills borders cellStyleXfs cellXfs',
  sheetView: 'pane',
  font: 'b i strike condense extend outline shadow u vertAlign sz color',
  border: 'start left end right top bottom',
  xf: 'alignment',
};

export function setAttributes(element: Element, attributes: Attributes): Element {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, xmlSafe(String(value)));
  return element;
}

/** A new child, in its parent's namespace and at its place in the schema's order. */
export function addChild(parent: Element, name: string, attributes: Attributes = {}): Element {
  const tag = parent.prefix ? `${parent.prefix}:${name}` : name;
  const child = parent.ownerDocument?.createElementNS(parent.namespaceURI, tag) as Element;

  const order = ORDERS[parent.localName ?? '']?.split(' ');
  const earlier = order?.slice(0, order.indexOf(name) + 1);
  const next = earlier && childrenOf(parent).find(({ localName }) => !earlier.includes(localName ?? ''));
  parent.insertBefore(child, next ?? null);
  return setAttributes(child, attributes);
}

export function ensureChild(parent: Element, name: string): Element {
  return childOf(parent, name) ?? addChild(parent, name);
}

export function removeChildren(parent: Element, ...names: string[]): void {
  for (const name of names) for (const child of childrenOf(parent, name)) parent.removeChild(child);
}

export function markupOf(element: Element): string {
  return new XMLSerializer().serializeToString(element);
}

/** Lets `change` at a part, which stays byte for byte unless it then differs. */
export function revise(file: OfficeFile, part: string, change: (root: Element) => void): void {
  const root = file.xml(part);
  const before = markupOf(root);
  change(root);
  if (markupOf(root) !== before) file.edit(part);
}

export function partsOf(file: OfficeFile, owner: string, ...kinds: string[]): string[] {
  return file
    .relations(owner)
    .filter(({ kind, target, isExternal }) => kinds.includes(kind) && !isExternal && file.has(target))
    .map(({ target }) => target);
}
