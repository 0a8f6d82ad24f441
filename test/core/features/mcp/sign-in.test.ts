import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { setUpCli } from '../../../support/cli';
import { latch, until } from '../../../support/engine';
import { controlsOf, startProtected, startWithServers } from '../../../support/mcp';

const browse = async (url: string) => {
  await fetch(url);
};

async function setUp(openUrl = browse, metadata = {}) {
  const remote = await startProtected(metadata);
  const opened: URL[] = [];
  const host = { openUrl: (url: string) => (opened.push(new URL(url)), openUrl(url)) };
  return {
    remote,
    opened,
    ...(await startWithServers({ s: { url: remote.url, headers: { 'X-Team': 'blue' } } }, { host })),
  };
}

test('a turn never opens a browser, a sign-in does, and signing out forgets it', async () => {
  const { call, states, act, opened, remote, session } = await setUp();

  expect((await call('mcp__s__look')).output).toContain('cairn mcp login "s"');
  expect(await states(true)).toMatchObject([
    { status: 'signIn', actions: ['signIn', 'check', 'disable', 'remove'] },
  ]);
  expect(opened).toEqual([]);

  await act('s', 'signIn');
  expect(Object.fromEntries(opened[0].searchParams)).toMatchObject({
    code_challenge_method: 'S256',
    scope: 'notes',
    resource: remote.origin,
  });
  expect(await states()).toMatchObject([
    { status: 'ready', actions: ['check', 'signOut', 'disable', 'remove'] },
  ]);
  expect(remote.state.headers.filter((headers) => 'x-team' in headers)).toEqual([]);

  const result = await call('mcp__s__refuse', { message: `Bad ${remote.state.access}` });
  expect(result.output).toContain('Bad [hidden]');
  expect(readFileSync(session.log.path, 'utf8')).not.toContain(remote.state.refresh);

  await act('s', 'signOut');
  expect(await states(true)).toMatchObject([{ status: 'signIn' }]);
});

test('an expired token is renewed once for all who share it, and a dead one asks for a sign-in', async () => {
  const { call, states, act, remote, another, opened } = await setUp();
  await act('s', 'signIn');

  remote.state.access = 'expired';
  const elsewhere = controlsOf(await another(), null);
  expect(await Promise.all([states(true), elsewhere.states(true)])).toMatchObject([
    [{ status: 'ready' }],
    [{ status: 'ready' }],
  ]);
  expect(remote.state.issued).toBe(2);

  Object.assign(remote.state, { access: 'revoked', refresh: 'revoked' });
  expect((await call('mcp__s__look')).output).toMatch(/needs a sign-in.*"s"$/);
  expect(await states()).toMatchObject([{ status: 'signIn' }]);
  expect(opened).toHaveLength(1);

  await elsewhere.act('s', 'signIn');
  expect((await call('mcp__s__look')).outcome).toBe('ok');
  expect(await states()).toMatchObject([{ status: 'ready' }]);
});

test('a version 1 sign-in is read, and goes only to the address that it was given for', async () => {
  const { engine, remote, states, configure } = await setUp();
  const id = `mcp:${createHash('sha256').update(JSON.stringify(remote.url)).digest('hex')}`;
  await engine.secrets.set(
    id,
    readFileSync(new URL('../../../fixtures/v1/mcp-sign-in.json', import.meta.url), 'utf8'),
  );
  remote.state.access = 'not-a-real-token-0001';
  expect(await states(true)).toMatchObject([{ status: 'ready' }]);

  configure({ mcpServers: { s: { url: `${remote.origin}/other/mcp` } } });
  expect(await states(true)).toMatchObject([{ status: 'signIn' }]);
});

test('a redirect with the wrong state is turned away, and the right one still counts', async () => {
  const statuses = [];
  const { act, states } = await setUp(async (url) => {
    const back = new URL(url).searchParams.get('redirect_uri');
    for (const query of ['?code=planted&state=wrong', '?code=planted', ''])
      statuses.push((await fetch(back + query)).status);
    await browse(url);
  });

  await act('s', 'signIn');
  expect(statuses).toEqual([400, 400, 400]);
  expect(await states()).toMatchObject([{ status: 'ready' }]);
});

test('a refusal in the browser is reported', async () => {
  const { act } = await setUp((url) => {
    const query = new URL(url).searchParams;
    return browse(`${query.get('redirect_uri')}?error=access_denied&state=${query.get('state')}`);
  });
  await expect(act('s', 'signIn')).rejects.toThrow('did not grant access');
});

test('a sign-in page that is no web address is not opened', async () => {
  const { act, opened } = await setUp(async () => {}, { authorization_endpoint: 'notes-app://sign-in' });

  await expect(act('s', 'signIn')).rejects.toThrow('which is not HTTPS');
  expect(opened).toEqual([]);
});

test('a sign-in that waits can be cancelled, which frees its port, and can then be started again', async () => {
  let isAbandoned = true;
  const { act, states, opened } = await setUp(async (url) => (isAbandoned ? undefined : browse(url)));
  await states(true);
  // With none under way, it must not spoil the next.
  await act('s', 'cancelSignIn');

  const waiting = act('s', 'signIn');
  const page = await until(() => opened[0]);
  expect((await states())[0].actions).toContain('cancelSignIn');

  await act('s', 'cancelSignIn');
  await waiting;
  expect(await states()).toMatchObject([
    { status: 'signIn', actions: ['signIn', 'check', 'disable', 'remove'] },
  ]);
  await expect(fetch(page.searchParams.get('redirect_uri'))).rejects.toMatchObject({
    cause: { code: 'ECONNREFUSED' },
  });

  isAbandoned = false;
  await act('s', 'signIn');
  expect(await states()).toMatchObject([{ status: 'ready' }]);
});

test('closing the engine ends a sign-in that waits', async () => {
  const shown = latch();
  const { act, engine } = await setUp(async () => shown.open());
  const outcome = act('s', 'signIn').catch((error) => error.problem.message.key);

  await shown.opened;
  await engine.close();
  expect(await outcome).toBe('error.closing');
});

test('`cairn mcp login` prints the address, and `cairn run` then uses the server', async () => {
  const remote = await startProtected();
  const { start, cairn, server, filesHolding } = await setUpCli({
    config: JSON.stringify({ mcpServers: { s: { url: remote.url } } }),
    replies: [{ calls: [{ name: 'mcp__s__look' }] }, { text: 'Done.' }],
  });

  const { seen, ended } = start(['mcp', 'login', 's']);
  await browse(await until(() => /^http.*(?=\n)/.exec(seen.stdout)?.[0]));
  expect(await ended).toMatchObject({ code: 0, stderr: expect.stringContaining('Signed in to s.') });

  expect((await cairn(['run', '-y', 'Go'])).code).toBe(0);
  expect(server.requests.at(-1).results).toEqual(['look ran']);
  expect(filesHolding(remote.state.access)).toEqual(['keys.json']);
});
