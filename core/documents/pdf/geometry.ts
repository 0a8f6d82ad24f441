/** Two opposite corners, in the page's own coordinates. */
export type Corners = [x1: number, y1: number, x2: number, y2: number];

/** As a reader sees it: x runs along the text, and y down the page. */
export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** Text on one line with no wide gap in it, such as a line of a column or of a cell. */
export interface Piece {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  /** When it is drawn, which is mostly the order of reading. */
  order: number;
}

/** The straight lines on a page, and the edges of its boxes. */
export interface Rules {
  across: (Box & { isLine: boolean })[];
  down: Box[];
}

/** Where something lies for a reader of text that runs at this angle. */
export function turned([x1, y1, x2, y2]: Corners, degrees: number): Box {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const [along1, along2] = [x1 * cos + y1 * sin, x2 * cos + y2 * sin];
  const [down1, down2] = [x1 * sin - y1 * cos, x2 * sin - y2 * cos];
  return {
    left: Math.min(along1, along2),
    right: Math.max(along1, along2),
    top: Math.min(down1, down2),
    bottom: Math.max(down1, down2),
  };
}

export interface Row {
  baseline: number;
  size: number;
  /** From left to right. */
  pieces: Piece[];
}

export function rowsOf(pieces: Piece[]): Row[] {
  const rows: Row[] = [];
  for (const piece of pieces.toSorted((one, other) => one.baseline - other.baseline)) {
    const row = rows.at(-1);
    if (row && piece.baseline - row.baseline < Math.min(row.size, piece.size) * 0.55) row.pieces.push(piece);
    else rows.push({ baseline: piece.baseline, size: piece.size, pieces: [piece] });
  }

  for (const row of rows) row.pieces.sort((one, other) => one.left - other.left);
  return rows;
}

/** The heights of the rules that cross `x` between two heights. */
export function rulesBetween({ across }: Rules, x: number, from: number, to: number): Set<number> {
  const crossing = across.filter(({ left, right, top }) => left <= x && right >= x && top > from && top < to);
  return new Set(crossing.map(({ top }) => Math.round(top / 3)));
}
