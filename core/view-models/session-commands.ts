import { z } from 'zod';
import type { Delivery } from '../agent/message-queue';
import { questionAnswerSchema } from '../agent/question-broker';
import type { TurnOptions } from '../agent/turn';
import { compareRequestSchema } from '../features/compare';
import { setGoal } from '../features/goals';
import { startTour } from '../features/tour';
import { createWorktree, removeWorktree } from '../features/worktrees';
import { refuseBannedMode } from '../config/other-agents/mode-limits';
import { effortSchema, modelChoiceSchema, modeSchema, type Mode } from '../config/schema';
import { command } from '../mirror/protocol';
import { answerSchema } from '../permissions/approval-broker';
import { narrowerMode } from '../permissions/policy';
import { attachFiles, readAttached } from '../session/attached-files';
import { ratingSchema } from '../session/event-parts';
import { goalRequestSchema } from '../session/goal-parts';
import { readImage } from '../session/images';
import type { GivenImage } from '../session/images';
import type { Session } from '../session/session';
import { MAX_TITLE } from '../session/session-state';
import { realFolder, realFolders } from '../workspace/folder';
import type { Sender } from '../agent/services';
import type { ViewServices } from './view-services';

const inSession = z.object({ id: z.string() });

const inQueue = inSession.extend({ message: z.string() });

const choices = z
  .object({
    workspace: z.string().nullable(),
    mode: modeSchema,
    model: modelChoiceSchema.nullable(),
    effort: effortSchema.nullable(),
  })
  .partial();

/** No path, or an empty one, means a scratch workspace. */
async function folderOf(path: string | null | undefined): Promise<string | null> {
  return path ? realFolder(path) : null;
}

const upload = z
  .object({ name: z.string().max(MAX_TITLE), data: z.string() })
  .transform(({ name, data }) => ({ name, bytes: Buffer.from(data, 'base64') }));

const said = { text: z.string(), images: z.array(upload).optional(), files: z.array(upload).optional() };

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function sessionCommands(services: ViewServices, sender: Sender) {
  const { sessions, turns, queue, approvals, questions, shells, projects, loadConfig } = services;

  const forWork = async (id: string): Promise<Session> => {
    const session = await sessions.get(id);
    services.senders.set(id, sender);
    return session;
  };

  /** What the user has let Cairn do in one folder does not follow the session to another. */
  const modeAfterMove = async ({ state }: Session, to: string | null): Promise<Mode | undefined> => {
    if (state.workspace === null || state.mode !== (await projects.get(state.workspace)).mode)
      return undefined;

    const { config } = await loadConfig(to);
    return narrowerMode(state.mode, await projects.startingMode(to, config.permissions.mode));
  };

  /** A hook may need approval before it takes the message, and the window shows that only once it has the session. */
  const startFirstTurn = (
    session: Session,
    text: string,
    images?: GivenImage[],
    options?: TurnOptions,
  ): Promise<unknown> =>
    new Promise((resolve, reject) => {
      let isShown = false;
      const show = ({ sessionId }: { sessionId: string }): void => {
        isShown ||= sessionId === session.id;
        if (isShown) resolve(undefined);
      };

      approvals.on('asked', show);
      turns
        .start(session, text, images, options)
        .finally(() => approvals.off('asked', show))
        // By then the draft is gone, so a message that is refused waits in the queue.
        .catch((error: unknown) => (isShown ? queue.add(session, text, images) : Promise.reject(error)))
        .then(resolve, reject);
    });

  return {
    /** For a client that needs the id before it has a message. */
    'session.create': command(choices, async ({ workspace: given, mode, ...chosen }) => {
      const workspace = await folderOf(given);
      const { config } = await loadConfig(workspace);
      return (await sessions.create({ ...chosen, workspace, mode: mode ?? config.permissions.mode })).id;
    }),

    /** In a window, a session exists only from its first message on, or from its first `!command`. */
    'session.start': command(
      choices.extend({
        ...said,
        inWorktree: z.boolean().optional(),
        goal: goalRequestSchema.optional(),
        compare: compareRequestSchema.optional(),
        command: z.string().trim().min(1).optional(),
      }),
      async ({
        text,
        images,
        files,
        workspace: given,
        mode,
        model,
        effort,
        inWorktree,
        goal,
        compare,
        command: line,
      }) => {
        const folder = await folderOf(given);
        const { config } = await loadConfig(folder);
        const worktree = inWorktree ? await createWorktree(services, folder, text) : undefined;
        if (worktree) services.settings.emit('changed');

        const session = await sessions.create({
          workspace: worktree ?? folder,
          model,
          effort,
          mode: mode ?? (await projects.startingMode(folder, config.permissions.mode)),
        });

        try {
          if (line && goal) await setGoal(services, session, goal);
          if (line) await services.terminals.run(session, line);
          else
            await startFirstTurn(await forWork(session.id), await attachFiles(session, text, files), images, {
              goal,
              ...(compare && (await services.comparisons.optionsFor(session, compare))),
            });
        } catch (error) {
          await services.terminals.beforeDelete(session.id);
          await sessions.discard(session);
          // One that cannot be removed is listed in Settings, and must not hide why the message was refused.
          if (worktree) await removeWorktree(services, worktree).catch(() => {});
          throw error;
        }
        return session.id;
      },
    ),

    /** Starts a turn, steers or queues. The engine decides, since what a client knows of the turn may be stale. */
    'session.message': command(
      inSession.extend({ ...said, steers: z.boolean().optional(), compare: compareRequestSchema.optional() }),
      async ({ id, text: typed, images, files, steers, compare }): Promise<Delivery> => {
        const session = await forWork(id);
        const text = await attachFiles(session, typed, files);
        if (!compare) return queue.deliver(session, text, images, steers);

        await turns.start(session, text, images, await services.comparisons.optionsFor(session, compare));
        return { turn: session.state.turn };
      },
    ),

    'queue.edit': command(inQueue.extend({ text: z.string() }), async ({ id, message, text }) =>
      queue.edit(await sessions.get(id), message, text),
    ),

    'queue.send': command(inQueue, async ({ id, message }) => queue.sendNow(await forWork(id), message)),

    'queue.remove': command(inQueue, async ({ id, message }) =>
      queue.remove(await sessions.get(id), message),
    ),

    'session.continue': command(inSession, async ({ id }) => queue.resume(await forWork(id))),

    'session.stop': command(inSession, async ({ id }) => turns.stop(await sessions.get(id))),

    'session.update': command(
      inSession.extend({
        ...choices.shape,
        folders: z.array(z.string()).optional(),
        title: z.string().trim().min(1).max(MAX_TITLE).optional(),
      }),
      async ({ id, ...changes }) => {
        const session = await sessions.get(id);
        const workspace = changes.workspace === undefined ? undefined : await folderOf(changes.workspace);
        if (changes.mode === 'bypass')
          refuseBannedMode(
            await loadConfig(workspace === undefined ? session.state.workspace : workspace),
            'bypass',
          );
        const folders = changes.folders && (await realFolders(changes.folders, session.state.folders));
        const mode =
          changes.mode ?? (workspace === undefined ? undefined : await modeAfterMove(session, workspace));
        await session.record({ type: 'session.changed', ...changes, mode, workspace, folders });
      },
    ),

    'session.rate': command(
      inSession.extend({ step: z.int().min(1), rating: ratingSchema }),
      async ({ id, ...rated }) => {
        await (await sessions.get(id)).record({ type: 'reply.rated', ...rated });
      },
    ),

    /** As base64. */
    'session.image': command(inSession.extend({ file: z.string() }), async ({ id, file }) =>
      readImage(await sessions.get(id), { file }),
    ),

    'session.attachedFile': command(
      inSession.extend({ hash: z.string(), name: z.string() }),
      async ({ id, ...file }) => readAttached(await sessions.get(id), file),
    ),

    'session.delete': command(inSession, async ({ id }) => {
      if (turns.isRunning(id)) await turns.stop(await sessions.get(id));
      for (const feature of services.features) await feature.beforeDelete?.(id);
      await shells.end(id);
      await sessions.trash(id);
      services.senders.delete(id);
    }),

    'session.restore': command(inSession, ({ id }) => sessions.restore(id)),

    'task.stop': command(inSession.extend({ task: z.string() }), async ({ id, task }) => {
      await shells.find(id, task)?.stop();
    }),

    'tour.start': command(z.object({ language: z.enum(['en', 'zh']) }), async ({ language }) => {
      return (await startTour(sessions, turns, language)).id;
    }),

    'approval.answer': command(z.object({ id: z.string(), answer: answerSchema }), ({ id, answer }) =>
      approvals.answer(id, answer),
    ),

    'question.answer': command(z.object({ id: z.string(), answer: questionAnswerSchema }), ({ id, answer }) =>
      questions.answer(id, answer),
    ),
  };
}
