import type { Feature } from '../../../agent/feature';
import { existsSync } from 'node:fs';
import type { TurnRunner } from '../../../agent/turn-runner';
import { UserError } from '../../../errors/user-error';
import { Answers, type PastConversation } from '../../../session/answers';
import { isSameVersion } from '../../../session/file-change';
import type { Session } from '../../../session/session';
import { clip } from '../../../workspace/bounded-text';
import { readChangeRecord, type ChangeRecord, type TurnMark } from '../change-record';
import type { FileHistory } from '../file-history';
import type { Keeper } from '../keeper';
import { stagesOf } from '../net-changes';
import { notesOf } from '../session-notes';
import type { Restoration } from './plan';
import type { RestoreOutcome } from './restore';
import type { Trashed } from './trash';

const MAX_PATHS_IN_NOTE = 1000;

export interface RewindServices {
  history: FileHistory;
  turns: TurnRunner;
  features: readonly Feature[];
}

export interface RewindPreview {
  /** How many turns would leave the conversation. */
  turns: number;
  files: Restoration[];
  /** Changed with no record of how, so they stay as they are. */
  leftOut: string[];
  /** The commands whose effects outside the folder stay. */
  commands: string[];
  /** Why no file can go back: the turn has expired, or the folder is missing. */
  obstacle?: UserError;
  /** In a fork, the session that can put back what these turns did before it. */
  filesWith?: string;
  /** Set if another agent ran some of these turns. What it did to files stays. */
  isImported: boolean;
}

export interface RewindChoice {
  what: 'files' | 'conversation' | 'both';
  /** Those of the edited and uncertain files that are restored all the same, each as the preview found it. */
  overwrite?: Pick<Restoration, 'path' | 'current'>[];
  /** Goes to how things stood with this other answer to the turn's message, and not to before the turn. */
  answer?: number;
}

export interface RewindOutcome extends RestoreOutcome {
  /** The files that were left as they are, for want of a choice or a copy. */
  kept: Restoration[];
  /** Where the files are that were replaced or removed, and may have been the user's or had no copy. */
  trashed?: Trashed;
  leftOut: string[];
}

/** What a rewind to just before a turn would do. It changes no file, unless an earlier restore is still to be finished. */
export async function previewRewind(
  { history }: Pick<RewindServices, 'history'>,
  session: Session,
  turn: number,
  answer?: number,
): Promise<RewindPreview> {
  const keeper = await history.keeper();
  await keeper.settle(session);
  const record = await readChangeRecord(session);
  const { seq } = await targetOf(session, record, turn, answer);

  const obstacle = await obstacleTo(keeper, session, record, seq);
  const stages = obstacle ? [] : stagesOf(since(record.changes, seq));
  const { filesWith, imported } = session.state;
  return {
    turns: since(record.turns, seq).length,
    files: await keeper.preview(session, record, stages),
    leftOut: leftOutSince(record, seq),
    commands: [...new Set(since(record.beyond, seq).map(({ text }) => text))],
    obstacle,
    filesWith: filesWith && seq < filesWith.through ? filesWith.session : undefined,
    isImported: imported !== undefined && seq <= imported.seq,
  };
}

/** Asked again for the turn that it has just gone back to, it restores what is left, and one undo takes back both. */
export function rewind(
  { history, turns, features }: RewindServices,
  session: Session,
  turn: number,
  { what, overwrite = [], answer }: RewindChoice,
): Promise<RewindOutcome> {
  return turns.whileIdle(session, async () => {
    const keeper = await history.keeper();
    await keeper.settle(session);
    const { seq, mark, past } = await targetOf(session, await readChangeRecord(session), turn, answer);
    const hasFiles = what !== 'conversation';

    if (hasFiles) await keeper.calls.stopTasks(session, turn);
    const record = await readChangeRecord(session);
    const changes = hasFiles ? since(record.changes, seq) : [];
    const obstacle = hasFiles && (await obstacleTo(keeper, session, record, seq));
    if (obstacle) throw obstacle;

    const latest = session.state.undoable.at(-1);
    const conversation =
      mark && what !== 'files'
        ? { from: seq, turn: turn - 1, todos: mark.todos, ended: mark.endedBefore }
        : past;
    const isRepeat = latest?.toTurn === turn && !conversation;

    const seen = new Map<string, Restoration['current'][]>();
    for (const { path, current } of overwrite) seen.set(path, [...(seen.get(path) ?? []), current]);

    const afterwards = await Promise.all(features.map(async (feature) => feature.beforeRewind?.(session)));
    const outcome = await keeper.restore(session, record, stagesOf(changes), {
      chooses: ({ path, current }) => seen.get(path)?.some((shown) => isSameVersion(shown, current)) ?? false,
      opening: isRepeat ? undefined : { type: 'session.rewound', toTurn: turn, conversation },
      isNews: Boolean(mark) && !conversation,
    });
    for (const finish of afterwards) await finish?.();

    if (past) {
      const unrestored = hasFiles
        ? [...outcome.kept, ...outcome.failed]
        : stagesOf(since(record.changes, seq)).flatMap((stage) =>
            Array.isArray(stage) ? stage.map(({ path }) => ({ path })) : [{ path: stage.to }],
          );
      await tellOfOtherFiles(session, [...unrestored.map(({ path }) => path), ...leftOutSince(record, seq)]);
    }
    return { ...outcome, leftOut: hasFiles ? leftOutSince(record, seq) : [] };
  });
}

/** The model would otherwise take these files to be as its answer left them. */
async function tellOfOtherFiles(session: Session, paths: string[]): Promise<void> {
  if (paths.length === 0) return;

  const names = clip([...new Set(paths)].join(', '), MAX_PATHS_IN_NOTE);
  const text = `These files may no longer be as you last saw them: ${names}`;
  await session.record({ type: 'user.acted', turn: session.state.turn, text, ignorable: true });
}

/** Takes the latest rewind back. A file that has been edited since is left alone. */
export function undoRewind({ history, turns }: RewindServices, session: Session): Promise<RewindOutcome> {
  return turns.whileIdle(session, async () => {
    const keeper = await history.keeper();
    const latest = session.state.undoable.at(-1);
    const resumed = await keeper.settle(session);

    // That was this very undo, which a crash had cut short.
    const undone = session.state.undoable.at(-1);
    if (resumed && latest && (undone?.seq ?? 0) < latest.seq) return { ...resumed, kept: [], leftOut: [] };
    if (!undone) throw new UserError('history.nothingToUndo');

    const record = await readChangeRecord(session);
    const changes = since(record.changes, undone.seq).filter(({ by }) => !by);
    if (changes.length > 0) {
      const isExpired = undone.seq < (await notesOf(session.folder).read()).expiredBefore;
      const obstacle = isExpired ? new UserError('history.undoExpired') : missingFolder(session);
      if (obstacle) throw obstacle;
    }

    const how = { chooses: () => false, undoes: undone.seq, isNews: !undone.replaced };
    return { ...(await keeper.restore(session, record, stagesOf(changes), how)), leftOut: [] };
  });
}

export function markOf({ turns }: ChangeRecord, turn: number): TurnMark {
  const mark = turns.find((each) => each.turn === turn);
  if (!mark) throw new UserError('history.noSuchTurn', { turn, count: turns.length }, 'settings');
  return mark;
}

/** The place in the log to go back to. For another answer, that is the moment when it left the conversation. */
async function targetOf(
  session: Session,
  record: ChangeRecord,
  turn: number,
  answer: number | undefined,
): Promise<{ seq: number; mark?: TurnMark; past?: PastConversation }> {
  if (answer === undefined) return startOf(session, record, turn);

  const other = (await new Answers().catchUp(session)).other(answer);
  if (other?.turn !== turn) throw new UserError('answers.gone');
  return { seq: other.left.from, past: other.left };
}

/** Where a turn starts in the log. One that the latest rewind has taken out of the conversation has no mark. */
function startOf({ state }: Session, record: ChangeRecord, turn: number): { seq: number; mark?: TurnMark } {
  const latest = state.undoable.at(-1);
  const [from] = (latest?.toTurn === turn && state.rewound.find(([, to]) => to === latest.seq)) || [];
  if (from !== undefined) return { seq: from };

  const mark = markOf(record, turn);
  return { seq: mark.seq, mark };
}

async function obstacleTo(
  keeper: Keeper,
  session: Session,
  record: ChangeRecord,
  seq: number,
): Promise<UserError | undefined> {
  const { expiredBefore } = await notesOf(session.folder).read();
  if (seq < expiredBefore) {
    const earliest = record.turns.find((mark) => mark.seq >= expiredBefore)?.turn;
    return earliest
      ? new UserError('history.expiredBefore', { turn: earliest })
      : new UserError('history.expired');
  }

  const hasChanges = since(record.changes, seq).length > 0 || (await keeper.hasPending(session));
  return hasChanges ? missingFolder(session) : undefined;
}

/** Nothing is restored into a folder that has been renamed or removed, which would make it again. */
export function missingFolder({ state: { workspace: path } }: Session): UserError | undefined {
  return path === null || existsSync(path)
    ? undefined
    : new UserError('history.folderMissing', { path }, 'folder');
}

function since<Item extends { seq: number }>(items: Item[], seq: number): Item[] {
  return items.filter((item) => item.seq >= seq);
}

function leftOutSince({ leftOut }: ChangeRecord, seq: number): string[] {
  return [...new Set(since(leftOut, seq).map(({ path }) => path))];
}
