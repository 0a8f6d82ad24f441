import { attributeOf, childOf, childrenOf, type Element } from '../office/xml';
import { freshProperties, type Editing } from './editing';
import { EMPHASIS_NAMES, type Emphasis, type WordPiece } from './lines';
import {
  ancestorOf,
  copyOf,
  create,
  parentOf,
  propertiesOf,
  putAfter,
  putBefore,
  remove,
  setProperty,
  siblingOf,
  textMarkup,
  valueOf,
} from './markup';
import type { Look } from './restyle';
import { inherited } from './styles';
import { isSymbolFont } from './symbols';

/** The properties that turn each on, and the one that turns it off where a style has it. */
const SWITCHES: Record<Exclude<Emphasis, 'code'>, [names: string[], on: string, off: string]> = {
  bold: [['b', 'bCs'], '<w:b/>', '<w:b w:val="0"/>'],
  italic: [['i', 'iCs'], '<w:i/>', '<w:i w:val="0"/>'],
  struck: [['strike', 'dstrike'], '<w:strike/>', '<w:strike w:val="0"/>'],
  superscript: [['vertAlign'], '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="baseline"/>'],
  subscript: [['vertAlign'], '<w:vertAlign w:val="subscript"/>', '<w:vertAlign w:val="baseline"/>'],
};

/** Cuts runs apart where an edit needs it, and afterwards joins those that are still alike. */
export class RunCutter {
  private readonly runs = new Set<Element>();
  private readonly used = new Set<Element>();

  constructor(private readonly editing: Editing) {}

  /** The run that holds nothing but `node`. What is not in a run stands for itself. */
  isolate(node: Element): Element {
    const run = parentOf(node);
    if (run?.localName === 'Choice') return ancestorOf(node, 'r') ?? node;
    if (run?.localName !== 'r') return node;

    const content = contentOf(run);
    const index = content.indexOf(node);
    if (index > 0) putBefore(run, this.like(run, content.slice(0, index)));
    if (index < content.length - 1) putAfter(run, this.like(run, content.slice(index + 1)));
    return this.note(run);
  }

  /** The run for the next characters of a piece. A sign that is shown as several gives it only once. */
  take(piece: WordPiece, node: Element, length: number): Element | undefined {
    if (this.used.has(node)) return undefined;
    const run = this.isolate(node);
    const text = node.textContent ?? '';
    const count = piece.role === 'sign' ? 1 : length;

    if (count >= text.length) {
      this.used.add(node);
      return run;
    }
    const front = copyOf(node, false);
    setText(front, text.slice(0, count));
    setText(node, text.slice(count));
    return putBefore(run, this.like(run, [front]));
  }

  note(run: Element): Element {
    this.runs.add(run);
    return run;
  }

  join(): void {
    for (const run of this.runs)
      for (
        let next = siblingOf(run, 'nextSibling');
        next && this.areAlike(run, next);
        next = siblingOf(run, 'nextSibling')
      ) {
        for (const child of contentOf(next)) {
          const last = contentOf(run).at(-1);
          const isText = /^(t|delText)$/.test(child.localName ?? '') && last?.localName === child.localName;
          if (last && isText) setText(last, `${last.textContent}${child.textContent}`);
          else run.appendChild(child);
        }
        remove(next);
      }
  }

  private areAlike(run: Element, next: Element): boolean {
    const format = (each: Element): string => childrenOf(childOf(each, 'rPr')).map(String).join('');
    const isText = (each: Element): boolean =>
      contentOf(each).every(({ localName }) =>
        /^(t|delText|tab|br|lastRenderedPageBreak)$/.test(localName ?? ''),
      );
    return this.runs.has(next) && isText(run) && isText(next) && format(run) === format(next);
  }

  private like(run: Element, content: Element[]): Element {
    const copy = copyOf(run, false);
    for (const properties of childrenOf(run, 'rPr'))
      copy.appendChild(this.editing.renumber(copyOf(properties)));
    for (const child of content) copy.appendChild(child);
    return this.note(copy);
  }
}

function contentOf(run: Element): Element[] {
  return childrenOf(run).filter(({ localName }) => localName !== 'rPr');
}

function setText(element: Element, text: string): void {
  element.textContent = text;
  element.setAttributeNS('http://www.w3.org/XML/1998/namespace', 'xml:space', 'preserve');
}

/** A run with the formatting of `base`, apart from what `look` says. Without one, it has that of its paragraph's mark. */
export function newRun(
  { design }: Editing,
  paragraph: Element,
  text: string,
  look: Look,
  base?: WordPiece,
): Element {
  const run = create(`<w:r>${textMarkup(text)}</w:r>`, paragraph);
  const source = base?.node ? ancestorOf(base.node, 'r') : undefined;
  const copy = source ? freshProperties(source) : childOf(freshProperties(paragraph), 'rPr');
  if (copy) run.insertBefore(copy, run.firstChild);

  const properties = propertiesOf(run);
  const drop = (...names: string[]): void => remove(...names.map((name) => childOf(properties, name)));
  const style = valueOf(properties, 'rStyle');
  if (isSymbolFont(attributeOf(childOf(properties, 'rFonts'), 'ascii'))) drop('rFonts');
  if (design.styles.nameOf(style) === 'placeholder text') drop('rStyle');
  if (base?.link && !look.link) drop('rStyle', 'color', 'u');

  const had = base?.emphases ?? [];
  for (const name of had.filter((each) => !look.emphases.includes(each))) {
    const [names, , off] = name === 'code' ? [['rStyle'], '', ''] : SWITCHES[name];
    drop(...names);
    const layers = [
      ...design.styles.chain(style),
      ...(/bold|italic/.test(name) ? [] : design.styles.layersOf(paragraph)),
    ];
    if (off && inherited(layers, 'rPr', names[0] ?? '')) setProperty(properties, off);
  }
  for (const name of EMPHASIS_NAMES.filter((each) => look.emphases.includes(each) && !had.includes(each)))
    setProperty(
      properties,
      name === 'code' ? `<w:rStyle w:val="${design.style('HTML Code')}"/>` : SWITCHES[name][1],
    );
  if (look.link && !base?.link) setProperty(properties, `<w:rStyle w:val="${design.style('Hyperlink')}"/>`);

  if (!properties.firstChild) remove(properties);
  return run;
}
