/** An MCP server written against the wire, so that it can do what no SDK would let it. */

const text = (words) => ({ content: [{ type: 'text', text: words }] });
const OBJECT = { type: 'object' };

const TOOLS = [
  { name: 'echo', inputSchema: { ...OBJECT, properties: { text: { type: 'string' } }, required: ['text'] } },
  { name: 'look', annotations: { readOnlyHint: true } },
  ...['about', 'answer', 'refuse', 'hang', 'crash', 'huge', 'work', 'grow'].map((name) => ({ name })),
];

/**
 * `script` may hold `tools` (in place of the usual), `experimental`, `pageSize`, `cursor` (`repeats` or `endless`) and `silentTo`
 * (methods that get no answer). `send` takes each message, and the id of the request that it belongs to.
 */
export function scriptedSession(script, { send, crash, heard }) {
  const tools = (script.tools ?? TOOLS).map((tool) => ({
    description: `The ${tool.name} tool.`,
    inputSchema: OBJECT,
    ...tool,
  }));
  const notify = (method, params, id) => send({ jsonrpc: '2.0', method, params }, id);
  const never = () => new Promise(() => {});

  const awaited = new Map();
  const elicit = (params, id) =>
    new Promise((resolve) => {
      const request = { jsonrpc: '2.0', id: `ask-${awaited.size}`, method: 'elicitation/create', params };
      awaited.set(request.id, resolve);
      send(request, id);
    });
  const held = [];

  const calls = {
    echo: (args) => text(args.text),
    about: () =>
      text(
        JSON.stringify({
          pid: process.pid,
          cwd: process.cwd(),
          args: process.argv.slice(3),
          env: process.env,
        }),
      ),
    answer: (result) => result,
    refuse: ({ message }) => Promise.reject({ code: -32000, message }),
    hang: never,
    crash: () => (crash(), never()),
    huge: () => text('x'.repeat(17 * 1024 * 1024)),

    async work({ steps, everyMs, hangs }, { id, params }) {
      for (let progress = 1; progress <= steps; progress++) {
        const report = { progress, total: steps + 1, message: `Step ${progress}` };
        notify('notifications/progress', { ...params['_meta'], ...report }, id);
        if (everyMs) await new Promise((resolve) => setTimeout(resolve, everyMs));
      }
      return hangs ? never() : text('Worked.');
    },

    /** Asks `times` times and gives the last answer. With `meets`, it first waits until that many such calls have come. */
    async ask({ question = script.question, times = 1, meets }, { id }) {
      if (meets) {
        await new Promise((resolve) => held.push(resolve) >= meets && held.forEach((release) => release()));
      }
      let answer;
      for (let count = 0; count < times; count++) answer = await elicit(question, id);
      return text(JSON.stringify(answer));
    },

    grow(_, { id }) {
      tools.push({ name: 'grown', description: 'New.', inputSchema: OBJECT });
      notify('notifications/tools/list_changed', {}, id);
      return text('Grew.');
    },
  };

  const methods = {
    initialize: ({ params }) => ({
      protocolVersion: params.protocolVersion,
      // It claims prompts, and knows no `prompts/list`.
      capabilities: { tools: { listChanged: true }, prompts: {}, experimental: script.experimental },
      serverInfo: { name: 'scripted', version: '1' },
      instructions: 'Echo before you look.',
    }),
    ping: () => ({}),

    'tools/list'({ params }) {
      const start = Number(params?.cursor ?? 0);
      const end = start + (script.pageSize ?? tools.length);
      const last = { repeats: String(start), endless: String(end) }[script.cursor];
      return { tools: tools.slice(start, end), nextCursor: end < tools.length ? String(end) : last };
    },

    'tools/call'(request) {
      const { name, arguments: args } = request.params;
      return Object.hasOwn(calls, name) ? calls[name](args, request) : text(`${name} ran`);
    },
  };

  return async (request) => {
    const { id, method } = request;
    heard(request);
    if (!method) awaited.get(id)?.(request.result ?? request.error);
    if (id === undefined || !method || script.silentTo?.includes(method)) return;

    try {
      const result = await (methods[method]?.(request) ??
        Promise.reject({ code: -32601, message: 'No such method' }));
      send({ jsonrpc: '2.0', id, result }, id);
    } catch (error) {
      send({ jsonrpc: '2.0', id, error }, id);
    }
  };
}
