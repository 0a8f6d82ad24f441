import type { CSSProperties, ReactNode } from 'react';
import { strings, type StringKey } from '../../resources/translations';
import { visibleLine } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { sideBySide, type DiffLine, type Hunk } from './diff-lines';

const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

/** A longer passage is not split into words, which would hold the window up. */
const MAX_MARKED_CHARACTERS = 5000;

/** The end of a place such as `paragraph 3 under "Fees"` or `heading "Fees"`. */
const HEADING = /(?:( under)|(?<=^heading)) "(.*)"$/;

/** A place without its heading. The readers name places in English, and a sheet's name is the user's own. */
export function shortPlace(place: string): string {
  const short = visibleLine(place.replace(HEADING, ''));
  if (/[!"]/.test(short)) return short;

  const parts = short
    .replace(/row (\d+) of the data$/, 'data row $1')
    .replace(/row (\d+), column (\d+)$/, (whole, row: string, column: string) =>
      Number(column) <= 26 ? String.fromCharCode(64 + Number(column)) + row : whole,
    )
    .split(', ');
  return parts.map(translated).join(', ');
}

function translated(part: string): string {
  const [, word = '', number = ''] = /^([a-z ]+?)(?: (\d+))?$/.exec(part) ?? [];
  const key = `place.${word.replace(' ', '')}`;
  return key in strings ? t(key as StringKey, { number }).trim() : part;
}

export function placeName(place: string): string {
  const [, under, heading] = HEADING.exec(place) ?? [];
  if (!under || !heading) return shortPlace(place);
  return t('documents.placeUnder', { place: shortPlace(place), heading: visibleLine(heading) });
}

/** Names the heading that a hunk starts under. */
export function sectionOf({ places }: Hunk): string | undefined {
  const [, under, heading] = HEADING.exec(places?.[0] ?? '') ?? [];
  return under && heading && t('documents.under', { heading: visibleLine(heading) });
}

/** Makes the column of places as wide as the longest of them. */
export function placeColumn(places: string[]): CSSProperties {
  const widthOf = (place: string): number => shortPlace(place).replace(/[\u2E80-\uFFEF]/g, '..').length;
  const widest = places.reduce((most, place) => Math.max(most, widthOf(place)), 0);
  return { '--place-width': `${widest}ch` } as CSSProperties;
}

/** Each line's text. Where one passage replaced another, the words between their first and last difference are marked. */
export function markedPassages(lines: DiffLine[]): ReactNode[] {
  const marked = new Map<DiffLine, ReactNode>();

  for (const [old, current] of sideBySide(lines)) {
    if (!old || !current || old === current) continue;
    if (old.text.length + current.text.length > MAX_MARKED_CHARACTERS) continue;

    const [was, is] = [wordsOf(old), wordsOf(current)];
    const shortest = Math.min(was.length, is.length);
    let [head, tail] = [0, 0];
    while (head < shortest && was[head] === is[head]) head++;
    while (head + tail < shortest && was.at(-1 - tail) === is.at(-1 - tail)) tail++;
    if (head + tail === 0) continue;

    const mark = (words: string[]): ReactNode => (
      <>
        {words.slice(0, head).join('')}
        <mark>{words.slice(head, words.length - tail).join('')}</mark>
        {words.slice(words.length - tail).join('')}
      </>
    );
    marked.set(old, mark(was)).set(current, mark(is));
  }
  return lines.map((line) => marked.get(line) ?? line.text);
}

function wordsOf({ text }: DiffLine): string[] {
  return Array.from(WORDS.segment(text), ({ segment }) => segment);
}
