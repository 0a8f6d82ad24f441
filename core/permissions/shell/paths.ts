import { lstat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { phrase } from '../../../resources/translations';
import { fromGitBash, placeFrom } from '../../files/git-bash-path';
import type { FileTouch } from '../effects';
import { fileTouch, guardedContents, type Reach } from '../file-touches';
import { secretAimedAt } from './globs';
import { raise, report, type Scope, type Word } from './scope';

/** Nothing is kept in these, and nothing secret comes out. */
const STREAMS = /^\/dev\/(null|zero|u?random|std(in|out|err)|fd\/[012])$/;

/** Bash opens a connection in place of such a file. */
const SOCKET = /^\/dev\/(tcp|udp)\//;

export interface PathUse {
  /** `mention` is for a program that we do not know, and counts only if such a file exists. */
  use: 'list' | 'read' | 'mention' | 'write' | 'replace' | 'move' | 'delete';
  /** Set if a folder is used with all that is in it. */
  reach?: Reach;
  isIncidental?: boolean;
}

/** Where a word leads from each folder that the shell may be in. A `..` is left for the file system to follow. */
export function pathsOfWord({ text }: Word, { folders }: Scope): string[] {
  return isAbsolute(text) ? [fromGitBash(text)] : folders.map((folder) => placeFrom(folder, text));
}

/** Reports what a command does with the path in one of its words. */
export async function touchPath(word: Word, scope: Scope, how: PathUse): Promise<void> {
  const { use } = how;
  const isRead = use === 'list' || use === 'read' || use === 'mention';
  if (word.isKnown && STREAMS.test(word.text)) return;
  if (word.found) return touchFound(word, scope, how);
  if (SOCKET.test(word.text))
    return raise(scope, 'risky', phrase('reason.host', { host: word.text.split('/')[3] ?? '' }));

  const places = pathsOfWord(word, scope);
  if (use !== 'mention' && (!word.isKnown || places.length === 0)) {
    const isOwnTemp = word.text.startsWith('/tmp/') && !word.text.includes('..');
    // In the sandbox, whatever it turns out to replace or move has a copy or is read-only.
    const isCovered = scope.analysis.policy.keepsHistory && use !== 'delete';
    const isMild = isRead || isOwnTemp || isCovered || (use === 'write' && how.isIncidental);
    raise(scope, isMild ? 'vague' : 'risky', phrase('reason.unknownPath'));
  }

  const aimedAt = word.glob !== undefined && use !== 'list' && secretAimedAt(word.glob);
  if (aimedAt) places.push(...pathsOfWord({ ...word, text: aimedAt }, scope));

  for (const place of places) {
    scope.analysis.budget--;
    // A name that no file system takes, such as a long message, touches nothing.
    await touchPlace(place, word, scope, how).catch(() => {
      if (use !== 'mention') raise(scope, isRead ? 'vague' : 'risky', phrase('reason.unknownPath'));
    });
  }
}

async function touchPlace(
  place: string,
  word: Word,
  scope: Scope,
  { use, reach, isIncidental }: PathUse,
): Promise<void> {
  const existing = await lstat(place).catch(() => undefined);
  if (use === 'mention' && !existing) return;

  const kind = use === 'list' || use === 'read' || use === 'mention' ? 'read' : 'write';
  const isUnlinked = (use === 'delete' || use === 'move') && existing?.isSymbolicLink();
  const touch: FileTouch = isUnlinked
    ? { kind, target: join((await fileTouch(kind, dirname(place))).target, basename(place)) }
    : await fileTouch(kind, place);

  const holdsData = existing !== undefined && (existing.isDirectory() ? use === 'delete' : existing.size > 0);

  const common = { isIncidental: isIncidental || use === 'mention' || !word.isKnown };
  report(scope, {
    ...touch,
    ...common,
    isListing: use === 'list',
    destroys: holdsData && (use === 'replace' || use === 'delete'),
    isRemoved: use === 'delete' || use === 'move',
    isTemporary: isNamedTemporary(place, word, scope) && touch.target.startsWith('/tmp/'),
  });

  if (!reach) return;
  for (const inner of await guardedContents(kind, place, scope.analysis.policy, reach))
    report(scope, { ...common, ...inner });
}

/** By its own path, or by a `cd` there. A way out of a workspace that lies under `/tmp` is neither. */
function isNamedTemporary(place: string, { text }: Word, { analysis }: Scope): boolean {
  return (
    text.startsWith('/tmp/') || (place.startsWith('/tmp/') && !place.startsWith(analysis.policy.workspace))
  );
}

/** The paths that `find` gives, as a program would use them: it opens each, and so follows links. */
async function touchFound({ found }: Word, scope: Scope, how: PathUse): Promise<void> {
  if (!found) return;
  if (how.use === 'delete' && found.isCleanUp && scope.analysis.policy.isSandboxed) {
    for (const root of found.roots) await touchPath(root, scope, { ...how, use: 'write', reach: undefined });
    return;
  }
  if (how.use === 'delete' || how.use === 'replace') raise(scope, 'risky', phrase('reason.unknownPath'));

  // The sandbox guards git's controls itself, and a finding there would take the command outside it.
  const passesGit = scope.analysis.policy.isSandboxed && !found.includes('.git');
  const takesFolders = how.reach !== undefined && how.use !== 'delete';
  const includes = (name: string, isFolder: boolean): boolean =>
    isFolder ? !(passesGit && name === '.git') : takesFolders || found.includes(name);
  const reach = how.use === 'list' ? undefined : { followsLinks: true, includes };
  const use = how.use === 'delete' ? 'write' : how.use;
  for (const root of found.roots) await touchPath(root, scope, { ...how, use, reach });
}
