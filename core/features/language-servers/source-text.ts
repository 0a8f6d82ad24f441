import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Position } from 'vscode-languageserver-protocol';
import { readText } from '../../files/text-file';
import { ToolError } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';

const MAX_MEGABYTES = 4;
const MAX_QUOTED = 200;

/** As a person saved it, in whatever encoding. A server gets this text, so its positions count in it. */
export function readSource(path: string): Promise<string | undefined> {
  return readText(path, MAX_MEGABYTES);
}

/** The protocol knows these three line endings, and no others. */
export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

export function quote(line = ''): string {
  return clip(line.trim(), MAX_QUOTED);
}

export function uriOf(path: string): string {
  return pathToFileURL(path).href;
}

/** Servers escape a URI in their own ways, and write a drive's letter in either case. Some URIs name no file. */
export function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  } catch {
    return undefined;
  }
}

/** `line:column`, from 1 and in characters. The protocol counts from 0, and in UTF-16 units. */
export function describePosition({ line, character }: Position, text = ''): string {
  const column = character <= text.length ? Array.from(text.slice(0, character)).length : character;
  return `${line + 1}:${column + 1}`;
}

export interface Target {
  line?: number;
  column?: number;
  symbol?: string;
}

export function positionIn(lines: string[], { line, column, symbol }: Target): Position {
  if (line === undefined) throw new ToolError('Give the line, and the symbol on it.');
  const text = lines[line - 1];
  if (text === undefined) throw new ToolError(`The file ends at line ${lines.length}.`);

  const counted =
    column === undefined
      ? undefined
      : Array.from(text)
          .slice(0, column - 1)
          .join('').length;
  if (!symbol) {
    if (counted !== undefined && counted < text.length) return { line: line - 1, character: counted };
    throw new ToolError(`Give the symbol, or a column within line ${line}: ${quote(text)}`);
  }

  const distance = (offset: number): number => Math.abs(offset - (counted ?? 0));
  const [nearest] = offsetsOf(symbol, text).sort((a, b) => distance(a) - distance(b));
  // In `user.name`, it is `name` that is meant.
  const lastPart = Math.max(0, symbol.search(/(?<=\.|::|->)[\p{L}\p{N}_$#]+$/u));
  if (nearest !== undefined) return { line: line - 1, character: nearest + lastPart };

  const others = lines.flatMap((each, index) => (offsetsOf(symbol, each).length > 0 ? [index + 1] : []));
  const closest = others.sort((a, b) => Math.abs(a - line) - Math.abs(b - line)).slice(0, 5);
  const hint = closest.length > 0 ? ` It is on line ${closest.join(', ')}.` : '';
  throw new ToolError(`"${symbol}" is not on line ${line}, which is: ${quote(text)}${hint}`);
}

/** Only as a whole word: `id` is not in `valid`. */
function offsetsOf(symbol: string, text: string): number[] {
  const isWordy = (character = ''): boolean => /[\p{L}\p{N}_$]/u.test(character);
  const offsets: number[] = [];

  for (let at = text.indexOf(symbol); at !== -1; at = text.indexOf(symbol, at + symbol.length)) {
    if (!isWordy(text[at - 1]) && !isWordy(text[at + symbol.length])) offsets.push(at);
  }
  return offsets;
}
