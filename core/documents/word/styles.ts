import type { OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, type Element } from '../office/xml';
import { valueOf } from './markup';

/** A document's styles. Their ids differ by language, and the names of Word's own do not. */
export class Styles {
  private readonly byId = new Map<string, Element>();
  private readonly chains = new Map<string | undefined, Element[]>();
  private readonly normal: string | undefined;

  constructor(file: OfficeFile) {
    const part = file.related(file.mainPart, 'styles');
    for (const style of part ? childrenOf(file.xml(part), 'style') : []) this.add(style);

    const isNormal = (style: Element): boolean =>
      attributeOf(style, 'type') === 'paragraph' && /^(1|true|on)$/.test(attributeOf(style, 'default') ?? '');
    this.normal = attributeOf([...this.byId.values()].find(isNormal), 'styleId');
  }

  add(style: Element): void {
    this.byId.set(attributeOf(style, 'styleId') ?? '', style);
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  /** In lower case. */
  nameOf(id: string | undefined): string {
    return (valueOf(this.byId.get(id ?? ''), 'name') ?? id ?? 'normal').toLowerCase();
  }

  idOf(name: string): string | undefined {
    return [...this.byId.keys()].find((id) => this.nameOf(id) === name.toLowerCase());
  }

  /** A style and those that it is based on, nearest first. */
  chain(id: string | undefined): Element[] {
    const known = this.chains.get(id);
    if (known) return known;

    const chain: Element[] = [];
    let style = this.byId.get(id ?? '');
    for (; style && !chain.includes(style); style = this.byId.get(valueOf(style, 'basedOn') ?? ''))
      chain.push(style);
    this.chains.set(id, chain);
    return chain;
  }

  /** A paragraph and its styles, each of which may have a `pPr` and an `rPr`. */
  layersOf(paragraph: Element): Element[] {
    return [paragraph, ...this.chain(valueOf(paragraph, 'pPr', 'pStyle') ?? this.normal)];
  }

  /** From 1 to 9, or 0 for a paragraph that is no heading. */
  headingLevel(paragraph: Element): number {
    const named = /^heading ?([1-9])$/.exec(this.nameOf(valueOf(paragraph, 'pPr', 'pStyle')))?.[1];
    const outline = Number(attributeOf(inherited(this.layersOf(paragraph), 'pPr', 'outlineLvl'), 'val'));
    return Number(named ?? (outline >= 0 && outline < 9 ? outline + 1 : 0));
  }
}

/** The property that the nearest layer sets. */
export function inherited(layers: Element[], ...names: string[]): Element | undefined {
  for (const layer of layers) {
    const found = childOf(layer, ...names);
    if (found) return found;
  }
  return undefined;
}
