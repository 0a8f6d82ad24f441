import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { applyPatch } from '../../../core/mirror/patches';
import { MIRROR_VERSION } from '../../../core/mirror/protocol';
import { approvalText } from '../../../src-main/desktop/approval-text';
import { Daemon } from '../../../src-main/desktop/remote/daemon';
import { isInTheClear, parseLink } from '../../../src-main/desktop/remote/daemon-link';
import { startServer } from '../../../src-main/server/server';
import { callWrite } from '../../support/cli';
import { startEngine, until } from '../../support/engine';
import { freePort } from '../../support/free-port';

/** Connects as the desktop app does. `dialogs` are the requests that it would have raised. */
function connect(link: string) {
  const dialogs = [];
  const daemon = new Daemon(
    parseLink(link),
    (request, signal) => new Promise((answer) => dialogs.push({ request, signal, answer })),
  );
  onTestFinished(() => daemon.close());
  return { daemon, dialogs };
}

async function startDaemon() {
  const setup = await startEngine({ host: { approve: async () => ({ decision: 'defer' }) } });
  const options = { port: await freePort(), token: 'lasting-token', uiFolder: setup.project };
  const listen = async () => {
    const running = await startServer(setup.engine, options);
    onTestFinished(() => running.close());
    return running;
  };
  return { ...setup, listen, running: await listen() };
}

/** Something that is not this version of Cairn. It answers each message with the frames that `reply` gives. */
async function startStranger(reply: (message: any) => unknown[], autoPong = true) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, autoPong });
  const requests = [];
  const sockets = [];
  server.on('connection', (socket, request) => {
    requests.push(request);
    sockets.push(socket);
    socket.on('message', (frame: Buffer) => {
      for (const each of reply(JSON.parse(frame.toString())))
        socket.send(typeof each === 'string' ? each : JSON.stringify(each));
    });
  });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  return {
    requests,
    sockets,
    link: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=secret`,
  };
}

const whyNot = async (link: string) => (await connect(link).daemon.firstTry())?.message;

test('a dialog closes while the daemon is lost or once another client has answered, and its own answer counts', async () => {
  const { running, listen, engine, server, ask, events } = await startDaemon();
  const { dialogs } = connect(running.url);
  server.play(callWrite('a.txt'), callWrite('b.txt'), { text: 'Done.' });
  const ended = ask('Write');

  await until(() => dialogs[0]);
  await running.close();
  await until(() => dialogs[0].signal.aborted);
  await listen();
  await until(() => dialogs[1]);
  expect(dialogs[1].request.id).toBe(dialogs[0].request.id);

  engine.approvals.answer(dialogs[1].request.id, { decision: 'deny' });
  await until(() => dialogs[1].signal.aborted && dialogs[2]);
  expect(approvalText(dialogs[2].request, 'en', 'box:7433').message).toMatch(/^On box:7433: /);
  dialogs[2].answer({ decision: 'allow' });

  await ended;
  expect(events('call.finished').map(({ outcome }) => outcome)).toEqual(['denied', 'ok']);
});

test('a daemon is kept while anything comes from it, and is dropped and dialled again once it falls silent', async () => {
  const { link, sockets } = await startStranger(
    ({ type }) => (type === 'hello' ? [{ type: 'welcome', version: MIRROR_VERSION }] : []),
    false,
  );
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());

  const { daemon } = connect(link);
  await daemon.firstTry();
  const [socket] = sockets;
  const beat = () => (vi.advanceTimersToNextTimer(), once(socket, 'ping'));

  for (let count = 0; count < 3; count++) {
    await beat();
    socket.send(JSON.stringify({ type: 'welcome', version: MIRROR_VERSION }));
    await once(daemon, 'changed');
    expect(daemon.state.isConnected).toBe(true);
  }

  await beat();
  vi.advanceTimersToNextTimer();
  await once(daemon, 'changed');
  expect(daemon.state).toMatchObject({ isConnected: false, problem: { message: { key: 'remote.lost' } } });

  await once(daemon, 'changed');
  expect([daemon.state.isConnected, sockets.length]).toEqual([true, 2]);
});

test('a refused token, a closed port and another version are each told apart', async () => {
  const { running } = await startDaemon();
  const newer = await startStranger(() => [{ type: 'welcome', version: MIRROR_VERSION + 1 }]);

  expect(await whyNot(running.url)).toBeUndefined();
  expect(await whyNot(`${running.url}x`)).toMatchObject({ key: 'remote.tokenRefused' });
  expect(await whyNot(newer.link)).toMatchObject({ key: 'remote.otherVersion' });
  expect(await whyNot(`http://127.0.0.1:${await freePort()}/?token=a`)).toMatchObject({
    key: 'remote.daemon.unreachable',
    values: { detail: 'ECONNREFUSED' },
  });
});

test('the token travels in a header, and does not follow a redirect', async () => {
  const { link, requests } = await startStranger(() => [{ type: 'welcome', version: MIRROR_VERSION }]);
  const redirect = createServer((_, response) => response.writeHead(302, { location: link }).end());
  onTestFinished(() => void redirect.close());
  await once(redirect.listen(0, '127.0.0.1'), 'listening');

  const { port } = redirect.address() as AddressInfo;
  expect(await whyNot(`http://127.0.0.1:${port}/?token=secret`)).toMatchObject({ key: 'remote.notCairn' });
  expect(requests).toEqual([]);

  await whyNot(link.replace('/?', '/behind/proxy?'));
  expect(requests).toMatchObject([
    { url: '/behind/proxy/mirror', headers: { authorization: 'Bearer secret' } },
  ]);
});

test('what a daemon sends is checked and cut to size, and a request that was cut cannot be allowed from a dialog', async () => {
  const long = 'x'.repeat(100_000);
  const request = {
    id: 'r',
    sessionId: 's',
    sessionTitle: long,
    card: { tool: 'bash', label: { key: 'constructor' }, subject: long, view: 'hologram' },
    detail: long,
    reason: { key: '__proto__' },
    diff: null,
    summary: [],
    rules: [long],
    hasFolder: true,
  };
  const patches = [{ op: 'set', path: ['__proto__', 'isPolluted'], value: true }];
  const { link } = await startStranger(({ type }) =>
    type === 'hello'
      ? [
          '{',
          'null',
          { type: 'welcome', version: MIRROR_VERSION },
          { type: 'patches', id: 1, seq: 1, patches },
        ]
      : [{ type: 'snapshot', id: 1, state: { approvals: [7, { id: 'half' }, request], questions: [] } }],
  );

  const { dialogs } = connect(link);
  await until(() => dialogs[0]);
  expect(dialogs).toHaveLength(1);
  expect(JSON.stringify(dialogs[0].request).length).toBeLessThan(5000);
  expect(approvalText(dialogs[0].request, 'en').buttons.map(({ label }) => label)).toEqual([
    'Deny',
    'Review',
  ]);

  // The page does apply patches.
  expect(() => applyPatch({}, patches[0] as any)).toThrow('__proto__');
  expect({}).not.toHaveProperty('isPolluted');
});

test('a link is found in what was pasted, and one that will not do says what it lacks', () => {
  expect(parseLink(' Open <HTTPS://Box.test:443/?token=a%2Bb>\r\n')).toEqual({
    address: 'https://box.test/',
    token: 'a+b',
  });
  for (const text of ['', 'box:7433', 'file:///?token=a'])
    expect(() => parseLink(text)).toThrow('not a link');
  for (const text of ['http://box/', 'http://box/?token=a%0D%0Ab'])
    expect(() => parseLink(text)).toThrow('no token');
});

test('only plain http to another machine counts as in the clear', () => {
  const safe = ['https://box.test/', 'http://localhost:1/', 'http://127.0.0.1/', 'http://[::1]:7/'];
  const clear = ['http://box.test/', 'http://192.0.2.1:7433/', 'http://127.0.0.1.box.test/'];
  expect([...safe, ...clear].filter(isInTheClear)).toEqual(clear);
});
