import { once } from 'node:events';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { clip } from '../workspace/bounded-text';
import type { Job, JobStatus } from './shell/job';
import type { Shells } from './shell/shells';
import { defineTool, ToolError, type Tool, type ToolContext } from './tool';

const MAX_WAIT_MS = 120_000;
const MAX_LISTED_COMMAND = 200;

const STATES: Record<JobStatus, string> = {
  running: 'running',
  ok: 'finished',
  error: 'failed',
  stopped: 'stopped',
};

const byId = z.object({ id: z.string() });

/** They reach only the session's own tasks, which the gate judged when they were started. */
export function taskTools(shells: Shells): Tool[] {
  const list = ({ session }: ToolContext): string =>
    shells.tasks(session.id).map(describe).join('\n') || 'There are no background tasks.';

  const find = (id: string, context: ToolContext): Job => {
    const task = shells.tasks(context.session.id).find(({ identity }) => identity.id === id);
    if (task) return task;
    throw new ToolError(`There is no such task. Tasks end when Cairn quits.\n${list(context)}`);
  };

  return [
    defineTool({
      name: 'task_list',
      description: 'List the background tasks that bash started.',
      schema: z.object({}),
      isParallel: true,
      label: phrase('tool.task_list'),
      effects: () => ({}),
      activity: () => ({ kind: 'wait', on: '' }),
      run: (_, context) => ({ output: list(context) }),
    }),

    defineTool({
      name: 'task_output',
      description: 'Read what a background task has printed since you last did.',
      schema: byId.extend({
        wait: z
          .int()
          .min(0)
          .max(MAX_WAIT_MS)
          .optional()
          .describe('Milliseconds to wait for new output or its end'),
      }),
      label: phrase('tool.task_output'),
      subject: ({ id }) => id,
      effects: () => ({}),
      activity: (args) => ({ kind: 'wait', on: args.id }),

      async run({ id, wait = 0 }, context) {
        const task = find(id, context);
        await waitForNews(task, wait, context.signal);
        return { output: report(task) };
      },
    }),

    defineTool({
      name: 'task_stop',
      description: 'Stop a background task, and whatever it started.',
      schema: byId,
      label: phrase('tool.task_stop'),
      subject: ({ id }) => id,
      effects: () => ({}),

      async run({ id }, context) {
        const task = find(id, context);
        await task.stop();
        return { output: report(task) };
      },
    }),
  ];
}

function describe({ identity, status }: Job): string {
  return `${identity.id} ${STATES[status]}: ${clip(identity.line.replace(/\s+/g, ' '), MAX_LISTED_COMMAND)}`;
}

function report({ output, status, notes }: Job): string {
  return [output.take() || '[No new output]', `[Task ${STATES[status]}]`, ...notes].join('\n');
}

async function waitForNews(task: Job, waitMs: number, stop: AbortSignal): Promise<void> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), waitMs);
  const signal = AbortSignal.any([stop, patience.signal]);

  try {
    while (task.status === 'running' && !task.output.hasNews) await once(task, 'changed', { signal });
  } catch {
    // Running out of patience is an answer too.
    stop.throwIfAborted();
  } finally {
    clearTimeout(timer);
  }
}
