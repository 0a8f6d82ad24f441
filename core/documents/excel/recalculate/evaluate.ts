import { DAYS_TO_1904 } from '../cells';
import type { Place } from '../edit/book';
import { MAX_COLUMNS, MAX_ROWS, type Address } from '../formula';
import { FUNCTIONS, kindAt, takesCount } from './functions';
import type { Node } from './syntax';
import {
  ErrorValue,
  heightOf,
  isBlock,
  NUM,
  REF,
  toBoolean,
  toNumber,
  toText,
  Unsure,
  UNUSUAL,
  VALUE,
  type Block,
  type Context,
  type Definition,
  type Scalar,
  type Value,
} from './values';

export const MAX_BLOCK_CELLS = 5_000_000;
const MAX_TEXT_LENGTH = 32_767;

export const SPILLS = new Unsure('results that fill several cells');
const ONE_OF_RANGE = new Unsure('a range where one value is expected');
const WHOLE_COLUMN = new Unsure('arithmetic on whole columns');

/** These ask where cells are, and not what they hold. */
export const OF_PLACE = /^(ROW|COLUMN|ROWS|COLUMNS|OFFSET)$/;

export interface Setting extends Context, Address {
  isArrayFormula: boolean;
  read(place: Place): Block;
}

const unsure = new Map<string, Unsure>();

/** Making an error is slow, and a whole column may fail for one reason. */
function unsureOf(reason: string): Unsure {
  const made = unsure.get(reason) ?? new Unsure(reason);
  if (unsure.size < 1000) unsure.set(reason, made);
  return made;
}

/** A formula's value. Throws `Unsure`, and whatever `read` throws. */
export function evaluate(node: Node, setting: Setting): Scalar {
  const value = valueOf(node, setting, setting.isArrayFormula);
  if (isBlock(value) && value.values.length > 1) throw setting.isArrayFormula ? SPILLS : ONE_OF_RANGE;
  return (isBlock(value) ? value.values[0] : value) ?? 0;
}

function valueOf(node: Node, setting: Setting, isInArray: boolean): Value {
  if (node.kind === 'constant') return node.value;
  if (node.kind === 'list') return node.block;
  if (node.kind === 'cells') return setting.read(node);
  if (node.kind === 'unknown') throw unsureOf(node.reason);

  const { name } = node;
  if (OF_PLACE.test(name)) return ofPlace(name, node.given, setting, isInArray);

  const definition = FUNCTIONS.get(name);
  if (!definition || !takesCount(definition, node.given.length))
    throw unsureOf(name === 'sheets' ? 'a range across sheets' : `the function ${name}`);

  // SUM(Jan:Mar!B2) is SUM(Jan!B2,Feb!B2,Mar!B2).
  const nodes =
    definition.takes === 'r|r'
      ? node.given.flatMap((each) => (each.kind === 'call' && each.name === 'sheets' ? each.given : [each]))
      : node.given;
  const isCovered = name.startsWith('IF') ? setting.isArrayFormula : isInArray;
  const given = nodes.map((each, index) =>
    valueOf(each, setting, isCovered || kindAt(definition, index) === 'a'),
  );

  const lifted = given.filter(
    (each, index): each is Block =>
      isBlock(each) && each.values.length > 1 && !'ra'.includes(kindAt(definition, index)),
  );
  if (lifted.length === 0) return run(definition, given, setting);
  if (!isCovered && lifted.some(({ place }) => place)) throw ONE_OF_RANGE;
  return forEachCell(definition, given, lifted, setting);
}

/** Calls a function for each cell of the ranges that it got in place of single values. */
function forEachCell(definition: Definition, given: Value[], lifted: Block[], setting: Setting): Block {
  const width = Math.max(...lifted.map((each) => each.width));
  const height = Math.max(...lifted.map(heightOf));
  const fits = (block: Block): boolean =>
    [1, width].includes(block.width) && [1, height].includes(heightOf(block));
  if (lifted.some(({ isClipped }) => isClipped)) throw WHOLE_COLUMN;
  if (!lifted.every(fits) || width * height > MAX_BLOCK_CELLS) throw UNUSUAL;

  const isLifted = given.map(
    (each, index) => isBlock(each) && lifted.includes(each) && !'ra'.includes(kindAt(definition, index)),
  );
  const values = Array.from({ length: width * height }, (_, at) => {
    const own = given.map((each, index) => {
      if (!isLifted[index] || !isBlock(each)) return each;
      return (
        each.values[(Math.floor(at / width) % heightOf(each)) * each.width + ((at % width) % each.width)] ??
        null
      );
    });

    const value = run(definition, own, setting);
    if (isBlock(value) && value.values.length > 1) throw UNUSUAL;
    return isBlock(value) ? (value.values[0] ?? null) : value;
  });
  return { values, width };
}

function run(definition: Definition, given: Value[], setting: Setting): Value {
  try {
    const converted = given.map((each, index) => convert(each, kindAt(definition, index), setting));
    const value = definition.run.apply(setting, converted as never[]);
    if (typeof value === 'string' && value.length > MAX_TEXT_LENGTH) return VALUE;
    return typeof value === 'number' && !Number.isFinite(value) ? NUM : value;
  } catch (error) {
    if (error instanceof ErrorValue) return error;
    throw error;
  }
}

function convert(value: Value, kind: string, { is1904 }: Context): Value {
  if (kind === 'r' || kind === 'a') {
    if (value === REF) throw value;
    return isBlock(value) ? value : { values: [value], width: 1, isLiteral: true };
  }

  const one = isBlock(value) ? (value.values[0] ?? null) : value;
  if (kind === 'n') return toNumber(one, is1904);
  if (kind === 'd') return toNumber(one, is1904) + (is1904 ? DAYS_TO_1904 : 0);
  if (kind === 't') return toText(one);
  if (kind === 'b') return toBoolean(one);
  if (kind === 'v' && one instanceof ErrorValue) throw one;
  return one;
}

function ofPlace(name: string, [first, ...rest]: Node[], setting: Setting, isInArray: boolean): Value {
  if (!first && (name === 'ROW' || name === 'COLUMN')) return name === 'ROW' ? setting.row : setting.column;
  if (first?.kind !== 'cells') throw unsureOf(`the function ${name}`);

  const { top, left, bottom, right } = first.area;
  const [rows, columns] = [bottom - top + 1, right - left + 1];
  if (name === 'ROWS') return rows;
  if (name === 'COLUMNS') return columns;

  if (name !== 'OFFSET') {
    const [start, length] = name === 'ROW' ? [top, rows] : [left, columns];
    if (length > 1 && !isInArray) throw ONE_OF_RANGE;
    if (length === MAX_ROWS) throw WHOLE_COLUMN;
    return {
      values: Array.from({ length }, (_, index) => start + index),
      width: name === 'ROW' ? 1 : length,
    };
  }

  const [down = 0, across = 0, height = rows, width = columns] = rest.map((each) => {
    if (each.kind === 'constant' && each.value === null) return undefined;
    const number = evaluate(each, setting);
    if (typeof number !== 'number') throw UNUSUAL;
    return Math.trunc(number);
  });
  if (height < 1 || width < 1) throw UNUSUAL;

  const area = {
    top: top + down,
    left: left + across,
    bottom: top + down + height - 1,
    right: left + across + width - 1,
  };
  const isOnSheet = area.top >= 1 && area.left >= 1 && area.bottom <= MAX_ROWS && area.right <= MAX_COLUMNS;
  return isOnSheet ? setting.read({ grid: first.grid, area }) : REF;
}
