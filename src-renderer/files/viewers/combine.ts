import { diffArrays } from 'diff';

/** Comparing runs on the window's thread. */
const COMPARE_LIMIT_MS = 250;

/** These lines take the place of the base's lines from `start` to before `end`. */
interface Change {
  start: number;
  end: number;
  lines: string[];
}

/** One text with what each of two did to their common base. Gives nothing if they changed the same lines differently. */
export function combined(base: string, mine: string, theirs: string): string | undefined {
  const old = base.split('\n');
  const [own, other] = [changesTo(old, mine), changesTo(old, theirs)];
  if (!own || !other) return undefined;

  const parts: string[][] = [];
  let last: Change | undefined;

  for (const change of [...own, ...other].sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (last && JSON.stringify(last) === JSON.stringify(change)) continue;
    // Two insertions at one place have no order.
    if (last && (change.start < last.end || change.end === last.start)) return undefined;

    parts.push(old.slice(last?.end ?? 0, change.start), change.lines);
    last = change;
  }
  return [...parts, old.slice(last?.end ?? 0)].flat().join('\n');
}

function changesTo(old: string[], text: string): Change[] | undefined {
  const parts = diffArrays(old, text.split('\n'), { timeout: COMPARE_LIMIT_MS });
  if (!parts) return undefined;

  const changes: Change[] = [];
  let at = 0;

  for (const { added, removed, count, value } of parts) {
    if ((added || removed) && changes.at(-1)?.end !== at) changes.push({ start: at, end: at, lines: [] });
    if (!added) at += count;

    const change = changes.at(-1);
    if (change && added) change.lines = value;
    if (change && removed) change.end = at;
  }
  return changes;
}
