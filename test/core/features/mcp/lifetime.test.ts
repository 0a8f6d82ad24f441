import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setUpCli } from '../../../support/cli';
import { runTurn, until } from '../../../support/engine';
import { controlsOf, listen, scriptedProgram, startRemote, startWithServers } from '../../../support/mcp';
import { isAlive } from '../../../support/processes';
import { writeFiles } from '../../../support/scratch';

const sdk = vi.hoisted(() => ({ isLoaded: false }));
vi.mock('@modelcontextprotocol/client', (original) => ((sdk.isLoaded = true), original()));

const gone = (pid: number) => until(() => !isAlive(pid));
const LOOK = { name: 'mcp__s__look' };

/** Lets a test move the clock by which servers are tended and left alone. */
function takeClock() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
}

// It comes first, as the SDK stays loaded.
test('a server and the SDK start at their first use, and the server serves its whole folder and ends with the engine', async () => {
  const program = scriptedProgram();
  const { engine, server, project, ask, states } = await startWithServers(
    { s: program.entry },
    { replies: [{ text: 'Hi.' }] },
  );
  await ask('Hello');
  expect(await states()).toMatchObject([{ status: 'idle', actions: ['check', 'disable', 'remove'] }]);
  expect(program.pids()).toEqual([]);
  expect(sdk.isLoaded).toBe(false);

  for (const workspace of [project, project, null, null]) {
    server.play({ calls: [LOOK] }, { text: 'Done.' });
    await runTurn(engine, await engine.sessions.create({ workspace, mode: 'bypass' }), 'Go');
  }
  expect(sdk.isLoaded).toBe(true);
  const [inFolder, inNone] = program.pids();
  expect(program.heard('tools/call').map(({ pid }) => pid)).toEqual([inFolder, inFolder, inNone, inNone]);

  await engine.close();
  expect(program.pids().filter(isAlive)).toEqual([]);
});

test('a server that would push messages into a session is named as not honoured', async () => {
  const { states, server, ask } = await startWithServers({
    s: scriptedProgram({ experimental: { 'claude/channel': {} } }).entry,
  });
  server.play({ calls: [LOOK] }, { text: 'Done.' });
  await ask('Go');
  expect(await states()).toMatchObject([{ unhonoured: [{ name: 'claude/channel' }] }]);
});

test('a server restarts when its definition changes or it is checked, and stops when it is turned off or removed', async () => {
  const program = scriptedProgram();
  const { call, configure, states, act, engine } = await startWithServers({ s: program.entry });
  const about = async () => JSON.parse((await call('mcp__s__about')).output);

  const first = await about();
  const mcpServers = { s: { ...program.entry, env: { COLOUR: 'red' } } };
  configure({ mcpServers });
  const second = await about();
  expect(second.env.COLOUR).toBe('red');
  await gone(first.pid);

  await act('s', 'check');
  expect(program.pids().map(isAlive)).toEqual([false, false, true]);

  // Nobody need look at the folder that it runs in.
  configure({ mcpServers, disabled: ['mcp:s'] });
  expect(await controlsOf(engine, null).states()).toMatchObject([
    { status: 'off', actions: ['enable', 'remove'] },
  ]);
  await gone(program.pids()[2]);
  expect((await call('mcp__s__about')).output).toContain('There is no tool named');

  configure({ mcpServers });
  const last = await about();
  await act('s', 'remove');
  await gone(last.pid);
  expect(await states()).toEqual([]);
});

test("a project's server waits for trust, shadows nothing meanwhile, and stops when the trust lapses", async () => {
  const [ofProject, ofUser] = [scriptedProgram(), await startRemote()];
  const files = { '.mcp.json': JSON.stringify({ mcpServers: { s: ofProject.entry } }) };
  const { engine, project, states, call } = await startWithServers({ s: { url: ofUser.url } }, { files });

  expect(await states(true)).toMatchObject([
    { status: 'ready', origin: { owner: 'user' } },
    { status: 'waiting' },
  ]);
  expect(ofProject.pids()).toEqual([]);

  const { fingerprint } = (await engine.loadConfig(project)).untrusted;
  await engine.projects.update(project, (settings) => void (settings.trusted = fingerprint));
  await call('mcp__s__look');
  expect(ofProject.heard('tools/call')).toHaveLength(1);

  writeFiles(project, {
    '.mcp.json': JSON.stringify({ mcpServers: { s: ofProject.entry, t: { command: 'x' } } }),
  });
  await states();
  await gone(ofProject.pids()[0]);
});

test('a server is pinged while it is up, and stopped when it has been idle for ten minutes', async () => {
  takeClock();
  const program = scriptedProgram();
  const { call, states } = await startWithServers({ s: program.entry });
  await call('mcp__s__look');

  vi.advanceTimersByTime(30_000);
  await until(() => program.heard('ping').length > 0);
  expect(await states()).toMatchObject([{ status: 'ready' }]);

  vi.advanceTimersByTime(10 * 60_000);
  await gone(program.pids()[0]);
  expect(await states()).toMatchObject([{ status: 'idle' }]);
  expect((await call('mcp__s__look')).outcome).toBe('ok');
});

test('a call that a crash cuts short is not repeated, and a server that keeps crashing is left alone for a while', async () => {
  takeClock();
  const program = scriptedProgram();
  const { call, states } = await startWithServers({ s: program.entry });

  for (let crashes = 1; crashes <= 3; crashes++) {
    const { output } = await call('mcp__s__crash', { crashes });
    expect(output).toMatch(/exited \(3\)[^]*Out of cheese[^]*may have taken effect/);
    expect(program.heard('tools/call')).toHaveLength(crashes);
  }
  expect((await call('mcp__s__look')).output).toContain('Out of cheese');
  expect(await states(true)).toMatchObject([{ status: 'failed' }]);
  expect(program.pids()).toHaveLength(3);

  vi.advanceTimersByTime(5000);
  expect((await call('mcp__s__look')).outcome).toBe('ok');
});

test.each(['url', 'socketUrl'])(
  'over %s, a broken connection or a huge message fails that call alone',
  async (address) => {
    const remote = await startRemote();
    const { call } = await startWithServers({ s: { url: remote[address], headers: { 'X-Team': 'blue' } } });

    expect((await call('mcp__s__crash')).output).toMatch(/was lost[^]*not repeated/);
    expect((await call('mcp__s__huge')).output).toContain('over 16 MB');
    expect((await call('mcp__s__look')).output).toBe('look ran');
    expect(remote.heard.filter(({ method }) => method === 'tools/call')).toHaveLength(3);
    expect(remote.headers.at(-1)['x-team']).toBe('blue');
  },
);

test('a call to a server that has forgotten the session runs once, in a new one', async () => {
  const remote = await startRemote();
  const replies = [{ calls: [LOOK] }, () => (remote.sessions.clear(), { calls: [LOOK] }), { text: 'Done.' }];
  const { ask, events, states } = await startWithServers({ s: { url: remote.url } }, { replies });

  await ask('Go');
  expect(events('call.finished').map(({ output }) => output)).toEqual(['look ran', 'look ran']);
  expect(remote.heard.filter(({ method }) => method === 'tools/call')).toHaveLength(2);

  remote.sessions.clear();
  expect(await states(true)).toMatchObject([{ status: 'ready' }]);
  expect(remote.sessions.size).toBe(1);
});

test('noise on stdout and a flood on stderr do no harm, and a huge message is refused', async () => {
  const { call } = await startWithServers({ s: scriptedProgram({ isNoisy: true }).entry });

  expect((await call('mcp__s__echo', { text: '你好' })).output).toBe('你好');
  expect((await call('mcp__s__huge')).output).toContain('over 16 MB');
});

test('each way of failing to start says what to do, and stops no other server', async () => {
  const { origin } = await listen((request, response) => {
    if (request.url === '/drop') request.socket.destroy();
    else response.writeHead(Number(request.url.slice(1)), { 'content-type': 'text/html' }).end('<html>');
  });
  const sh = (script: string) => ({ command: 'sh', args: ['-c', script] });

  const { states, project } = await startWithServers({
    missing: { command: 'no-such-program --flag' },
    folder: { command: 'sh', cwd: 'nowhere' },
    usage: sh('echo "Usage: server DIR"; exit 2'),
    silent: { ...sh('exec sleep 60'), startup_timeout_sec: 0.2 },
    mute: { url: (await startRemote({ silentTo: ['tools/list'] })).url, startup_timeout_sec: 1 },
    page: { url: `${origin}/200` },
    lost: { url: `${origin}/404` },
    key: { url: `${origin}/401`, headers: { Authorization: 'Bearer old' } },
    dropped: { url: `${origin}/drop` },
    socket: { url: `${origin.replace('http', 'ws')}/403` },
    fine: { url: (await startRemote()).url },
  });
  const details = Object.fromEntries(
    (await states(true)).map(({ name, status, detail }) => [name, `${status}: ${detail}`]),
  );

  expect(details).toEqual({
    missing: expect.stringMatching(/^failed: .*could not run "no-such-program --flag".*"args"/),
    folder: expect.stringContaining(`${join(project, 'nowhere')}, which is not a folder`),
    usage: expect.stringMatching(/exited \(2\).*\nUsage: server DIR$/),
    silent: expect.stringMatching(/did not answer within 0.2 s.*startup_timeout_sec/),
    mute: expect.stringMatching(/^failed: .*did not answer within 1 s.*startup_timeout_sec/),
    page: expect.stringContaining('does not answer in MCP'),
    lost: expect.stringMatching(/HTTP 404. Check its address and headers. $/),
    key: expect.stringMatching(/^failed: .*refused the credentials/),
    dropped: expect.stringContaining('could not be reached'),
    socket: expect.stringMatching(/could not be reached.*403/),
    fine: 'ready: undefined',
  });
});

test('Stop does not wait for a server to start, and closing ends one that ignores every polite request', async () => {
  const program = scriptedProgram({ silentTo: ['initialize'], isStubborn: true });
  const { ask, engine, session, states } = await startWithServers(
    { s: program.entry },
    { replies: [{ calls: [LOOK] }] },
  );

  const ended = ask('Go');
  const pid = await until(() => program.pids()[0]);
  await engine.turns.stop(session);
  expect((await ended).outcome).toBe('stopped');
  expect(await states()).toMatchObject([{ status: 'starting' }]);

  await engine.close();
  expect(isAlive(pid)).toBe(false);
});

test('a server behind npx dies with a `cairn run` that is killed', async () => {
  const program = scriptedProgram({ isStubborn: true });
  const line = program.entry.args.map((word) => `'${word}'`).join(' ');
  const config = JSON.stringify({
    mcpServers: { s: { command: 'npx', args: ['--offline', '-c', `node ${line}`] } },
  });
  const { start } = await setUpCli({ config, replies: [{ calls: [{ name: 'mcp__s__hang' }] }] });

  const { child } = start(['run', '-y', 'Go']);
  const { pid } = await until(() => program.heard('tools/call')[0]);
  expect(isAlive(pid)).toBe(true);
  child.kill('SIGKILL');
  await gone(pid);
});
