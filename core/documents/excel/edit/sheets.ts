import { posix } from 'node:path';
import { DocumentError } from '../../document-error';
import { RELATIONSHIPS, XML_HEAD } from '../../office/office-file';
import { attributeOf, childOf, childrenOf, xmlSafe, type Element } from '../../office/xml';
import { quoteSheet, unquoteSheet } from '../formula';
import { isOn } from '../stream-xml';
import { sheetNamed, type Sheet } from '../workbook';
import type { Book } from './book';
import type { ChangeOf } from './changes';
import { addChild, ensureChild, revise } from './elements';
import { Grid } from './grid';
import { pivotSources, rewriteFormulas } from './references';
import { SPREADSHEET_TYPE } from './styles';
import { styleHeader } from './tidy';
import { writeRows } from './write-cells';

/** A string, which is stepped over, or what stands before a `!`. */
const PREFIX =
  /"(?:[^"]|"")*"|((?:'(?:[^']|'')+'|(?:\[\d+\])?[\w.\u0080-\uFFFF]+(?::[\w.\u0080-\uFFFF]+)?))!/g;

/** The strict format has a namespace of its own for `r:id`. */
export function isStrict({ file, workbook }: Book): boolean {
  return file.xml(workbook.part).namespaceURI?.includes('purl.oclc.org') ?? false;
}

export function setRelation(book: Book, element: Element, id: string): void {
  const namespace = isStrict(book)
    ? 'http://purl.oclc.org/ooxml/officeDocument/relationships'
    : RELATIONSHIPS;
  element.setAttributeNS(namespace, 'r:id', id);
}

function refuseName(book: Book, name: string, renamed?: Sheet): void {
  const { file, workbook } = book;
  if (isOn(attributeOf(childOf(file.xml(workbook.part), 'workbookProtection'), 'lockStructure')))
    throw new DocumentError(
      'Its list of sheets is protected. Ask the user to unprotect it (Review, Protect Workbook).',
    );

  if (
    !/^(?!')[^\\/?*:[\]\n\r\t]{1,31}(?<!')$/.test(name) ||
    /^history$/i.test(name) ||
    xmlSafe(name) !== name
  )
    throw new DocumentError(
      `Excel does not allow the name "${name}". Use 1 to 31 characters, without \\ / ? * : [ ] or an apostrophe at either end.`,
    );
  if ((sheetNamed(workbook, name) ?? renamed) !== renamed)
    throw new DocumentError(
      `There is already a sheet named "${name}". Change that one, or choose another name.`,
    );
}

export function addSheet(
  book: Book,
  { name, rows, as_text: asText }: Omit<ChangeOf<'add_sheet'>, 'action'>,
): void {
  const { file, workbook } = book;
  refuseName(book, name);

  const root = file.edit(workbook.part);
  const part = file.freeName(posix.join(posix.dirname(workbook.part), 'worksheets/sheet#.xml'));
  const xml = `${XML_HEAD}<worksheet xmlns="${root.namespaceURI}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><dimension ref="A1"/><sheetFormatPr defaultRowHeight="15"/><sheetData/><pageSetup fitToHeight="0"/></worksheet>`;
  file.put(part, xml, `${SPREADSHEET_TYPE}.worksheet+xml`);

  const list = ensureChild(root, 'sheets');
  const sheetId = Math.max(0, ...childrenOf(list).map((each) => Number(attributeOf(each, 'sheetId')))) + 1;
  setRelation(
    book,
    addChild(list, 'sheet', { name, sheetId }),
    file.relate(workbook.part, 'worksheet', part),
  );

  const sheet = { name, part, kind: 'worksheet', isHidden: false };
  const grid = new Grid(sheet, xml, { strings: [], is1904: workbook.is1904 });
  workbook.sheets.push(sheet);
  book.grids.push(grid);
  if (!rows?.length) return;

  writeRows(book, grid, 1, 1, rows, asText);
  styleHeader(book, grid);
  book.untidy.add(grid);
}

export function renameSheet(book: Book, change: ChangeOf<'rename_sheet'>): void {
  const { file, workbook } = book;
  const { name } = change;
  const sheet = sheetNamed(workbook, change.sheet ?? '') ?? book.grid(change.sheet).sheet;
  const old = sheet.name;
  refuseName(book, name, sheet);

  const isOld = (each: string | undefined): boolean => each?.toLowerCase() === old.toLowerCase();
  childrenOf(childOf(file.edit(workbook.part), 'sheets'))[workbook.sheets.indexOf(sheet)]?.setAttribute(
    'name',
    name,
  );
  sheet.name = name;

  for (const [part, source] of pivotSources(book))
    if (isOld(attributeOf(source, 'sheet'))) revise(file, part, () => source.setAttribute('sheet', name));

  rewriteFormulas(book, (formula) =>
    formula.replace(PREFIX, (whole, prefix?: string) => {
      if (!prefix && whole.includes(old) && /INDIRECT|HYPERLINK/i.test(formula))
        book.notes.add(
          `A formula names "${old}" within quotes, which was left as it is: =${formula.slice(0, 200)}`,
        );

      // In `Old!A1:Old!B2`, the `A1:` is no sheet.
      const [, cell = '', sheets = ''] = /^([A-Z]{0,3}\d+:)?(.*)$/s.exec(prefix ?? '') ?? [];
      const names = unquoteSheet(sheets).split(':');
      if (!names.some(isOld)) return whole;
      return `${cell}${quoteSheet(names.map((each) => (isOld(each) ? name : each)).join(':'))}!`;
    }),
  );
  if (file.related(workbook.part, 'vbaProject'))
    book.notes.add(`Macros that name "${old}" were not changed.`);
}
