import { attributeOf, childOf, childrenOf, descendantsOf, escapeXml, type Element } from '../../office/xml';
import { cellName, quoteSheet } from '../formula';
import { workbookOf } from '../workbook';
import type { Book } from './book';
import { partsOf, revise } from './elements';
import type { Grid } from './grid';

/** Where a formula stands. */
export interface Home {
  /** The sheet that its references mean when they name none. */
  grid?: Grid;
  /** Set for a formula in a cell. */
  row?: number;
  column?: number;
  /** What it belongs to otherwise, for a note. */
  owner?: string;
}

const FORMULA_ELEMENTS = /^(f|formula[12]?|calculatedColumnFormula|totalsRowFormula)$/;
const FORMULA_ATTRIBUTES = ['location', 'textlink', 'fmlaLink', 'fmlaRange', 'linkedCell', 'listFillRange'];

export function homeName({ grid, row, column, owner = '' }: Home): string {
  return grid && row && column ? `${quoteSheet(grid.sheet.name)}!${cellName({ row, column })}` : owner;
}

export function chartParts({ file, workbook }: Book): string[] {
  const drawings = workbook.sheets.flatMap(({ part }) => partsOf(file, part, 'drawing'));
  return drawings.flatMap((drawing) => partsOf(file, drawing, 'chart', 'chartEx'));
}

/** The elements that say which cells each pivot table sums up, with their parts. */
export function pivotSources({ file, workbook }: Book): [string, Element][] {
  return partsOf(file, workbook.part, 'pivotCacheDefinition').flatMap((part) =>
    ['worksheetSource', 'rangeSet']
      .flatMap((name) => descendantsOf(file.xml(part), name))
      .filter((source) => attributeOf(source, 'r:id') === undefined)
      .map((source): [string, Element] => [part, source]),
  );
}

/** The formulas within a sheet's rules, a table, a chart or a control. */
export function rewriteWithin(root: Element, change: (formula: string) => string): void {
  for (const element of [root, ...descendantsOf(root, '*')]) {
    const text =
      FORMULA_ELEMENTS.test(element.localName ?? '') && !childOf(element, 'f') && element.textContent;
    if (text) element.textContent = change(text);

    // A link's location may lie in another file.
    if (element.localName === 'hyperlink' && attributeOf(element, 'r:id')) continue;
    for (const name of element.localName === 'cfvo' ? ['val'] : FORMULA_ATTRIBUTES) {
      const value = element.getAttribute(name);
      if (value) element.setAttribute(name, change(value));
    }
  }
}

/** Passes every formula in the workbook through `change`, wherever it is kept. */
export function rewriteFormulas(book: Book, change: (formula: string, home: Home) => string): void {
  const { file, workbook } = book;
  const rewritePart = (part: string, home: Home): void =>
    revise(file, part, (root) => rewriteWithin(root, (text) => change(text, home)));

  for (const grid of book.grids) {
    grid.each(({ formula }, row, column) => {
      const text = formula && change(formula.text, { grid, row, column });
      if (!formula || !text || text === formula.text) return;
      formula.text = text;
      grid.isChanged = true;
    });

    rewriteWithin(grid.root, (text) => change(text, { grid }));
    for (const part of partsOf(file, grid.sheet.part, 'table', 'drawing', 'ctrlProp'))
      rewritePart(part, { grid });

    // Old drawings are often not well-formed, so they are changed as text.
    reviseOldDrawings(book, grid, (markup) =>
      markup.replace(/(<\w+:Fmla(?:Link|Range)>)([^<]+)/g, (whole, tag: string, escaped: string) => {
        const text = escaped.replaceAll('&amp;', '&');
        const changed = change(text, { grid });
        return changed === text ? whole : tag + escapeXml(changed);
      }),
    );
  }

  for (const part of chartParts(book)) rewritePart(part, { owner: 'a chart' });

  revise(file, workbook.part, (root) => {
    for (const name of childrenOf(childOf(root, 'definedNames')))
      name.textContent = change(name.textContent ?? '', { owner: `the name ${attributeOf(name, 'name')}` });
  });
  workbook.names = workbookOf(file).names;
}

/** These hold the boxes of comments, and form controls. */
export function reviseOldDrawings({ file }: Book, grid: Grid, change: (markup: string) => string): void {
  for (const part of partsOf(file, grid.sheet.part, 'vmlDrawing')) {
    const before = file.text(part);
    const after = change(before);
    if (after !== before) file.put(part, after);
  }
}
