import { isObject, parseJson, type JsonObject } from '../../model/json';

export interface WrittenCall {
  name: string;
  args: JsonObject;
}

/** How one family writes a call. `head` captures the tool's name. */
interface Form {
  head: RegExp;
  read(markup: Cursor): unknown;
  tail?: RegExp;
}

/** White space, and the tokens around calls that say nothing themselves. */
const WRAPPING = anyOf(
  /\s+|(?:\]<\]minimax\[>\[)?<\/?(?:\w+:)?(?:tool_calls?|TOOLCALL|function_calls)>/,
  /<\/?[｜|]+DSML[｜|]+ ?(?:tool_|function_)?calls>|<[｜|](?:tool▁calls?▁(?:begin|end)|end▁of▁sentence)[｜|]>/,
  /<\|tool_call(?:s_section)?(?:_begin|_start|_end)?\|?>|<tool_call\|>|<(?:start|end)_function_call>/,
  /<\|(?:python_(?:tag|start|end)|eo[mt]_id|(?:START|END)_ACTION|call|end_of_msg)\|>|\[TOOL_CALLS\]/,
  /<\|(?:open|close)\|>(?:tools|message)<\|sep\|>|<\|start\|>assistant|<\|channel\|>\w+/,
);

const FORMS: Form[] = [
  // DeepSeek V3 and R1, then V3.1.
  { head: /function<[｜|]tool▁sep[｜|]>([\w.-]+)\s*```json/, read: readJson, tail: /\s*```/ },
  { head: /([\w.-]+)<[｜|]tool▁sep[｜|]>/, read: readJson },
  // Kimi K2, Mistral, gpt-oss and Llama 3.1.
  { head: /([\w.-]+)(?::\w+)?\s*<\|tool_call_argument_begin\|>/, read: readJson },
  { head: /([\w.-]+)(?:\[CALL_ID\]\w+)?\[ARGS\]/, read: readJson },
  { head: /to=([\w.-]+)(?:<\|channel\|>\w+)? ?(?:<\|constrain\|>)?(?:json)?<\|message\|>/, read: readJson },
  { head: /<function=([\w.-]+)>(?=\s*\{)/, read: readJson, tail: /\s*<\/function>/ },

  // Qwen3-Coder and later, Nemotron and Seed. The template puts each value on lines of its own.
  {
    head: /<function=([\w.-]+)>/,
    read: tagged(/<parameter=(?<key>[\w.-]+)>\n?/, /\n?<\/parameter>/),
    tail: /\s*<\/function>/,
  },
  // DeepSeek V3.2 and later, MiniMax M2, and those that imitate Claude.
  {
    head: /<(?:[｜|]+DSML[｜|]+ ?|\w+:)?invoke name="([\w.-]+)">/,
    read: tagged(
      /<(?:[｜|]+DSML[｜|]+ ?|\w+:)?parameter name="(?<key>[\w.-]+)"(?: string="(?:true|(?<json>false))")?>/,
      /<\/(?:[｜|]+DSML[｜|]+ ?|\w+:)?parameter>/,
    ),
    tail: /\s*<\/(?:[｜|]+DSML[｜|]+ ?|\w+:)?invoke>/,
  },
  // MiniMax M3, unless its arguments are nested.
  {
    head: /\]<\]minimax\[>\[<invoke name="([\w.-]+)">/,
    read: tagged(/\]<\]minimax\[>\[<(?<key>[\w.-]+)>/, /\]<\]minimax\[>\[<\/[\w.-]+>/),
    tail: /\s*\]<\]minimax\[>\[<\/invoke>/,
  },
  // Kimi K3.
  {
    head: /<\|open\|>call tool="([\w.-]+)"(?: index="\d+")?<\|sep\|>/,
    read: tagged(
      /<\|open\|>argument key="(?<key>[\w.-]+)" type="(?:string|(?<json>\w+))"<\|sep\|>/,
      /<\|close\|>argument<\|sep\|>/,
    ),
    tail: /\s*<\|close\|>call<\|sep\|>/,
  },
  // GLM.
  {
    head: /([\w.-]+)(?=\s*(?:<arg_key>|<\/tool_call>))/,
    read: tagged(/<arg_key>(?<key>[\w.-]+)<\/arg_key>\s*<arg_value>/, /<\/arg_value>/),
    tail: /\s*<\/tool_call>/,
  },

  // Gemma 4 and FunctionGemma.
  { head: /call:([\w.-]+)\{/, read: (markup) => readLiteral(markup, '}') },
  // Llama 4, LFM and Olmo write Python.
  { head: /\[?([\w.-]+)\(/, read: (markup) => readLiteral(markup, ')'), tail: /\s*[,\]]?/ },
];

/** The calls in a text that is nothing but whole calls. Anything else gives none, as a guess could do harm. */
export function readCalls(text: string): WrittenCall[] | undefined {
  const markup = new Cursor(text);
  const calls: WrittenCall[] = [];

  for (;;) {
    while (markup.take(WRAPPING));
    if (markup.isAtEnd) return calls.length > 0 ? calls : undefined;

    for (const { name, args } of readNext(markup)) {
      if (typeof name !== 'string' || !isObject(args)) return undefined;
      calls.push({ name: name.replace(/^functions\./, ''), args });
    }
  }
}

/** What cannot be read comes back as a call with no name. */
function readNext(markup: Cursor): { name?: unknown; args?: unknown }[] {
  for (const form of FORMS) {
    const [, name] = markup.take(form.head) ?? [];
    if (!name) continue;

    const args = form.read(markup);
    return [!form.tail || markup.take(form.tail) ? { name, args } : {}];
  }

  // Hermes and Qwen, Llama, Granite, Command and older Mistral models write the name into the JSON.
  return [readJson(markup)].flat().map((call) => {
    if (!isObject(call)) return {};
    const args = call.arguments ?? call.parameters;
    return { name: call.name ?? call.tool_name, args: typeof args === 'string' ? parseJson(args) : args };
  });
}

/** Values stay texts unless the markup says otherwise. The gate converts them where a tool's schema wants another type. */
function tagged(open: RegExp, close: RegExp): Form['read'] {
  const opener = new RegExp(`\\s*${open.source}`);
  const rest = new RegExp(`([^]*?)${close.source}`);

  return (markup) => {
    const args = new Map<string, unknown>();

    for (let tag; (tag = markup.take(opener));) {
      const { key = '', json } = tag.groups ?? {};
      const text = markup.take(rest)?.[1];

      // A value whose closer is missing has swallowed the next argument.
      if (text === undefined || open.test(text) || args.has(key)) return undefined;
      args.set(key, json ? (parseJson(text) ?? text) : text);
    }
    return Object.fromEntries(args);
  };
}

function readJson(markup: Cursor): unknown {
  let json = markup.take(/\s*[{[]/)?.[0] ?? '';

  for (let depth = json ? 1 : 0; depth > 0;) {
    const [token] = markup.take(/"[^"\\]*(?:\\.[^"\\]*)*"|[^"{}[\]]+|[{}[\]]/) ?? [];
    if (token === undefined) return undefined;

    json += token;
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
  }
  return parseJson(json);
}

/** What Gemma and Python write for each part of JSON. */
const LITERALS: [RegExp, (match: string[]) => string][] = [
  [/(<\|"\|>|<escape>)([^]*?)\1/, ([, , text]) => JSON.stringify(text)],
  [/"[^"\\]*(?:\\.[^"\\]*)*"/, ([text = '']) => text],
  [/'([^'\\]*(?:\\.[^'\\]*)*)'/, ([, text = '']) => `"${text.replace(/\\.|"/g, requote)}"`],
  [/(\w+) ?[:=]/, ([, key]) => `"${key}":`],
  [/None/, () => 'null'],
  [/[\w.+-]+|[\s,:]+|[{}[\])]/, ([token = '']) => token.toLowerCase()],
];

function requote(escape: string): string {
  if (escape === '"') return '\\"';
  return escape === "\\'" ? "'" : escape;
}

function readLiteral(markup: Cursor, closer: string): unknown {
  const next = (): string | undefined => {
    for (const [pattern, toJson] of LITERALS) {
      const match = markup.take(pattern);
      if (match) return toJson(match);
    }
    return undefined;
  };

  let json = '';
  for (let depth = 0, token = next(); token !== undefined; token = next()) {
    if (token === closer && depth === 0) return parseJson(`{${json}}`);

    json += token;
    if (token === '{') depth++;
    if (token === '}') depth--;
  }
  return undefined;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

/** Reads a text from left to right. */
class Cursor {
  private position = 0;

  constructor(private readonly text: string) {}

  get isAtEnd(): boolean {
    return this.position === this.text.length;
  }

  /** Moves past the pattern, if it matches right here. */
  take(pattern: RegExp): RegExpExecArray | null {
    const here = new RegExp(pattern, 'y');
    here.lastIndex = this.position;

    const match = here.exec(this.text);
    if (match) this.position = here.lastIndex;
    return match;
  }
}
