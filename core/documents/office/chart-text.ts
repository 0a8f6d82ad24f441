import type { OfficeFile } from './office-file';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from './xml';

/** The points of one series that are shown. */
const MAX_POINTS = 200;

const DATA_NAMES: Record<string, string | undefined> = {
  cat: 'Categories',
  xVal: 'X values',
  bubbleSize: 'Bubble sizes',
};

/** A chart part as lines: its type and title, and then its data as last calculated, with their cells in a workbook. */
export function chartLines(file: OfficeFile, part: string): string[] {
  if (!file.has(part)) return ['[Chart: its data is missing from the file]'];

  const root = file.xml(part);
  const area = childOf(root, 'chart', 'plotArea');
  const plots = childrenOf(area).filter(({ localName }) => localName?.endsWith('Chart'));
  const newer = childrenOf(childOf(area, 'plotAreaRegion'), 'series');
  const types = [...plots.map(typeOf), ...newer.map((series) => attributeOf(series, 'layoutId'))];

  const title = titleOf(childOf(root, 'chart'));
  const axisTitles = childrenOf(area).map(titleOf).filter(Boolean);
  // Other cells are those of a workbook within the chart, which no tool reaches.
  const hasCells = file.xml(file.mainPart).localName === 'workbook';

  const lines = [
    `[Chart: ${[...new Set(types)].join(' and ') || 'empty'}${title && `, "${title}"`}]`,
    ...(axisTitles.length > 0 ? [`Axes: ${axisTitles.join(' | ')}`] : []),
  ];
  const last = new Map<string, string>();
  const add = (name: string, source: Element | undefined, isShared: boolean): void => {
    const cells = hasCells && descendantsOf(source, 'f')[0]?.textContent;
    const line = `${name}${cells ? ` (${cells})` : ''}: ${pointsOf(source)}`;
    if (!isShared || last.get(name) !== line) lines.push(line);
    last.set(name, line);
  };

  for (const [index, series] of [...plots.flatMap((plot) => childrenOf(plot, 'ser')), ...newer].entries()) {
    const name = descendantsOf(childOf(series, 'tx'), 'v').map(textOf).join(' ');
    const label = name ? `Series "${name}"` : `Series ${index + 1}`;

    for (const source of sourcesOf(series, root)) {
      const kind = attributeOf(source, 'type') ?? source.localName ?? '';
      add(DATA_NAMES[kind] ?? label, source, kind === 'cat' || kind === 'xVal');
    }
  }

  const drawing = file.related(part, 'chartUserShapes');
  const boxes = (drawing ? descendantsOf(file.xml(drawing), 'txBody') : []).map(paragraphsIn);
  return [...lines, ...boxes.filter(Boolean).map((text) => `Text box: ${text}`)];
}

/** The charts that came with Office 2016, such as the waterfall, keep their data apart from the series. */
function sourcesOf(series: Element, root: Element): Element[] {
  const id = attributeOf(childOf(series, 'dataId'), 'val');
  if (id === undefined)
    return ['cat', 'xVal', 'val', 'yVal', 'bubbleSize'].flatMap((name) => childrenOf(series, name));

  const data = childrenOf(childOf(root, 'chartData'), 'data').find((each) => attributeOf(each, 'id') === id);
  return [...childrenOf(data, 'strDim'), ...childrenOf(data, 'numDim')];
}

function typeOf(plot: Element): string {
  const isColumn = attributeOf(childOf(plot, 'barDir'), 'val') === 'col';
  const name = isColumn ? 'column' : (plot.localName ?? '').replace(/(3D)?Chart$/, '');
  const grouping = attributeOf(childOf(plot, 'grouping'), 'val') ?? '';
  return `${{ stacked: 'stacked ', percentStacked: '100% stacked ' }[grouping] ?? ''}${name}`;
}

function textOf(element: Element): string {
  return (element.textContent ?? '').replace(/\s+/g, ' ');
}

function paragraphsIn(text: Element | undefined): string {
  const paragraphs = descendantsOf(text, 'p').map((each) => descendantsOf(each, 't').map(textOf).join(''));
  return paragraphs.join(' ').trim();
}

function titleOf(parent: Element | undefined): string {
  const text = childOf(parent, 'title', 'tx');
  return [paragraphsIn(text), ...descendantsOf(text, 'v').map(textOf)].join(' ').trim();
}

function pointsOf(source: Element | undefined): string {
  const format = descendantsOf(source, 'formatCode')[0]?.textContent ?? '';
  const points: string[] = [];
  let count = Number(attributeOf(descendantsOf(source, 'ptCount')[0], 'val')) || 0;

  // Categories may have several levels, of which the innermost comes first.
  for (const point of descendantsOf(source, 'pt')) {
    const index = Number(attributeOf(point, 'idx')) || 0;
    const text = shown(textOf(childOf(point, 'v') ?? point), format);
    count = Math.max(count, index + 1);
    if (index < MAX_POINTS) points[index] = points[index] ? `${text} / ${points[index]}` : text;
  }
  if (points.length === 0) return '[no values are stored]';

  const listed = Array.from({ length: Math.min(count, MAX_POINTS) }, (_, index) => points[index] ?? '');
  return listed.join(' | ') + (count > MAX_POINTS ? ` [${count - MAX_POINTS} more are left out]` : '');
}

/** A number without the noise of binary fractions, as a date or a percentage if its format makes it one. */
function shown(text: string, format: string): string {
  const value = Number(text);
  if (!format || !text.trim() || !Number.isFinite(value)) return text;

  const codes = format.replace(/"[^"]*"|\[[^\]]*\]|\\.|General/gi, '');
  if (codes.includes('%')) return `${Number((value * 100).toPrecision(15))}%`;

  const date = new Date(Date.UTC(1899, 11, 30) + Math.round(value * 86_400) * 1000);
  if (!/[dy]|mmm/i.test(codes) || Number.isNaN(date.getTime())) return String(Number(value.toPrecision(15)));
  return date.toISOString().slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
}
