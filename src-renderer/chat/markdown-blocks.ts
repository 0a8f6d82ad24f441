import MarkdownIt, { type Env } from 'markdown-it';

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });

// Otherwise `main.py` and `README.md` would become links to other people's domains.
parser.linkify.set({ fuzzyLink: false });

export type Token = ReturnType<typeof parser.parse>[number];

export interface TopBlock {
  /** Differs whenever the block would be drawn differently. */
  source: string;
  tokens: Token[];
  /** Where it starts in the text. */
  offset: number;
}

export interface Parsed {
  text: string;
  blocks: TopBlock[];
}

/** More text can change the last block, and can turn the one before it into a table or make its list loose. */
const UNSETTLED = 2;

export function splitBlocks(text: string, from = 0): TopBlock[] {
  const rest = text.slice(from);
  const starts = [0, ...Array.from(rest.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  const env: Env = {};
  const tokens = parser.parse(rest, env);
  const blocks: TopBlock[] = [];

  // A link's definition can arrive after the block that uses it.
  const references = JSON.stringify(env.references ?? '');

  for (const token of tokens) {
    if (token.level === 0 && token.nesting !== -1) {
      const [start = 0, end] = (token.map ?? []).map((line) => starts[line]);
      blocks.push({ source: references + rest.slice(start, end), tokens: [], offset: from + start });
    }
    blocks.at(-1)?.tokens.push(token);
  }
  return blocks;
}

/** Parses only the end of a text that has grown. Links to a definition elsewhere wait until it is parsed whole. */
export function splitGrown(before: Parsed, text: string): TopBlock[] {
  const restart = before.blocks.at(-UNSETTLED);
  if (!restart || !text.startsWith(before.text)) return splitBlocks(text);
  return [...before.blocks.slice(0, -UNSETTLED), ...splitBlocks(text, restart.offset)];
}
