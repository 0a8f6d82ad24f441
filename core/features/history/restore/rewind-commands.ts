import { z } from 'zod';
import { problemOf, UserError, type Problem } from '../../../errors/user-error';
import { command, type View } from '../../../mirror/protocol';
import { openComparison } from '../../../session/comparisons';
import { forkSession } from '../../../session/fork';
import { liveView } from '../../../session/live-view';
import type { Session } from '../../../session/session';
import { MAX_TITLE } from '../../../session/session-state';
import { clip } from '../../../workspace/bounded-text';
import { readChangeRecord } from '../change-record';
import { folderOf, nameIn } from '../review/live-record';
import type { ViewServices } from '../surface';
import { groupOf, isFolder, listed, nameOf, parentsOf } from './listing';
import type { Restoration } from './plan';
import { markOf, previewRewind, rewind, undoRewind, type RewindOutcome, type RewindPreview } from './rewind';
import type { Trashed } from './trash';

/** Of each group. The rest are counted, and can be chosen only all together. */
const MAX_LISTED = 200;
const MAX_NAME_LENGTH = 1000;

const choiceSchema = z.enum(['edited', 'uncertain']);
export type RewindChoiceGroup = z.infer<typeof choiceSchema>;

const FILE_GROUPS = [
  'edited',
  'uncertain',
  'lost',
  'damaged',
  'blocked',
  'needed',
  'restore',
  'move',
  'remove',
] as const;

export interface RewindGroup {
  kind: (typeof FILE_GROUPS)[number] | 'leftOut' | 'commands';
  count: number;
  names: string[];
}

export interface RewindPlan {
  /** Names this preview, so that a choice applies only to files that are still as it found them. */
  token: number;
  turns: number;
  groups: RewindGroup[];
  /** Why only the conversation can go back. */
  obstacle?: Problem;
  isHistoryOff: boolean;
  filesWith?: RewindPreview['filesWith'];
  isImported: RewindPreview['isImported'];
  /** A comparison waits for a choice, and the next turn would clear its attempts away. */
  hasOpenComparison: boolean;
}

export interface RewindResult {
  /** The files that were not put back, whether by choice or by a failure. */
  kept: Omit<RewindGroup, 'kind'>;
  failed: Omit<RewindGroup, 'kind'>;
  /** Why the first of those failed. */
  problem?: Problem;
  trashed?: Trashed;
}

export interface UndoableRewind {
  latest: { seq: number; toTurn: number; hasConversation: boolean } | null;
}

/** The rewind that can still be undone. The key is the session's id. */
export async function undoableView(
  { sessions, history }: ViewServices,
  id: string,
): Promise<View<UndoableRewind>> {
  const session = await sessions.get(id);

  // This finishes a rewind that a crash has cut short.
  void history.settle(session);

  const read = (): UndoableRewind => {
    const last = session.state.undoable.at(-1);
    return {
      latest: last ? { seq: last.seq, toTurn: last.toTurn, hasConversation: Boolean(last.replaced) } : null,
    };
  };
  return liveView(read, (refresh) =>
    session.log.subscribe(({ type }) => {
      if (type === 'session.rewound' || type === 'rewind.undone' || type === 'turn.started') refresh();
    }),
  );
}

const whatSchema = z.enum(['files', 'conversation', 'both']);

const inTurn = z.object({ id: z.string(), turn: z.int().min(1) });

/** With `answer`, the goal is another answer to the turn's message, named by its `seq`. */
const toGoal = inTurn.extend({ answer: z.int().optional() });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function rewindCommands(services: ViewServices) {
  const { sessions, loadConfig } = services;

  /** What this window last previewed. It can run to many thousand files, so it stays here. */
  let shown: (z.infer<typeof toGoal> & { token: number; latest: number; files: Restoration[] }) | undefined;
  let previews = 0;

  return {
    'rewind.preview': command(toGoal, async ({ id, turn, answer }): Promise<RewindPlan> => {
      const session = await sessions.get(id);
      const latest = session.state.step;
      const { turns, files, leftOut, commands, obstacle, filesWith, isImported } = await previewRewind(
        services,
        session,
        turn,
        answer,
      );
      const [folder, { config }] = await Promise.all([folderOf(session), loadConfig(null)]);
      const lines = listed(files);

      const groups: RewindGroup[] = [
        ...FILE_GROUPS.map((kind) => ({
          kind,
          ...named(lines.filter((file) => groupOf(file) === kind).map((file) => nameOf(folder, file))),
        })),
        { kind: 'leftOut', ...named(leftOut.map((path) => nameIn(folder, path))) },
        {
          kind: 'commands',
          count: commands.length,
          names: commands.slice(0, MAX_LISTED).map((line) => clip(line, MAX_NAME_LENGTH)),
        },
      ];
      shown = { token: ++previews, id, turn, answer, latest, files };
      return {
        token: shown.token,
        turns,
        groups: groups.filter(({ count }) => count > 0),
        obstacle: obstacle?.problem,
        isHistoryOff: !config.fileHistory,
        filesWith,
        isImported,
        hasOpenComparison: openComparison(session.state) !== undefined,
      };
    }),

    'rewind.apply': command(
      toGoal.extend({
        token: z.int(),
        what: whatSchema,
        /** The names of the files to overwrite, and the groups of which all are. */
        names: z.array(z.string()).default([]),
        groups: z.array(choiceSchema).default([]),
      }),
      async ({ id, turn, answer, token, what, names, groups }) => {
        const session = await sessions.get(id);
        const seen = shown;
        if (
          seen?.token !== token ||
          seen.id !== id ||
          seen.turn !== turn ||
          seen.answer !== answer ||
          seen.latest !== session.state.step
        )
          throw new UserError('rewind.outdated');

        const folder = await folderOf(session);
        const wanted = new Set(names);
        const chosen = new Set(
          seen.files.filter(
            ({ path, state }) => groups.some((group) => group === state) || wanted.has(nameIn(folder, path)),
          ),
        );
        const parents = parentsOf([...chosen]);
        const overwrite = seen.files.filter(
          (file) => chosen.has(file) || (isFolder(file) && parents.has(file.path)),
        );
        return resultOf(session, await rewind(services, session, turn, { what, overwrite, answer }));
      },
    ),

    /** Goes on with another answer, with no preview, and so only if no file would change. */
    'answer.choose': command(inTurn.extend({ answer: z.int() }), async ({ id, turn, answer }) => {
      const session = await sessions.get(id);
      if (openComparison(session.state)) throw new UserError('compare.isOpen');

      const { files, leftOut, obstacle } = await previewRewind(services, session, turn, answer);
      if (obstacle || files.length + leftOut.length > 0) throw new UserError('answers.filesDiffer');
      await rewind(services, session, turn, { what: 'conversation', answer });
    }),

    /** With no preview, for a script. Files that somebody has edited since are kept, unless `overwrite` is set. */
    'session.rewind': command(
      inTurn.extend({ what: whatSchema.default('both'), overwrite: z.boolean().default(false) }),
      async ({ id, turn, what, overwrite: isForced }) => {
        const session = await sessions.get(id);
        const overwrite = isForced ? (await previewRewind(services, session, turn)).files : [];
        return resultOf(session, await rewind(services, session, turn, { what, overwrite }));
      },
    ),

    /** The user's latest message that began a turn. A turn that only continues another has none. */
    'rewind.latest': command(z.object({ id: z.string() }), async ({ id }) => {
      const session = await sessions.get(id);
      const mark = (await readChangeRecord(session)).turns.findLast(({ text }) => text !== undefined);
      if (!mark) throw new UserError('rewind.noTurn');
      return { turn: mark.turn, title: session.state.title, text: mark.text ?? '', images: mark.images };
    }),

    'rewind.undo': command(z.object({ id: z.string() }), async ({ id }) => {
      const session = await sessions.get(id);
      return resultOf(session, await undoRewind(services, session));
    }),

    /** A new session with the conversation, whole or as it was before a turn. */
    'session.fork': command(
      inTurn.partial({ turn: true }).extend({ title: z.string().trim().min(1).optional() }),
      async ({ id, turn, title }) => {
        const fork = await forkBefore(services, await sessions.get(id), turn, title);
        return { id: fork.id };
      },
    ),
  };
}

/** With no turn, the whole conversation is copied, and so none may be running. */
export async function forkBefore(
  { sessions, turns }: Pick<ViewServices, 'sessions' | 'turns'>,
  session: Session,
  turn: number | undefined,
  title = session.state.title,
): Promise<Session> {
  const fork = (seq: number): Promise<Session> => forkSession(sessions, session, seq, clip(title, MAX_TITLE));
  if (turn === undefined) return turns.whileIdle(session, () => fork(session.log.progress.seq + 1));
  return fork(markOf(await readChangeRecord(session), turn).seq);
}

function named(names: string[]): Omit<RewindGroup, 'kind'> {
  return { count: names.length, names: names.slice(0, MAX_LISTED) };
}

async function resultOf(
  session: Session,
  { kept, failed, leftOut, trashed }: RewindOutcome,
): Promise<RewindResult> {
  const folder = await folderOf(session);
  const [first] = failed;

  return {
    kept: named([...listed(kept).map(({ path }) => path), ...leftOut].map((path) => nameIn(folder, path))),
    failed: named(failed.map(({ path }) => nameIn(folder, path))),
    problem: first && problemOf(first.error),
    trashed,
  };
}
