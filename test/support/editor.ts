import { client, ndJsonStream, type ContentBlock, type Stream } from '@agentclientprotocol/sdk';
import { onTestFinished } from 'vitest';
import type { Host } from '../../core/engine';
import { serveEditor } from '../../src-main/cli/acp/serve-editor';
import { startEngine, type Options } from './engine';

interface Habits {
  capabilities?: object;
  /** Answers a request for permission. With none, requests stay open. */
  permit?: (request: any, signal: AbortSignal) => any;
  fill?: (form: any) => any;
}

/** Picks the first option of a kind, or the one with that id. */
export function choose(wanted: string) {
  return ({ options }) => {
    const { optionId } = options.find((option) => [option.kind, option.optionId].includes(wanted));
    return { outcome: { outcome: 'selected', optionId } };
  };
}

/** The SDK's own client, and all that it has been sent. */
export async function connectEditor(stream: Stream, cwd: string, habits: Habits = {}) {
  const received = [];
  const asked = [];
  const connection = client()
    .onNotification('session/update', ({ params }) => void received.push(params))
    .onRequest('session/request_permission', ({ params, signal }) => {
      asked.push(params);
      return habits.permit?.(params, signal) ?? new Promise(() => {});
    })
    .onRequest('elicitation/create', ({ params }) => habits.fill(params))
    .connect(stream);

  const request = (method: string, params: object, options?: object): Promise<any> =>
    connection.agent.request(method, params, options);
  const introduction = await request('initialize', {
    protocolVersion: 1,
    clientCapabilities: habits.capabilities,
  });

  const threadOf = (sessionId: string, { modes }) => {
    const updates = (kind?: string): any[] =>
      received
        .filter((each) => each.sessionId === sessionId && (!kind || each.update.sessionUpdate === kind))
        .map(({ update }) => update);

    return {
      sessionId,
      modes,
      updates,
      text: (kind = 'agent_message_chunk') =>
        updates(kind)
          .map(({ content }) => content.text ?? '')
          .join(''),
      /** Each call as the editor would show it now. */
      calls: () =>
        updates('tool_call').map((call) =>
          Object.assign(
            {},
            call,
            ...updates('tool_call_update').filter(({ toolCallId }) => toolCallId === call.toolCallId),
          ),
        ),
      async prompt(said: string | ContentBlock[], options?: object) {
        const prompt = typeof said === 'string' ? [{ type: 'text', text: said }] : said;
        return (await request('session/prompt', { sessionId, prompt }, options)).stopReason;
      },
      cancel: () => connection.agent.notify('session/cancel', { sessionId }),
    };
  };

  return {
    introduction,
    request,
    asked,
    async open(params: object = {}) {
      const response = await request('session/new', { cwd, mcpServers: [], ...params });
      return threadOf(response.sessionId, response);
    },
    load: async (sessionId: string, method = 'session/load') =>
      threadOf(sessionId, await request(method, { sessionId, cwd, mcpServers: [] })),
  };
}

/** An editor with one new session, joined by pipes of bytes to an agent in this process. */
export async function startEditor({ capabilities, permit, fill, ...options }: Options & Habits = {}) {
  const started = await startEngine(options);

  const connect = async (host: Partial<Host> = {}) => {
    const [toAgent, toEditor] = [new TransformStream(), new TransformStream()];
    const served = serveEditor(ndJsonStream(toEditor.writable, toAgent.readable), {
      language: 'en',
      openEngine: (asking) => started.another({ ...asking, ...host }),
    });
    const stream = ndJsonStream(toAgent.writable, toEditor.readable);
    const editor = await connectEditor(stream, started.project, { capabilities, permit, fill });

    let leaving: Promise<unknown> | undefined;
    const leave = () => (leaving ??= toAgent.writable.close().then(() => served));
    onTestFinished(() => leave().then(() => {}));
    return { ...editor, leave };
  };

  const editor = await connect();
  return { ...started, connect, editor, thread: await editor.open() };
}
