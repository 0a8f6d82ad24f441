import { attributeOf, childOf, childrenOf, type Element } from '../office/xml';
import { latexOf } from './equation';
import { EMPHASES, EMPHASIS_NAMES, mark, type Emphasis, type WordPiece } from './lines';
import { chosenOf, isOn, valueOf } from './markup';
import { inherited, type Styles } from './styles';
import { isSymbolFont, symbolOf } from './symbols';

const SIGNS: Record<string, string | undefined> = {
  tab: '\t',
  ptab: '\t',
  cr: '<br>',
  br: '<br>',
  noBreakHyphen: '\u2011',
};
const REVISIONS: Record<string, string | undefined> = {
  ins: 'inserted',
  del: 'deleted',
  moveTo: 'moved here',
  moveFrom: 'moved away',
};
const PAGE_FIELDS: Record<string, string | undefined> = {
  PAGE: '[page number]',
  NUMPAGES: '[page count]',
  SECTIONPAGES: '[page count]',
};

/** What the runs refer to outside their paragraph. */
export interface Surroundings {
  styles: Styles;
  targetOf(id?: string): string;
  /** The mark for a drawing, a note or a comment. */
  markOf(element: Element): WordPiece;
}

interface Field {
  start: Element;
  code: string;
  /** Its code is over, and its result has begun. */
  isShown: boolean;
  link?: string;
}

/** Turns the paragraphs of one story into pieces. A field can span paragraphs, so they are given in order. */
export class RunReader {
  private readonly fields: Field[] = [];
  private pieces: WordPiece[] = [];
  private layers: Element[] = [];
  private link: string | undefined;
  private isHidden = false;

  constructor(private readonly around: Surroundings) {}

  read(paragraph: Element): WordPiece[] {
    this.pieces = [];
    this.layers = this.around.styles.layersOf(paragraph).slice(1);
    this.visitAll(paragraph);
    this.setHidden(false);
    return withEmphasisMarks(this.pieces);
  }

  private visitAll(parent: Element | undefined): void {
    for (const child of childrenOf(parent)) this.visit(child);
  }

  private visit(element: Element): void {
    const name = element.localName ?? '';
    const revision = REVISIONS[name];

    if (name === 'r') this.run(element);
    else if (revision) this.revision(element, `[${revision} by ${authorOf(element)}: `);
    else if (name === 'hyperlink') this.hyperlink(element);
    else if (name === 'sdt') this.control(element);
    else if (name === 'oMath' || name === 'oMathPara')
      this.push(mark('object', `$${latexOf(element)}$`, element));
    else if (name === 'AlternateContent') this.visitAll(chosenOf(element));
    else if (name === 'subDoc') this.push(mark('object', '[linked document, left out]', element));
    else if (name === 'fldSimple') {
      this.fields.push({ start: element, code: attributeOf(element, 'instr') ?? '', isShown: false });
      this.showField(element);
      this.visitAll(element);
      this.endField(element);
    } else if (!name.endsWith('Pr')) this.visitAll(element);
  }

  private push(piece: WordPiece): void {
    if (this.fields.every(({ isShown, code }) => isShown && !PAGE_FIELDS[typeOf(code)]))
      this.pieces.push(piece);
  }

  private revision(element: Element, opening: string): void {
    this.setHidden(false);
    const start = this.pieces.length;
    this.visitAll(element);
    this.setHidden(false);

    const inner = this.pieces.splice(start);
    const text = inner.map((piece) => piece.text).join('');
    if (!text) return;

    if (/^(del|moveFrom)$/.test(element.localName ?? ''))
      this.push(mark('object', `${opening}${text}]`, element));
    else this.pieces.push(mark('label', opening), ...inner, mark('label', ']', element));
  }

  private hyperlink(element: Element): void {
    const [address, anchor] = [
      this.around.targetOf(attributeOf(element, 'r:id')),
      attributeOf(element, 'anchor'),
    ];
    // A link within the document has no address that means anything to a reader.
    if (!address) return this.visitAll(element);

    this.link = address + (anchor ? `#${anchor}` : '');
    this.push(mark('link', '['));
    this.visitAll(element);
    this.push(mark('link', `](${this.link})`, element));
    this.link = undefined;
  }

  private control(element: Element): void {
    const properties = childOf(element, 'sdtPr');
    const isEmpty = isOn(childOf(properties, 'showingPlcHdr'));
    const name = valueOf(properties, 'alias');
    const isLabelled = isEmpty || name !== undefined;

    if (isLabelled) this.push(mark('label', `[${isEmpty ? 'empty ' : ''}field${name ? ` "${name}"` : ''}: `));
    this.visitAll(childOf(element, 'sdtContent'));
    if (isLabelled) this.push(mark('label', ']', element));
  }

  private run(run: Element): void {
    const style = valueOf(run, 'rPr', 'rStyle');
    const own = [run, ...this.around.styles.chain(style)];
    const all = [...own, ...this.layers];
    const position = attributeOf(inherited(all, 'rPr', 'vertAlign'), 'val');
    const has: Record<Emphasis, boolean> = {
      bold: isOn(inherited(own, 'rPr', 'b')),
      italic: isOn(inherited(own, 'rPr', 'i')),
      struck: isOn(inherited(all, 'rPr', 'strike')) || isOn(inherited(all, 'rPr', 'dstrike')),
      superscript: position === 'superscript',
      subscript: position === 'subscript',
      code: /^(html code|verbatim char)$/.test(this.around.styles.nameOf(style)),
    };
    const emphases = EMPHASIS_NAMES.filter((name) => has[name]);
    const font = attributeOf(inherited(all, 'rPr', 'rFonts'), 'ascii');

    const add = (role: 'text' | 'sign', text: string, node: Element): void => {
      this.setHidden(isOn(inherited(all, 'rPr', 'vanish')));
      const link = this.link ?? this.fields.findLast((field) => field.link)?.link;
      const field = this.fields.findLast(({ code }) => !/^(HYPERLINK|FORMTEXT)$/.test(typeOf(code)))?.start;
      this.push({ role, text, node, emphases, link, field });
    };

    const children = childrenOf(run).flatMap((child) =>
      child.localName === 'AlternateContent' ? childrenOf(chosenOf(child)) : child,
    );
    for (const child of children) {
      const name = child.localName ?? '';
      const text = /^(t|delText|instrText|delInstrText)$/.test(name) ? (child.textContent ?? '') : '';
      const field = this.fields.at(-1);

      if (field && !field.isShown && text) field.code += text;
      else if (name === 't' || name === 'delText') {
        // With emphasis, spaces at the edges are pieces of their own, to stand outside the marks.
        const parts = isSymbolFont(font) ? text.split('') : text.split(/([|\uF020-\uF0FF])/);
        for (const part of parts
          .flatMap((each) => (emphases.length > 0 ? withEdges(each) : each))
          .filter(Boolean))
          if (isSymbolFont(font) || /^[\uF020-\uF0FF]$/.test(part))
            add('sign', symbolOf(font ?? 'an unnamed font', part.charCodeAt(0)), child);
          else add('text', part.replace(/[\r\n]/g, ' '), child);
      } else if (name === 'sym') {
        add(
          'sign',
          symbolOf(attributeOf(child, 'font') ?? '', parseInt(attributeOf(child, 'char') ?? '', 16)),
          child,
        );
      } else if (name === 'br' && attributeOf(child, 'type') === 'page')
        this.push(mark('object', '[page break]', child));
      else if (SIGNS[name]) add('sign', SIGNS[name], child);
      else if (name === 'fldChar') this.fieldPart(child);
      else if (name === 'ruby') this.ruby(child);
      else if (/^(drawing|pict|object|contentPart|(footnote|endnote|comment)Reference)$/.test(name))
        this.push(this.around.markOf(child));
      else if (/^(footnote|endnote)Ref$/.test(name)) this.push(mark('label', '', child));
    }
  }

  private ruby(element: Element): void {
    this.visitAll(childOf(element, 'rubyBase'));
    this.push(mark('object', `(${childOf(element, 'rt')?.textContent ?? ''})`, element));
  }

  private setHidden(isHidden: boolean): void {
    if (isHidden !== this.isHidden) this.pieces.push(mark('label', isHidden ? '[hidden: ' : ']'));
    this.isHidden = isHidden;
  }

  private fieldPart(element: Element): void {
    const type = attributeOf(element, 'fldCharType');
    if (type === 'begin') this.fields.push({ start: element, code: '', isShown: false });
    else this.showField(element);
    if (type === 'end') this.endField(element);
  }

  private showField(at: Element): void {
    const field = this.fields.at(-1);
    if (!field || field.isShown) return;

    field.isShown = true;
    if (typeOf(field.code) === 'HYPERLINK') field.link = /HYPERLINK\s+"([^"]+)"/i.exec(field.code)?.[1];
    if (field.link) this.push(mark('link', '['));
    if (typeOf(field.code) === 'FORMTEXT') this.push(mark('label', '[field: ', at));
  }

  private endField(end: Element): void {
    const field = this.fields.pop();
    if (!field) return;

    const type = typeOf(field.code);
    const box = childOf(field.start, 'ffData', 'checkBox');
    const list = childOf(field.start, 'ffData', 'ddList');

    if (box) {
      const isTicked = isOn(childOf(box, 'checked') ?? childOf(box, 'default'));
      this.push({ role: 'tick', text: isTicked ? '☒' : '☐', node: end, field: field.start });
    } else if (list) {
      const chosen = childrenOf(list, 'listEntry')[
        Number(valueOf(list, 'result') ?? valueOf(list, 'default') ?? 0)
      ];
      this.push(mark('object', `[field: ${attributeOf(chosen, 'val') ?? ''}]`, end));
    } else if (field.link) this.push(mark('link', `](${field.link})`, end));
    else if (PAGE_FIELDS[type]) this.push(mark('object', PAGE_FIELDS[type], end));
    else if (/^(EQ|SYMBOL|MACROBUTTON)$/.test(type)) this.push(mark('object', `[${field.code.trim()}]`, end));
    else this.push(mark('label', type === 'FORMTEXT' ? ']' : '', end));
  }
}

export function authorOf(element: Element | undefined): string {
  return attributeOf(element, 'author') || 'someone';
}

function typeOf(code: string): string {
  return /\w+/.exec(code)?.[0].toUpperCase() ?? '';
}

function withEdges(text: string): string[] {
  const start = text.length - text.trimStart().length;
  const end = Math.max(start, text.trimEnd().length);
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

function withEmphasisMarks(pieces: WordPiece[]): WordPiece[] {
  const marked: WordPiece[] = [];
  const open: Emphasis[] = [];
  let spaces: WordPiece[] = [];

  const turnTo = (wanted: Emphasis[]): void => {
    const first = open.findIndex((name) => !wanted.includes(name));
    for (const name of first === -1 ? [] : open.splice(first).reverse())
      marked.push(mark('emphasis', EMPHASES[name][1]));

    for (const space of spaces) marked.push({ ...space, shown: [...open] });
    spaces = [];

    for (const name of wanted.filter((each) => !open.includes(each))) {
      marked.push(mark('emphasis', EMPHASES[name][0]));
      open.push(name);
    }
  };

  for (const piece of pieces) {
    if (piece.text.trim() === '') spaces.push(piece);
    else {
      turnTo(piece.emphases ?? []);
      marked.push({ ...piece, shown: piece.emphases });
    }
  }
  turnTo([]);
  return marked;
}
