import Papa from 'papaparse';
import { DocumentError } from '../../document-error';
import type { Draft, Written } from '../../format-module';
import { editSheet } from '.';

/** A quoted field, an unquoted formula, or any other field. */
const QUOTED = / *"((?:[^"]|"")*)" */y;
const FORMULA_PART = /"(?:[^"\n]|"")*"|'(?:[^'\n]|'')*'|[^\n]/y;

/** A workbook of one sheet, from CSV. */
export async function make({ content, style }: Draft): Promise<Written> {
  if (style)
    throw new DocumentError('takes no style_from. Copy that workbook, and change the copy with edit_sheet.');
  if (/^\s*\|.*\n\s*\|?\s*:?-{3}/.test(content))
    throw new DocumentError('is made from CSV, and this is a Markdown table. Write it again with commas.');

  const rows = rowsOf(content.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
  const { bytes, notes } = await editSheet({ changes: [{ action: 'add_sheet', name: 'Sheet1', rows }] });
  return {
    bytes,
    notes: [...notes, 'Its sheet is Sheet1. edit_sheet adds formats, charts and more sheets.'],
  };
}

function rowsOf(text: string): string[][] {
  const sample = text.slice(0, 10_000).replace(/=.*/g, '');
  const separator = Papa.parse(sample, {
    preview: 10,
    skipEmptyLines: true,
    delimitersToGuess: [',', '\t', ';'],
  }).meta.delimiter;
  const rows: string[][] = [[]];

  for (let at = 0; at < text.length; at++) {
    const [field, end] = fieldAt(text, at, separator, rows.length);
    rows.at(-1)?.push(field);
    if (text[end] === '\n') rows.push([]);
    at = end;
  }

  // Semicolons come with decimal commas, where `1,250` would count as 1250, and `12,50` as text that no sum takes in.
  const doubtful = separator === ';' && rows.flat().find((field) => /^-?[\d.]+,\d+ ?[%€]?$/.test(field));
  if (doubtful)
    throw new DocumentError(
      `was not written, because ${doubtful} can be read in two ways. Write numbers as 1234.5, and start text with an apostrophe.`,
    );

  // An unquoted `1,200` would move the rest of its row into the wrong columns.
  const width = (row: string[]): number => row.findLastIndex((field) => field !== '') + 1;
  const header = rows.find((row) => width(row) > 1)?.length ?? Infinity;
  const wide = rows.findIndex(
    (row) =>
      width(row) > header &&
      row.some(
        (field, index) => /^\d{3}(\.\d+)?$/.test(field) && /^-?\D?\d{1,3}$/.test(row[index - 1] ?? ''),
      ),
  );
  if (wide >= 0)
    throw new DocumentError(
      `was not written. Row ${wide + 1} has more cells than the header. Write numbers without commas, and give each column a header.`,
    );
  return rows;
}

/** A field, and where it ends. Models seldom quote a formula, so a comma within its brackets or strings is its own. */
function fieldAt(text: string, start: number, separator: string, row: number): [string, number] {
  const endsAt = (at: number): boolean => at >= text.length || text[at] === separator || text[at] === '\n';

  QUOTED.lastIndex = start;
  const quoted = QUOTED.exec(text);
  if (quoted && endsAt(QUOTED.lastIndex)) return [(quoted[1] ?? '').replaceAll('""', '"'), QUOTED.lastIndex];
  if (text.startsWith('"=', start) || (text[start] === '"' && !quoted))
    throw new DocumentError(
      `was not written. A quoted cell in row ${row} does not end. Write each " within it as "".`,
    );

  let at = start;
  if (!/^ ?=/.test(text.slice(start, start + 2))) {
    while (!endsAt(at)) at++;
    return [text.slice(start, at).trim(), at];
  }

  for (let depth = 0; depth > 0 || !endsAt(at); at = FORMULA_PART.lastIndex) {
    FORMULA_PART.lastIndex = at;
    const part = FORMULA_PART.exec(text)?.[0];
    if (!part) break;
    depth += Number('([{'.includes(part)) - Number(')]}'.includes(part));
  }
  return [text.slice(start, at).trim(), at];
}
