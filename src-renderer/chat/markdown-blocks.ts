import type { Env, Token } from 'markdown-it';
import { createParser } from '../../core/markdown/dialect';

const parser = createParser();

export type { Token };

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

/** A footnote gives its number to marks anywhere before it. */
const FOOTNOTE = /\[\^[^\s\]]+\]:/;

export function splitBlocks(text: string, from = 0): TopBlock[] {
  const rest = text.slice(from);
  const starts = [0, ...Array.from(rest.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  const env: Env = {};
  const tokens = parser.parse(rest, env);
  const blocks: TopBlock[] = [];

  // A link's definition can arrive after the block that uses it.
  const references = JSON.stringify([env.references, env.footnotes]);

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
  if (!restart || !text.startsWith(before.text) || FOOTNOTE.test(text)) return splitBlocks(text);
  return [...before.blocks.slice(0, -UNSETTLED), ...splitBlocks(text, restart.offset)];
}

/** The end of a growing text, up to a formula that has yet to be closed. Until then its signs would pass for Markdown. */
export function withoutUnfinished(tokens: Token[]): Token[] {
  const start = tokens.findIndex(({ type }) => type === 'maths_start');
  return start === -1 ? tokens : tokens.filter(({ nesting }, index) => index < start || nesting !== 0);
}
