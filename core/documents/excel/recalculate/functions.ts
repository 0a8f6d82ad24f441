import { IRONCALC } from './ironcalc';
import { LOOKUPS } from './lookups';
import { BASIC, DATES, TEXT } from './single-values';
import type { Node } from './syntax';
import { TOTALS } from './totals';
import type { Definition } from './values';

export const FUNCTIONS = new Map<string, Definition>(
  Object.entries({ ...BASIC, ...TEXT, ...DATES, ...TOTALS, ...LOOKUPS, ...IRONCALC }).map(
    ([name, [takes, run]]) => [name, { takes, run }],
  ),
);

/** Of those that we do not calculate, the ones that give several values. */
const SPILLING =
  /^(FILTER|UNIQUE|SORT|SORTBY|SEQUENCE|RANDARRAY|TRANSPOSE|TEXTSPLIT|[VH]STACK|TO(COL|ROW)|WRAP(COL|ROW)S|TAKE|DROP|EXPAND|CHOOSE(COL|ROW)S|MAKEARRAY|MAP|SCAN|BY(COL|ROW)|(GROUP|PIVOT)BY|MMULT|MINVERSE|FREQUENCY|LINEST|TREND|GROWTH|MODE\.MULT|ANCHORARRAY|LET|LAMBDA)$/;

/** What a function takes at a place among its arguments, as a small letter. */
export function kindAt({ takes }: Definition, index: number): string {
  const split = takes.indexOf('|');
  const at = split < 0 || index < split ? index : split + 1 + ((index - split) % (takes.length - split - 1));
  return takes.charAt(at).toLowerCase();
}

export function takesCount({ takes }: Definition, count: number): boolean {
  const [fixed = '', repeated = ''] = takes.split('|');
  if (count > fixed.length) return (count - fixed.length) % repeated.length === 0;
  return count >= fixed.replace(/[A-Z]/g, '').length;
}

export interface Shape {
  /** Whether it gives several values. */
  isMany: boolean;
  /** Whether it works through a range cell by cell, which Excel does only in an array formula. */
  needsArray: boolean;
}

export function shapeOf(node: Node, isInArray = false): Shape {
  if (node.kind === 'cells')
    return {
      isMany: node.area.top < node.area.bottom || node.area.left < node.area.right,
      needsArray: false,
    };
  if (node.kind !== 'call') return { isMany: node.kind === 'list', needsArray: false };

  const { name, given } = node;
  const definition = FUNCTIONS.get(name);
  const isCovered = isInArray && !name.startsWith('IF');
  const shape = { isMany: SPILLING.test(name), needsArray: SPILLING.test(name) };

  for (const [index, each] of given.entries()) {
    const unknownKind = /^(ROW|COLUMN)$/.test(name) ? 'v' : 'r';
    const kind = definition ? kindAt(definition, index) : unknownKind;
    const { isMany, needsArray } = shapeOf(each, isCovered || kind === 'a');
    const isLifted = isMany && kind !== 'r' && kind !== 'a';
    shape.isMany ||= isLifted;
    shape.needsArray ||= needsArray || (isLifted && !isCovered);
  }

  const [, keys, results] = given;
  const isTable = (each: Node | undefined): boolean =>
    each?.kind === 'cells' && each.area.top < each.area.bottom && each.area.left < each.area.right;
  if (name === 'XLOOKUP' && keys && isTable(results)) shape.isMany = true;
  if (name === 'INDEX' && given.slice(1).some((each) => each.kind === 'constant' && !each.value))
    shape.isMany = true;
  return shape;
}
