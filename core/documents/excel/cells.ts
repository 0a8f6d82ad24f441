import { damaged } from '../document-error';
import { columnNumber, copiedFormula, type Address } from './formula';
import { isOn, RichText, streamXml, unescapeText, type Attributes, type XmlListener } from './stream-xml';
import type { Sheet, Workbook } from './workbook';

const DAY_MS = 86_400_000;
const EPOCH_1900 = Date.UTC(1899, 11, 30);
export const DAYS_TO_1904 = 1462;

export interface Cell extends Address {
  /** A date is a number. A cell with only a style has none, and nor has a formula that was never calculated. */
  value?: number | string | boolean;
  /** The value is then a text such as `#DIV/0!`. */
  isError?: boolean;
  style: number;
  /** Without `=`. A shared formula is given as it holds in this cell. */
  formula?: string;
  /** For an array formula, the cells that it fills. */
  arrayArea?: string;
}

export interface Row {
  number: number;
  isHidden: boolean;
  cells: Cell[];
}

/** Streams a sheet's rows. Leaving the loop ends the parsing. */
export async function* rowsOf(workbook: Workbook, sheet: Sheet): AsyncGenerator<Row> {
  const reader = new RowReader(workbook, new RichText(workbook.marksRuns));

  for await (const _ of streamXml(workbook.file, sheet.part, reader)) {
    const shared = reader.sharedStringCells.splice(0);
    const strings = await workbook.strings(
      shared.reduce((most, { value }) => Math.max(most, Number(value)), -1),
    );
    for (const cell of shared) {
      cell.value = strings[Number(cell.value)];
      if (cell.value === undefined) throw damaged(`the text of a cell in ${sheet.name} is missing`);
    }
    yield* reader.rows.splice(0);
  }
}

class RowReader implements XmlListener {
  readonly rows: Row[] = [];
  /** Each still has its string's index as its value. */
  readonly sharedStringCells: Cell[] = [];

  private readonly sharedFormulas = new Map<string, Cell>();
  private row: Row = { number: 0, isHidden: false, cells: [] };
  private isInRows = false;
  private cell: Cell | undefined;
  private type = 'n';
  private formula: Attributes = {};
  private content = '';

  constructor(
    private readonly workbook: Workbook,
    private readonly inline: RichText,
  ) {}

  open(name: string, attributes: Attributes): void {
    this.content = '';

    if (!this.isInRows) {
      this.isInRows = name === 'sheetData';
    } else if (name === 'c') {
      const { r, s, t = 'n' } = attributes;
      const column = r ? columnNumber(r) : (this.row.cells.at(-1)?.column ?? 0) + 1;
      this.cell = { row: this.row.number, column, value: undefined, style: Number(s ?? 0) };
      this.type = t;
      this.row.cells.push(this.cell);
    } else if (name === 'row') {
      const isHidden = isOn(attributes.hidden) || attributes.ht === '0';
      this.row = { number: Number(attributes.r ?? this.row.number + 1), isHidden, cells: [] };
    } else if (name === 'f') {
      this.formula = attributes;
    } else {
      this.inline.open(name, attributes);
    }
  }

  text(text: string): void {
    this.content += text;
    this.inline.text(text);
  }

  close(name: string): void {
    this.inline.close(name);
    if (name === 'row' && this.isInRows) this.rows.push(this.row);
    if (name === 'sheetData') this.isInRows = false;
    if (name === 'c') this.cell = undefined;
    if (!this.cell) return;

    if (name === 'v') this.setValue(this.cell, this.content);
    if (name === 'f') this.setFormula(this.cell, this.content);
    if (name === 'is') this.cell.value = this.inline.take();
  }

  private setValue(cell: Cell, text: string): void {
    const { type } = this;
    if (type === 'str' || type === 'inlineStr') cell.value = unescapeText(text);
    else if (text.trim() === '') return;
    else if (type === 'b') cell.value = isOn(text.trim());
    else if (type === 'd') cell.value = serialOf(text, this.workbook.is1904);
    else cell.value = Number.isFinite(Number(text)) ? Number(text) : text;

    if (cell.value === 0 && cell.formula && this.workbook.hasPlaceholders) cell.value = undefined;
    if (type === 'e') cell.isError = true;
    if (type === 's') this.sharedStringCells.push(cell);
  }

  private setFormula(cell: Cell, text: string): void {
    const { t, si = '', ref, r1, r2 } = this.formula;
    const first = t === 'shared' && !text ? this.sharedFormulas.get(si) : undefined;

    if (first?.formula)
      cell.formula = copiedFormula(first.formula, cell.row - first.row, cell.column - first.column);
    else if (t === 'dataTable') cell.formula = `TABLE(${r1 ?? ''},${r2 ?? ''})`;
    else if (text) cell.formula = unescapeText(text);

    if (t === 'shared' && text) this.sharedFormulas.set(si, { ...cell });
    if (t === 'array' || t === 'dataTable') cell.arrayArea = ref;
  }
}

/** The strict format writes a date, or a time alone, as ISO text. */
function serialOf(text: string, is1904: boolean): number | string {
  const isTime = /^T?\d\d:/.test(text);
  const moment = isTime ? `1899-12-30T${text.replace('T', '')}` : text;
  const days = (Date.parse(moment.replace(/(T[\d:.]+)$/, '$1Z')) - EPOCH_1900) / DAY_MS;
  if (Number.isNaN(days)) return text;
  return is1904 && !isTime ? days - DAYS_TO_1904 : days;
}
