import { dirname } from 'node:path';
import { phrase, type Phrase, type StringKey } from '../../resources/translations';
import { isInside, shortPath } from '../files/real-path';
import {
  concernOf,
  isFileTouch,
  type CommandTouch,
  type Effects,
  type FileTouch,
  type Touch,
} from './effects';

/** What the gate needs to know of file history: how far a call can reach, and what could not be brought back. */

/** Something that a call could change for good, because no copy of it can be kept. */
export interface Gap {
  path: string;
  /** The first two are about a path that the call names, and the rest about a whole working folder. */
  why: 'noCopy' | 'noRoom' | 'folderNotKept' | 'folderTooLarge' | 'badName';
}

const REASONS: Record<Gap['why'], StringKey> = {
  noCopy: 'reason.destroys',
  noRoom: 'reason.noRoom',
  folderNotKept: 'reason.folderNotKept',
  folderTooLarge: 'reason.folderTooLarge',
  badName: 'reason.badName',
};

/** This concern is about secrets that a folder may hold, and leaves no doubt about what the line does. */
const UNSEARCHED: StringKey = 'reason.tooManyFiles';

/** The first is enough to ask, and a few more say why. */
const MAX_LOSSES = 10;

export function lossesOf(gaps: Gap[], workspace: string): Touch[] {
  return gaps.slice(0, MAX_LOSSES).map(({ path, why }) => ({
    kind: 'loss',
    target: path,
    reason: phrase(REASONS[why], { path: path === workspace ? path : shortPath(workspace, path) }),
  }));
}

/** These change something beyond the files, which no rewind reaches. */
const LASTING: StringKey[] = [
  'reason.publishes',
  'reason.gitRemote',
  'reason.gitHistory',
  'reason.httpChange',
];

/** The gate has no concern about a plain push, which takes nothing away. */
const PUSH = /^git (-[Cc] \S+ |-\S+ )*push(?!.* (-n|--dry-run)\b)( |$)/;

/** Why a call cannot be undone, if that is known, in whichever mode it ran. */
export function lastingOf(touches: Touch[]): Phrase | undefined {
  const isOwnServer = touches.some((touch) => touch.kind === 'host' && touch.isOwnServer);

  for (const touch of touches) {
    if (touch.kind === 'action' && isOwnServer) continue;
    const reason = 'reason' in touch ? touch.reason : concernOf(touch)?.reason;
    if (touch.kind === 'loss' || LASTING.some((key) => key === reason?.key)) return reason;
  }
  return commandsOf(touches).some(({ words = [] }) => PUSH.test(words.join(' ')))
    ? phrase('reason.publishes')
    : undefined;
}

export function writesOf(touches: Touch[]): FileTouch[] {
  return touches.filter(isFileTouch).filter(({ kind }) => kind === 'write');
}

function commandsOf(touches: Touch[]): CommandTouch[] {
  return touches.filter((touch) => touch.kind === 'command');
}

/** Whether a call can change files that it does not name, as most programs and any undeclared tool can. */
export function isOpenEnded(effects: Effects | undefined, touches: Touch[]): boolean {
  if (!effects?.command) return effects === undefined;
  if (effects.command.isBackground) return true;

  const commands = commandsOf(touches);
  const isKnown = ({ concern, isReadOnly, moves }: CommandTouch): boolean =>
    Boolean(isReadOnly || moves) && (!concern || concern.reason.key === UNSEARCHED);
  if (!commands.every(isKnown)) return true;

  // A move changes what the line's other paths mean.
  const hasMoves = commands.some(({ moves }) => moves?.length);
  return hasMoves && writesOf(touches).some(({ isIncidental }) => !isIncidental);
}

/** Whether a line runs anything but git and commands that are known to touch only what they name. */
export function runsOtherPrograms(touches: Touch[]): boolean {
  return commandsOf(touches).some(
    ({ isReadOnly, moves, gitFolders }) => !isReadOnly && !moves && !gitFolders,
  );
}

/** Whether a `.git` belongs to a git command that the gate has judged. In the sandbox, any other is read-only. */
export function opensRepository(touches: Touch[], dotGit: string): boolean {
  const commands = commandsOf(touches);
  const onlyReads = commands.every(({ isReadOnly }) => isReadOnly);

  return commands.some(
    ({ isReadOnly, gitFolders = [] }) =>
      (onlyReads || !isReadOnly) && gitFolders.some((folder) => isInside(dirname(dotGit), folder)),
  );
}

/** Whether all that a line can read is what git reads and what the gate has seen it name. */
export function runsOnlyGit(touches: Touch[]): boolean {
  const commands = commandsOf(touches);
  if (commands.some(({ startsProgram }) => startsProgram)) return false;
  const isVague = commands.some(({ concern }) => concern?.reason.key === 'reason.unknownPath');

  // What git checks out was not there when the gate looked at the paths that a later command names.
  const changing = commands.findIndex(
    ({ gitFolders, isReadOnly, words }) =>
      gitFolders && !isReadOnly && !/^(add|commit)$/.test(words?.[1] ?? ''),
  );
  const readsAfter =
    changing !== -1 &&
    commands
      .slice(changing)
      .some(
        ({ gitFolders, words }) =>
          !gitFolders && !/^(cd|echo|ls|pwd|true|head|tail|wc|)$/.test(words?.[0] ?? ''),
      );
  return (
    commands.some(({ gitFolders }) => gitFolders) && !runsOtherPrograms(touches) && !isVague && !readsAfter
  );
}
