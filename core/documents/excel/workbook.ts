import { getFormatFromId } from 'numfmt';
import { damaged, DocumentError } from '../document-error';
import { OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, type Element } from '../office/xml';
import { isOn, RichText, streamXml, unescapeText } from './stream-xml';

/** XlsxWriter, which many exports use, writes 0 for every formula and asks Excel to calculate on opening. */
const XLSXWRITER_ID = '124519';

export interface Sheet {
  name: string;
  part: string;
  /** `worksheet` or `chartsheet`, or rarely a sheet of old macros or dialogs. */
  kind: string;
  isHidden: boolean;
}

export interface DefinedName {
  name: string;
  /** Without `=`. */
  formula: string;
  /** The sheet that alone knows this name. */
  sheet?: string;
  isHidden: boolean;
}

interface Options {
  /** For text that is to be read: a run that is struck out or raised is marked, as in `~~100~~80` and `10^(6)`. */
  marksRuns?: boolean;
}

export interface Workbook extends Options {
  file: OfficeFile;
  part: string;
  /** In the order of their tabs. */
  sheets: Sheet[];
  names: DefinedName[];
  /** A number format's code, by a cell's style number. */
  formats: string[];
  /** The numbers of the styles whose font is struck out. */
  struckStyles: Set<number>;
  /** Whether dates count from 1904, and not from 1900. */
  is1904: boolean;
  /** Whether a formula's 0 may only stand in for its result. */
  hasPlaceholders: boolean;
  /** The shared strings, read at least as far as that index. Make one call at a time. */
  strings(through?: number): Promise<string[]>;
}

export async function openWorkbook(bytes: Buffer, options?: Options): Promise<Workbook> {
  return workbookOf(await OfficeFile.open(bytes), options);
}

/** The workbook as the file has it now. Call it again after a change to its sheets, names or styles. */
export function workbookOf(file: OfficeFile, { marksRuns }: Options = {}): Workbook {
  const part = file.mainPart;
  if (part.endsWith('.bin'))
    throw new DocumentError('is a binary workbook (.xlsb). Ask the user to save it as .xlsx.');
  const root = file.xml(part);
  if (root.localName !== 'workbook') throw damaged('it is not a workbook');

  const relations = file.relations(part);
  const sheets = childrenOf(childOf(root, 'sheets'), 'sheet').map((element): Sheet => {
    const relation = relations.find(({ id }) => id === attributeOf(element, 'r:id'));
    return {
      name: unescapeText(attributeOf(element, 'name') ?? ''),
      part: relation?.target ?? '',
      kind: relation?.kind ?? 'missing',
      isHidden: (attributeOf(element, 'state') ?? 'visible') !== 'visible',
    };
  });

  const names = childrenOf(childOf(root, 'definedNames')).map((element) => ({
    name: attributeOf(element, 'name') ?? '',
    formula: element.textContent ?? '',
    sheet: sheets[Number(attributeOf(element, 'localSheetId'))]?.name,
    isHidden: isOn(attributeOf(element, 'hidden')),
  }));

  const styles = file.related(part, 'styles');
  const calculation = childOf(root, 'calcPr');
  return {
    file,
    part,
    sheets,
    names,
    formats: styles ? formatsIn(file.xml(styles)) : [],
    struckStyles: new Set(styles ? struckIn(file.xml(styles)) : []),
    marksRuns,
    is1904: isOn(attributeOf(childOf(root, 'workbookPr'), 'date1904')),
    hasPlaceholders:
      isOn(attributeOf(calculation, 'fullCalcOnLoad')) &&
      attributeOf(calculation, 'calcId') === XLSXWRITER_ID,
    strings: sharedStrings(file, file.related(part, 'sharedStrings'), new RichText(marksRuns)),
  };
}

/** Excel takes a sheet's name in any letter case. */
export function sheetNamed({ sheets }: Workbook, name: string): Sheet | undefined {
  return sheets.find((sheet) => sheet.name.toLowerCase() === name.toLowerCase());
}

function formatsIn(styles: Element): string[] {
  const own = new Map(
    childrenOf(childOf(styles, 'numFmts')).map((element) => [
      attributeOf(element, 'numFmtId'),
      attributeOf(element, 'formatCode'),
    ]),
  );
  return childrenOf(childOf(styles, 'cellXfs'), 'xf').map((style) => {
    const id = attributeOf(style, 'numFmtId') ?? '0';
    return own.get(id) || getFormatFromId(Number(id)) || 'General';
  });
}

function struckIn(styles: Element): number[] {
  const isStruck = childrenOf(childOf(styles, 'fonts')).map((font) =>
    childrenOf(font, 'strike').some((strike) => isOn(attributeOf(strike, 'val') ?? '1')),
  );
  return childrenOf(childOf(styles, 'cellXfs'), 'xf').flatMap((style, index) =>
    isStruck[Number(attributeOf(style, 'fontId'))] ? index : [],
  );
}

/** Strings lie in the order of their first use, so the top of a sheet needs only the first few. */
function sharedStrings(file: OfficeFile, part: string | undefined, rich: RichText): Workbook['strings'] {
  const strings: string[] = [];
  if (!part) return () => Promise.resolve(strings);

  const chunks = streamXml(file, part, {
    open: (name, attributes) => rich.open(name, attributes),
    text: (text) => rich.text(text),
    close(name) {
      rich.close(name);
      if (name === 'si') strings.push(rich.take());
    },
  });

  return async (through = Infinity) => {
    while (strings.length <= through) if ((await chunks.next()).done) break;
    return strings;
  };
}
