import { wildcards } from './single-values';
import {
  compare,
  heightOf,
  isEqual,
  NA,
  REF,
  UNUSUAL,
  VALUE,
  type Block,
  type Functions,
  type Scalar,
  type Value,
} from './values';

/** Many formulas look into one table, so its first column and row, and whether they are in order, are worked out once. */
const lines = new WeakMap<Block, Scalar[][]>();
const orders = new WeakMap<Scalar[], Map<string, number[]>>();
const indexes = new WeakMap<Scalar[], Map<Scalar, number>>();

function cached<Key extends object, Made>(cache: WeakMap<Key, Made>, key: Key, make: () => Made): Made {
  const made = cache.get(key) ?? make();
  cache.set(key, made);
  return made;
}

function exactly(wanted: Scalar, values: Scalar[], hasWildcards = true): number {
  if (wanted === null) return -1;
  if (hasWildcards && typeof wanted === 'string' && /[*?~]/.test(wanted)) {
    const pattern = new RegExp(`^${wildcards(wanted)}$`, 'is');
    return values.findIndex((value) => typeof value === 'string' && pattern.test(value));
  }

  const keyOf = (value: Scalar): Scalar => (typeof value === 'string' ? value.toLowerCase() : value);
  const index = cached(
    indexes,
    values,
    () => new Map(values.map((value, at) => [keyOf(value), at] as const).reverse()),
  );
  const found = index.get(keyOf(wanted)) ?? -1;
  if (
    found < 0 &&
    typeof wanted === 'number' &&
    !Number.isInteger(wanted) &&
    values.some((value) => isEqual(value, wanted))
  )
    throw UNUSUAL;
  return found;
}

/** The last that is not beyond `wanted`. Among values that are out of order, the answer depends on how a program searches. */
function nearest(wanted: Scalar, values: Scalar[], direction: number): number {
  if (wanted === null) throw UNUSUAL;

  const known = cached(orders, values, () => new Map<string, number[]>());
  const key = `${typeof wanted}${direction}`;
  const places =
    known.get(key) ?? values.flatMap((value, index) => (typeof value === typeof wanted ? [index] : []));
  const valueAt = (at: number): Scalar => values[places[at] ?? 0] ?? null;
  if (
    !known.has(key) &&
    places.some((_, at) => at > 0 && compare(valueAt(at - 1), valueAt(at)) * direction > 0)
  )
    throw UNUSUAL;
  known.set(key, places);

  return places.findLast((_, at) => compare(valueAt(at), wanted) * direction <= 0) ?? -1;
}

function lineOf(block: Block): Scalar[] {
  if (block.width > 1 && heightOf(block) > 1) throw UNUSUAL;
  return block.values;
}

function inTable(isVertical: boolean) {
  return (wanted: Scalar, table: Block, number: number, isNear = true): Scalar => {
    const { values, width } = table;
    const [column = [], row = []] = cached(lines, table, () => [
      values.filter((_, index) => index % width === 0),
      values.slice(0, width),
    ]);
    const line = isVertical ? column : row;
    const found = isNear ? nearest(wanted, line, 1) : exactly(wanted, line);
    const offset = Math.trunc(number) - 1;

    if (found < 0) return NA;
    if (offset < 0) return VALUE;
    if (offset >= (isVertical ? width : heightOf(table))) return REF;
    return values[isVertical ? found * width + offset : offset * width + found] ?? null;
  };
}

/** Rows and columns count from 1, and 0 is all of them. */
function partOf(block: Block, row: number, column: number): Value {
  const { values, width, place, isClipped } = block;
  if (row < 0 || column < 0) return VALUE;
  if (row > heightOf(block) && isClipped) throw UNUSUAL;
  if (row > heightOf(block) || column > width) return REF;

  const rows = row ? values.slice((row - 1) * width, row * width) : values;
  const area = place && { ...place.area };
  if (area && row) area.top = area.bottom = area.top + row - 1;
  if (area && column) area.left = area.right = area.left + column - 1;

  return {
    values: column ? rows.filter((_, index) => index % width === column - 1) : rows,
    width: column ? 1 : width,
    place: area && place && { grid: place.grid, area },
    isClipped: isClipped && !row,
  };
}

function index(block: Block, row: number, column?: number, areaNumber = 1): Value {
  if (areaNumber !== 1 || (column === undefined && block.width > 1 && heightOf(block) > 1)) throw UNUSUAL;
  if (column === undefined && heightOf(block) === 1) return partOf(block, 1, Math.trunc(row));
  return partOf(block, Math.trunc(row), Math.trunc(column ?? 1));
}

function match(wanted: Scalar, block: Block, kind = 1): Scalar {
  const found = kind === 0 ? exactly(wanted, lineOf(block)) : nearest(wanted, lineOf(block), Math.sign(kind));
  return found < 0 ? NA : found + 1;
}

function lookup(wanted: Scalar, keys: Block, results = keys): Scalar {
  if (lineOf(keys).length !== lineOf(results).length) throw UNUSUAL;
  const found = nearest(wanted, keys.values, 1);
  return found < 0 ? NA : (results.values[found] ?? null);
}

function newMatch(wanted: Scalar, keys: Block, mode: number, direction: number): number {
  if (wanted === null || direction !== 1 || (mode !== 0 && mode !== 2)) throw UNUSUAL;
  return exactly(wanted, lineOf(keys), mode === 2);
}

function newLookup(
  wanted: Scalar,
  keys: Block,
  results: Block,
  otherwise: Scalar = NA,
  mode = 0,
  direction = 1,
): Value {
  const isVertical = keys.width === 1;
  if (keys.values.length !== (isVertical ? heightOf(results) : results.width)) throw UNUSUAL;

  const found = newMatch(wanted, keys, mode, direction) + 1;
  if (found === 0 && otherwise === null) throw UNUSUAL;
  if (found === 0) return otherwise;
  return isVertical ? partOf(results, found, 0) : partOf(results, 0, found);
}

export const LOOKUPS: Functions = {
  VLOOKUP: ['vrnB', inTable(true)],
  HLOOKUP: ['vrnB', inTable(false)],
  INDEX: ['anNN', index],
  MATCH: ['vrN', match],
  LOOKUP: ['vaA', lookup],
  XLOOKUP: ['vaaENN', newLookup],
  XMATCH: [
    'vaNN',
    (wanted: Scalar, keys: Block, mode = 0, direction = 1) =>
      newMatch(wanted, keys, mode, direction) + 1 || NA,
  ],
};
