export type Value = string | null | Value[];

export interface RuleCall {
  line: number;
  name: string;
  positional: Value[];
  named: Map<string, Value>;
}

interface Token {
  text: string;
  line: number;
}

const MAX_DEPTH = 8;

/** Each use of a variable counts in full, or a few lines could double a list until memory ran out. */
const MAX_WORK = 2_000_000;

const STRING =
  /r?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*')/;
const TOKEN = new RegExp(`#.*|\\\\\\n|${STRING.source}|\\w+|[^ \\t]`, 'g');

const ESCAPES: Record<string, string | undefined> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  '"': '"',
  "'": "'",
};

/**
 * Reads the part of Starlark that files of rules are written in: calls, and variables that hold texts and lists.
 * It runs nothing. Of every other statement, such as a loop, it gives the line.
 */
export function readCalls(source: string): { calls: RuleCall[]; unread: number[] } {
  const reader = new Reader();
  const calls: RuleCall[] = [];
  const unread: number[] = [];

  for (const tokens of statementsOf(source.replace(/\r\n?/g, '\n'))) {
    const line = tokens[0]?.line ?? 1;
    try {
      const call = reader.statement(tokens.map(({ text }) => text));
      if (call) calls.push({ ...call, line });
    } catch {
      unread.push(line);
    }
  }
  return { calls, unread };
}

function statementsOf(source: string): Token[][] {
  const statements: Token[][] = [[]];
  let [line, depth] = [1, 0];

  for (const [text] of source.matchAll(TOKEN)) {
    if (/^[([{]$/.test(text)) depth++;
    if (/^[)\]}]$/.test(text)) depth--;

    if (depth <= 0 && (text === '\n' || text === ';')) statements.push([]);
    else if (!/^(#|\\?\n)/.test(text)) statements.at(-1)?.push({ text, line });
    line += text.split('\n').length - 1;
  }
  return statements.filter((tokens) => tokens.length > 0);
}

/** Its methods throw at whatever they do not understand. */
class Reader {
  private readonly variables = new Map<string, Value>();
  /** The rest of the statement, last first. */
  private rest: string[] = [];
  private work = 0;

  statement(tokens: string[]): Omit<RuleCall, 'line'> | undefined {
    this.rest = tokens.toReversed();
    const name = this.nameBefore('=');
    const isCall = name === undefined && /^\w+$/.test(tokens[0] ?? '');
    const call = isCall ? this.call() : undefined;

    if (name !== undefined) this.variables.set(name, this.sum(0));
    // A text by itself is a comment.
    else if (!isCall) this.sum(0);
    this.expect(this.rest.length === 0);
    return call;
  }

  private call(): Omit<RuleCall, 'line'> {
    const name = this.nameBefore('(');
    this.expect(name !== undefined);

    const [positional, named] = [[] as Value[], new Map<string, Value>()];
    this.eachUntil(')', () => {
      const key = this.nameBefore('=');
      if (key === undefined) positional.push(this.sum(0));
      else named.set(key, this.sum(0));
    });
    return { name, positional, named };
  }

  private sum(depth: number): Value {
    let total = this.term(depth);
    while (this.takes('+')) {
      const next = this.term(depth);
      if (Array.isArray(total) && Array.isArray(next)) for (const item of next) total.push(item);
      else {
        this.expect(typeof total === 'string' && typeof next === 'string');
        total += next;
      }
    }
    return total;
  }

  private term(depth: number): Value {
    this.expect(depth < MAX_DEPTH && this.work < MAX_WORK);
    if (this.takes('None')) return null;
    if (this.takes('[')) {
      const items: Value[] = [];
      this.eachUntil(']', () => items.push(this.sum(depth + 1)));
      return items;
    }

    const token = this.rest.pop() ?? '';
    const known = this.variables.get(token);
    if (known !== undefined) {
      this.work += JSON.stringify(known).length;
      return structuredClone(known);
    }

    const [, raw, , body] = /^(r?)("""|'''|"|')([^]*)\2$/.exec(token) ?? [];
    this.expect(body !== undefined);
    return raw ? body : body.replace(/\\(u[\da-f]{4}|[^])/gi, (_, code: string) => this.escaped(code));
  }

  private escaped(code: string): string {
    const text = code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : ESCAPES[code];
    this.expect(text !== undefined);
    return text;
  }

  private eachUntil(end: string, read: () => unknown): void {
    while (!this.takes(end)) {
      read();
      this.expect(this.takes(',') || this.rest.at(-1) === end);
    }
  }

  /** Takes a name and this mark, if they come next. */
  private nameBefore(mark: string): string | undefined {
    const isNext = this.rest.at(-2) === mark && /^\w+$/.test(this.rest.at(-1) ?? '');
    return isNext ? this.rest.splice(-2)[1] : undefined;
  }

  private takes(token: string): boolean {
    return this.rest.at(-1) === token && this.rest.pop() !== undefined;
  }

  private expect(isSo: boolean): asserts isSo {
    if (!isSo) throw new SyntaxError('This is more than a plain statement');
  }
}
