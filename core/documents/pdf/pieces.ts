import { shiftedText } from '../shifted-text';
import { symbolOf } from '../word/symbols';
import { turned, type Box, type Piece, type Rules } from './geometry';
import { floatsOf, textFrom, type OpenPage, type Pdfium } from './pdfium';

/** In font sizes. A gap that is wider parts two cells, unless it is a stretched space. */
const MAX_GAP = 0.85;
const MAX_SPACE = 1.3;
const MIN_SPACE = 0.2;

/** In points. A line through larger text is part of a design. */
const MAX_STRUCK_SIZE = 30;

/** Angles are rounded to this, so that the lines of a crooked scan stay together. */
const ANGLE_STEP = 15;

/** PDFium marks a hyphen at the end of a line, and Word's bullets come from symbol fonts. */
const STAND_INS: Record<number, string> = { 2: '-', 0xad: '-', 0xfffe: '-', 0xf0b7: '•', 0xf0a7: '•' };
export const UNKNOWN = '\uFFFD';

const UNSPACED = /[\p{Script=Han}\u3000-\u30ff\uff00-\uffef]/u;

/** A character, and the white space that comes before it. */
export interface Glyph extends Piece {
  space?: 'written' | 'guessed';
}

/** A page's characters, by the angle at which they run. */
export function glyphsOf({ lib, page }: OpenPage, text: number): Map<number, Glyph[]> {
  const byAngle = new Map<number, Glyph[]>();
  const { scratch } = lib;
  let style = { object: -1, angle: 0, size: 1 };
  let space: Glyph['space'];

  lib.FPDF_GetPageBoundingBox(page, scratch);
  const [pageLeft, pageTop, pageRight, pageBottom] = floatsOf(lib);

  for (let order = 0, count = lib.FPDFText_CountChars(text); order < count; order++) {
    const character = characterAt(lib, text, order);
    if (character.trim() === '') {
      space = lib.FPDFText_IsGenerated(text, order) || space ? 'guessed' : 'written';
      continue;
    }

    const object = lib.FPDFText_GetTextObject(text, order);
    if (object !== style.object) {
      lib.FPDFText_GetMatrix(text, order, scratch);
      const [a, b, c, d] = floatsOf(lib);
      const angle = Math.round((Math.atan2(b, a) * 180) / Math.PI / ANGLE_STEP) * ANGLE_STEP;
      const size = Math.abs(lib.FPDFText_GetFontSize(text, order)) * Math.hypot(c, d) || 1;
      style = { object, angle: (angle + 360) % 360, size };
    }

    lib.FPDFText_GetCharOrigin(text, order, scratch, scratch + 8);
    const [x = 0, y = 0] = lib.pdfium.HEAPF64.subarray(scratch / 8, scratch / 8 + 2);
    lib.FPDFText_GetLooseCharBox(text, order, scratch);
    const [x1, y1, x2, y2] = floatsOf(lib);
    if (x2 < pageLeft || x1 > pageRight || y1 < pageBottom || y2 > pageTop) continue;

    const { angle, size } = style;
    const { left, right } = turned(angle % 180 < 90 ? [x1, y2, x2, y1] : [x1, y1, x2, y2], angle);
    const baseline = turned([x, y, x, y], angle).top;
    const glyphs = byAngle.get(angle) ?? [];
    glyphs.push({ text: character, left, right, baseline, size, order, space });
    byAngle.set(angle, glyphs);
    space = undefined;
  }
  return byAngle;
}

function characterAt(lib: Pdfium, text: number, index: number): string {
  const code = lib.FPDFText_GetUnicode(text, index);
  if (code === 32) return ' ';
  if (code > 0x10ffff || lib.FPDFText_HasUnicodeMapError(text, index) === 1) return UNKNOWN;

  const character = STAND_INS[code] ?? String.fromCodePoint(code);
  if (/[\uf020-\uf0ff]/.test(character)) {
    const font = textFrom(lib, (...to) => lib.FPDFText_GetFontInfo(text, index, ...to, 0), 'utf8');
    const [, family, number] = /\b(symbol|wingdings|webdings)[ -]?([23])?/i.exec(font) ?? [];
    if (family) return symbolOf(number ? `${family} ${number}` : family, code);
  }

  // Fonts map ligatures, and some Chinese characters, to look-alikes that no search would find.
  if (/[\u2e80-\u2fdf\ufb00-\ufb06]/.test(character)) return character.normalize('NFKC');
  return /(?!\s)[\p{Cc}\p{Co}]/u.test(character) ? UNKNOWN : character;
}

export function piecesOf(glyphs: Glyph[], rules: Rules): Piece[] {
  const pieces: Piece[] = [];

  const strokes = new Map<number, Box[]>();
  for (const rule of rules.across.filter(({ isLine }) => isLine)) {
    const height = Math.round((rule.top + rule.bottom) / 2);
    strokes.set(height, [...(strokes.get(height) ?? []), rule]);
  }
  const marked = (text: string, glyph: Glyph): string => (isStruck(glyph, strokes) ? `~~${text}~~` : text);

  for (const glyph of glyphs) {
    const piece = pieces.at(-1);
    if (!piece || !continues(piece, glyph, rules)) {
      pieces.push({ ...glyph, text: marked(glyph.text, glyph) });
      continue;
    }

    const gap = gapBetween(piece, glyph);
    const isUnspaced = UNSPACED.test(glyph.text) && UNSPACED.test(piece.text.slice(-1));
    const isSpaced = glyph.space === 'written' || (!isUnspaced && gap > (glyph.space ? 0.1 : MIN_SPACE));
    piece.text += (isSpaced ? ' ' : '') + marked(shifted(glyph, piece), glyph);
    piece.left = Math.min(piece.left, glyph.left);
    piece.right = Math.max(piece.right, glyph.right);
    if (glyph.size > piece.size) Object.assign(piece, { size: glyph.size, baseline: glyph.baseline });
  }

  for (const piece of pieces) piece.text = piece.text.replace(/~~( ?)~~/g, '$1').replace(/( ?\.){6,}/g, ' …');
  return pieces;
}

/** `strokes` are the page's lines, by their height. */
function isStruck({ left, right, baseline, size }: Glyph, strokes: Map<number, Box[]>): boolean {
  if (size > MAX_STRUCK_SIZE) return false;
  const middle = (left + right) / 2;
  for (let y = Math.round(baseline - size * 0.42); y <= baseline - size * 0.17; y++)
    if (strokes.get(y)?.some((stroke) => stroke.left < middle && stroke.right > middle)) return true;
  return false;
}

/** In font sizes, and on either side, as some scripts run from right to left. */
function gapBetween(piece: Piece, glyph: Piece): number {
  return Math.max(glyph.left - piece.right, piece.left - glyph.right) / Math.max(piece.size, glyph.size);
}

function continues(piece: Piece, glyph: Glyph, { down }: Rules): boolean {
  if (Math.abs(glyph.baseline - piece.baseline) > Math.max(piece.size, glyph.size) * 0.55) return false;

  const gap = gapBetween(piece, glyph);
  if (gap > (glyph.space === 'written' ? MAX_SPACE : MAX_GAP)) return false;
  if (gap < MIN_SPACE) return true;

  const y = glyph.baseline - glyph.size / 3;
  return !down.some(
    ({ left, right, top, bottom }) => right > piece.right && left < glyph.left && top < y && bottom > y,
  );
}

/** Keeps 10⁶ from becoming 106. */
function shifted({ text, size, baseline }: Glyph, line: Piece): string {
  const rise = (line.baseline - baseline) / line.size;
  if (size > line.size * 0.9 || Math.abs(rise) < 0.08) return text;
  return shiftedText(text, rise > 0 ? 'raised' : 'lowered');
}
