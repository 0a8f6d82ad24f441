import { paint, widthOf, wrap } from './styled-text';

export type Alignment = 'left' | 'center' | 'right';

const GAP = '  ';

/** Narrower than this, a column is a word or less a line. */
const MIN_COLUMN = 8;

const SHARE_BEFORE: Record<Alignment, number> = { left: 0, center: 0.5, right: 1 };

/** Styled cells, the first row being the head, as columns. If those cannot fit, each row is a list of its own. */
export function tableLines(
  [head = [], ...body]: string[][],
  alignments: Alignment[],
  width: number,
): string[] {
  const wanted = head.map((title, column) =>
    body.reduce(
      (widest, row) => Math.max(widest, ...(row[column] ?? '').split('\n').map(widthOf)),
      Math.max(1, widthOf(title)),
    ),
  );
  const widths = narrowed(wanted, width - GAP.length * (head.length - 1));
  if (!widths) return records(head, body, width);

  const rowLines = (row: string[]): string[] => {
    const cells = widths.map((each, column) => wrap(row[column] ?? '', each));
    return Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, line) =>
      widths
        .map((each, column) => padded(cells[column]?.[line] ?? '', each, alignments[column] ?? 'left'))
        .join(GAP)
        .trimEnd(),
    );
  };

  const rows = body.map(rowLines);
  const isWrapped = rows.some((lines) => lines.length > 1);
  return [
    ...rowLines(head.map((title) => paint(title, 'bold'))),
    paint(widths.map((each) => '─'.repeat(each)).join(GAP), 'dim'),
    ...rows.flatMap((lines, index) => (isWrapped && index > 0 ? ['', ...lines] : lines)),
  ];
}

/** Takes from the widest columns first. */
function narrowed(wanted: number[], room: number): number[] | undefined {
  for (let most = room; most >= MIN_COLUMN; most--) {
    const widths = wanted.map((each) => Math.min(each, most));
    if (widths.reduce((sum, each) => sum + each, 0) <= room) return widths;
  }
  return undefined;
}

function padded(text: string, width: number, alignment: Alignment): string {
  const spare = Math.max(0, width - widthOf(text));
  const before = Math.floor(spare * SHARE_BEFORE[alignment]);
  return ' '.repeat(before) + text + ' '.repeat(spare - before);
}

function records(head: string[], body: string[][], width: number): string[] {
  return (body.length > 0 ? body : [[]]).flatMap((row, index) => [
    ...(index > 0 ? [''] : []),
    ...head.flatMap((title, column) => wrap(`${paint(title, 'bold')}: ${row[column] ?? ''}`, width)),
  ]);
}
