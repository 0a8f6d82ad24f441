import { strToU8, zipSync } from 'fflate';

const TYPES = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const R = `xmlns:r="${TYPES}"`;

interface Extras {
  /** The inside of each `<si>`. */
  strings?: string[];
  /** The codes of styles 1, 2 and so on. */
  formats?: string[];
  hidden?: string[];
  /** More children of `<workbook>`. */
  settings?: string;
  /** By the kind of their relationship, parts that belong to the first sheet. */
  related?: Record<string, string>;
}

function relations(targets: [kind: string, target: string][]) {
  const list = targets.map(
    ([kind, target], at) => `<Relationship Id="r${at}" Type="${TYPES}/${kind}" Target="${target}"/>`,
  );
  return `<Relationships>${list.join('')}</Relationships>`;
}

/** Each sheet is given as the inside of `<worksheet>`. No part lies where Excel would put it. */
export function workbook(sheets: Record<string, string>, extras: Extras = {}) {
  const { strings = [], formats = [], hidden = [], settings = '', related = {} } = extras;
  const tabs = Object.keys(sheets).map(
    (name, at) => `<sheet name="${name}" r:id="r${at}" ${hidden.includes(name) ? 'state="hidden"' : ''}/>`,
  );
  const codes = formats.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode='${code}'/>`);
  const styles = formats.map((_, at) => `<xf numFmtId="${164 + at}"/>`);

  const parts: Record<string, string> = {
    '_rels/.rels': relations([['officeDocument', 'book.xml']]),
    'book.xml': `<workbook ${R}><sheets>${tabs.join('')}</sheets>${settings}</workbook>`,
    '_rels/book.xml.rels': relations([
      ...tabs.map((_, at): [string, string] => ['worksheet', `/${at}.xml`]),
      ['sharedStrings', 'strings.xml'],
      ['styles', 'styles.xml'],
    ]),
    'Strings.xml': `<sst>${strings.map((text) => `<si>${text}</si>`).join('')}</sst>`,
    'styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellXfs><xf/>${styles.join('')}</cellXfs></styleSheet>`,
    '_rels/0.xml.rels': relations(Object.keys(related).map((kind) => [kind, `${kind}.xml`])),
  };
  for (const [at, xml] of Object.values(sheets).entries())
    parts[`${at}.xml`] = `<worksheet ${R}>${xml}</worksheet>`;
  for (const [kind, xml] of Object.entries(related)) parts[`${kind}.xml`] = xml;

  const entries = Object.entries(parts).map(([name, text]) => [name, strToU8(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}

/** Rows and cells with no `r`. A string that starts with `<c` is a cell's own markup. */
export function sheetData(rows: (string | number)[][]) {
  const cell = (value: string | number) => {
    if (typeof value === 'number') return `<c><v>${value}</v></c>`;
    return value.startsWith('<c') ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  return `<sheetData>${rows.map((row) => `<row>${row.map(cell).join('')}</row>`).join('')}</sheetData>`;
}
