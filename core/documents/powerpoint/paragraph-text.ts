import type { Piece } from '../office/text-edit';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { latexOf } from '../word/equation';
import { isSymbolFont, symbolOf } from '../word/symbols';
import { bulletOf, isOn, levelStyles, type Ancestry } from './deck';

export const BREAK = '<br>';

/** How each is shown, and the attribute of a run that turns it on and off. */
export const EMPHASES = {
  bold: { marks: ['**', '**'], attribute: 'b', on: '1', off: '0' },
  italic: { marks: ['*', '*'], attribute: 'i', on: '1', off: '0' },
  struck: { marks: ['~~', '~~'], attribute: 'strike', on: 'sngStrike', off: 'noStrike' },
  raised: { marks: ['<sup>', '</sup>'], attribute: 'baseline', on: '30000', off: '0' },
  lowered: { marks: ['<sub>', '</sub>'], attribute: 'baseline', on: '-25000', off: '0' },
} as const;
export type Emphasis = keyof typeof EMPHASES;

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

export interface SlidePiece extends Piece {
  /** A run, a line break, a field or an equation. */
  node?: Element;
  /** What the file holds, where that is not `text`. */
  stored?: string;
  /** Those that marks show around it. A mark has the one that it stands for. */
  formats?: (Emphasis | 'link')[];
  link?: string;
}

function emphasesOf(run: Element): Emphasis[] {
  const properties = childOf(run, 'rPr');
  const baseline = parseInt(attributeOf(properties, 'baseline') ?? '0', 10);
  const has: Record<Emphasis, boolean> = {
    bold: isOn(properties, 'b'),
    italic: isOn(properties, 'i'),
    struck: /^(sng|dbl)/.test(attributeOf(properties, 'strike') ?? ''),
    raised: baseline > 0,
    lowered: baseline < 0,
  };
  return (Object.keys(has) as Emphasis[]).filter((name) => has[name]);
}

export function fontOf(run: Element | undefined, script: string): string | undefined {
  return attributeOf(childOf(run, 'rPr', script), 'typeface');
}

/** `linkOf` gives the address that an `a:hlinkClick` leads to. */
export function piecesOf(
  paragraph: Element,
  linkOf: (link: Element | undefined) => string | undefined,
): SlidePiece[] {
  const runs = childrenOf(paragraph, 'r').filter((run) => childOf(run, 't')?.textContent?.trim());
  // Bold or italic throughout is a look, and stresses nothing.
  const looks = (['bold', 'italic'] as Emphasis[]).filter((name) =>
    runs.every((run) => emphasesOf(run).includes(name)),
  );

  const pieces = childrenOf(paragraph).flatMap((node): SlidePiece[] => {
    const text = childOf(node, 't')?.textContent ?? '';
    if (node.localName === 'br') return [{ text: BREAK, node }];
    if (node.localName === 'fld') return [{ text: text.replace(/[\r\n]/g, ' '), node }];
    if (node.localName !== 'r') {
      const equations = descendantsOf(node, 'oMath').map(latexOf);
      return equations.length > 0 ? [{ text: `$${equations.join(' \\\\ ')}$`, node }] : [];
    }

    const link = linkOf(childOf(node, 'rPr', 'hlinkClick'));
    const formats = [
      ...(link ? ['link' as const] : []),
      ...emphasesOf(node).filter((name) => !looks.includes(name)),
    ];
    const font = fontOf(node, 'latin');
    const parts = isSymbolFont(font) ? Array.from(text) : text.split(/([|\r\n\uF020-\uF0FF])/);

    return parts.filter(Boolean).map((part) => {
      const isSymbol = isSymbolFont(font) || /^[\uF020-\uF0FF]$/.test(part);
      const shown = isSymbol
        ? symbolOf(fontOf(node, 'sym') ?? font ?? 'an unnamed font', part.charCodeAt(0))
        : part.replace(/[\r\n]/, ' ');
      return { text: shown, node, formats, link, ...(shown !== part && { stored: part }) };
    });
  });
  return withMarks(pieces);
}

function withMarks(pieces: SlidePiece[]): SlidePiece[] {
  const marked: SlidePiece[] = [];
  const open: { format: Emphasis | 'link'; link?: string }[] = [];

  for (const piece of [...pieces, undefined]) {
    const ended = open.findIndex(
      ({ format, link }) => !piece?.formats?.includes(format) || (format === 'link' && link !== piece.link),
    );
    for (const { format, link } of ended === -1 ? [] : open.splice(ended).reverse())
      marked.push({
        text: format === 'link' ? `](${link})` : EMPHASES[format].marks[1],
        isMark: true,
        formats: [format],
      });

    for (const format of piece?.formats?.filter((each) => !open.some((other) => other.format === each)) ??
      []) {
      marked.push({
        text: format === 'link' ? '[' : EMPHASES[format].marks[0],
        isMark: true,
        formats: [format],
      });
      open.push({ format, link: piece?.link });
    }
    if (piece) marked.push(piece);
  }
  return marked;
}

export function levelOf(paragraph: Element): number {
  return Math.min(Math.max(Number(attributeOf(childOf(paragraph, 'pPr'), 'lvl')) || 0, 0), 8);
}

export function paragraphBullet(paragraph: Element, ancestry: Ancestry): Element | undefined {
  return bulletOf([childOf(paragraph, 'pPr'), ...levelStyles(ancestry, levelOf(paragraph))]);
}

/** Gives each paragraph of one shape, in order, its indent and its bullet or number. */
export function leadReader(ancestry: Ancestry): (paragraph: Element) => string {
  const counts: ({ scheme: string; start: number; number: number } | undefined)[] = [];

  return (paragraph) => {
    const level = levelOf(paragraph);
    const bullet = paragraphBullet(paragraph, ancestry);
    const last = counts[level];
    const indent = '  '.repeat(level);
    counts.length = level;

    if (!bullet) return indent;
    if (bullet.localName !== 'buAutoNum') return `${indent}${signOf(bullet)} `;

    const [scheme = '', start] = [attributeOf(bullet, 'type'), Number(attributeOf(bullet, 'startAt')) || 1];
    const number = last?.scheme === scheme && last.start === start ? last.number + 1 : start;
    counts[level] = { scheme, start, number };
    return `${indent}${numberIn(scheme, number)} `;
  };
}

/** A tick or a cross says something. Any other bullet is a dash. */
function signOf(bullet: Element): string {
  const font = attributeOf(childOf(bullet.parentNode as Element, 'buFont'), 'typeface') ?? '';
  const sign = symbolOf(font, (attributeOf(bullet, 'char') ?? '-').charCodeAt(0));
  return /^[✓✔✗✘☐☑☒]$/.test(sign) ? sign : '-';
}

function numberIn(scheme: string, number: number): string {
  let text = String(number);
  if (scheme.startsWith('alpha') && number > 0 && number <= 26) text = String.fromCodePoint(96 + number);
  if (scheme.startsWith('roman') && number > 0 && number < 4000) {
    text = '';
    for (const [letters, value] of ROMAN) for (; number >= value; number -= value) text += letters;
  }
  if (scheme.includes('Uc')) text = text.toUpperCase();

  if (scheme.endsWith('ParenBoth')) return `(${text})`;
  return scheme.endsWith('ParenR') ? `${text})` : `${text}.`;
}
