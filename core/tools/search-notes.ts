import type { Gap } from '../documents/text-cache';
import { shortPath } from '../files/real-path';
import { timeSlicer } from '../files/time-slicer';
import { filePattern } from '../workspace/file-pattern';
import { walkSearch, type Reached, type Skip } from '../workspace/search-walk';
import type { ToolContext } from './tool';

const MAX_NAMED = 3;

/** Judging a file takes a while, so in a larger folder the number is left out. */
const MAX_JUDGED = 5000;

export const NOT_FOLLOWED = {
  outside: 'leads outside the working folders',
  broken: 'leads to no file or folder',
  circle: 'leads in a circle',
};

export const DOCUMENT_GAPS: Record<Gap, string> = {
  encrypted: 'encrypted',
  damaged: 'damaged',
  tooLarge: 'too large',
  noText: 'without text, such as a scan, which read_file shows',
  somePages: 'in part, for scanned pages, which read_file shows',
  cut: 'in part, for an end that is too long or damaged',
  late: 'not reached in time, so search again to go on',
  unreadable: 'unreadable',
};

/** Each may hold what was looked for, so more of them are named. */
const MAX_NAMED_DOCUMENTS = 20;

export type Unsearched = Omit<Skip, 'why'> & { why: Skip['why'] | Gap };

const KINDS: [Unsearched['why'], string][] = [
  ['ignored', 'ignored by git'],
  ['binary', 'binary'],
  ...(Object.entries(DOCUMENT_GAPS) as [Gap, string][]),
  ['outside', `not followed, as the link ${NOT_FOLLOWED.outside}`],
  ['broken', `not followed, as the link ${NOT_FOLLOWED.broken}`],
  ['circle', `not followed, as the link ${NOT_FOLLOWED.circle}`],
];

/** A file behind a link must pass under both of its names. */
export function passes(check: (path: string) => boolean, { path, real }: Reached): boolean {
  return check(real) && (path === real || check(path));
}

/** Counts and names what a search left out. Whatever may not be named is not counted either. */
export async function skipNotes(skips: Unsearched[], context: ToolContext): Promise<string[]> {
  const breathe = timeSlicer(context.signal);
  const parts: string[] = [];
  let canBeNamed = false;

  for (const [why, words] of KINDS) {
    const names: string[] = [];
    for (const skip of skips.filter((each) => each.why === why)) {
      await breathe();
      // That a file is binary is something about its content.
      const isTold =
        why === 'binary' ? passes((path) => context.mayRead(path), skip) : context.mayList(skip.path);
      if (isTold)
        names.push(
          shortPath(context.workspace, skip.path).replaceAll('\n', '\\n') + (skip.isFolder ? '/' : ''),
        );
    }
    if (names.length === 0) continue;

    canBeNamed ||= why === 'ignored' || why === 'outside';
    const limit = why in DOCUMENT_GAPS && why !== 'unreadable' ? MAX_NAMED_DOCUMENTS : MAX_NAMED;
    const more = names.length > limit ? ', …' : '';
    parts.push(`${names.length} ${words} (${names.slice(0, limit).join(', ')}${more})`);
  }

  const remedy = canBeNamed ? ' To search an ignored or linked place, give it as path.' : '';
  return parts.length > 0 ? [`[Not searched: ${parts.join('; ')}.${remedy}]`] : [];
}

/** It walks the whole folder afresh and is told no pattern, so that no pattern can learn anything from the count. */
export async function withheldNotes(
  root: string,
  check: (path: string) => boolean,
  context: ToolContext,
): Promise<string[]> {
  let [judged, withheld] = [0, 0];
  const { isPartial } = await walkSearch(root, filePattern('**'), context, (file) => {
    if (!passes(check, file)) withheld++;
    return ++judged < MAX_JUDGED;
  });

  if (isPartial) return ['[Not searched: any secrets, and any files under a permission rule.]'];
  return withheld > 0 ? [`[Not searched: ${withheld} held back as a secret or by a permission rule.]`] : [];
}

export function guessNotes(guesses: [shown: string, encoding: string][]): string[] {
  const named = guesses.slice(0, MAX_NAMED).map(([shown, encoding]) => `${shown} as ${encoding}`);
  const more = guesses.length > MAX_NAMED ? `, and ${guesses.length - MAX_NAMED} more` : '';
  return named.length > 0 ? [`[Searched in a guessed encoding: ${named.join(', ')}${more}.]`] : [];
}
