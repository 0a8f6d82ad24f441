import { z } from 'zod';
import { phrase, type Phrase } from '../../../resources/translations';
import { narrowerMode } from '../../permissions/policy';
import { UserError } from '../../errors/user-error';
import type { Effects } from '../../permissions/effects';
import { defineTool, ToolError, type Preview, type Tool, type ToolContext } from '../../tools/tool';
import { draftSchema, type Draft, type Plan, type ScheduleEntry } from './schedule';
import type { ScheduleBook } from './schedule-book';

const RUNS_TOLD = 3;

/** A goal's command runs unasked, so only the user can give a schedule one. */
const askedSchema = draftSchema.omit({ folder: true, model: true, goal: true });

/** The agent's tools. They reach only the schedules of the session's own folder. */
export function scheduleTools(open: () => Promise<ScheduleBook>): Tool[] {
  const withBook = async <T>(work: (book: ScheduleBook) => Promise<T>): Promise<T> => {
    try {
      return await work(await open());
    } catch (error) {
      throw error instanceof UserError ? new ToolError(error.message) : error;
    }
  };

  const own = ({ settings }: ToolContext): Promise<ScheduleEntry[]> =>
    withBook(async (book) => (await book.list()).filter(({ folder }) => folder === settings.folder));

  const find = async (id: string, context: ToolContext): Promise<ScheduleEntry> => {
    const found = (await own(context)).find((entry) => entry.id === id);
    if (!found) throw new ToolError(`This folder has no schedule "${id}". Use schedule_list.`);
    return found;
  };

  return [
    defineTool({
      name: 'schedule_create',
      isLasting: true,
      description:
        'Schedule a prompt or a workflow to run later in this folder: once, or on a recurring cron line. Give one of ' +
        "`in`, `at` and `cron`. Each run is a new session, in this session's mode or a stricter one. The user is asked.",
      schema: askedSchema,
      isRootOnly: true,
      label: phrase('tool.schedule_create'),
      subject: (asked) => asked.title ?? asked.workflow ?? asked.prompt?.slice(0, 200) ?? '',
      effects: () => alwaysAsks(phrase('schedule.reason.create')),

      preview: (asked, context) =>
        withBook(async (book) => {
          const draft = draftOf(asked, context);
          return previewOf(await book.check(draft), book.preview(draft).nextRuns);
        }),

      run: (asked, context) =>
        withBook(async (book) => {
          const entry = await book.add(draftOf(asked, context));
          const warning = (await book.hasHost())
            ? ''
            : '\nTell the user that it runs only while the desktop app or `cairn serve` is running. Neither is now.';
          return { output: `Scheduled: ${lineOf(entry)}${warning}` };
        }),
    }),

    defineTool({
      name: 'schedule_list',
      description: "List this folder's schedules, with their next runs and how the latest went.",
      schema: z.object({}),
      isRootOnly: true,
      isParallel: true,
      label: phrase('tool.schedule_list'),
      effects: () => ({}),
      run: async (_, context) => ({
        output: (await own(context)).map(lineOf).join('\n') || 'This folder has no schedules.',
      }),
    }),

    defineTool({
      name: 'schedule_remove',
      isLasting: true,
      description: "Delete one of this folder's schedules, which cancels its future runs. The user is asked.",
      schema: z.object({ id: z.string() }),
      isRootOnly: true,
      label: phrase('tool.schedule_remove'),
      subject: ({ id }) => id,
      effects: () => alwaysAsks(phrase('schedule.reason.remove')),

      async preview({ id }, context) {
        const entry = await find(id, context);
        return previewOf(entry, entry.nextRuns);
      },

      async run({ id }, context) {
        const { name } = await find(id, context);
        await withBook((book) => book.remove(id));
        return { output: `Deleted "${name}".` };
      },
    }),
  ];
}

/** A schedule outlasts the session, so no mode, rule or hook answers for the user, and no run can multiply itself. */
function alwaysAsks(reason: Phrase): Effects {
  return { question: reason, action: { target: '', reason } };
}

function draftOf(asked: z.infer<typeof askedSchema>, { session, settings }: ToolContext): Draft {
  const { mode, model } = session.state;
  const wanted = asked.mode ?? mode;
  if (narrowerMode(mode, wanted) !== wanted)
    throw new ToolError(`A schedule cannot have more rights than this session, whose mode is ${mode}.`);

  return { ...asked, mode: wanted, model, folder: settings.folder };
}

async function previewOf(plan: Plan, nextRuns: string[]): Promise<Preview> {
  const { action, mode, folder } = plan;
  const { approvalLines } = await import('./wording');
  const detail = 'prompt' in action ? action.prompt : `${action.workflow} ${JSON.stringify(action.inputs)}`;

  // Not the time, since a delay counts from the answer.
  return { detail, summary: approvalLines(plan, nextRuns), basis: JSON.stringify([detail, mode, folder]) };
}

function lineOf({ id, title, when, action, mode, isPaused, nextRuns, history }: ScheduleEntry): string {
  const latestRuns = history
    .slice(0, RUNS_TOLD)
    .map(({ startedAt, status, denied }) => ({ startedAt, status, denied }));
  return JSON.stringify({
    id,
    title: title || undefined,
    ...when,
    mode,
    isPaused,
    nextRuns,
    latestRuns,
    ...action,
  });
}
