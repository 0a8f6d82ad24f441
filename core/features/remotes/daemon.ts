import type { EventSourceMessage } from 'eventsource-parser';
import { z } from 'zod';
import { formSchema } from '../../agent/question-form';
import { phrase, translate } from '../../../resources/translations';
import { parseSlash } from '../../agent/slash-command';
import { phraseSchema, problemSchema } from '../../errors/user-error';
import { parseJson } from '../../model/json';
import { cardSchema } from '../../session/event-parts';
import { fileDiffSchema } from '../../workspace/file-diff';
import { RemoteError, type Connection } from './connection';
import type { Delegation } from './delegate-tool';
import type { News, RemoteQuestion, RemoteRequest, RemoteTask, Standing } from './remote-task';

/** The stream does not tell when a subagent's request expires or is answered over there. */
const LOOK_INTERVAL_MS = 10_000;

const ABANDON_TIMEOUT_MS = 2000;

// The daemon may be of another version, so these ask only for what is used.
const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('delta'), kind: z.string(), text: z.string() }),
  z.object({ type: z.literal('call.opened'), card: z.object({ tool: z.string(), subject: z.string() }) }),
  z.object({ type: z.literal('turn.notice'), level: z.string(), message: phraseSchema }),
  z.object({ type: z.enum(['approval', 'question', 'call.answered', 'turn.ended']) }),
]);
const sessionSchema = z.object({
  turn: z.int(),
  ended: z
    .object({ outcome: z.string(), problem: problemSchema.pick({ message: true }).optional() })
    .nullish(),
  answer: z.string().nullable(),
});
const shownSchema = z.object({
  detail: z.string(),
  reason: phraseSchema,
  diff: fileDiffSchema.nullable(),
  summary: z.array(phraseSchema),
});
const approvalSchema = shownSchema.extend({
  id: z.string(),
  card: z.object({ tool: z.string(), subject: z.string() }),
  edits: z.array(shownSchema.extend({ card: cardSchema })).optional(),
});
const questionSchema = z.object({
  id: z.string(),
  text: z.string(),
  options: z.array(z.string()),
  allowsSeveral: z.boolean(),
  form: formSchema.optional(),
});

/** A task is the first turn of a session of its own, which stays on the daemon to be read or rewound. */
export async function startOnDaemon(connection: Connection, { task }: Delegation): Promise<RemoteTask> {
  const { folder: workspace, mode } = connection.remote;
  const { id } = await connection.json(
    '/api/sessions',
    z.object({ id: z.string().regex(/^[\w-]{1,128}$/) }),
    {
      body: { workspace, mode },
    },
  );
  const started = new DaemonTask(connection, id);

  // Slash commands are for users, and a task is a model's text.
  const text = parseSlash(task) ? `Task: ${task}` : task;
  try {
    await connection.json(`/api/sessions/${id}/messages`, z.object({ turn: z.int() }), { body: { text } });
  } catch (error) {
    // It may be only the answer that was lost. The first error is the one to tell.
    await started.cancel(ABANDON_TIMEOUT_MS).catch(() => {});
    throw error;
  }
  return started;
}

export function probeDaemon(connection: Connection, timeoutMs: number): Promise<unknown> {
  return connection.json('/api/approvals', z.array(z.unknown()), { timeoutMs });
}

class DaemonTask implements RemoteTask {
  readonly streamPath: string;
  readonly lookIntervalMs = LOOK_INTERVAL_MS;
  private readonly path: string;

  constructor(
    private readonly connection: Connection,
    readonly id: string,
  ) {
    this.path = `/api/sessions/${id}`;
    this.streamPath = `${this.path}/events`;
  }

  read({ data }: EventSourceMessage): News {
    const event = eventSchema.safeParse(parseJson(data)).data;

    switch (event?.type) {
      case undefined:
        return {};
      case 'delta':
        return event.kind === 'text' ? { text: event.text } : {};
      case 'call.opened':
        return { milestone: `${event.card.tool} ${event.card.subject}` };
      case 'turn.notice':
        return event.level === 'warning' ? { milestone: translate('en', event.message) } : {};
      case 'turn.ended':
        return { isLast: true };
      default:
        return { isWorthALook: true };
    }
  }

  async look(_isStreaming: boolean, signal: AbortSignal): Promise<Standing> {
    const { connection, id } = this;
    const { turn, ended, answer } = await connection.json(this.path, sessionSchema, { signal });

    if (turn !== 1)
      return { state: 'failed', detail: translate('en', phrase('remote.takenOver', { task: id })) };
    if (ended?.outcome === 'answered') return { state: 'done', result: answer ?? '' };
    if (ended)
      return {
        state: 'failed',
        detail: ended.problem ? translate('en', ended.problem.message) : ended.outcome,
      };

    const [approvals, questions] = await Promise.all([
      connection.json(`/api/approvals?session=${id}`, z.array(approvalSchema), { signal }),
      connection.json(`/api/questions?session=${id}`, z.array(questionSchema), { signal }),
    ]);
    return {
      state: 'running',
      requests: [
        ...approvals.map((each) => this.approval(each)),
        ...questions.map((each) => this.question(each)),
      ],
    };
  }

  cancel(timeoutMs: number): Promise<unknown> {
    return this.connection.json(`${this.path}/stop`, z.unknown(), { body: {}, timeoutMs });
  }

  private approval({
    id,
    card,
    detail,
    reason,
    diff,
    summary,
    edits,
  }: z.infer<typeof approvalSchema>): RemoteRequest {
    return {
      id,
      detail,
      reason,
      shown: {
        subject: card.subject,
        diff,
        edits,
        summary: [phrase('remote.withTool', { tool: card.tool }), ...summary],
      },
      answer: (isAllowed, message, signal) =>
        this.settle(
          'approvals',
          id,
          isAllowed ? { decision: 'allow' } : { decision: 'deny', message },
          signal,
        ),
    };
  }

  private question({ id, ...question }: z.infer<typeof questionSchema>): RemoteQuestion {
    return { id, question, answer: (answer, signal) => this.settle('questions', id, answer, signal) };
  }

  private async settle(list: string, id: string, body: object, signal: AbortSignal): Promise<void> {
    try {
      await this.connection.json(`/api/${list}/${encodeURIComponent(id)}`, z.unknown(), { body, signal });
    } catch (error) {
      // It has expired, or somebody over there was first. The task goes on by that answer.
      if (!(error instanceof RemoteError && error.status === 404)) throw error;
    }
  }
}
