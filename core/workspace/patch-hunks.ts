import type { Span } from './exact-edit';
import { looseLine } from './loose-match';
import { explainMiss } from './nearest-text';
import { PatchError, sideOf, type Hunk } from './patch-format';

const MAX_PLACES_NAMED = 5;

/** What to write where, so that the hunks are applied. Lines of context are never written, and so keep their bytes. */
export function replacementsFor(text: string, hunks: Hunk[]): (Span & { text: string })[] {
  const starts = [0, ...Array.from(text.matchAll(/\r\n|\n|\r/g), (end) => end.index + end[0].length)];
  const lines = text.split(/\r\n|\n|\r/);
  const endsOpen = lines.at(-1) !== '';
  if (!endsOpen) lines.pop();

  const runs: { from: number; to: number; added: string[] }[] = [];
  let next = 0;

  for (const [index, hunk] of hunks.entries()) {
    next = locate(hunk, `Hunk ${index + 1}`, lines, next);

    for (const line of hunk.lines) {
      if (line.startsWith(' ')) {
        next++;
        continue;
      }
      const last = runs.at(-1);
      const run = last?.to === next ? last : { from: next, to: next, added: [] };
      if (run !== last) runs.push(run);

      if (line.startsWith('+')) run.added.push(line.slice(1));
      else run.to = ++next;
    }
  }

  return runs.map(({ from, to, added }) => {
    const span = { start: starts[from] ?? text.length, end: starts[to] ?? text.length };
    if (!endsOpen || to < lines.length) return { ...span, text: added.map((line) => `${line}\n`).join('') };

    // A file with no last line ending does not gain one.
    return { ...span, text: (from === lines.length ? '\n' : '') + added.join('\n') };
  });
}

/** The one line, from `first` on, at which a hunk starts. */
function locate(hunk: Hunk, name: string, lines: string[], first: number): number {
  const wanted = sideOf(hunk, 'before');
  if (wanted.length === 0) {
    if (hunk.isAtEnd || lines.length === 0) return lines.length;
    throw new PatchError(
      `${name} has no context, so its place is unknown. Add the lines around it, or end it with "*** End of File" to append.`,
    );
  }

  const everywhere = placesOf(wanted, lines, hunk.lines.at(-1) === ' ');
  if (everywhere.length === 0) {
    const reason = explainMiss(lines.join('\n'), wanted.join('\n')).replaceAll('old_string', 'the hunk');
    throw new PatchError(`${name} matches no whole lines. ${reason}`);
  }

  const isAllowed = (at: number): boolean =>
    at >= first && (!hunk.isAtEnd || at + wanted.length >= lines.length);
  let heads: number[] | undefined;
  for (const anchor of hunk.anchors) {
    heads = under(heads, anchorLines(anchor, lines), lines);
    if (heads.length === 0)
      throw new PatchError(`${name} comes under "@@ ${anchor}", and there is no such line.`);
  }

  // A near match under the anchor comes before an exact one elsewhere.
  const near = heads ? placesOf(wanted.map(looseLine), lines.map(looseLine), hunk.lines.at(-1) === ' ') : [];
  const allowed = everywhere.filter(isAllowed);
  const inside = [allowed, near.filter(isAllowed)].map((each) => insideBlocks(heads ?? [], each, lines));
  const places = inside.find((each) => each.length > 0) ?? under(heads, allowed, lines);
  const [place] = places;
  if (place === undefined) {
    throw new PatchError(
      `${name} matches only at line ${numbered(everywhere)}. A hunk must come after the hunk before it and after its @@ line, and at the end if it says "*** End of File".`,
    );
  }
  if (places.length > 1) {
    throw new PatchError(
      `${name} matches ${places.length} places, at lines ${numbered(places)}. Add more lines around it, or its function or class after @@.`,
    );
  }
  return place;
}

/** Exact places, or else those that differ only in quotes, dashes or trailing spaces. */
function placesOf(wanted: string[], lines: string[], endsInBlankContext: boolean): number[] {
  // Models take the end of a file for one more empty line.
  const all = endsInBlankContext && wanted.length > 1 ? [...lines, ''] : lines;
  const search = (needle: string[], hay: string[]): number[] =>
    [...hay.keys()].filter((at) => needle.every((line, index) => hay[at + index] === line));

  const exact = search(wanted, all);
  return exact.length > 0 ? exact : search(wanted.map(looseLine), all.map(looseLine));
}

/** An anchor is a whole line, or else the first words of one. */
function anchorLines(anchor: string, lines: string[]): number[] {
  const where = (fits: (line: string) => boolean): number[] =>
    lines.flatMap((line, at) => (fits(line.trim()) ? [at] : []));

  const whole = where((line) => line === anchor);
  if (whole.length > 0) return whole;
  return where((line) => line.startsWith(anchor) && !/^\w\w/.test(line.slice(anchor.length - 1)));
}

/** The places in the indented blocks that these lines head, or else all places after the first of them. */
function under(heads: number[] | undefined, places: number[], lines: string[]): number[] {
  if (!heads) return places;

  const inside = insideBlocks(heads, places, lines);
  return inside.length > 0 ? inside : places.filter((at) => at >= (heads[0] ?? 0));
}

function insideBlocks(heads: number[], places: number[], lines: string[]): number[] {
  const isInside = new Uint8Array(lines.length + 1);
  for (const head of heads) {
    const depth = (lines[head] ?? '').search(/\S/);
    const isDeeper = (line: string): boolean => line.trim() === '' || line.search(/\S/) > depth;

    let end = head + 1;
    while (end < lines.length && isDeeper(lines[end] ?? '')) end++;
    isInside.fill(1, head, end);
  }

  return places.filter((at) => isInside[at]);
}

function numbered(places: number[]): string {
  const named = places.slice(0, MAX_PLACES_NAMED).map((at) => at + 1);
  return named.join(', ') + (places.length > named.length ? ', …' : '');
}
