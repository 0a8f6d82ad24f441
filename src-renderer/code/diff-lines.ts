import type { FileDiff } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';

export type Hunk = FileDiff['hunks'][number];

export interface DiffLine {
  kind: 'same' | 'added' | 'removed';
  /** In the file as it was for a removed line, and otherwise as it is. */
  number: number;
  oldNumber: number;
  text: string;
  /** Its place in a document. */
  where?: string;
}

export const SIGNS = { same: '', added: '+', removed: '−', gap: '' };
const KINDS: Record<string, DiffLine['kind'] | undefined> = { '+': 'added', '-': 'removed' };

export function linesOf({ oldStart, newStart, lines, places }: Hunk): DiffLine[] {
  let [before, after] = [oldStart, newStart];

  return lines.map((line, index) => {
    const kind = KINDS[line.charAt(0)] ?? 'same';
    const numbers = { number: kind === 'removed' ? before : after, oldNumber: before };
    if (kind !== 'added') before++;
    if (kind !== 'removed') after++;
    return { kind, ...numbers, text: visibleText(line.slice(1)), where: places?.[index] };
  });
}

export function placeOf({
  oldStart,
  newStart,
  lines,
}: Hunk): Record<`${'old' | 'new'}${'Start' | 'Lines'}`, number> {
  const without = (sign: string): number => lines.filter((line) => !line.startsWith(sign)).length;
  return { oldStart, newStart, oldLines: without('+'), newLines: without('-') };
}

export function firstChangedLine(diff: FileDiff | undefined): number {
  const [hunk] = diff?.hunks ?? [];
  return Math.max(
    1,
    hunk && !hunk.places ? hunk.newStart + hunk.lines.findIndex((line) => !line.startsWith(' ')) : 1,
  );
}

/** The rows of a split diff. What was removed stands beside what took its place. */
export function sideBySide<Line extends DiffLine>(lines: Line[]): [old?: Line, current?: Line][] {
  const rows: [Line?, Line?][] = [];
  let unpaired = 0;

  for (const line of lines) {
    const waiting = rows[unpaired];
    if (line.kind === 'removed') rows.push([line, undefined]);
    else if (line.kind === 'added' && waiting) rows[unpaired++] = [waiting[0], line];
    else unpaired = rows.push([line.kind === 'same' ? line : undefined, line]);
  }
  return rows;
}
