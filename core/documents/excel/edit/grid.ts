import { damaged } from '../../document-error';
import { childOf, escapeXml, parseXml, xmlText, type Document, type Element } from '../../office/xml';
import {
  areaName,
  areaOf,
  columnName,
  columnNumber,
  copiedFormula,
  type Address,
  type Area,
} from '../formula';
import { errorOf, ErrorValue, type Scalar } from '../recalculate/values';
import { unescapeText } from '../stream-xml';
import type { Sheet } from '../workbook';
import { dateOf } from './typed-text';

export interface Formula {
  /** Without `=`. */
  text: string;
  /** As markup, apart from `ref`. */
  attributes: string;
  /** The cells that an array formula or a data table fills. */
  area?: Area;
  /** Whether it is still as the model wrote it. */
  isNew?: boolean;
}

export interface Cell {
  style: number;
  /** A formula that has not been calculated has none. */
  value: Scalar | undefined;
  formula?: Formula;
  /** Its other attributes, as markup. */
  attributes: string;
  /** The value as the file has it, which keeps rich text. */
  stored?: { type: string; markup: string };
  isChanged?: boolean;
}

export interface Row {
  /** As markup, apart from its number. */
  attributes: string;
  /** By column, with holes. */
  cells: Cell[];
  /** Set where rows came or went, which changes every range that crosses it. */
  isChanged?: boolean;
}

export interface CellSource {
  strings: string[];
  is1904: boolean;
}

const ATTRIBUTE = /\s+([\w:]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** A sheet that is being changed. Its rows are plain data, since a DOM of them would not fit into memory. */
export class Grid {
  /** By number, with holes. */
  rows: Row[] = [];
  /** All of the sheet but its rows. */
  readonly root: Element;
  /** Set by whoever changes `rows`. A change to `root` is noticed. */
  isChanged = false;

  private readonly document: Document;
  private readonly original: string;
  private readonly prefix: string;

  constructor(
    readonly sheet: Sheet,
    xml: string,
    source: CellSource,
  ) {
    const plain = xml
      .replace(/<!\[CDATA\[(.*?)\]\]>|<!--.*?-->/gs, (_, text: string = '') => escapeXml(text))
      .replace(/\r\n?/g, '\n');
    const opening = /<(\w+:|)sheetData\s*(\/?)>/.exec(plain);
    if (!opening) throw damaged(`${sheet.name} has no cells`);

    this.prefix = opening[1] ?? '';
    const start = opening.index + opening[0].length;
    const end = opening[2] ? start : plain.lastIndexOf(`</${this.prefix}sheetData`);
    this.document = parseXml(plain.slice(0, start) + plain.slice(end), sheet.part);
    this.root = this.document.documentElement as Element;
    this.original = xmlText(this.document);
    this.readRows(plain.slice(start, end), source);
  }

  cell(row: number, column: number): Cell | undefined {
    return this.rows[row]?.cells[column];
  }

  /** Visits the cells that exist, row by row. */
  each(visit: (cell: Cell, row: number, column: number) => void, area?: Area): void {
    const bottom = Math.min(area?.bottom ?? Infinity, this.rows.length - 1);
    for (let row = area?.top ?? 1; row <= bottom; row++) {
      const cells = this.rows[row]?.cells ?? [];
      const right = Math.min(area?.right ?? Infinity, cells.length - 1);
      for (let column = area?.left ?? 1; column <= right; column++) {
        const cell = cells[column];
        if (cell) visit(cell, row, column);
      }
    }
  }

  /** The last row that holds more than formats, or 0. */
  get lastRow(): number {
    return Math.max(
      0,
      this.rows.findLastIndex((row) => row?.cells.some(isFilled)),
    );
  }

  /** The sheet's XML, if it has changed. */
  changedXml(): string | undefined {
    if (!this.isChanged && xmlText(this.document) === this.original) return undefined;

    const p = this.prefix;
    const used = { top: Infinity, left: Infinity, bottom: 1, right: 1 };
    const lines: string[] = [];
    this.rows.forEach(({ attributes, cells }, row) => {
      const written: string[] = [];
      cells.forEach((cell, column) => {
        written.push(cellMarkup(cell, columnName(column) + row, p));
        used.top = Math.min(used.top, row);
        used.left = Math.min(used.left, column);
        used.bottom = row;
        used.right = Math.max(used.right, column);
      });
      if (written.length > 0 || attributes)
        lines.push(`<${p}row r="${row}"${attributes}>${written.join('')}</${p}row>`);
    });

    childOf(this.root, 'dimension')?.setAttribute('ref', used.top === Infinity ? 'A1' : areaName(used));
    return xmlText(this.document).replace(
      `<${p}sheetData/>`,
      () => `<${p}sheetData>${lines.join('')}</${p}sheetData>`,
    );
  }

  private readRows(xml: string, source: CellSource): void {
    const [rowTag, cellTag, formulaTag] = ['row', 'c', 'f'].map(
      (name) =>
        new RegExp(`<${this.prefix}${name}(\\s[^>]*?)?(?:/>|>(.*?)</${this.prefix}${name}\\s*>)`, 'gs'),
    ) as [RegExp, RegExp, RegExp];
    const shared = new Map<string | undefined, Address & { text: string }>();
    let row = 0;

    // Each cell gets its own copy of a shared formula, so that any one of them can be changed.
    const formulaOf = (tag: string | undefined, content: string, column: number): Formula | undefined => {
      const [{ ref, si }, attributes] = takeAttributes(tag, ['ref', 'si']);
      const text = textOf(content);
      if (si === undefined) return text || ref ? { text, attributes, area: areaOf(ref ?? '') } : undefined;

      if (text) shared.set(si, { row, column, text });
      const first = shared.get(si);
      if (!first) throw damaged(`a shared formula in ${this.sheet.name} is missing`);
      return {
        text: copiedFormula(first.text, row - first.row, column - first.column),
        attributes: takeAttributes(attributes, ['t'])[1],
      };
    };

    for (const [, rowAttributes, content = ''] of xml.matchAll(rowTag)) {
      const [{ r: number }, attributes] = takeAttributes(rowAttributes, ['r', 'spans']);
      row = number ? Number(number) : row + 1;
      if (!areaOf(`A${row}`)) throw damaged(`${this.sheet.name} has a row with no valid number`);
      const { cells } = (this.rows[row] ??= { attributes, cells: [] as Cell[] });

      let column = 0;
      for (const [, tag, inner = ''] of content.matchAll(cellTag)) {
        const [{ r, s, t = 'n' }, others] = takeAttributes(tag, ['r', 's', 't']);
        column = r ? columnNumber(r) : column + 1;

        let formula: Formula | undefined;
        const markup = inner.replace(formulaTag, (_, own: string | undefined, text: string = '') => {
          formula = formulaOf(own, text, column);
          return '';
        });
        const value = valueOf(t, markup, source) ?? (formula ? undefined : null);
        cells[column] = {
          style: Number(s ?? 0),
          value,
          formula,
          attributes: others,
          stored: { type: t, markup },
        };
      }
    }
  }
}

export function isFilled(cell: Cell | undefined): boolean {
  return cell !== undefined && (cell.value !== null || cell.formula !== undefined);
}

export function overlaps(one: Area, other: Area): boolean {
  return (
    one.top <= other.bottom && other.top <= one.bottom && one.left <= other.right && other.left <= one.right
  );
}

export function contains(outer: Area, inner: Area): boolean {
  return (
    outer.top <= inner.top &&
    inner.bottom <= outer.bottom &&
    outer.left <= inner.left &&
    inner.right <= outer.right
  );
}

export function cellArea(row: number, column: number): Area {
  return { top: row, left: column, bottom: row, right: column };
}

/** The values of the attributes that are named, and the markup of the others. */
export function takeAttributes(markup = '', names: string[]): [Record<string, string | undefined>, string] {
  const taken: Record<string, string | undefined> = {};
  let others = '';
  for (let match; (match = ATTRIBUTE.exec(markup));) {
    const name = match[1] ?? '';
    if (names.includes(name)) taken[name] = match[2] ?? match[3];
    else others += match[0];
  }
  return [taken, others];
}

function textOf(markup: string): string {
  const text = markup.replace(/&(?:#(x?[\da-f]+)|(\w+));/gi, (whole, code?: string, name: string = '') =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? whole),
  );
  return unescapeText(text);
}

function valueOf(type: string, markup: string, { strings, is1904 }: CellSource): Scalar | undefined {
  if (type === 'inlineStr' && /<(\w+:)?is\b/.test(markup)) {
    const runs = markup
      .replace(/<(\w+:|)rPh\b.*?<\/\1rPh>/gs, '')
      .matchAll(/<(?:\w+:)?t(?:\s[^>]*)?(?<!\/)>([^<]*)/g);
    return textOf([...runs].map(([, text]) => text).join(''));
  }

  const text = /<(?:\w+:)?v(?:\s[^>]*)?>([^<]*)/.exec(markup)?.[1];
  if (type === 'str' || type === 'inlineStr') return text && textOf(text);
  if (!text?.trim()) return undefined;

  if (type === 's') return strings[Number(text)];
  if (type === 'b') return /1|true/.test(text);
  if (type === 'e') return errorOf(text);
  if (type === 'd') return dateOf(text.replace(/^T|Z$/g, ''), is1904)?.value ?? text;
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Excel spells a control character as `_x000D_`, and so must mark text that looks like that. */
function escapeText(text: string): string {
  const spell = (found: string): string =>
    `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
  // oxlint-disable-next-line no-control-regex -- these are what it is for
  return escapeXml(text.replace(/_(?=x[\da-f]{4}_)|[\0-\x08\v-\x1f]/gi, spell));
}

function storedForm({ value, formula }: Cell, p: string): NonNullable<Cell['stored']> {
  const plain = (type: string, text: string | number): NonNullable<Cell['stored']> => ({
    type,
    markup: `<${p}v>${text}</${p}v>`,
  });

  if (value === undefined || value === null) return { type: 'n', markup: '' };
  if (value instanceof ErrorValue) return plain('e', value.message);
  if (typeof value !== 'string') return plain(typeof value === 'number' ? 'n' : 'b', Number(value));
  if (formula) return plain('str', escapeText(value));
  return {
    type: 'inlineStr',
    markup: `<${p}is><${p}t xml:space="preserve">${escapeText(value)}</${p}t></${p}is>`,
  };
}

function cellMarkup(cell: Cell, name: string, p: string): string {
  const { style, formula, attributes } = cell;
  const { type, markup } = cell.stored ?? storedForm(cell, p);
  const tag = `${p}c r="${name}"${style ? ` s="${style}"` : ''}${type === 'n' ? '' : ` t="${type}"`}${attributes}`;
  if (!formula) return markup ? `<${tag}>${markup}</${p}c>` : `<${tag}/>`;

  const ref = formula.area ? ` ref="${areaName(formula.area)}"` : '';
  return `<${tag}><${p}f${formula.attributes}${ref}>${escapeText(formula.text)}</${p}f>${markup}</${p}c>`;
}
