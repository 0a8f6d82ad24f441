import { clipBytes } from '../../workspace/bounded-text';

export const INDEX_FILE = 'MEMORY.md';

const MAX_INDEX_LINES = 200;
export const MAX_INDEX_BYTES = 25_000;
const MAX_LINE_BYTES = 800;

const HEADER =
  '<!-- Cairn rebuilds the lines that link to a memory, from its file. Other lines are kept. -->';
const ENTRY = /^\s*[-*] \[.*?\]\([^/]*?\.md\)/i;

interface Listed {
  name: string;
  file: string;
  description: string;
}

/** What the user has written in an index themselves. */
export function ownLinesOf(index: string): string[] {
  return index.split(/\r\n?|\n/).filter((line) => line.trim() && line !== HEADER && !ENTRY.test(line));
}

export function formatIndex(ownLines: string[], memories: Listed[]): string {
  const entries = memories.map(
    ({ name, file, description }) => `- [${name}](${file.replace(/[ ()]/g, escaped)}): ${description}`,
  );
  return `${[HEADER, ...ownLines, '', ...entries].join('\n')}\n`;
}

/** Several lists within one cap. They take turns, so that a long one cannot push a short one out. */
export function fitLines(lists: string[][], bytes: number): string[][] {
  const fitted = lists.map((): string[] => []);
  let [bytesLeft, linesLeft] = [bytes, MAX_INDEX_LINES];

  for (let row = 0; lists.some((list) => row < list.length); row++) {
    for (const [index, list] of lists.entries()) {
      const line = clipBytes(list[row] ?? '', MAX_LINE_BYTES);
      if (!line) continue;

      bytesLeft -= Buffer.byteLength(line) + 1;
      if (bytesLeft < 0 || linesLeft-- === 0) return fitted;
      fitted[index]?.push(line);
    }
  }
  return fitted;
}

function escaped(character: string): string {
  return `%${character.charCodeAt(0).toString(16)}`;
}
