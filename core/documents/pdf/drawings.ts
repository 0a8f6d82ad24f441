import { turned, type Corners, type Piece, type Rules } from './geometry';
import { floatsOf, type OpenPage } from './pdfium';

const [PATH, IMAGE, GROUP] = [2, 3, 5];

/** A map has millions of shapes, and the first tell all that matters here. */
const MAX_SHAPES = 5000;

/** In points. A picture that is narrower is a bullet or a line, and a shape that is thinner is a rule. */
const MIN_PICTURE_SIDE = 8;
const MAX_RULE_WIDTH = 3;

/** What a page holds besides text. */
export interface Drawings {
  pictures: number;
  /** The share of the page that they cover. */
  cover: number;
  /** Lines and rectangles. */
  boxes: Corners[];
  /** How many shapes are neither, as in a chart, a signature or text that was turned into outlines. */
  curves: number;
}

export function drawingsOf({ lib, page }: OpenPage): Drawings {
  const found: Drawings = { pictures: 0, cover: 0, boxes: [], curves: 0 };
  const area = lib.FPDF_GetPageWidthF(page) * lib.FPDF_GetPageHeightF(page);
  const { scratch } = lib;

  const visit = (object: number, place: (corners: Corners) => Corners): void => {
    const type = lib.FPDFPageObj_GetType(object);
    if (type === GROUP) {
      lib.FPDFPageObj_GetMatrix(object, scratch);
      const [a, b, c, d, e, f] = floatsOf(lib);
      const inner = ([x1, y1, x2, y2]: Corners): Corners =>
        place([a * x1 + c * y1 + e, b * x1 + d * y1 + f, a * x2 + c * y2 + e, b * x2 + d * y2 + f]);
      for (let index = 0; index < lib.FPDFFormObj_CountObjects(object); index++)
        visit(lib.FPDFFormObj_GetObject(object, index), inner);
    }
    if (type !== IMAGE && (type !== PATH || found.boxes.length + found.curves >= MAX_SHAPES)) return;

    lib.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
    const [x1, y1, x2, y2] = floatsOf(lib);
    const corners = place([x1, y1, x2, y2]);
    const [width, height] = [Math.abs(corners[2] - corners[0]), Math.abs(corners[3] - corners[1])];

    if (type === IMAGE) {
      found.cover += (width * height) / area;
      if (Math.min(width, height) >= MIN_PICTURE_SIDE) found.pictures++;
    } else if (lib.FPDFPath_CountSegments(object) <= 5 || Math.min(width, height) < MAX_RULE_WIDTH / 2)
      found.boxes.push(corners);
    else found.curves++;
  };

  for (let index = 0; index < lib.FPDFPage_CountObjects(page); index++)
    visit(lib.FPDFPage_GetObject(page, index), (corners) => corners);
  return found;
}

export function rulesOf({ boxes }: Drawings, degrees: number): Rules {
  const { across, down }: Rules = { across: [], down: [] };

  for (const box of boxes.map((corners) => turned(corners, degrees))) {
    const isWide = box.right - box.left > MAX_RULE_WIDTH;
    const isTall = box.bottom - box.top > MAX_RULE_WIDTH;
    if (isWide) across.push({ ...box, isLine: !isTall });
    if (isWide && isTall) across.push({ ...box, top: box.bottom, isLine: false });
    if (isTall && !isWide) down.push(box);
  }
  return { across, down };
}

/** Rectangles with no text in them, such as the bars of a chart. */
export function emptyBoxes({ boxes }: Drawings, pieces: Piece[], degrees: number): number {
  return boxes
    .map((corners) => turned(corners, degrees))
    .filter(({ left, right, top, bottom }) => Math.min(right - left, bottom - top) >= MIN_PICTURE_SIDE)
    .filter(
      (box) =>
        !pieces.some(
          ({ left, right, baseline }) =>
            left < box.right && right > box.left && baseline > box.top && baseline < box.bottom,
        ),
    ).length;
}
