import type { Chart } from '../chart';
import { RELATIONSHIPS, XML_HEAD } from './office-file';
import { escapeXml } from './xml';

export const CHART = 'http://schemas.openxmlformats.org/drawingml/2006/chart';
export const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006/main';

/** A theme's six accents. A chart uses them directly in a file that has no theme. */
export const ACCENTS = ['2563A8', 'E08A2E', '2E9688', 'C4504A', '7B64B0', '7A8794'];
const PLAIN_COLORS = { tx1: '000000', bg1: 'FFFFFF' };

/** With more points than this, labels and markers crowd each other. */
const MAX_LABELS = 16;

/** References such as `'Q1 costs'!$B$2:$B$9`. What has none is stored in the chart itself. */
export interface ChartCells {
  categories?: string;
  series: { name?: string; values: string }[];
}

interface Setting {
  cells: ChartCells;
  fontSize: number;
  hasTheme: boolean;
  workbookId?: string;
}

type Plan = Chart & Setting;

/** Office refuses a chart whose elements are not in the order of its schema. */
export function chartMarkup(chart: Chart, setting: Setting): string {
  const plan = { ...chart, ...setting };
  const hasLegend = isRound(plan) || plan.series.length > 1;
  const legend = tag('legend', values({ legendPos: 'b', overlay: 0 }), textStyle(plan));
  const plotArea = tag('plotArea', '<c:layout/>', plot(plan), isRound(plan) ? '' : axes(plan));

  return [
    `${XML_HEAD}<c:chartSpace xmlns:c="${CHART}" xmlns:a="${DRAWING}" xmlns:r="${RELATIONSHIPS}">`,
    values({ roundedCorners: 0 }),
    tag(
      'chart',
      title(plan),
      plotArea,
      hasLegend ? legend : '',
      values({ plotVisOnly: 1, dispBlanksAs: 'gap' }),
    ),
    // In a workbook, the grid would show through a chart that has no background.
    plan.workbookId
      ? tag('spPr', '<a:noFill/><a:ln><a:noFill/></a:ln>')
      : tag('spPr', fill(plan, 'bg1'), faintLine(plan)),
    textStyle(plan),
    plan.workbookId
      ? `<c:externalData r:id="${plan.workbookId}">${values({ autoUpdate: 0 })}</c:externalData>`
      : '',
    '</c:chartSpace>',
  ].join('');
}

function tag(name: string, ...children: string[]): string {
  return `<c:${name}>${children.join('')}</c:${name}>`;
}

function values(settings: Record<string, string | number>): string {
  return Object.entries(settings)
    .map(([name, value]) => `<c:${name} val="${value}"/>`)
    .join('');
}

function isRound({ type }: Chart): boolean {
  return type === 'pie' || type === 'doughnut';
}

/** Past the sixth, the accents return darker, and then lighter. */
function accent({ hasTheme }: Plan, index: number, extra = ''): string {
  const shades = [
    '',
    '<a:lumMod val="60000"/>',
    '<a:lumMod val="60000"/><a:lumOff val="40000"/>',
    '<a:lumMod val="80000"/>',
  ];
  const changes = `${shades[Math.floor(index / ACCENTS.length) % shades.length]}${extra}`;
  const place = index % ACCENTS.length;
  return solid(hasTheme, hasTheme ? `accent${place + 1}` : (ACCENTS[place] ?? ''), changes);
}

/** Softer by transparency, which suits a dark background as well as a light one. */
function fill({ hasTheme }: Plan, color: keyof typeof PLAIN_COLORS, percent = 100): string {
  const changes = percent < 100 ? `<a:alpha val="${percent * 1000}"/>` : '';
  return solid(hasTheme, hasTheme ? color : PLAIN_COLORS[color], changes);
}

function solid(isOfTheme: boolean, color: string, changes: string): string {
  const name = isOfTheme ? 'a:schemeClr' : 'a:srgbClr';
  return `<a:solidFill><${name} val="${color}">${changes}</${name}></a:solidFill>`;
}

function faintLine(plan: Plan, percent = 14): string {
  return `<a:ln w="9525">${fill(plan, 'tx1', percent)}</a:ln>`;
}

function textStyle(plan: Plan, color: 'tx1' | 'bg1' = 'tx1'): string {
  const font = `<a:defRPr sz="${Math.round(plan.fontSize * 100)}" b="0">${fill(plan, color)}</a:defRPr>`;
  return tag('txPr', `<a:bodyPr/><a:lstStyle/><a:p><a:pPr>${font}</a:pPr><a:endParaRPr lang="en-US"/></a:p>`);
}

function title(plan: Plan): string {
  if (!plan.title) return values({ autoTitleDeleted: 1 });

  const font = `sz="${Math.round(plan.fontSize * 1.2) * 100}" b="1">${fill(plan, 'tx1')}`;
  const paragraph = `<a:p><a:pPr><a:defRPr ${font}</a:defRPr></a:pPr><a:r><a:rPr ${font}</a:rPr><a:t>${escapeXml(plan.title)}</a:t></a:r></a:p>`;
  const text = tag('tx', tag('rich', '<a:bodyPr/><a:lstStyle/>', paragraph));
  return tag('title', text, values({ overlay: 0 })) + values({ autoTitleDeleted: 0 });
}

function plot(plan: Plan): string {
  const { type, stacked } = plan;
  const series = values({ varyColors: Number(isRound(plan)) }) + allSeries(plan);
  const axisIds = values({ axId: 1 }) + values({ axId: 2 });
  const grouping = values({ grouping: stacked ? 'stacked' : 'standard' });

  switch (type) {
    case 'column':
    case 'bar':
      return tag(
        'barChart',
        values({ barDir: type === 'bar' ? 'bar' : 'col', grouping: stacked ? 'stacked' : 'clustered' }),
        series,
        values({ gapWidth: 70, overlap: stacked ? 100 : -8 }),
        axisIds,
      );
    case 'line':
      return tag('lineChart', grouping, series, values({ marker: 1 }), axisIds);
    case 'area':
      return tag('areaChart', grouping, series, axisIds);
    case 'pie':
      return tag('pieChart', series, values({ firstSliceAng: 0 }));
    case 'doughnut':
      return tag('doughnutChart', series, values({ firstSliceAng: 0, holeSize: 55 }));
    case 'scatter':
      return tag('scatterChart', values({ scatterStyle: 'lineMarker' }), series, axisIds);
  }
}

function allSeries(plan: Plan): string {
  const isScatter = plan.type === 'scatter';
  const xs = plan.categories.map(Number);
  const categories =
    isScatter && xs.every(Number.isFinite)
      ? data('num', xs, plan.cells.categories)
      : data('str', plan.categories, plan.cells.categories);

  const each = plan.series.map((series, index) => {
    const cells = plan.cells.series[index];
    return tag(
      'ser',
      values({ idx: index, order: index }),
      tag('tx', cells?.name ? data('str', [series.name], cells.name) : tag('v', escapeXml(series.name))),
      look(plan, index),
      labels(plan),
      tag(isScatter ? 'xVal' : 'cat', categories),
      tag(isScatter ? 'yVal' : 'val', data('num', series.values, cells?.values, plan.format)),
      isScatter || plan.type === 'line' ? values({ smooth: 0 }) : '',
    );
  });
  return each.join('');
}

function data(
  kind: 'str' | 'num',
  items: (string | number | null)[],
  cells?: string,
  format?: string,
): string {
  const points = [
    kind === 'num' ? tag('formatCode', escapeXml(format ?? 'General')) : '',
    values({ ptCount: items.length }),
    ...items.map((item, index) =>
      item === null ? '' : `<c:pt idx="${index}">${tag('v', escapeXml(String(item)))}</c:pt>`,
    ),
  ].join('');

  if (!cells) return tag(`${kind}Lit`, points);
  return tag(`${kind}Ref`, tag('f', escapeXml(cells)), tag(`${kind}Cache`, points));
}

function look(plan: Plan, index: number): string {
  const color = accent(plan, index);
  const dots = tag(
    'marker',
    values({ symbol: 'circle', size: 7 }),
    tag('spPr', color, `<a:ln>${color}</a:ln>`),
  );

  switch (plan.type) {
    case 'column':
    case 'bar':
      return tag('spPr', color) + values({ invertIfNegative: 0 });
    case 'line': {
      const marker = plan.categories.length > MAX_LABELS ? tag('marker', values({ symbol: 'none' })) : dots;
      return tag('spPr', `<a:ln w="28575" cap="rnd">${color}<a:round/></a:ln>`) + marker;
    }
    case 'area':
      return tag('spPr', plan.stacked ? color : accent(plan, index, '<a:alpha val="65000"/>'));
    case 'scatter':
      return tag('spPr', color, '<a:ln w="19050"><a:noFill/></a:ln>') + dots;
    case 'pie':
    case 'doughnut': {
      const edge = `<a:ln w="19050">${fill(plan, 'bg1')}</a:ln>`;
      const slice = (idx: number): string =>
        tag('dPt', values({ idx, bubble3D: 0 }), tag('spPr', accent(plan, idx), edge));
      return plan.categories.map((_, idx) => slice(idx)).join('');
    }
  }
}

function numberFormat(format = 'General'): string {
  return `<c:numFmt formatCode="${escapeXml(format)}" sourceLinked="0"/>`;
}

function labels(plan: Plan): string {
  const { type, stacked, categories, series, format } = plan;
  const isBars = (type === 'column' || type === 'bar') && !stacked;
  if (!(isBars || isRound(plan)) || categories.length * series.length > MAX_LABELS) return '';

  const isShare = isRound(plan) && format === undefined;
  return tag(
    'dLbls',
    numberFormat(isShare ? '0%' : format),
    tag('spPr', '<a:noFill/><a:ln><a:noFill/></a:ln>'),
    // A doughnut's labels lie on its ring, and Office refuses one that gives them a position.
    type === 'doughnut' ? textStyle(plan, 'bg1') : textStyle(plan) + values({ dLblPos: 'outEnd' }),
    values({ showLegendKey: 0, showVal: Number(!isShare), showCatName: 0, showSerName: 0 }),
    values({ showPercent: Number(isShare), showBubbleSize: 0 }),
  );
}

function axes(plan: Plan): string {
  const isSideways = plan.type === 'bar';
  const start = (axId: number, axPos: string, orientation = 'minMax'): string =>
    values({ axId }) + tag('scaling', values({ orientation })) + values({ delete: 0, axPos });
  const rest = (crossAx: number, line: string, tickLblPos: string, crosses = 'autoZero'): string =>
    values({ majorTickMark: 'none', minorTickMark: 'none', tickLblPos }) +
    tag('spPr', line) +
    textStyle(plan) +
    values({ crossAx, crosses });

  // Sideways, the first category is at the top, and the scale stays at the bottom.
  const across = [
    isSideways ? start(1, 'l', 'maxMin') : start(1, 'b'),
    numberFormat(),
    rest(2, faintLine(plan, 35), 'low'),
  ].join('');
  const categories =
    plan.type === 'scatter'
      ? tag('valAx', across, values({ crossBetween: 'midCat' }))
      : tag('catAx', across, values({ auto: 0, lblAlgn: 'ctr', lblOffset: 100, noMultiLvlLbl: 0 }));

  const scale = tag(
    'valAx',
    start(2, isSideways ? 'b' : 'l'),
    tag('majorGridlines', tag('spPr', faintLine(plan))),
    numberFormat(plan.format),
    rest(1, '<a:ln><a:noFill/></a:ln>', 'nextTo', isSideways ? 'max' : 'autoZero'),
    values({ crossBetween: plan.type === 'area' || plan.type === 'scatter' ? 'midCat' : 'between' }),
  );
  return categories + scale;
}
