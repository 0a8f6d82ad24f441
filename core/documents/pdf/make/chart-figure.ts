import { format as formatNumber } from 'numfmt';
import type { Chart } from '../../chart';
import { DocumentError } from '../../document-error';
import { escapeXml } from '../../office/xml';

const [WIDTH, HEIGHT] = [600, 260];
const GRID = '#e1e4e8';

/** The most bars that have their values written on them. */
const MAX_LABELLED = 16;

interface Plan extends Chart {
  colour: (index: number) => string;
  shown: (value: number) => string;
}

interface Axis {
  ticks: number[];
  at(value: number): number;
}

/** A chart as SVG, with its title and legend. */
export function chartFigure(chart: Chart, accents: string[]): string {
  const plan: Plan = {
    ...chart,
    // Past the last accent, they return paler.
    colour: (index) =>
      `#${accents[index % accents.length]}${['ff', '99', '55'][Math.floor(index / accents.length) % 3]}`,
    shown: (value) =>
      formatNumber(chart.format ?? (Math.abs(value) < 1000 || value % 1 ? 'General' : '#,##0'), value, {
        throws: false,
      }),
  };
  const isRound = chart.type === 'pie' || chart.type === 'doughnut';
  const names = isRound ? chart.categories : chart.series.map(({ name }) => name);
  const keys = names.map(
    (name, index) =>
      `<span><i style="background: ${plan.colour(index)}"></i>${escapeXml(String(name))}</span>`,
  );

  const height =
    chart.type === 'bar'
      ? Math.max(120, 30 + chart.categories.length * (chart.stacked ? 26 : 12 + 14 * chart.series.length))
      : HEIGHT;
  const marks = isRound ? slices(plan) : plot(plan, height);
  const title = chart.title ? `<b>${escapeXml(chart.title)}</b>` : '';
  const legend = keys.length > 1 || !title ? `<div class="legend">${keys.join('')}</div>` : '';
  return `<figure>${title}<svg viewBox="0 0 ${WIDTH} ${height}">${marks.join('')}</svg>${legend}</figure>`;
}

function label(text: string, x: number, y: number, anchor = 'middle', more = ''): string {
  return `<text x="${x}" y="${y + 4}" text-anchor="${anchor}" ${more}>${escapeXml(text)}</text>`;
}

/** Roughly, as nothing here can measure it. */
function widthOf(texts: string[]): number {
  return Math.max(...texts.map((text) => text.replace(/[\u2e80-\uffff]/g, 'xx').length * 6));
}

function axisOf(values: number[], from: number, to: number): Axis {
  const low = Math.min(...values);
  const high = Math.max(...values) > low ? Math.max(...values) : low + 1;
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * ([1, 2, 5].find((each) => each * power * 6 >= high - low) ?? 10);

  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) =>
      Number(((first + index) * step).toPrecision(12)),
    ),
    at: (value) => from + ((value / step - first) / (last - first)) * (to - from),
  };
}

function slices({ series: [first, second], type, colour }: Plan): string[] {
  const values = first?.values.map((value) => value ?? 0) ?? [];
  const total = values.reduce((sum, value) => sum + value, 0);
  if (second || total <= 0 || values.some((value) => value < 0))
    throw new DocumentError(
      `was not written, because a ${type} chart shows one series of positive values. Use a column chart.`,
    );

  const radius = HEIGHT / 2 - 26;
  const point = (turn: number, distance: number): [number, number] => [
    WIDTH / 2 + Math.sin(turn * 2 * Math.PI) * distance,
    HEIGHT / 2 - Math.cos(turn * 2 * Math.PI) * distance,
  ];

  let end = 0;
  const marks = values.map((value, index) => {
    const [start, share] = [end, value / total];
    end += share;
    // In two halves, as one arc cannot be a whole circle.
    const arcs = [start + share / 2, end].map(
      (turn) => `A${radius} ${radius} 0 0 1 ${point(turn, radius).join(' ')}`,
    );
    const path = `<path d="M${point(0, 0).join(' ')}L${point(start, radius).join(' ')}${arcs.join('')}Z" fill="${colour(index)}" stroke="#fff"/>`;
    return share < 0.02
      ? path
      : path + label(`${Math.round(share * 100)}%`, ...point(start + share / 2, radius + 17));
  });
  const hole = `<circle cx="${WIDTH / 2}" cy="${HEIGHT / 2}" r="${radius * 0.55}" fill="#fff"/>`;
  return type === 'doughnut' ? [...marks, hole] : marks;
}

/** For each series and category, where its mark starts and ends. */
function spansOf({ series, stacked, type }: Plan): ([number, number] | undefined)[][] {
  const sums = new Map<string, number>();
  return series.map(({ values }) =>
    values.map((value, index) => {
      if (value === null) return undefined;
      const key = `${index} ${value < 0}`;
      const base = stacked && type !== 'scatter' ? (sums.get(key) ?? 0) : 0;
      sums.set(key, base + value);
      return [base, base + value];
    }),
  );
}

function plot(plan: Plan, height: number): string[] {
  const { type, categories, shown } = plan;
  const spans = spansOf(plan);
  const extremes = [0, ...spans.flat().flatMap((span) => span?.[1] ?? [])];
  const names = categories.map(String);
  const isBar = type === 'bar';

  const left = Math.min(widthOf(isBar ? names : axisOf(extremes, 0, 1).ticks.map(shown)), WIDTH * 0.45) + 14;
  const right = WIDTH - (isBar ? 44 : 16);
  const isSlanted = !isBar && type !== 'scatter' && widthOf(names) > (right - left) / names.length - 4;
  const bottom = height - (isSlanted ? Math.min(widthOf(names) * 0.6 + 20, 110) : 24);

  const values = isBar ? axisOf(extremes, left, right) : axisOf(extremes, bottom, 16);
  const band = (isBar ? bottom - 4 : right - left) / names.length;
  const numbers = categories.map((each, index) => (Number.isFinite(Number(each)) ? Number(each) : index + 1));
  const across = type === 'scatter' ? axisOf(numbers, left, right) : undefined;
  const middle = (index: number): number =>
    across?.at(numbers[index] ?? 0) ?? (isBar ? 4 : left) + band * (index + 0.5);

  const grid = values.ticks.map((tick) => {
    const [at, stroke] = [values.at(tick), tick === 0 ? '#8b949e' : GRID];
    return isBar
      ? `<path d="M${at} 4V${bottom}" stroke="${stroke}"/>${label(shown(tick), at, bottom + 12)}`
      : `<path d="M${left} ${at}H${right}" stroke="${stroke}"/>${label(shown(tick), left - 8, at, 'end')}`;
  });

  const every = Math.ceil((isSlanted ? 20 : 12) / band);
  const captions =
    across?.ticks.map((tick) => label(String(tick), across.at(tick), bottom + 12)) ??
    names.map((name, index) => {
      const at = middle(index);
      if (isBar) return label(name, left - 8, at, 'end');
      if (index % every > 0) return '';
      return isSlanted
        ? label(name, at, bottom + 10, 'end', `transform="rotate(-35 ${at} ${bottom + 10})"`)
        : label(name, at, bottom + 12);
    });

  const draw = isBar || type === 'column' ? bars : lines;
  return [
    ...grid,
    ...captions,
    ...spans.flatMap((own, series) => draw(plan, { spans: own, series, values, band, middle })),
  ];
}

interface Placed {
  spans: ([number, number] | undefined)[];
  series: number;
  values: Axis;
  /** The room for one category. */
  band: number;
  middle: (index: number) => number;
}

function bars(plan: Plan, { spans, series, values, band, middle }: Placed): string[] {
  const abreast = plan.stacked ? 1 : plan.series.length;
  const thickness = Math.min((band * 0.72) / abreast, 56);
  const isLabelled = !plan.stacked && spans.length * abreast <= MAX_LABELLED;

  return spans.map((span, index) => {
    if (!span) return '';
    const start = middle(index) + thickness * ((plan.stacked ? 0 : series) - abreast / 2);
    const [from, to, text] = [values.at(span[0]), values.at(span[1]), plan.shown(span[1])];
    const [fill, centre] = [`fill="${plan.colour(series)}"`, start + thickness / 2];

    if (plan.type === 'bar')
      return `<path d="M${from} ${start}H${to}v${thickness}H${from}Z" ${fill}/>${isLabelled ? label(text, Math.max(from, to) + 4, centre, 'start') : ''}`;
    const isRoomy = isLabelled && widthOf([text]) < (abreast > 1 ? thickness + 4 : band);
    return `<path d="M${start} ${from}V${to}h${thickness}V${from}Z" ${fill}/>${isRoomy ? label(text, centre, Math.min(from, to) - 8) : ''}`;
  });
}

function lines({ type, colour }: Plan, { spans, series, values, middle }: Placed): string[] {
  return spans.map((span, index) => {
    if (!span) return '';
    const [x, y] = [middle(index), values.at(span[1])];
    const hasDot = type === 'scatter' || spans.length <= 24 || !(spans[index - 1] ?? spans[index + 1]);
    const dot = hasDot ? `<circle cx="${x}" cy="${y}" r="3" fill="${colour(series)}"/>` : '';

    // A missing value leaves a gap.
    const next = spans[index + 1];
    if (!next || type === 'scatter') return dot;
    const stretch = `M${x} ${y}L${middle(index + 1)} ${values.at(next[1])}`;
    const area = `<path d="${stretch}V${values.at(next[0])}L${x} ${values.at(span[0])}Z" fill="${colour(series)}" opacity="0.3"/>`;
    return `${type === 'area' ? area : ''}<path d="${stretch}" stroke="${colour(series)}" stroke-width="2" stroke-linecap="round"/>${dot}`;
  });
}
