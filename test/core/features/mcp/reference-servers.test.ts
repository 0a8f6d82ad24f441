import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { expect, onTestFinished, test } from 'vitest';
import { translate } from '../../../../resources/translations';
import { eventually } from '../../../support/engine';
import { listen, referenceServer, startWithServers } from '../../../support/mcp';
import { BOOKED, BOOKING } from '../../../support/mcp/asking';

async function serveEverything(transport) {
  const { server, cleanup } = createServer();
  onTestFinished(() => cleanup(transport.sessionId));
  await server.connect(transport);
  return transport;
}

test('the reference server gives its tools, images, resources, roots and prompts over stdio', async () => {
  const { calls, ask, server, events, project, mcp, place } = await startWithServers({
    all: referenceServer('everything'),
  });
  const use = (name: string, args = {}) => ({
    name: 'use_tool',
    args: { name: `mcp__all__${name}`, arguments: args },
  });

  // The server has never run, so nothing is known of this prompt yet.
  server.play({ text: 'Fine.' });
  await ask('/mcp__all__args-prompt Oslo');
  expect(events('turn.expanded')).toMatchObject([{ text: "What's weather in Oslo?" }]);

  const [found, sum, image, weather, links, blob, roots, listed, read, missing] = await calls(
    { name: 'tool_search', args: { query: 'sum of two numbers' } },
    use('get-sum', { a: 2, b: 3 }),
    use('get-tiny-image'),
    use('get-structured-content', { location: 'Chicago' }),
    use('get-resource-links', { count: 1 }),
    use('gzip-file-as-resource', { data: 'data:text/plain,hello', outputType: 'resource' }),
    use('get-roots-list'),
    use('list_resources'),
    use('read_resource', { uri: 'demo://resource/dynamic/text/7' }),
    use('read_resource', { uri: 'demo://nothing' }),
  );
  expect(found.output).toMatch(/"name":"mcp__all__get-sum".*"required":\["a","b"\][^]*About mcp__all__\*: /);
  expect(sum.output).toBe('The sum of 2 and 3 is 5.');
  expect(image.images).toMatchObject([{ mediaType: 'image/png' }]);
  expect(server.requests.at(-1).text).toContain('data:image/png;base64,');
  expect(JSON.parse(weather.output)).toHaveProperty('temperature');
  expect(links.output).toContain('[Link to a resource] demo://resource/dynamic/blob/1');
  expect(blob.output).toMatch(/^\[Not shown: resource demo:.*application\/gzip, \d+ bytes\]$/);
  expect(roots.output).toContain(`file://${project}`);
  expect(listed.output).toMatch(
    /architecture\.md[^]*Template: demo:\/\/resource\/dynamic\/text\/\{resourceId\}/,
  );
  expect(read.output).toContain('Resource 7: This is a plaintext resource');
  expect(missing).toMatchObject({ outcome: 'error', output: expect.stringContaining('not found') });

  const command = (await mcp.commands(await place())).find(({ name }) => name === 'mcp__all__args-prompt');
  expect(translate('en', command.argument)).toBe('<city> [state]');

  for (const [typed, expanded] of [
    ['args-prompt "New York" New York State', "What's weather in New York, New York State?"],
    ['args-prompt state=Texas city=San Antonio', "What's weather in San Antonio, Texas?"],
    ['simple-prompt in French', 'This is a simple prompt without arguments.\n\nin French'],
  ]) {
    server.play({ text: 'Fine.' });
    await ask(`/mcp__all__${typed}`);
    expect(events('turn.expanded').at(-1).text).toBe(expanded);
  }

  const refusal = async (text: string) => translate('en', (await ask(text)).problem.message);
  expect(await refusal('/mcp__all__args-prompt')).toContain('needs a value for city');
  expect(await refusal('/mcp__all__nope')).toContain('The prompts of all are: /mcp__all__simple-prompt,');
});

test('the reference file server works in the folder, and a refusal of its own is an error', async () => {
  const { call, project, root } = await startWithServers({
    files: referenceServer('filesystem', '${CLAUDE_PROJECT_DIR}'),
  });
  const path = join(project, 'note.txt');

  await call('mcp__files__write_file', { path, content: 'Hello' });
  expect(readFileSync(path, 'utf8')).toBe('Hello');
  expect(await call('mcp__files__read_text_file', { path })).toMatchObject({
    outcome: 'ok',
    output: 'Hello',
  });
  expect(await call('mcp__files__list_directory', { path: root })).toMatchObject({
    outcome: 'error',
    output: expect.stringContaining('Access denied'),
  });
});

test('an address with no type reaches the reference server over streamable HTTP, and its session is ended at the close', async () => {
  const transport = await serveEverything(
    new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID }),
  );
  const methods = [];
  const { origin } = await listen((request, response) => {
    methods.push(request.method);
    void transport.handleRequest(request, response);
  });
  const { call, engine } = await startWithServers({ all: { url: `${origin}/mcp` } });

  expect((await call('mcp__all__echo', { message: '你好' })).output).toBe('Echo: 你好');
  await engine.close();
  expect(methods.at(-1)).toBe('DELETE');
});

test.each([undefined, 'sse'])(
  'with the type %s it is reached over SSE, and again after the stream has ended',
  async (type) => {
    let transport: SSEServerTransport;
    const { origin } = await listen((request, response) => {
      if (request.method === 'GET')
        void serveEverything((transport = new SSEServerTransport('/message', response)));
      else if (request.url.startsWith('/message')) void transport.handlePostMessage(request, response);
      else response.writeHead(404).end();
    });
    const { call, states } = await startWithServers({ all: { type, url: `${origin}/sse` } });
    expect((await call('mcp__all__echo', { message: 'one' })).output).toBe('Echo: one');

    await transport.close();
    await eventually(async () => expect(await states()).toMatchObject([{ status: 'failed' }]));
    expect((await call('mcp__all__echo', { message: 'two' })).output).toBe('Echo: two');
  },
);

test('a server that speaks only the revision with no handshake works too', async () => {
  const make = () => {
    const server = new McpServer({ name: 'new', version: '1' });
    server.registerTool('hello', { description: 'Greets.' }, () => ({
      content: [{ type: 'text', text: 'Hi.' }],
    }));
    server.registerTool('ask', { description: 'Asks.' }, ({ mcpReq: { inputResponses } }) =>
      inputResponses
        ? { content: [{ type: 'text', text: JSON.stringify(inputResponses.booking) }] }
        : inputRequired({ inputRequests: { booking: inputRequired.elicit(BOOKING as never) } }),
    );
    return server;
  };
  const handler = createMcpHandler(make, { legacy: 'reject' });
  const { origin } = await listen(async (request, response) => {
    const init = { method: request.method, headers: request.headers as any, body: await buffer(request) };
    const answer = await handler.fetch(new Request(origin + request.url, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  });
  const ask = async () => ({ action: 'accept' as const, values: BOOKED });
  const { call, states } = await startWithServers({ new: { url: `${origin}/mcp` } }, { host: { ask } });

  expect((await call('mcp__new__hello')).output).toBe('Hi.');
  expect(JSON.parse((await call('mcp__new__ask')).output)).toEqual({ action: 'accept', content: BOOKED });
  expect(await states(true)).toMatchObject([
    { status: 'ready', provides: ['mcp__new__hello', 'mcp__new__ask'] },
  ]);
});
