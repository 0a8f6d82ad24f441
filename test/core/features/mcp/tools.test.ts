import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fullNamesOf, prefixesOf } from '../../../../core/features/mcp/names';
import { estimateText } from '../../../../core/model/estimate';
import { version } from '../../../../package.json';
import { eventually, openWindow, readEvents, runTurn, until } from '../../../support/engine';
import { controlsOf, startRemote, startWithServers } from '../../../support/mcp';
import { writeFiles } from '../../../support/scratch';
import { byFirstMessage, callAgent, childLogsOf } from '../../../support/subagents';

async function setUp(script = {}, entry = {}, options = {}) {
  const remote = await startRemote(script);
  return { remote, ...(await startWithServers({ s: { url: remote.url, ...entry } }, options)) };
}

const listedIn = ({ body }) => body.tools.map((tool) => tool.function.name);

test('a hundred tools add under a thousand tokens to a request, also once their server runs', async () => {
  const inputSchema = {
    type: 'object',
    properties: { id: { type: 'string', description: 'The id of the record.' } },
  };
  const tools = Array.from({ length: 100 }, (_, index) => ({ name: `fetch_record_${index}`, inputSchema }));
  const { engine, project, server, states, configure } = await setUp({ tools });

  const tokensOfRequest = async () => {
    server.play({ text: 'Hello.' });
    await runTurn(engine, await engine.sessions.create({ workspace: project, mode: 'normal' }), 'Hi');
    return estimateText(server.requests.at(-1).text);
  };
  expect((await states(true))[0].provides).toHaveLength(100);
  const withTools = await tokensOfRequest();
  expect(server.requests.at(-1).text).toContain('mcp__s__*');

  configure({});
  const added = withTools - (await tokensOfRequest());
  console.info(`A hundred MCP tools add ${added} tokens.`);
  expect(added).toBeLessThan(1000);
});

test("a server is told Cairn's version", async () => {
  const { states, remote } = await setUp();
  await states(true);
  expect(remote.heard[0].params.clientInfo).toEqual({ name: 'cairn', version });
});

test('pinnedTools lists one tool of a server in the request', async () => {
  const { call, server } = await setUp({}, {}, { settings: { pinnedTools: ['mcp__s__echo'] } });

  expect((await call('mcp__s__echo', { text: 'hi' })).output).toBe('hi');
  expect(listedIn(server.requests[0]).filter((name) => name.startsWith('mcp__'))).toEqual(['mcp__s__echo']);
});

test("a bare name means our own tool first, and a server's only where we have none", async () => {
  const { call } = await setUp({ tools: [{ name: 'calculator' }, { name: 'abacus' }] });

  expect((await call('mcp__s__calculator')).output).toBe('calculator ran');
  expect((await call('calculator', { expression: '6*7' })).output).toContain('42');
  expect((await call('abacus')).output).toBe('abacus ran');
});

test('a tool asks and is denied in plan mode, whatever its server says of it', async () => {
  const asked = [];
  const approve = async (request) => (asked.push(request), { decision: 'deny' });
  const { call, session, remote } = await setUp({}, {}, { mode: 'normal', host: { approve } });

  expect((await call('mcp__s__look')).outcome).toBe('denied');
  expect(asked).toHaveLength(1);

  await session.record({ type: 'session.changed', mode: 'plan' });
  expect((await call('mcp__s__look')).outcome).toBe('denied');
  expect(asked).toHaveLength(1);
  expect(remote.heard.filter(({ method }) => method === 'tools/call')).toEqual([]);
});

test('a rule such as mcp__s__* covers that server and no other, and a deny rule beats it', async () => {
  const { url } = await startRemote();
  const settings = { permissions: { allow: ['mcp__s__*'], deny: ['mcp__s__about'] } };
  const { calls } = await startWithServers({ s: { url }, s__x: { url } }, { mode: 'normal', settings });

  const results = await calls(
    { name: 'mcp__s__look' },
    { name: 'mcp__s__about' },
    { name: 'mcp__s_x__look' },
  );
  expect(results.map(({ outcome }) => outcome)).toEqual(['ok', 'denied', 'denied']);
});

test("a subagent's list of tools holds for a server's", async () => {
  const replies = byFirstMessage({
    Go: [{ calls: [callAgent('Try both', 'narrow')] }],
    Try: [{ calls: [{ name: 'mcp__s__echo', args: { text: 'hi' } }, { name: 'mcp__s__look' }] }],
  });
  const { ask, home, session, remote } = await setUp({}, {}, { replies });
  writeFiles(home, {
    'agents/narrow.md': '---\nname: narrow\ndescription: Echoes.\ntools: mcp__s__echo\n---\nEcho.',
  });
  await ask('Go');

  const results = readEvents(childLogsOf(session.folder)[0]).filter(({ type }) => type === 'call.finished');
  expect(results.map(({ output }) => output)).toEqual([
    'hi',
    expect.stringContaining('no tool named "mcp__s__look"'),
  ]);
  expect(remote.heard.filter(({ method }) => method === 'tools/call')).toHaveLength(1);
});

test('names fit every provider, stay distinct, and do not depend on their order', () => {
  const name = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 80 }),
    fc.string({ unit: fc.constantFrom('a', 'A', '.', '_', ' ', '-') }),
  );
  const names = fc.uniqueArray(name, { maxLength: 8 });

  fc.assert(
    fc.property(names, names, (servers, tools) => {
      const prefixes = [...prefixesOf(servers).values()];
      const full = prefixes.flatMap((prefix) => [...fullNamesOf(prefix, tools).values()]);

      for (const each of full) expect(each).toMatch(/^mcp__[\w-]{1,59}$/);
      expect(new Set(full.map((each) => each.toLowerCase())).size).toBe(servers.length * tools.length);
      for (const prefix of prefixes)
        expect(prefixes.filter((other) => other.startsWith(prefix))).toHaveLength(1);
      expect(fullNamesOf('mcp__s__', tools.toReversed())).toEqual(fullNamesOf('mcp__s__', tools));
    }),
  );
});

test('a tool whose name had to change is called by its own', async () => {
  const own = ['a.b', 'a_b', 'long'.repeat(20)];
  const { calls, states } = await setUp({ tools: own.map((name) => ({ name })) });

  const [{ provides }] = await states(true);
  expect(provides).toEqual([
    expect.stringMatching(/^mcp__s__a_b_\w{6}$/),
    'mcp__s__a_b',
    expect.stringMatching(/^.{64}$/),
  ]);
  const results = await calls(...provides.map((name) => ({ name })));
  expect(results.map(({ output }) => output)).toEqual(own.map((name) => `${name} ran`));
});

test.each([undefined, 'repeats', 'endless'])(
  'every page is read, with a last cursor that is %s',
  async (cursor) => {
    const tools = [
      { name: 'a' },
      { name: 7 },
      { name: 'b', inputSchema: null, description: null },
      { name: 'c' },
      { name: 'a' },
    ];
    const remote = await startRemote({ tools, pageSize: 2, cursor });
    const { states } = await startWithServers({ s: { url: remote.socketUrl } });

    expect((await states(true))[0].provides).toEqual(['mcp__s__a', 'mcp__s__b', 'mcp__s__c']);
    expect(remote.heard.filter(({ method }) => method === 'tools/list')).toHaveLength(
      cursor === 'endless' ? 200 : 3,
    );
  },
);

test('enabled_tools and disabled_tools choose what is offered', async () => {
  const { states } = await setUp({}, { enabled_tools: ['echo', 'look'], disabled_tools: ['look'] });
  expect((await states(true))[0].provides).toEqual(['mcp__s__echo']);
});

test('a tool that the server adds can be called in the same turn', async () => {
  const replies = [
    { calls: [{ name: 'mcp__s__grow' }] },
    { calls: [{ name: 'mcp__s__grown' }] },
    { text: 'Done.' },
  ];
  const { ask, events } = await setUp({}, {}, { replies });

  await ask('Go');
  expect(events('call.finished').map(({ output }) => output)).toEqual(['Grew.', 'grown ran']);
});

test('each kind of answer becomes text that the model can use', async () => {
  const { calls } = await setUp();
  const answer = (args: object) => ({ name: 'mcp__s__answer', args });

  const results = await calls(
    answer({ content: [] }),
    answer({ content: [{ type: 'text', text: 'No such row.' }], isError: true }),
    answer({ content: [{ type: 'text', text: 'Two rows.' }], structuredContent: { rows: [1, 2] } }),
    answer({ content: [{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }] }),
    answer({
      content: [
        { type: 'image', mimeType: 'image/png', data: 'AAAA' },
        { type: 'text', text: 'Kept.' },
      ],
    }),
    answer({ content: 'wrong' }),
    { name: 'mcp__s__refuse', args: { message: 'Not today.' } },
    { name: 'mcp__s__echo', args: { text: 7 } },
  );
  expect(results.map(({ outcome, output }) => `${outcome}: ${output}`)).toEqual([
    'ok: The tool gave no output.',
    'error: No such row.',
    'ok: Two rows.\n{"rows":[1,2]}',
    'ok: [Not shown: audio, audio/wav, 3 bytes]',
    expect.stringMatching(/^ok: \[An image that could not be read: .*\]\nKept\.$/),
    expect.stringMatching(/^error: The MCP server s failed: Invalid result for tools\/call/),
    'error: The MCP server s answered with an error: Not today.',
    expect.stringMatching(/^error: Invalid arguments for mcp__s__echo.*must be string/),
  ]);
});

test('progress shows on the call, a flood of it costs few lines, and Stop tells the server', async () => {
  const replies = [{ calls: [{ name: 'mcp__s__work', args: { steps: 200, hangs: true } }] }];
  const { ask, engine, session, events, remote } = await setUp({}, {}, { replies });
  const chat = await (await openWindow(engine)).view('chat', `${session.id}/0`);

  const ended = ask('Go');
  const progress = { done: 200, total: 201, message: 'Step 200' };
  await eventually(() => expect(chat().items.at(-1)).toMatchObject({ status: 'running', progress }));
  await engine.turns.stop(session);

  expect((await ended).outcome).toBe('stopped');
  expect(events('call.progressed').length).toBeLessThan(20);
  const cancelled = await until(() =>
    remote.heard.find(({ method }) => method === 'notifications/cancelled'),
  );
  expect(cancelled.params.requestId).toBe(remote.heard.find(({ method }) => method === 'tools/call').id);
});

test('progress keeps a call alive past its timeout, and silence does not', async () => {
  const { calls } = await setUp({}, { tool_timeout_sec: 1 });
  const [worked, hung] = await calls(
    { name: 'mcp__s__work', args: { steps: 12, everyMs: 100 } },
    { name: 'mcp__s__hang' },
  );

  expect(worked.output).toBe('Worked.');
  expect(hung.output).toMatch(/no answer and no progress for 1 s.*tool_timeout_sec[^]*may have taken effect/);
});

test('after a restart, a search starts only a server that is remembered to have a match', async () => {
  const { states, another, session, server, remote, project } = await setUp();
  await states(true);
  const greetings = () => remote.heard.filter(({ method }) => method === 'initialize').length;

  const later = await another();
  const search = async (query: string) => {
    server.play({ calls: [{ name: 'tool_search', args: { query } }] }, { text: 'Done.' });
    await runTurn(later, await later.sessions.get(session.id), 'Go');
    return server.requests.at(-1).results.at(-1);
  };
  await search('weather');
  expect(await controlsOf(later, project).states()).toMatchObject([
    { status: 'idle', provides: { length: 10 } },
  ]);
  expect(greetings()).toBe(1);

  expect(await search('echo')).toMatch(/mcp__s__echo[^]*Echo before you look\./);
  expect(greetings()).toBe(2);
});

test('a version 1 catalog gives tools and commands with nothing started, and a damaged or newer one is passed over', async () => {
  const { states, another, home, project } = await setUp();
  await states(true);
  const path = join(home, 'mcp', readdirSync(join(home, 'mcp'))[0]);
  const { source } = JSON.parse(readFileSync(path, 'utf8'));
  const stored = JSON.parse(
    readFileSync(new URL('../../../fixtures/v1/mcp-catalog.json', import.meta.url), 'utf8'),
  );
  const later = controlsOf(await another(), project);

  writeFileSync(path, JSON.stringify({ ...stored, source }));
  expect((await later.states())[0].provides).toEqual([
    'mcp__s__search',
    'mcp__s__list_resources',
    'mcp__s__read_resource',
  ]);
  expect(await later.mcp.commands(await later.place())).toMatchObject([
    { kind: 'prompt', name: 'mcp__s__summarise' },
  ]);

  for (const text of ['{"tools', JSON.stringify(stored), JSON.stringify({ ...stored, source, version: 2 })]) {
    writeFileSync(path, text);
    expect(await later.states()).toMatchObject([{ status: 'idle', provides: undefined }]);
  }
});
