import { wildcards } from './single-values';
import {
  compare,
  DIV0,
  errorOf,
  ErrorValue,
  heightOf,
  isAmbiguous,
  isEqual,
  NA,
  NUM,
  numberIn,
  numbersOf,
  toText,
  UNUSUAL,
  VALUE,
  type Block,
  type Context,
  type Functions,
  type Scalar,
} from './values';

type Total = (numbers: number[]) => Scalar;

const sum = (numbers: number[]): number =>
  numbers.reduce((total, each) => (isEqual(total, -each) ? 0 : total + each), 0);
const average: Total = (numbers) => (numbers.length > 0 ? sum(numbers) / numbers.length : DIV0);
const largest: Total = (numbers) => numbers.reduce((most, each) => Math.max(most, each), numbers[0] ?? 0);
const smallest: Total = (numbers) => numbers.reduce((least, each) => Math.min(least, each), numbers[0] ?? 0);
const product: Total = (numbers) => (numbers.length > 0 ? numbers.reduce((total, each) => total * each) : 0);
const sorted = (numbers: number[]): number[] => numbers.sort((one, other) => one - other);

function median(numbers: number[]): Scalar {
  const middle = (numbers.length - 1) / 2;
  return numbers.length > 0 ? average(sorted(numbers).slice(Math.floor(middle), Math.ceil(middle) + 1)) : NUM;
}

function over(total: Total): Functions[string] {
  return ['r|r', (...blocks: Block[]) => total(numbersOf(blocks, total !== sum))];
}

function count(isCounted: (value: Scalar) => boolean) {
  return (...blocks: Block[]): number => {
    const isOdd = ({ values, place, isLiteral }: Block): boolean =>
      !place && values.some((value) => value === null || (isLiteral && typeof value !== 'number'));
    if (blocks.some(isOdd) || (isCounted(null) && blocks.some(({ isClipped }) => isClipped))) throw UNUSUAL;
    return sum(blocks.map(({ values }) => values.filter(isCounted).length));
  };
}

function truths(blocks: Block[]): boolean[] {
  const asNumbers = blocks.map((block) => ({
    ...block,
    values: block.values.map((value) => (typeof value === 'boolean' ? Number(value) : value)),
  }));
  const numbers = numbersOf(asNumbers);
  if (numbers.length === 0) throw VALUE;
  return numbers.map(Boolean);
}

/** A criterion such as `">5"`, `"<>done"` or `"a*"`. */
function criterion({ is1904 }: Context, given: Scalar): (value: Scalar) => boolean {
  const [, sign = '', text = ''] =
    typeof given === 'string' ? (/^(<>|[<>]?=|[<>])?(.*)$/s.exec(given) ?? []) : [];
  if ((sign === '' || sign === '=') && isAmbiguous(text))
    return (value) => {
      if (typeof value === 'number') throw UNUSUAL;
      return isEqual(value, text);
    };

  const word = /^(true|false)$/i.test(text) ? /^t/i.test(text) : text;
  const spelled = /^#(N\/A|[A-Z/0]+[!?])$/.test(text) ? errorOf(text) : word;
  const wanted = typeof given === 'string' ? (numberIn(text, is1904) ?? spelled) : (given ?? 0);

  if (/^[<>]=?$/.test(sign))
    return (value) => {
      if (typeof value !== typeof wanted || typeof value === 'object') return false;
      const order = compare(value, wanted);
      return order === 0 ? sign.endsWith('=') : order < 0 === sign.startsWith('<');
    };

  if (wanted === '')
    return (value) => (sign === '<>' ? value !== null : value === null || (value === '' && !sign));

  const pattern =
    typeof wanted === 'string' && /[*?~]/.test(wanted) && new RegExp(`^${wildcards(wanted)}$`, 'is');
  const matches = (value: Scalar): boolean =>
    pattern ? typeof value === 'string' && pattern.test(value) : isEqual(value, wanted);
  if (sign === '<>') return (value) => !matches(value);

  // Text that looks like the number counts as equal to it, though not as unequal.
  if (typeof wanted !== 'number') return matches;
  return (value) => matches(typeof value === 'string' ? (numberIn(value, is1904) ?? null) : value);
}

/** The values of `block` in whose place each range meets its criterion. */
function where(context: Context, block: Block, pairs: (Block | Scalar)[]): Scalar[] {
  let places = block.values.map((_, index) => index);

  for (let at = 0; at < pairs.length; at += 2) {
    const { values, width, place } = pairs[at] as Block;
    if (!place || width !== block.width || values.length !== block.values.length) throw UNUSUAL;
    const meets = criterion(context, pairs[at + 1] as Scalar);
    places = places.filter((index) => meets(values[index] ?? null));
  }
  return places.map((index) => block.values[index] ?? null);
}

function totalWhere(total: Total): Functions[string] {
  return [
    'rre|re',
    function (block: Block, ...pairs: (Block | Scalar)[]) {
      return total(numbersOf([{ ...block, values: where(this, block, pairs) }]));
    },
  ];
}

function totalIf(total: Total): Functions[string] {
  return [
    'reR',
    function (tested: Block, wanted: Scalar, block: Block = tested) {
      return total(numbersOf([{ ...block, values: where(this, block, [tested, wanted]) }]));
    },
  ];
}

function countWhere(this: Context, ...pairs: (Block | Scalar)[]): number {
  const first = pairs[0] as Block;
  const found = where(this, { ...first, values: first.values.map((_, index) => index) }, pairs);
  if (first.isClipped && found.at(-1) === first.values.length - 1) throw UNUSUAL;
  return found.length;
}

function sumOfProducts(first: Block, ...others: Block[]): Scalar {
  const blocks = [first, ...others];
  if (others.some((each) => each.width !== first.width || heightOf(each) !== heightOf(first))) return VALUE;

  const factor = (value: Scalar | undefined): number => {
    if (value instanceof ErrorValue) throw value;
    return typeof value === 'number' ? value : 0;
  };
  return sum(
    first.values.map((_, index) => blocks.reduce((total, { values }) => total * factor(values[index]), 1)),
  );
}

function rank(value: number, block: Block, isRising = false): Scalar {
  const numbers = numbersOf([block]);
  return numbers.includes(value)
    ? numbers.filter((each) => (isRising ? each < value : each > value)).length + 1
    : NA;
}

function nth(direction: number) {
  return (block: Block, place: number): Scalar => {
    if (!Number.isInteger(place)) throw UNUSUAL;
    return place < 1 ? NUM : (sorted(numbersOf([block])).at(direction > 0 ? place - 1 : -place) ?? NUM);
  };
}

const SUBTOTALS: Record<number, string> = {
  1: 'AVERAGE',
  2: 'COUNT',
  3: 'COUNTA',
  4: 'MAX',
  5: 'MIN',
  6: 'PRODUCT',
  9: 'SUM',
};

/** It leaves out other subtotals, and from 101 on hidden rows. The file does not say which rows a filter hid. */
function subtotal(this: Context, kind: number, ...blocks: Block[]): Scalar {
  const kept = blocks.map((block) => {
    const { values, width, place } = block;
    if (!place) throw UNUSUAL;

    const isKept = (_: Scalar, index: number): boolean => {
      const row = place.grid.rows[place.area.top + Math.floor(index / width)];
      const isHidden = /hidden=.[1t]/.test(row?.attributes ?? '');
      if (isHidden && kind < 100) throw UNUSUAL;
      return (
        !isHidden && !/SUBTOTAL\(/i.test(row?.cells[place.area.left + (index % width)]?.formula?.text ?? '')
      );
    };
    return { ...block, values: values.filter(isKept) };
  });

  const run = TOTALS[SUBTOTALS[kind % 100] ?? '']?.[1];
  if (!run) throw UNUSUAL;
  return run.apply(this, kept as never[]) as Scalar;
}

function textsOf(blocks: Block[]): string[] {
  return blocks.flatMap(({ values }) => values.map(toText));
}

export const TOTALS: Functions = {
  SUM: over(sum),
  AVERAGE: over(average),
  MAX: over(largest),
  MIN: over(smallest),
  PRODUCT: over(product),
  MEDIAN: over(median),
  COUNT: ['r|r', count((value) => typeof value === 'number')],
  COUNTA: ['r|r', count((value) => value !== null)],
  COUNTBLANK: ['r', count((value) => value === null || value === '')],
  COUNTIF: ['re', countWhere],
  COUNTIFS: ['re|re', countWhere],
  SUMIF: totalIf(sum),
  AVERAGEIF: totalIf(average),
  SUMIFS: totalWhere(sum),
  AVERAGEIFS: totalWhere(average),
  MAXIFS: totalWhere(largest),
  MINIFS: totalWhere(smallest),
  SUMPRODUCT: ['a|a', sumOfProducts],
  SUBTOTAL: ['nr|r', subtotal],
  LARGE: ['rn', nth(-1)],
  SMALL: ['rn', nth(1)],
  RANK: ['nrB', rank],
  'RANK.EQ': ['nrB', rank],
  AND: ['r|r', (...blocks: Block[]) => truths(blocks).every(Boolean)],
  OR: ['r|r', (...blocks: Block[]) => truths(blocks).some(Boolean)],
  XOR: ['r|r', (...blocks: Block[]) => truths(blocks).filter(Boolean).length % 2 === 1],
  CONCAT: ['r|r', (...blocks: Block[]) => textsOf(blocks).join('')],
  TEXTJOIN: [
    'rbr|r',
    (glue: Block, skipsEmpty: boolean, ...blocks: Block[]) => {
      if (glue.values.length > 1) throw UNUSUAL;
      return textsOf(blocks)
        .filter((text) => text || !skipsEmpty)
        .join(textsOf([glue])[0]);
    },
  ],
};
