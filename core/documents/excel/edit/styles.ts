import { posix } from 'node:path';
import { DocumentError } from '../../document-error';
import { XML_HEAD, type OfficeFile } from '../../office/office-file';
import { attributeOf, childOf, childrenOf, type Element } from '../../office/xml';
import type { Workbook } from '../workbook';
import type { ChangeOf } from './changes';
import { addChild, ensureChild, markupOf, removeChildren, setAttributes } from './elements';

export const SPREADSHEET_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

/** Excel's own limits. */
const MAX_STYLES = 64_000;
const FIRST_OWN_FORMAT = 164;

const FONT = '<font><sz val="11"/><name val="Calibri"/><family val="2"/></font>';
const FILLS =
  '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>';
const BORDER = '<border><left/><right/><top/><bottom/><diagonal/></border>';
const XF = 'xf numFmtId="0" fontId="0" fillId="0" borderId="0"';
const PLAIN = `<fonts count="1">${FONT}</fonts><fills count="2">${FILLS}</fills><borders count="1">${BORDER}</borders><cellStyleXfs count="1"><${XF}/></cellStyleXfs><cellXfs count="1"><${XF} xfId="0"/></cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>`;

export type Side = 'left' | 'right' | 'top' | 'bottom';

export interface Look extends Omit<ChangeOf<'format'>, 'action' | 'sheet' | 'range' | 'border' | 'width'> {
  /** Whether each side has a line. */
  sides?: Partial<Record<Side, boolean>>;
  /** Keeps a cell's text from being taken for a formula when someone edits it. */
  isQuoted?: boolean;
  indent?: number;
  vertical?: 'center';
}

/** A workbook's styles. They are only added to, so that other cells keep their look. */
export class Styles {
  private readonly file: OfficeFile;
  /** The new styles in which a change named an alignment. */
  private readonly aligned = new Set<number>();
  private readonly known = new Map<string, number>();

  constructor(private readonly workbook: Workbook) {
    this.file = workbook.file;
  }

  formatOf(style: number): string {
    return this.workbook.formats[style] ?? 'General';
  }

  isLocked(style: number): boolean {
    const part = this.file.related(this.workbook.part, 'styles');
    const xf = part ? childrenOf(childOf(this.file.xml(part), 'cellXfs'))[style] : undefined;
    return !/^(0|false)$/.test(attributeOf(childOf(xf, 'protection'), 'locked') ?? '');
  }

  isAligned(style: number): boolean {
    return this.aligned.has(style);
  }

  /** The number of a style that is as `style`, apart from `look`. */
  with(style: number, look: Look): number {
    const key = `${style}${JSON.stringify(look)}`;
    const found = this.known.get(key) ?? this.add(style, look);
    this.known.set(key, found);
    return found;
  }

  private add(style: number, look: Look): number {
    const { number_format: format, bold, italic, color, fill, sides, align, vertical, indent, wrap } = look;
    const root = this.root();

    const added = variant(root, 'cellXfs', style, (xf) => {
      const vary = (name: string, change: (element: Element) => void): void => {
        const id = variant(
          root,
          `${name.toLowerCase()}s`,
          Number(attributeOf(xf, `${name.toLowerCase()}Id`) ?? 0),
          change,
        );
        setAttributes(xf, { [`${name.toLowerCase()}Id`]: id, [`apply${name}`]: 1 });
      };

      if (format) setAttributes(xf, { numFmtId: formatId(root, format), applyNumberFormat: 1 });
      if (look.isQuoted) setAttributes(xf, { quotePrefix: 1 });
      if ((bold ?? italic ?? color) !== undefined) vary('Font', (font) => changeFont(font, look));
      if (sides) vary('Border', (border) => changeBorder(border, sides));
      if (fill)
        vary('Fill', (element) => {
          removeChildren(element, 'patternFill', 'gradientFill');
          addChild(addChild(element, 'patternFill', { patternType: 'solid' }), 'fgColor', rgb(fill));
        });

      for (const [name, value] of Object.entries({ horizontal: align, vertical, indent, wrapText: wrap })) {
        if (value === undefined) continue;
        setAttributes(ensureChild(xf, 'alignment'), {
          [name]: typeof value === 'boolean' ? Number(value) : value,
        });
        setAttributes(xf, { applyAlignment: 1 });
      }
    });

    if (added >= MAX_STYLES)
      throw new DocumentError('Excel allows it no more styles. Leave the formats out.');
    this.workbook.formats[added] = format ?? this.formatOf(style);
    if (align || this.aligned.has(style)) this.aligned.add(added);
    return added;
  }

  private root(): Element {
    const { file, workbook } = this;
    const own = file.related(workbook.part, 'styles');
    if (own && childOf(file.xml(own), 'cellXfs', 'xf')) return file.edit(own);

    const part = own ?? posix.join(posix.dirname(workbook.part), 'styles.xml');
    const namespace = file.xml(workbook.part).namespaceURI;
    file.put(
      part,
      `${XML_HEAD}<styleSheet xmlns="${namespace}">${PLAIN}</styleSheet>`,
      `${SPREADSHEET_TYPE}.styles+xml`,
    );
    if (!own) file.relate(workbook.part, 'styles', part);
    return file.edit(part);
  }
}

/** The index of a changed copy of one entry in a list. An equal entry is used again. */
function variant(root: Element, name: string, index: number, change: (copy: Element) => void): number {
  const list = ensureChild(root, name);
  if (childrenOf(list).length === 0) addChild(list, name.slice(0, -1));

  const entries = childrenOf(list);
  const copy = list.appendChild((entries[index] ?? entries[0] ?? list).cloneNode(true)) as Element;
  change(copy);

  const markup = markupOf(copy);
  const equal = entries.findIndex((entry) => markupOf(entry) === markup);
  if (equal >= 0) list.removeChild(copy);
  else setAttributes(list, { count: entries.length + 1 });
  return equal >= 0 ? equal : entries.length;
}

function formatId(root: Element, code: string): number {
  if (/^general$/i.test(code)) return 0;

  const list = ensureChild(root, 'numFmts');
  const formats = childrenOf(list);
  const equal = formats.find((each) => attributeOf(each, 'formatCode') === code);
  if (equal) return Number(attributeOf(equal, 'numFmtId'));

  // Conditional formats have number formats too, with ids of the same series.
  const ids = [...root.getElementsByTagNameNS('*', 'numFmt')].map((each) =>
    Number(attributeOf(each, 'numFmtId')),
  );
  const id = Math.max(FIRST_OWN_FORMAT - 1, ...ids) + 1;
  addChild(setAttributes(list, { count: formats.length + 1 }), 'numFmt', { numFmtId: id, formatCode: code });
  return id;
}

function rgb(colour: string): { rgb: string } {
  return { rgb: `FF${colour.replace('#', '').toUpperCase()}` };
}

function changeFont(font: Element, { bold, italic, color }: Look): void {
  for (const [name, wanted] of Object.entries({ b: bold, i: italic, color })) {
    if (wanted !== undefined) removeChildren(font, name);
    if (wanted) addChild(font, name, wanted === true ? {} : rgb(wanted));
  }
}

function changeBorder(border: Element, sides: NonNullable<Look['sides']>): void {
  for (const [side, hasLine] of Object.entries(sides)) {
    removeChildren(border, side);
    if (hasLine) addChild(addChild(border, side, { style: 'thin' }), 'color', rgb('7A8794'));
    else addChild(border, side);
  }
}
