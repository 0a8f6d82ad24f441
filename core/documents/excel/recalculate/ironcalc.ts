import { initSync, Model } from '@ironcalc/wasm';
import engine from '@ironcalc/wasm/wasm_bg.wasm?url&inline';
import { DAYS_TO_1904 } from '../cells';
import { FIRST_SURE_DAY } from '../edit/typed-text';
import { columnName } from '../formula';
import { dayIn } from './single-values';
import { isBlock, numbersOf, UNUSUAL, type Block, type Context, type Functions } from './values';
import { inlinedBytes } from '../../../files/inline-file';

/**
 * The functions of finance, statistics and the calendar that IronCalc works out for us, by what they take. It gets plain
 * numbers only, never a whole formula: version 0.8 gives wrong answers to everyday ones, such as `ROUNDUP(1.1,2)`,
 * `SUMPRODUCT(--(A1:A9>1))`, and `COUNTIF` or `MATCH` over empty cells.
 */
const BORROWED: Record<string, string> = {
  nnnNN: 'PMT FV PV NPER',
  nnnNNN: 'RATE',
  nnnnNN: 'IPMT PPMT',
  nnnnnn: 'CUMIPMT CUMPRINC',
  'nr|r': 'NPV',
  rN: 'IRR',
  nrr: 'XNPV FORECAST FORECAST.LINEAR',
  rrN: 'XIRR',
  n: 'SIN COS TAN ASIN ACOS ATAN RADIANS DEGREES FACT NORM.S.INV',
  nn: 'EFFECT NOMINAL COMBIN',
  nnn: 'SLN NORM.INV',
  nnnn: 'SYD NORM.DIST',
  'r|r': 'STDEV STDEV.S STDEV.P STDEVP VAR VAR.S VAR.P VARP GEOMEAN SUMSQ',
  rn: 'PERCENTILE PERCENTILE.INC QUARTILE QUARTILE.INC',
  rr: 'CORREL SLOPE INTERCEPT RSQ',
  d: 'ISOWEEKNUM',
  dN: 'WEEKNUM',
  ddN: 'YEARFRAC',
  ddt: 'DATEDIF',
  ddR: 'NETWORKDAYS',
  dnR: 'WORKDAY',
};

let isLoaded = false;

function calculate(
  context: Context,
  name: string,
  takes: string,
  given: (Block | number | string)[],
): number {
  if (!isLoaded) initSync({ module: inlinedBytes(engine) });
  isLoaded = true;

  const isOfDays = takes.startsWith('d');
  if (given.some((each, index) => takes[index] === 'd' && Number(each) < FIRST_SURE_DAY)) throw UNUSUAL;
  // Excel puts the two days in order before it rounds the ends of months, and IronCalc does not.
  if (name === 'YEARFRAC' && Number(given[0]) > Number(given[1]))
    given.splice(0, 2, ...given.slice(0, 2).reverse());

  const model = new Model('', 'en', 'UTC', 'en');
  try {
    model.pauseEvaluation();
    const written = given.map((each, index) => {
      if (typeof each === 'string' && !/^[YMD]$|^YM$/i.test(each)) throw UNUSUAL;
      if (!isBlock(each)) return JSON.stringify(each);

      // Where two ranges are read in pairs, a gap in one would shift the other.
      const numbers = numbersOf([each]);
      if (numbers.length === 0 || (takes.includes('rr') && numbers.length < each.values.length))
        throw UNUSUAL;

      const days = isOfDays && context.is1904 ? DAYS_TO_1904 : 0;
      for (const [row, number] of numbers.entries())
        model.setUserInput(0, row + 1, index + 2, String(number + days));
      return `${columnName(index + 2)}1:${columnName(index + 2)}${numbers.length}`;
    });

    // As text, the number comes with all its digits.
    model.setUserInput(0, 1, 1, `=${name}(${written.join(',')})&""`);
    model.evaluate();
    const result = Number(model.getFormattedCellValue(0, 1, 1));
    if (!Number.isFinite(result)) throw UNUSUAL;
    return name === 'WORKDAY' ? dayIn(context, result) : result;
  } finally {
    model.free();
  }
}

export const IRONCALC: Functions = Object.fromEntries(
  Object.entries(BORROWED).flatMap(([takes, names]) =>
    names.split(' ').map((name) => [
      name,
      [
        takes,
        function (this: Context, ...given: (Block | number | string)[]) {
          return calculate(this, name, takes, given);
        },
      ],
    ]),
  ),
);
