import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export const SHANNON_KEY = 'sk_shannon_0123456789abcdef';

const TOOLS = [
  {
    name: 'web_search',
    description: 'Search the web',
    parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  },
  { name: 'calculator', description: 'Work out a sum', parameters: { type: 'object', properties: {} } },
];

/** The orchestrator's own names for the events that its stream renames. */
const RENAMED = { LLM_PARTIAL: 'thread.message.delta', LLM_OUTPUT: 'thread.message.completed' };

export type ShannonTask = ReturnType<typeof newTask>;

function newTask(id: string, body: any) {
  const frames: { id: string; text: string }[] = [];
  const readers = new Set<ServerResponse>();

  const write = (event: string, data: string) => {
    // As Redis numbers the entries of a stream.
    const streamId = `1700000000000-${frames.length}`;
    frames.push({ id: streamId, text: `id: ${streamId}\nevent: ${event}\ndata: ${data}\n\n` });
    for (const reader of readers) reader.write(frames.at(-1).text);
  };

  const task = {
    id,
    body,
    frames,
    readers,
    status: { status: 'TASK_STATUS_RUNNING' } as { status: string; result?: string; error?: string },
    review: undefined as { status: string; current_plan: string } | undefined,
    decisions: [] as object[],

    emit(type: string, message: string, agent_id = 'orchestrator') {
      const fields = { LLM_PARTIAL: { delta: message }, LLM_OUTPUT: { response: message } }[type];
      const event = { workflow_id: id, agent_id, seq: frames.length + 1, ...(fields ?? { type, message }) };
      write(RENAMED[type] ?? type, JSON.stringify(event));
    },
    end(event: string, status: string, fields: object = {}) {
      task.status = { status: `TASK_STATUS_${status}`, ...fields };
      task.emit(event, '');
      write('done', '[DONE]');
    },
    complete(result: string) {
      // The stream's copy is cut short, so only the status has all of it.
      task.emit('LLM_OUTPUT', result.slice(0, 10), 'final_output');
      task.end('WORKFLOW_COMPLETED', 'COMPLETED', { result });
    },
    proposePlan(plan: string) {
      task.review = { status: 'reviewing', current_plan: plan };
      task.emit('RESEARCH_PLAN_READY', plan, 'planner');
    },
    /** Breaks each stream in the middle of an event. */
    drop() {
      for (const reader of readers)
        reader.write('id: 9-9\nevent: AGENT_STARTED\ndata: {"mess', () => reader.destroy());
      readers.clear();
    },
  };
  return task;
}

/**
 * A stand-in for Shannon's gateway, with the routes, fields and status codes of its handlers
 * (go/orchestrator/cmd/gateway and internal/httpapi in Kocoro-lab/Shannon). The test plays the workflow.
 */
export async function startShannon() {
  const tasks: ShannonTask[] = [];
  const requests: { line: string; headers: Record<string, unknown>; body: any }[] = [];
  const hooks = {
    onTask: (_task: ShannonTask): unknown => undefined,
    /** A truthy answer keeps the request from the gateway, as something in front of it might. */
    intercept: (_line: string, _response: ServerResponse): unknown => false,
  };

  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const body = text ? JSON.parse(text) : undefined;
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const id =
      searchParams.get('workflow_id') ?? /\/tasks\/(task-[^/]+)/.exec(pathname)?.[1] ?? body?.workflow_id;
    const line = `${request.method} ${pathname.replace('/api/v1', '').replace(id, '{id}')}`;
    const task = tasks.find((each) => each.id === id);
    const json = (status: number, value: unknown) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));

    requests.push({ line, headers: request.headers, body });
    if (await hooks.intercept(line, response)) return;
    if (request.headers['x-api-key'] !== SHANNON_KEY) return json(401, { error: 'Invalid API key' });
    if (id && !task) return json(404, { error: 'Task not found' });

    switch (line) {
      case 'GET /tasks':
        return json(200, { tasks: [], total_count: tasks.length });
      case 'POST /tasks/stream': {
        if (!body.query) return json(400, { error: 'Query is required' });
        const made = newTask(`task-00000000-${tasks.length + 1}`, body);
        tasks.push(made);
        json(201, {
          workflow_id: made.id,
          task_id: made.id,
          stream_url: `/api/v1/stream/sse?workflow_id=${made.id}`,
        });
        return void hooks.onTask(made);
      }
      case 'GET /stream/sse': {
        const from = task.frames.findIndex((frame) => frame.id === request.headers['last-event-id']) + 1;
        response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(`: connected to workflow ${id}\n\n`);
        for (const frame of task.frames.slice(from)) response.write(frame.text);
        task.readers.add(response);
        return void response.on('close', () => task.readers.delete(response));
      }
      case 'GET /tasks/{id}':
        return json(200, { task_id: id, ...task.status });
      case 'POST /tasks/{id}/cancel':
        task.end('workflow.cancelled', 'CANCELLED');
        return json(202, { success: true, message: 'Task cancelled successfully' });
      case 'GET /tasks/{id}/review':
        return task.review
          ? json(200, task.review)
          : json(404, { error: 'Review session not found or expired' });
      case 'POST /tasks/{id}/review':
        if (body.action !== 'approve') return json(400, { error: "action must be 'feedback' or 'approve'" });
        task.review.status = 'approved';
        task.emit('RESEARCH_PLAN_APPROVED', 'Research direction confirmed', 'planner');
        return json(200, { status: 'approved' });
      case 'POST /approvals/decision':
        task.decisions.push(body);
        return json(200, { status: 'sent', success: true });
      case 'GET /tools':
        return json(200, TOOLS);
      case 'POST /tools/web_search/execute': {
        const { query } = body.arguments;
        if (query === 'fail')
          return json(200, { success: false, output: null, text: null, error: 'Quota used up' });
        return json(200, { success: true, output: [{ title: query }], text: null, error: null });
      }
      default:
        return json(404, { error: 'Not found' });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    tasks,
    hooks,
    requests,
    seen: (line: string) => requests.filter((request) => request.line === line),
    close: async () => {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
