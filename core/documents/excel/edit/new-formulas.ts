import { posix } from 'node:path';
import { isDateFormat, isPercentFormat } from 'numfmt';
import { DocumentError } from '../../document-error';
import { XML_HEAD } from '../../office/office-file';
import { attributeOf, childOf, childrenOf } from '../../office/xml';
import { quoteSheet, unquoteSheet } from '../formula';
import { FUNCTIONS, shapeOf, takesCount } from '../recalculate/functions';
import { nodesIn, Resolver } from '../recalculate/resolve';
import type { Node } from '../recalculate/syntax';
import { FormulaFault, functionName, tokensOf, type Token } from '../recalculate/tokens';
import type { Book } from './book';
import { cellArea, contains, type Cell, type Formula } from './grid';
import { homeName, type Home } from './references';
import { SPREADSHEET_TYPE } from './styles';

/** Excel's own limit. */
const MAX_LENGTH = 8192;

/** Functions since Excel 2007. Without `_xlfn.` before them in the file, Excel shows #NAME?. */
const NEWER = new Set(
  `ACOT ACOTH AGGREGATE ANCHORARRAY ARABIC ARRAYTOTEXT BASE BITAND BITLSHIFT BITOR BITRSHIFT BITXOR BYCOL BYROW CHOOSECOLS
  CHOOSEROWS COMBINA CONCAT COT COTH CSC CSCH DAYS DECIMAL DROP ENCODEURL EXPAND FILTERXML FORMULATEXT GAMMA GAUSS GROUPBY HSTACK
  IFNA IFS IMCOSH IMCOT IMCSC IMCSCH IMSEC IMSECH IMSINH IMTAN ISFORMULA ISOMITTED ISOWEEKNUM LAMBDA LET MAKEARRAY MAP MAXIFS
  MINIFS MUNIT NUMBERVALUE PDURATION PERCENTOF PERMUTATIONA PHI PIVOTBY RANDARRAY REDUCE REGEXEXTRACT REGEXREPLACE REGEXTEST RRI
  SCAN SEC SECH SEQUENCE SHEET SHEETS SINGLE SORTBY STOCKHISTORY SWITCH TAKE TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TOCOL TOROW
  TRIMRANGE UNICHAR UNICODE UNIQUE VALUETOTEXT VSTACK WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR`.split(/\s+/),
);
const OLDER_WITH_DOT = /^(ERROR\.TYPE|(ISO|ECMA)\.CEILING|(NETWORKDAYS|WORKDAY)\.INTL)$/;

/** These reach the network or run a program when the file is opened, and so would pass no gate. */
const REACHING_OUT =
  /^(WEBSERVICE|IMAGE|IMPORT(DATA|XML|HTML|FEED|RANGE|TEXT|CSV)|RTD|DDE|CALL|REGISTER(\.ID)?|EXEC|PY)$/;

const SPILL_METADATA =
  '<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1" pasteValues="1" merge="1" splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" coerce="1" cellMeta="1"/></metadataTypes><futureMetadata name="XLDAPR" count="1"><bk><extLst><ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"><xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk></futureMetadata><cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata>';

/** Checks the formulas that the model wrote, since Excel takes a wrong one for damage, and spells them as a file does. */
export function storeNewFormulas(book: Book): void {
  const resolver = new Resolver(book);

  for (const grid of book.grids.filter(({ isChanged }) => isChanged))
    grid.each((cell, row, column) => {
      const { formula } = cell;
      if (!formula?.isNew) return;

      const { text } = formula;
      try {
        store(book, resolver, cell, formula, { grid, row, column });
      } catch (error) {
        if (!(error instanceof FormulaFault)) throw error;
        throw new DocumentError(
          `The formula in ${homeName({ grid, row, column })}, =${text.slice(0, 200)}, ${error.message}. If it is meant as text, start it with an apostrophe.`,
        );
      }
    });
}

function store(
  book: Book,
  resolver: Resolver,
  cell: Cell,
  formula: Formula,
  home: Required<Omit<Home, 'owner'>>,
): void {
  const own = cellArea(home.row, home.column);
  const table = resolver.tables.find(({ grid, area }) => grid === home.grid && contains(area, own));
  if (formula.text.length > MAX_LENGTH) throw new FormulaFault(`is longer than ${MAX_LENGTH} characters`);
  formula.text = fileSpelling(tokensOf(formula.text), table?.name ?? '');

  const node = resolver.parseStrictly(formula.text, home);
  for (const each of nodesIn(node)) {
    if (each.kind === 'call' && REACHING_OUT.test(each.name))
      throw new FormulaFault(
        `uses ${each.name}, which reaches outside the workbook. Write its values instead`,
      );

    const definition = each.kind === 'call' && FUNCTIONS.get(each.name);
    if (definition && !takesCount(definition, each.given.length))
      throw new FormulaFault(`gives ${each.name} the wrong number of arguments`);
  }

  // Excel reads a plain formula in a file by its old rules, which take one cell of a range where it needs one value.
  const { isMany, needsArray } = shapeOf(node);
  if (isMany && table) throw new FormulaFault('gives several values, which a table has no room for');
  if (isMany || needsArray) Object.assign(formula, { attributes: ' t="array"', area: own });
  if (isMany) cell.attributes = ` cm="${spillMark(book)}"`;

  const format = book.styles.formatOf(cell.style) === 'General' && formatOfResult(book, node);
  if (format) cell.style = book.styles.with(cell.style, { number_format: format });
}

function fileSpelling(tokens: Token[], ownTable: string): string {
  const variables = variablesIn(tokens);
  const written: string[] = [];

  for (const [index, token] of tokens.entries()) {
    const { kind, text, sheet } = token;
    const name = kind === 'call' ? functionName(token) : text.toUpperCase();
    let spelled = text;

    if (/^(call|name)$/.test(kind) && variables.has(name)) spelled = `_xlpm.${text.replace(/^_xlpm\./i, '')}`;
    else if (kind === 'call') spelled = `${prefixOf(name)}${name}(`;
    else if (kind === 'cells' || kind === 'error' || /^(TRUE|FALSE)$/.test(name)) spelled = name;
    else if (kind === 'table') spelled = tableSpelling(text, ownTable);
    else if (text === '#' && tokens[index - 1]?.kind === 'cells')
      spelled = `_xlfn.ANCHORARRAY(${written.pop()})`;

    const isPlain = sheet && !/[[:]/.test(sheet);
    written.push(sheet ? `${isPlain ? quoteSheet(unquoteSheet(sheet)) : sheet}!${spelled}` : spelled);
  }
  return written.join('');
}

function prefixOf(name: string): string {
  if (name === 'FILTER' || name === 'SORT') return '_xlfn._xlws.';
  return NEWER.has(name) || (name.includes('.') && !OLDER_WITH_DOT.test(name)) ? '_xlfn.' : '';
}

/** `[@Price]` is kept as `Sales[[#This Row],[Price]]`. */
function tableSpelling(text: string, ownTable: string): string {
  const [, name, at, inner = ''] = /^([^[]*)\[(@?)(.*)\]$/s.exec(text) ?? [];
  const columns = inner.startsWith('[') ? inner : `[${inner}]`;
  const ofRow = inner ? `[#This Row],${columns}` : '#This Row';
  return `${name || ownTable}[${at ? ofRow : inner}]`;
}

/** The names that LET and LAMBDA introduce. */
function variablesIn(all: Token[]): Set<string> {
  const tokens = all.filter(({ kind }) => kind !== 'space');
  const calls: { name: string; index: number }[] = [];
  const variables = new Set<string>();

  for (const [at, token] of tokens.entries()) {
    const call = calls.at(-1);
    const isDeclared = call?.name === 'LAMBDA' || (call?.name === 'LET' && call.index % 2 === 0);
    if (token.kind === 'name' && isDeclared && tokens[at + 1]?.text === ',')
      variables.add(token.text.toUpperCase().replace(/^_XLPM\./, ''));

    if (token.kind === 'call' || /^[({]$/.test(token.text))
      calls.push({ name: functionName(token), index: 0 });
    else if (/^[)}]$/.test(token.text)) calls.pop();
    else if (token.text === ',' && call) call.index++;
  }
  return variables;
}

/** The number by which a cell says that its formula spills. */
function spillMark({ file, workbook }: Book): number {
  let part = file.related(workbook.part, 'sheetMetadata');
  if (!part) {
    part = posix.join(posix.dirname(workbook.part), 'metadata.xml');
    const namespaces = `xmlns="${file.xml(workbook.part).namespaceURI}" xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"`;
    file.put(
      part,
      `${XML_HEAD}<metadata ${namespaces}>${SPILL_METADATA}</metadata>`,
      `${SPREADSHEET_TYPE}.sheetMetadata+xml`,
    );
    file.relate(workbook.part, 'sheetMetadata', part);
  }

  const root = file.xml(part);
  const type =
    childrenOf(childOf(root, 'metadataTypes')).findIndex((each) => attributeOf(each, 'name') === 'XLDAPR') +
    1;
  const mark =
    childrenOf(childOf(root, 'cellMetadata')).findIndex(
      (each) => attributeOf(childOf(each, 'rc'), 't') === String(type),
    ) + 1;
  if (mark === 0)
    throw new FormulaFault(
      'gives several values, which cannot be added to this workbook. Write one formula for each cell',
    );
  return mark;
}

/** As in Excel, a sum of money shows as money, and a date plus 30 as a date. */
function formatOfResult(book: Book, node: Node | undefined): string | undefined {
  if (node?.kind === 'cells') {
    const { grid, area } = node;
    const cell = [area.top, area.top + 1]
      .map((row) => grid.cell(row, area.left))
      .find((each) => each && typeof each.value !== 'string');
    const format = book.styles.formatOf(cell?.style ?? 0);
    return cell && format !== 'General' && format !== '@' ? format : undefined;
  }
  if (node?.kind !== 'call') return undefined;

  const { name, given } = node;
  if (/^(DATE|EDATE|EOMONTH|TODAY|WORKDAY)$/.test(name)) return 'yyyy-mm-dd';
  if (name === 'NOW' || name === 'TIME') return name === 'NOW' ? 'yyyy-mm-dd hh:mm' : 'h:mm';
  if (/^(SUM|AVERAGE)IF$/.test(name)) return formatOfResult(book, given[2] ?? given[0]);
  if (/^(SUM|AVERAGE|MIN|MAX|MEDIAN|ROUND|IFERROR|(SUM|AVERAGE|MIN|MAX)IFS)$/.test(name)) {
    const format = formatOfResult(book, given[0]);
    return name === 'SUM' && format?.startsWith('h:') ? `[h]${format.slice(1)}` : format;
  }
  if (!/^[-+*/]$/.test(name)) return undefined;

  const [one, other] = given.map((each) => formatOfResult(book, each));
  const isDay = (format: string | undefined): boolean =>
    format !== undefined && isDateFormat(format) && /[yd]/i.test(format);
  if (name === '+' || name === '-') return isDay(one) && isDay(other) ? undefined : (one ?? other);

  const isAmount = (format: string | undefined): boolean =>
    format !== undefined && !isDateFormat(format) && !isPercentFormat(format) && /[$€£¥]/.test(format);
  if (name === '/') return isAmount(one) && !isAmount(other) ? one : undefined;
  return [one, other].find(isAmount);
}
