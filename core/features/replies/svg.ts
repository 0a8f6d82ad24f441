const MAX_SVG_LENGTH = 500_000;

/** A few lines that each `<use>` the one before it ten times would hold the window for minutes. */
const MAX_SHAPES = 50_000;

/** For a picture that states no size. */
const USUAL_SIZE = [480, 320];

const TEXT_COLOURS = { light: '#1d1d20', dark: '#e9e9ec' };

/** Entities can grow as `<use>` does, and an SVG inside another would go uncounted. */
const UNCOUNTABLE = /<!ENTITY|data:image\/svg/i;

const OWN_COLOUR =
  /(fill|stroke|color|background)\s*[=:]\s*["']?\s*(?!none|currentColor|inherit|transparent)[\w#]|<image/i;
const REFERENCE = /url\(\s*["']?#([^\s"')]+)/g;

export interface Picture {
  /** A `data:` address. */
  url: string;
  width: number;
  height: number;
  /** Set where its colours were chosen for a white page. */
  needsPaper?: boolean;
}

type Shape = import('htmlparser2').DomHandler['root']['children'][number];

export function pictureOf(svg: string, width: number, height: number): Picture {
  const url = `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;
  return { url, width: Math.ceil(width), height: Math.ceil(height) };
}

/** Adds what a model tends to leave out of an SVG. One with no colours of its own takes the theme's. */
export async function svgPicture(source: string, isDark: boolean): Promise<Picture | undefined> {
  if (source.length > MAX_SVG_LENGTH || UNCOUNTABLE.test(source)) return undefined;

  const { parseDocument, DomUtils } = await import('htmlparser2');
  const { children } = parseDocument(source, { xmlMode: true, withStartIndices: true });
  const root = children.find(DomUtils.isTag);
  if (root?.name !== 'svg') return undefined;

  const named = new Map<string, Shape[]>();
  const all = DomUtils.findAll(() => true, children);
  for (const each of all)
    if (each.attribs.id) named.set(each.attribs.id, named.get(each.attribs.id) ?? [each]);

  const sheet = DomUtils.textContent(all.filter(({ name }) => name === 'style'));
  if (isTooMuch(root, sheet, named)) return undefined;

  const { viewBox = '', width: statedWidth = '', height: statedHeight = '' } = root.attribs;
  const [width = 0, height = 0] =
    [
      [statedWidth, statedHeight].map(pixelsOf),
      viewBox
        .trim()
        .split(/[\s,]+/)
        .slice(2)
        .map(Number),
    ].find((size) => size.length === 2 && size.every((side) => side > 0 && Number.isFinite(side))) ??
    USUAL_SIZE;

  const needsPaper = OWN_COLOUR.test(source);
  const defaults = {
    xmlns: 'http://www.w3.org/2000/svg',
    'xmlns:xlink': 'http://www.w3.org/1999/xlink',
    viewBox: `0 0 ${width} ${height}`,
    color: TEXT_COLOURS[isDark && !needsPaper ? 'dark' : 'light'],
    fill: 'currentColor',
    'font-family': 'sans-serif',
  };
  const added = Object.entries(defaults).map(([name, value]) =>
    name in root.attribs ? '' : ` ${name}="${value}"`,
  );
  const rest = source.slice((root.startIndex ?? 0) + '<svg'.length);
  return { ...pictureOf(`<svg${added.join('')}${rest}`, width, height), needsPaper };
}

function pixelsOf(length: string): number {
  return Number.parseFloat(length) * (/\d(px)?$/.test(length) ? 1 : Number(length.endsWith('pt')) * (4 / 3));
}

/** Counts each shape as often as it is drawn. What a style sheet refers to may be drawn for every shape. */
function isTooMuch(root: Shape, sheet: string, named: Map<string, Shape[]>): boolean {
  const referredTo = (text: string): Shape[] =>
    [...text.matchAll(REFERENCE)].flatMap(([, id = '']) => named.get(id) ?? []);
  const isRepeated = (shape: Shape): boolean =>
    'name' in shape && !/Gradient$|^(filter|clipPath)$/.test(shape.name);

  const countOf = (top: Shape): number => {
    const waiting = [top];
    let count = 0;

    for (let shape = waiting.pop(); shape && count + waiting.length <= MAX_SHAPES; shape = waiting.pop()) {
      if (!('attribs' in shape)) continue;
      count++;
      for (const child of shape.children) if ('attribs' in child) waiting.push(child);

      for (const [name, value] of Object.entries(shape.attribs)) {
        if (name.endsWith('href'))
          waiting.push(...(shape.name === 'a' ? [] : referredTo(`url(${value.trim()})`)));
        else if (name !== 'd') waiting.push(...referredTo(value).filter(isRepeated));
      }
    }
    return count + waiting.length;
  };

  let total = countOf(root);
  for (const shape of new Set(referredTo(sheet).filter(isRepeated)))
    if (total <= MAX_SHAPES) total *= countOf(shape);
  return total > MAX_SHAPES;
}
