const LETTER = String.raw`[\w.\\?\u00A1-\uFFFF]`;
const CELL = String.raw`\$?[A-Z]{1,3}\$?\d{1,7}`;
const CELLS = String.raw`(?:${CELL}(?::${CELL})?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d{1,7}:\$?\d{1,7})(?!${LETTER}|[(\[!])`;
const SHEET = String.raw`'(?:[^']|'')+'|\[[^\]]+\]${LETTER}*|(?!${CELL}:)${LETTER}+(?::${LETTER}+)?`;

/** In the order in which they are tried. */
const PATTERNS = {
  space: String.raw`\s+`,
  string: `"(?:[^"]|"")*"`,
  error: String.raw`#(?:REF!(?:${CELLS}|#REF!)?|DIV/0!|N/A|NAME\?|NULL!|NUM!|VALUE!|SPILL!|CALC!)`,
  cells: CELLS,
  number: String.raw`(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?`,
  call: String.raw`${LETTER}+\(`,
  table: String.raw`${LETTER}*\[(?:'.|[^[\]']|\[(?:'.|[^[\]'])*\])*\]`,
  name: `${LETTER}+`,
  symbol: String.raw`<>|<=|>=|[-+*/^&=<>%:,;(){}@#]`,
};

const KINDS = Object.keys(PATTERNS) as Token['kind'][];
const TOKEN = new RegExp(
  `(?:(${SHEET})!)?(?:${Object.values(PATTERNS)
    .map((each) => `(${each})`)
    .join('|')})`,
  'iy',
);

export interface Token {
  kind: keyof typeof PATTERNS;
  text: string;
  /** What stands before its `!`, as it is written. */
  sheet?: string;
}

/** Says what is wrong with a formula, as the end of a sentence. */
export class FormulaFault extends Error {}

export function tokensOf(formula: string): Token[] {
  const tokens: Token[] = [];

  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < formula.length;) {
    const at = TOKEN.lastIndex;
    const match = TOKEN.exec(formula);
    if (!match) throw new FormulaFault(`cannot be read from ${formula.slice(at, at + 20)} on`);

    const index = KINDS.findIndex((_, each) => match[each + 2] !== undefined);
    tokens.push({ kind: KINDS[index] ?? 'symbol', text: match[index + 2] ?? '', sheet: match[1] });
  }
  return tokens;
}

/** `_xlfn.concat(` gives `CONCAT`. */
export function functionName({ text }: Token): string {
  return text
    .slice(0, -1)
    .replace(/^(_xl[a-z]+\.)+/i, '')
    .toUpperCase();
}
