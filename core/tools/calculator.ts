import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { defineTool, ToolError } from './tool';

/** Also bounds how deep the parser can recurse. */
const MAX_LENGTH = 1000;

/** A double holds 15 digits for sure. The rest is noise, as in 0.1 + 0.2. */
const DIGITS = 15;

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z]\w*|\*\*|\S/gi;

const CONSTANTS = new Map([
  ['pi', Math.PI],
  ['e', Math.E],
]);

const ONE_ARGUMENT = 'abs sqrt cbrt exp log2 log10 sin cos tan asin acos atan floor ceil round'.split(' ');

const FUNCTIONS = new Map<string, { arity?: number; apply(...values: number[]): number }>([
  ...ONE_ARGUMENT.map((name) => [name, { arity: 1, apply: Math[name as 'abs'] }] as const),
  ['ln', { arity: 1, apply: Math.log }],
  ['pow', { arity: 2, apply: Math.pow }],
  ['min', { apply: Math.min }],
  ['max', { apply: Math.max }],
]);

const POWER = { rank: 4, apply: Math.pow };
const SIGN_RANK = 3;

const OPERATORS = new Map<string, { rank: number; apply(a: number, b: number): number }>([
  ['+', { rank: 1, apply: (a, b) => a + b }],
  ['-', { rank: 1, apply: (a, b) => a - b }],
  ['*', { rank: 2, apply: (a, b) => a * b }],
  ['/', { rank: 2, apply: (a, b) => a / b }],
  ['%', { rank: 2, apply: (a, b) => a % b }],
  ['^', POWER],
  ['**', POWER],
]);

export const calculator = defineTool({
  name: 'calculator',
  description: `Calculate arithmetic: + - * / % ^, brackets, pi, e, and ${[...FUNCTIONS.keys()].join(', ')}.`,
  schema: z.object({ expression: z.string().min(1).max(MAX_LENGTH) }),
  isParallel: true,
  label: phrase('tool.calculator'),
  subject: ({ expression }) => expression,
  effects: () => ({}),

  run({ expression }) {
    const value = evaluate(expression.toLowerCase().match(TOKEN) ?? []);
    if (!Number.isFinite(value))
      throw new ToolError('The result is not a finite number. Is something divided by zero?');
    return { output: format(value) };
  },
});

function format(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);

  // Written out, a large number would end in zeros that pass for exact digits.
  const rounded = Number(value.toPrecision(DIGITS));
  return Math.abs(rounded) >= 10 ** DIGITS ? rounded.toExponential() : String(rounded);
}

/** Precedence climbing. The text is never run as code. */
function evaluate(tokens: string[]): number {
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  const unexpected = (wanted: string): ToolError =>
    new ToolError(`Expected ${wanted}, but found ${tokens[0] ? `"${tokens[0]}"` : 'the end'}.`);

  function expression(minRank: number): number {
    let value = operand();

    for (;;) {
      const next = OPERATORS.get(tokens[0] ?? '');
      if (!next || next.rank < minRank) return value;

      tokens.shift();
      value = next.apply(value, expression(next === POWER ? next.rank : next.rank + 1));
    }
  }

  function bracketed(arity?: number): number[] {
    if (!take('(')) throw unexpected('"("');
    const values = [expression(0)];
    while (values.length !== arity && take(',')) values.push(expression(0));

    if (arity && values.length < arity) throw unexpected('","');
    if (!take(')')) throw unexpected('")"');
    return values;
  }

  function operand(): number {
    if (take('-')) return -expression(SIGN_RANK);
    if (take('+')) return expression(SIGN_RANK);
    if (tokens[0] === '(') return bracketed(1)[0] ?? NaN;

    const token = tokens[0] ?? '';
    const called = FUNCTIONS.get(token);
    const value = /^\.?\d/.test(token) ? Number(token) : CONSTANTS.get(token);
    if (!called && value === undefined) throw unexpected('a number');

    tokens.shift();
    return called ? called.apply(...bracketed(called.arity)) : (value ?? NaN);
  }

  const result = expression(0);
  if (tokens.length > 0) throw unexpected('an operator');
  return result;
}
