import type { Place } from '../edit/book';
import { FormulaFault, functionName, tokensOf, type Token } from './tokens';
import { errorOf, type Block, type Scalar } from './values';

export type Node =
  /** `null` is an argument that was left out. */
  | { kind: 'constant'; value: Scalar }
  | { kind: 'list'; block: Block }
  | ({ kind: 'cells' } & Place)
  /** An operator is a call too. */
  | { kind: 'call'; name: string; given: Node[] }
  /** What we cannot calculate. `isBlind` is set where we do not even know which cells it reads. */
  | { kind: 'unknown'; reason: string; given: Node[]; isBlind?: boolean };

/** The operators between two values, from the loosest. A sign binds tighter, so that -2^2 is 4. */
const LEVELS = [['=', '<>', '<', '>', '<=', '>='], ['&'], ['+', '-'], ['*', '/'], ['^']];
const LEVEL_OF = new Map(LEVELS.flatMap((symbols, level) => symbols.map((symbol) => [symbol, level])));

/** Excel allows 64 levels of functions. */
const MAX_DEPTH = 200;

/** `resolve` says what a reference, a name or a table's column stands for. */
export function parseFormula(formula: string, resolve: (token: Token) => Node): Node {
  const parser = new Parser(tokensOf(formula), resolve);
  const node = parser.expression();
  parser.expect(undefined);
  return node;
}

function call(name: string, ...given: Node[]): Node {
  return { kind: 'call', name, given };
}

class Parser {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly tokens: Token[],
    private readonly resolve: (token: Token) => Node,
  ) {}

  expression(lowest = 0): Node {
    if (++this.depth > MAX_DEPTH) throw new FormulaFault('is nested too deeply');

    let node = this.signed();
    for (let level; (level = LEVEL_OF.get(this.peek()?.text ?? '') ?? -1) >= lowest;)
      node = call(this.next().text, node, this.expression(level + 1));

    this.depth--;
    return node;
  }

  expect(symbol: string | undefined): void {
    const found = this.peek()?.text;
    if (found === ';') throw new FormulaFault('needs commas between its arguments, not semicolons');
    if (found !== symbol) throw new FormulaFault(found ? `has an unexpected ${found}` : `lacks a ${symbol}`);
    this.at++;
  }

  private peek(): Token | undefined {
    if (this.tokens[this.at]?.kind === 'space') this.at++;
    return this.tokens[this.at];
  }

  private next(): Token {
    const token = this.peek();
    if (!token) throw new FormulaFault('ends too early');
    this.at++;
    return token;
  }

  private takes(symbol: string): boolean {
    const isThere = this.peek()?.text === symbol;
    if (isThere) this.at++;
    return isThere;
  }

  private signed(): Node {
    if (this.takes('-')) return call('negate', this.signed());
    if (this.takes('+')) return this.signed();

    let node = this.range();
    while (this.takes('%')) node = call('/', node, { kind: 'constant', value: 100 });
    return node;
  }

  private range(): Node {
    const node = this.operand();
    if (this.takes(':'))
      return { kind: 'unknown', reason: 'a calculated range', given: [node, this.range()], isBlind: true };

    const isIntersection = node.kind === 'cells' && /^(cells|name|table)$/.test(this.peek()?.kind ?? '');
    return isIntersection
      ? { kind: 'unknown', reason: 'a space between ranges', given: [node, this.range()] }
      : node;
  }

  private operand(): Node {
    const token = this.next();
    const { kind, text } = token;

    if (kind === 'string') return { kind: 'constant', value: text.slice(1, -1).replaceAll('""', '"') };
    if (kind === 'number') return { kind: 'constant', value: Number(text) };
    if (kind === 'error') return { kind: 'constant', value: errorOf(text.toUpperCase().replace(/!.*/, '!')) };
    if (/^(true|false)$/i.test(text)) return { kind: 'constant', value: /^true$/i.test(text) };
    if (text === '{') return this.list();

    if (kind === 'call') {
      const node = call(functionName(token), ...this.items());
      return this.takes('(') ? call('LAMBDA', node, ...this.items()) : node;
    }
    if (text === '(') {
      const [first, ...more] = this.items();
      if (!first) throw new FormulaFault('has empty brackets');
      return more.length > 0
        ? { kind: 'unknown', reason: 'a list of ranges', given: [first, ...more] }
        : first;
    }
    if (kind === 'symbol') throw new FormulaFault(`has an unexpected ${text}`);
    return this.resolve(token);
  }

  /** Up to the closing bracket. */
  private items(): Node[] {
    if (this.takes(')')) return [];

    const items: Node[] = [];
    do
      items.push(
        /^[,)]$/.test(this.peek()?.text ?? '') ? { kind: 'constant', value: null } : this.expression(),
      );
    while (this.takes(','));
    this.expect(')');
    return items;
  }

  private list(): Node {
    const rows: Scalar[][] = [];
    do {
      const row: Scalar[] = [];
      do {
        const isNegative = this.takes('-');
        const node = this.peek()?.text === '{' ? undefined : this.operand();
        if (node?.kind !== 'constant') throw new FormulaFault('may have only plain values within { }');
        row.push(isNegative ? -Number(node.value) : node.value);
      } while (this.takes(','));
      rows.push(row);
    } while (this.takes(';'));
    this.expect('}');

    const width = rows[0]?.length ?? 1;
    if (rows.some(({ length }) => length !== width))
      throw new FormulaFault('has rows of different lengths within { }');
    return { kind: 'list', block: { values: rows.flat(), width } };
  }
}
