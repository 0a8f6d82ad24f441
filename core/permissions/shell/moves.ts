import { lstat, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { foldersAbove, foldedPath, isInside, realLocation } from '../../files/real-path';
import type { PlannedMove, Touch } from '../effects';
import { hasFlag, readArguments, valuesOf } from './arguments';
import { asText, hasWildcard, nameMatcher } from './globs';
import { pathsOfWord } from './paths';
import type { Scope, Word } from './scope';

/**
 * A line of nothing but `mkdir` and `mv` needs no copy of any file, provided that it provably overwrites
 * nothing. Whatever is in doubt here is treated as any other command is.
 */

/** What one `mv` or `mkdir` moves, if that is all known. */
export async function plannedMoves(
  program: string,
  args: Word[],
  scope: Scope,
): Promise<PlannedMove[] | undefined> {
  if (program !== 'mv' && program !== 'mkdir') return undefined;

  const read = readArguments(args, program === 'mv' ? '-fnv -t= --target-directory=' : '-pv --parents');
  if (!read.isUnderstood || args.some(({ isKnown }) => !isKnown) || scope.folders.length !== 1)
    return undefined;
  if (program === 'mkdir') return [];

  const [folder] = valuesOf(read, '-t', '--target-directory');
  const sources = folder ? read.operands : read.operands.slice(0, -1);
  const last = folder ?? read.operands.at(-1);
  if (!last || last.glob !== undefined) return undefined;

  const [place = ''] = pathsOfWord(last, scope);
  const isFolder = (await stat(place).catch(() => undefined))?.isDirectory();
  const target = await (isFolder ? realLocation(place) : entryAt(place));
  const moves: PlannedMove[] = [];

  for (const word of sources) {
    const [source = ''] = pathsOfWord(word, scope);
    if (/(^|\/)\.\.?\/*$/.test(word.text)) return undefined;

    const from = await entryAt(source);
    const stats = await lstat(from).catch(() => undefined);
    if (stats?.isSymbolicLink() && word.text.endsWith('/')) return undefined;

    // An earlier `mkdir` of the line decides whether the source goes into the target or takes its name.
    const goesInside =
      isFolder ||
      hasFlag(read, '-t', '--target-directory') ||
      (last.text.endsWith('/') && !stats?.isDirectory());
    const inside = join(target, basename(from));
    moves.push({ from, to: goesInside ? [inside] : [inside, target] });
  }
  scope.analysis.landings.push(...new Set(moves.flatMap(({ to }) => to)));
  return moves;
}

async function entryAt(place: string): Promise<string> {
  return join(await realLocation(dirname(place)), basename(place));
}

/** Whether a glob could match what an earlier `mv` of the line has moved, which is not there to be found yet. */
export async function meetsEarlierMoves(pattern: string, scope: Scope): Promise<boolean> {
  const { landings } = scope.analysis;
  if (landings.length === 0) return false;

  const cut = pattern.lastIndexOf('/') + 1;
  const [prefix, isWanted] = [pattern.slice(0, cut), nameMatcher(pattern.slice(cut))];
  const [place] = pathsOfWord({ text: asText(prefix) || '.', isKnown: true }, scope);
  if (hasWildcard(prefix) || !isWanted || !place) return true;

  const folder = await realLocation(place);
  return landings.some(
    (landing) =>
      isInside(landing, folder) ||
      [landing, ...foldersAbove(landing)].some(
        (path) => dirname(path) === folder && isWanted(basename(path)),
      ),
  );
}

/** Whether no move of a line lands on a file that is there, or on or in anything that another move touches. */
export async function areIndependent(touches: Touch[]): Promise<boolean> {
  const claimed: string[] = [];

  for (const touch of touches) {
    const moves = (touch.kind === 'command' && touch.moves) || [];
    const inside = moves.map(({ to }) => to[0] ?? '');
    const whole = new Set(moves.flatMap(({ to }) => to.slice(1)));
    if (new Set(inside.map(foldedPath)).size < inside.length) return false;

    const landings = whole.size > 0 ? [...whole] : inside;
    for (const landing of landings) if (await lstat(landing).then(Boolean, () => false)) return false;
    claimed.push(...moves.map(({ from }) => from), ...landings);
  }

  const names = new Set(claimed.map(foldedPath));
  return (
    names.size === claimed.length &&
    ![...names].some((name) => foldersAbove(name).some((up) => names.has(up)))
  );
}
