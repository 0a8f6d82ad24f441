import { z } from 'zod';

export const fileDiffSchema = z.object({
  added: z.number(),
  removed: z.number(),
  /** Each line starts with `+`, `-` or a space. A hunk has a `path` where its call can change several files. */
  hunks: z.array(
    z.object({
      oldStart: z.number(),
      newStart: z.number(),
      lines: z.array(z.string()),
      path: z.string().optional(),
      /** In a document each line is a paragraph or a cell, and this says where it is. */
      places: z.array(z.string()).optional(),
    }),
  ),
  /** How many lines of the diff are not in `hunks`. */
  omitted: z.number(),
  /** Set for a document whose bytes changed. It says whether its versions could be read. */
  document: z.enum(['compared', 'oldUnread', 'unread']).optional(),
  /** The files that the same call moved. One with no `to` went to the trash. */
  moves: z.array(z.object({ from: z.string(), to: z.string().optional() })).optional(),
});
export type FileDiff = z.infer<typeof fileDiffSchema>;

/** Diffing runs on the UI's process, so past this time a change is shown as a whole replacement. */
const TIME_LIMIT_MS = 40;

/** A diff is stored in the log and sent to windows. Nobody reviews more than this. */
const MAX_CHARACTERS = 400_000;

const CONTEXT_LINES = 3;

export async function diffTexts(before: string, after: string): Promise<FileDiff> {
  const { structuredPatch } = await import('diff');
  const options = { context: CONTEXT_LINES, timeout: TIME_LIMIT_MS };
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks ?? [
    replacement(before, after),
  ];

  const diff: FileDiff = { added: 0, removed: 0, hunks: [], omitted: 0 };
  let room = MAX_CHARACTERS;

  for (const { oldStart, newStart, lines } of hunks) {
    const kept: string[] = [];
    for (const line of lines.filter((item) => !item.startsWith('\\'))) {
      if (line.startsWith('+')) diff.added++;
      if (line.startsWith('-')) diff.removed++;

      room -= line.length;
      if (room >= 0) kept.push(line.replace(/\r$/, ''));
      else diff.omitted++;
    }
    if (kept.length > 0) diff.hunks.push({ oldStart, newStart, lines: kept });
  }
  return diff;
}

/** One hunk from the first line that differs to the last. */
function replacement(before: string, after: string): FileDiff['hunks'][number] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const shortest = Math.min(oldLines.length, newLines.length);

  let head = 0;
  while (head < shortest && oldLines[head] === newLines[head]) head++;
  let tail = 0;
  while (head + tail < shortest && oldLines.at(-1 - tail) === newLines.at(-1 - tail)) tail++;

  const changed = (lines: string[], sign: string): string[] =>
    lines.slice(head, lines.length - tail).map((line) => sign + line);
  return {
    oldStart: head + 1,
    newStart: head + 1,
    lines: [...changed(oldLines, '-'), ...changed(newLines, '+')],
  };
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function mapDiffLines(diff: FileDiff, change: (line: string) => string): FileDiff {
  const hunks = diff.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map(change),
    ...(hunk.places && { places: hunk.places.map(change) }),
  }));
  return { ...diff, hunks };
}
