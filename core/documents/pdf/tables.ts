import { rulesBetween, type Piece, type Row, type Rules } from './geometry';

/** In font sizes. Rows that are further apart belong to different tables. */
const MAX_ROW_DISTANCE = 4;
const MAX_LINE_DISTANCE = 1.7;

const LIST_MARKER = /^([•◦▪■●○·*–\uFFFD-]|\(?(\d{1,2}(\.\d+)*|[a-z]|[ivx]+)[.)])$/;
const NUMBER = /^\P{L}*\d\P{L}*$/u;

type Span = Pick<Piece, 'left' | 'right'>;

/** Rows whose pieces line up become a table, in which an empty cell keeps its place. */
export function linesOf(given: Row[], rules: Rules): string[] {
  const rows = given.map(withMarkerJoined);
  const lines: string[] = [];

  for (let index = 0; index < rows.length;) {
    const table = tableAt(rows, index, rules);
    if (table.length > 0) lines.push(...cellsOf(table, rules).map((cells) => `| ${cells.join(' | ')} |`));
    else lines.push(rows[index]?.pieces.map(({ text }) => text).join('  ') ?? '');
    index += table.length || 1;
  }
  return lines;
}

function withMarkerJoined(row: Row): Row {
  const [marker, item, more] = row.pieces;
  if (!marker || !item || more || !LIST_MARKER.test(marker.text)) return row;
  if (item.left - marker.right > item.size * 3) return row;
  return { ...row, pieces: [{ ...item, left: marker.left, text: `${marker.text} ${item.text}` }] };
}

function overlaps(one: Span, other: Span): boolean {
  return one.left < other.right && other.left < one.right;
}

/** The rows of the table that starts there, if one does. */
function tableAt(rows: Row[], start: number, rules: Rules): Row[] {
  const table: Row[] = [];
  let fullest: Piece[] = [];

  for (const row of rows.slice(start)) {
    const last = table.at(-1);
    if (last && row.baseline - last.baseline > Math.max(row.size, last.size) * MAX_ROW_DISTANCE) break;

    const isWide = (piece: Piece): boolean => fullest.filter((each) => overlaps(each, piece)).length > 1;
    if (row.pieces.length === 1 && (!last || row.pieces.some(isWide) || isPastLastRule(table, row, rules)))
      break;
    if (row.pieces.length > fullest.length) fullest = row.pieces;
    table.push(row);
  }

  // A last line by itself is the next heading or paragraph, unless it lies under a later column.
  const secondColumn = fullest[0]?.right ?? 0;
  const end = table.findLastIndex(({ pieces }) => pieces.some(({ left }) => left > secondColumn));
  return table.filter(({ pieces }) => pieces.length > 1).length > 1 ? table.slice(0, end + 1) : [];
}

function isPastLastRule(table: Row[], { baseline, size }: Row, rules: Rules): boolean {
  const x = (table[0]?.pieces[0]?.left ?? 0) + 1;
  const count = (from = 0, to = baseline): number => rulesBetween(rules, x, from, to).size;
  return (
    count(table[0]?.baseline) > 1 &&
    count(table.at(-1)?.baseline) > 0 &&
    count(baseline, baseline + size * 3) === 0
  );
}

/** The fullest rows set the columns, so that a cell across several does not join them. */
function columnsOf(rows: Row[]): Span[] {
  const columns: Span[] = [];

  for (const { pieces } of rows.toSorted((one, other) => other.pieces.length - one.pieces.length)) {
    for (const piece of pieces) {
      const [column, another] = columns.filter((each) => overlaps(each, piece));
      if (!column) columns.push({ left: piece.left, right: piece.right });
      else if (!another && pieces.length > 1) {
        column.left = Math.min(column.left, piece.left);
        column.right = Math.max(column.right, piece.right);
      }
    }
  }
  return columns.sort((one, other) => one.left - other.left);
}

function cellsOf(rows: Row[], rules: Rules): string[][] {
  const columns = columnsOf(rows);
  const grid = rows.map(({ pieces }) => {
    const cells = columns.map(() => '');
    for (const piece of pieces) {
      const index = Math.max(
        0,
        columns.findIndex((column) => overlaps(column, piece)),
      );
      cells[index] = joined(cells[index], piece.text.replaceAll('|', '\\|'));
    }
    return cells;
  });

  joinHeadersToValues(grid, columns, rows[0]?.baseline ?? 0, rules);
  return withWrappedLinesJoined(grid, rows, rules);
}

function joined(one = '', other = ''): string {
  const isChinese = /^\p{Script=Han}{2}$/u.test(one.slice(-1) + other.charAt(0));
  return one && other && !isChinese ? `${one} ${other}` : one + other;
}

/** A header at the left of its column and numbers at the right of it look like two columns. */
function joinHeadersToValues(grid: string[][], columns: Span[], y: number, { down }: Rules): void {
  const [header = [], ...body] = grid;

  for (let index = columns.length - 2; index >= 0; index--) {
    const [from, to] = [columns[index]?.right ?? 0, columns[index + 1]?.left ?? 0];
    const isRuled = down.some(({ left, top, bottom }) => left > from && left < to && top < y && bottom > y);
    const isHeaderOf = (own: number, values: number): boolean =>
      !header[values] && body.every((cells) => !cells[own]);

    if (!isRuled && (isHeaderOf(index, index + 1) || isHeaderOf(index + 1, index)))
      for (const cells of grid) cells.splice(index, 2, joined(cells[index], cells[index + 1]));
  }
}

/** Where rules part the rows, the lines between two of them are one row, unless each looks like a row itself. */
function withWrappedLinesJoined(grid: string[][], rows: Row[], rules: Rules): string[][] {
  const isRuled = rows.map(({ baseline, pieces }, index) => {
    const above = rows[index - 1]?.baseline ?? baseline;
    return rulesBetween(rules, (pieces[0]?.left ?? 0) + 1, above, baseline - 2).size > 0;
  });

  const bands: { lines: string[][]; isTight: boolean }[] = [];
  for (const [index, { baseline, size }] of rows.entries()) {
    const [band, cells = []] = [bands.at(-1), grid[index]];
    if (!band || isRuled[index]) bands.push({ lines: [cells], isTight: true });
    else {
      band.lines.push(cells);
      band.isTight &&= baseline - (rows[index - 1]?.baseline ?? 0) < size * MAX_LINE_DISTANCE;
    }
  }
  if (bands.length < 3) return grid;

  return bands.flatMap(({ lines, isTight }) => {
    const columns = (lines[0] ?? []).map((_, index) => lines.flatMap((cells) => cells[index] || []));
    const isOneRow =
      isTight &&
      columns.some((texts) => texts.length === 1) &&
      columns.every((texts) => texts.filter((text) => NUMBER.test(text)).length < 2);
    return isOneRow ? [columns.map((texts) => texts.reduce((all, text) => joined(all, text), ''))] : lines;
  });
}
