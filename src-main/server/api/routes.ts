import { z } from 'zod';
import { entrySchema as schedule } from '../../../core/features/schedules';
import { UserError } from '../../../core/errors/user-error';
import type { ArgsOf, ResultOf } from '../../../core/mirror/protocol';
import type { CairnSurface } from '../../../core/engine/surface';
import * as discovery from './discovery-results';
import * as results from './results';

type Name = keyof CairnSurface['commands'];

interface Options<Args, Result, Shown> {
  /** With none, the answer is a 204. */
  result?: z.ZodType<Shown>;
  /** Makes the body from the command's result, where the two differ. */
  present?(result: Result): Shown;
  status?: number;
  /** Arguments that the route sets, and that a client cannot. */
  fixed?: Partial<Args>;
  /** The argument that the whole body stands for. */
  body?: keyof Args & string;
  /** Whether the body may carry images and files. */
  isLarge?: boolean;
}

/** An address for a command. Its arguments come from the path, and from the query or the body. */
export interface Route extends Options<Record<string, unknown>, unknown, unknown> {
  method: string;
  /** As OpenAPI writes it: `/sessions/{id}`. */
  path: string;
  command: Name;
  summary: string;
}

function route<N extends Name, Shown = ResultOf<CairnSurface, N>>(
  address: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`,
  command: N,
  summary: string,
  options: Options<ArgsOf<CairnSurface, N>, ResultOf<CairnSurface, N>, Shown> &
    (ResultOf<CairnSurface, N> extends NoInfer<Shown> ? object : { present: object }) = {} as never,
): Route {
  const [method = '', path = ''] = address.split(' ');
  return { method, path, command, summary, ...options } as Route;
}

function mustBePending(wasPending: boolean): void {
  if (!wasPending) throw new UserError('api.notPending');
}

const delivered = { result: results.delivery, status: 202, isLarge: true };
const answered = { body: 'answer', present: mustBePending } as const;

/** The whole REST API, below `/api`. The OpenAPI document is drawn from this and from the commands' schemas. */
export const ROUTES: Route[] = [
  route('GET /health', 'health.get', 'Whether the server is up', { result: results.health }),

  route('GET /sessions', 'session.list', 'List sessions, newest first', {
    result: z.array(results.sessionEntry),
  }),
  route('POST /sessions', 'session.create', 'Create a session', {
    result: results.created,
    status: 201,
    present: (id) => ({ id }),
  }),
  route('GET /sessions/{id}', 'session.get', "A session's state and its latest answer", {
    result: results.session,
  }),
  route('PATCH /sessions/{id}', 'session.update', "Change a session's title, mode, model or folders"),
  route('DELETE /sessions/{id}', 'session.delete', 'Stop a session and move it to the trash'),
  route('POST /sessions/{id}/restore', 'session.restore', 'Bring a session back from the trash'),
  route(
    'POST /sessions/{id}/messages',
    'session.message',
    'Start a turn, or queue the message if one is running',
    {
      ...delivered,
      fixed: { steers: false },
    },
  ),
  route(
    'POST /sessions/{id}/steer',
    'session.message',
    'Give a message to the running turn at its next step',
    {
      ...delivered,
      fixed: { steers: true },
    },
  ),
  route('POST /sessions/{id}/queue/{message}/send', 'queue.send', 'Send a queued message now'),
  route('DELETE /sessions/{id}/queue/{message}', 'queue.remove', 'Take a message from the queue'),
  route('PUT /sessions/{id}/goal', 'goal.set', 'Set or replace the goal. Its command then runs unasked'),
  route('DELETE /sessions/{id}/goal', 'goal.clear', 'Clear the goal'),
  route('POST /sessions/{id}/stop', 'session.stop', 'Stop the running turn, and wait for its end'),
  route(
    'POST /sessions/{id}/continue',
    'session.continue',
    'Go on with a turn that was stopped or cut short',
  ),
  route(
    'POST /sessions/{id}/fork',
    'session.fork',
    'Copy the conversation, whole or as it was before a turn',
    {
      result: results.created,
      status: 201,
    },
  ),
  route('POST /sessions/{id}/rewind', 'session.rewind', 'Put files and conversation back as before a turn', {
    result: results.rewound,
  }),
  route('POST /sessions/{id}/rewind/undo', 'rewind.undo', 'Undo the latest rewind', {
    result: results.rewound,
  }),
  route('GET /sessions/{id}/comparison', 'compare.get', 'The attempts of the open comparison', {
    result: results.comparison,
  }),
  route('POST /sessions/{id}/comparison/keep', 'compare.keep', 'Keep one attempt, unless it conflicts', {
    result: results.kept,
  }),
  route('DELETE /sessions/{id}/comparison', 'compare.discard', 'Keep none of the attempts'),
  route('POST /slash', 'slash.run', 'Run a slash command', { result: results.slashOutcome }),
  route('GET /sessions/{id}/side-questions/{question}', 'side.answer', 'Wait for the answer to a /btw', {
    result: results.sideAnswer,
  }),

  route('GET /approvals', 'approval.list', 'List the calls that wait for approval', {
    result: z.array(results.approval),
  }),
  route('POST /approvals/{id}', 'approval.answer', 'Allow or deny a call', answered),
  route('GET /questions', 'question.list', 'List the open questions of the model and of MCP servers', {
    result: z.array(results.question),
  }),
  route('POST /questions/{id}', 'question.answer', 'Answer a question', answered),

  route('GET /config', 'config.get', 'The settings, without keys', { result: results.config }),
  route('PATCH /config', 'config.update', "Change the user's config file, for turns that start from now on"),
  route('POST /config/reload', 'config.reload', 'Have windows read the config again. Turns always do'),
  route('GET /models', 'model.list', 'Ask each provider for its models', { result: z.array(results.models) }),
  route('GET /tools', 'tool.list', 'List tools', { result: results.tools }),
  route('GET /skills', 'skill.list', 'List skills', { result: z.array(results.extension) }),
  route('GET /mcp', 'mcp.list', 'List MCP servers', { result: z.array(results.extension) }),
  route('POST /mcp', 'mcp.add', "Add the servers of a JSON snippet to the user's config", {
    result: z.array(z.string()),
    status: 201,
  }),
  route('POST /mcp/{name}/{action}', 'extension.act', 'Turn an MCP server on or off, or check it', {
    fixed: { kind: 'mcp' },
  }),

  route('GET /discovery', 'discovery.list', 'List the projects that have discovery, and their reports', {
    result: discovery.overview,
  }),
  route(
    'PATCH /discovery/project',
    'discovery.set',
    'Turn discovery on or off for a project, or change its choices',
  ),
  route('POST /discovery/project/remove', 'discovery.remove', 'Take a project off the list'),
  route('POST /discovery/project/run', 'discovery.run', "Start a run now, and give its report's id", {
    result: results.created,
    status: 202,
  }),
  route('POST /discovery/project/stop', 'discovery.stop', "Ask a project's run to stop"),
  route('GET /discovery/reports/{id}/diff', 'discovery.diff', "The diff of one of a report's files", {
    result: discovery.diff,
  }),
  route(
    'POST /discovery/reports/{id}/apply',
    'discovery.apply',
    'Apply a change, unless there are conflicts',
    { result: discovery.outcome },
  ),
  route(
    'POST /discovery/reports/{id}/undo',
    'discovery.undo',
    'Take an applied change back, unless there are conflicts',
    { result: discovery.outcome },
  ),
  route(
    'POST /discovery/reports/{id}/discard',
    'discovery.discard',
    'Move a change to the trash, and remove its worktree',
  ),

  route('GET /schedules', 'schedule.list', 'List schedules', { result: z.array(schedule) }),
  route('POST /schedules', 'schedule.create', 'Create a schedule', { result: schedule, status: 201 }),
  route('GET /schedules/{id}', 'schedule.get', 'A schedule and its history', { result: schedule }),
  route('PATCH /schedules/{id}', 'schedule.update', 'Change, pause or resume a schedule', {
    result: schedule,
  }),
  route('DELETE /schedules/{id}', 'schedule.delete', 'Delete a schedule'),
  route('POST /schedules/{id}/restore', 'schedule.restore', 'Undo its deletion', { result: schedule }),
  route('POST /schedules/{id}/run', 'schedule.run', "Run a schedule now. The id is the new session's", {
    result: results.created,
    status: 202,
    present: (id) => ({ id }),
  }),
  route('GET /workflows', 'workflow.list', "List a folder's workflows, the user's and the samples", {
    result: z.array(results.workflow),
  }),
  route('POST /workflows/{name}/runs', 'workflow.run', 'Run a workflow in a new session', {
    result: results.created,
    status: 201,
    present: (id) => ({ id }),
  }),
  route('GET /workflow-runs/{id}', 'workflow.state', "A run's status, nodes and outputs", {
    result: results.workflowRun,
  }),
  route(
    'POST /workflow-runs/{id}/resume',
    'workflow.resume',
    'Go on from the nodes that failed or were stopped',
  ),

  route('GET /memory', 'memory.list', 'List memories', { result: z.array(results.memory) }),
  route('GET /memory/{place}/{name}', 'memory.read', 'Read a memory', {
    result: results.memory.extend({ body: z.string() }),
  }),
  route('PUT /memory/{place}/{name}', 'memory.edit', 'Write a memory. One that exists needs its changedAt'),
  route('DELETE /memory/{place}/{name}', 'memory.delete', 'Move a memory to the trash'),
];
