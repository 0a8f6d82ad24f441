import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { MirrorClient } from '../../../core/mirror/client';
import { isOwnRequest } from '../../../src-main/server/access';
import { DEFAULT_PORT } from '../../../src-main/server/default-port';
import { Previews } from '../../../core/features/preview/previews';
import { startServer } from '../../../src-main/server/server';
import { startApi } from '../../support/api-client';
import { callWrite, freePort, setUpCli, until } from '../../support/cli';
import { makeScratch } from '../../support/scratch';

const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};

function clientOf(address: string) {
  const url = new URL(address);
  const token = url.searchParams.get('token');

  /** Sends the path and the headers as they are, which `fetch` would not. */
  const get = (path: string, headers = {}, method = 'GET') =>
    new Promise<{ status: number; headers: object; body?: string }>((resolve, reject) => {
      request({ host: url.hostname, port: url.port, path, headers, method, agent: false })
        .on('response', async (response) => {
          const body = (await response.toArray()).join('');
          resolve({ status: response.statusCode, headers: response.headers, body });
        })
        .on('upgrade', (response, socket) => {
          socket.destroy();
          resolve({ status: response.statusCode, headers: response.headers });
        })
        .on('error', reject)
        .end();
    });

  const openSocket = async () => {
    const socket = new WebSocket(`ws://${url.host}/mirror?token=${token}`);
    socket.on('error', () => {});
    onTestFinished(() => socket.terminate());
    await once(socket, 'open');
    return socket;
  };

  const openMirror = async () => {
    const socket = await openSocket();
    const mirror = new MirrorClient<any, any, any>((message) => socket.send(JSON.stringify(message)));
    socket.on('message', (frame: Buffer) => mirror.receive(JSON.parse(frame.toString())));
    mirror.opened();
    await until(() => expect(mirror.connection).toBe('open'));
    return mirror;
  };

  const statusOf = async (path: string, headers = {}) => (await get(path, headers)).status;
  return { url, token, get, statusOf, openSocket, openMirror };
}

async function serve(setup = {}, flags = ['--port', '0']) {
  const cli = await setUpCli(setup);
  const running = cli.start(['serve', ...flags]);
  await until(() => expect(running.seen.stdout).toContain('\n'));
  return { ...cli, running, ...clientOf(running.seen.stdout.trim()) };
}

async function serveInProcess(setup = {}) {
  const { project, api } = await startApi(setup);
  return { project, ...clientOf(`${api.origin}/?token=${api.token}`) };
}

describe('cairn serve', () => {
  test('it prints one line with its URL, and each start has a token of its own', async () => {
    const port = await freePort();
    const [first, second] = [await serve({}, ['--port', String(port)]), await serve()];
    first.running.child.kill('SIGINT');

    expect(await first.running.ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(new RegExp(`^http://127\\.0\\.0\\.1:${port}/\\?token=[\\w-]{43}\\n$`)),
    });
    expect(second.token).not.toBe(first.token);
    expect((await second.get('/')).body).toContain('<script');
  });

  test('a taken port is an error when it was asked for, and is passed over when it is the default', async () => {
    // If this fails, something else has the default port, which serves as well.
    const holder = createServer().on('error', () => {});
    holder.listen(DEFAULT_PORT, '127.0.0.1');
    onTestFinished(() => void holder.close());

    const { url, cairn } = await serve({}, []);
    expect(Number(url.port)).not.toBe(DEFAULT_PORT);
    expect(await cairn(['serve', '--port', url.port])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(new RegExp(`^Port ${url.port} is in use.*\\n$`)),
    });
  });

  test('the mirror opens only with the token, in the query or a header', async () => {
    const { statusOf, token } = await serveInProcess();

    for (const query of ['', '?token=', '?token=wrong', `?token=${token}x`]) {
      expect(await statusOf(`/mirror${query}`, UPGRADE)).toBe(401);
      expect(await statusOf(`/mirror${query}`)).toBe(401);
    }
    expect(await statusOf('/mirror', { ...UPGRADE, authorization: 'Bearer wrong' })).toBe(401);
    expect(await statusOf('/mirror', { ...UPGRADE, authorization: `Bearer ${token}` })).toBe(101);
    expect(await statusOf(`/mirror?token=${token}`, UPGRADE)).toBe(101);
    expect(await statusOf(`/mirror?token=${token}`)).toBe(426);
    expect(await statusOf(`/other?token=${token}`, UPGRADE)).toBe(404);
  });

  test("another site's Host or Origin is refused even with the token, and a tunnel's port is not", async () => {
    const { statusOf, token, url } = await serveInProcess();
    const foreign = [
      { host: `other.test:${url.port}` },
      { host: 'localhost.other.test' },
      { origin: 'http://other.test' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
    ];

    for (const headers of foreign) {
      expect(await statusOf('/', headers)).toBe(403);
      expect(await statusOf(`/mirror?token=${token}`, { ...UPGRADE, ...headers })).toBe(403);
    }
    for (const headers of [
      { origin: url.origin },
      { host: 'localhost:9000', origin: 'http://localhost:9000' },
    ])
      expect(await statusOf(`/mirror?token=${token}`, { ...UPGRADE, ...headers })).toBe(101);
  });

  test('a client starts a session, approves its call and sees the turn end', async () => {
    const { openMirror, project, read } = await serve({
      replies: [callWrite('a.txt'), { text: 'All written.' }],
    });
    const mirror = await openMirror();

    const id = await mirror.call('session.start', { text: 'Write it', workspace: project });
    const [approvals, sidebar] = [mirror.subscribe('approvals', id), mirror.subscribe('sidebar', '10')];
    const request = await until(() => JSON.stringify(approvals.mirrored.state).match(`"(${id}/[^"]+)"`)[1]);
    await mirror.call('approval.answer', { id: request, answer: { decision: 'allow' } });

    await until(() => expect(sidebar.mirrored.state.sessions).toMatchObject([{ id, status: 'idle' }]));
    expect(read('a.txt')).toBe('new\n');
  });

  test('a weak token or a name that is none is refused before it listens', async () => {
    const { cairn } = await setUpCli();

    expect(await cairn(['serve'], { env: { CAIRN_SERVE_TOKEN: 'short' } })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('24 to 512'),
    });
    expect(await cairn(['serve', '--allow-host', '*.test'])).toMatchObject({ code: 2, stdout: '' });
  });

  test.each([
    ['is not JSON', '{', 1007],
    ['is too large', 'x'.repeat(65 * 1024 * 1024), 1009],
  ])('a frame that %s closes its own socket and no other', async (_, frame, code) => {
    const { openSocket, openMirror, project } = await serveInProcess();
    const [mirror, socket] = [await openMirror(), await openSocket()];
    socket.send(frame);

    expect((await once(socket, 'close'))[0]).toBe(code);
    expect(await mirror.call('folder.check', { path: project })).toBe(project);
  });
});

describe('the server', () => {
  async function start(connect?, options = {}) {
    const scratch = makeScratch({
      'ui/index.html': '<p>Page</p>',
      'ui-private.txt': 'secret',
      'private.txt': 'secret',
    });
    const server = await startServer(
      { connect, previews: new Previews(undefined) },
      { port: 0, uiFolder: join(scratch.project, 'ui'), ...options },
    );
    onTestFinished(() => server.close().then(scratch.remove));
    return clientOf(server.url);
  }

  test('the page needs no token, and comes with its security headers', async () => {
    const { get } = await start();

    expect(await get('/', { range: 'bytes=5-2' })).toMatchObject({
      status: 200,
      body: '<p>Page</p>',
      headers: {
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'no-referrer',
        'content-security-policy': "frame-ancestors 'none'",
      },
    });
    expect((await get('/office-frame.html')).headers['content-security-policy']).toBe(
      "frame-ancestors 'self'",
    );
    expect((await get('/', {}, 'POST')).status).toBe(405);
  });

  test("a proxy's name is taken once it is allowed, whichever Host the proxy sends", async () => {
    const { statusOf } = await start(undefined, { allowedHosts: ['Cairn.test'] });

    expect(await statusOf('/', { host: 'cairn.test', origin: 'https://cairn.test' })).toBe(200);
    expect(await statusOf('/', { origin: 'https://cairn.test:8443' })).toBe(200);
    expect(await statusOf('/', { host: 'cairn.test', origin: 'https://cairn.test.other.test' })).toBe(403);
    expect(await statusOf('/', { host: 'other.test' })).toBe(403);
    expect(await statusOf('/', { host: '192.0.2.7' })).toBe(403);
  });

  test('beyond loopback any address is its own, and still no unknown name is', () => {
    const isOwn = (headers) => isOwnRequest({ headers }, { allowedHosts: [], host: '0.0.0.0' });

    expect(isOwn({ host: '192.0.2.7:7433', origin: 'http://192.0.2.7:7433' })).toBe(true);
    expect(isOwn({ host: '[2001:db8::1]:7433' })).toBe(true);
    expect(isOwn({ host: '192.0.2.7:7433', origin: 'http://192.0.2.8:7433' })).toBe(false);
    expect(isOwn({ host: 'other.test:7433', origin: 'http://other.test:7433' })).toBe(false);
  });

  test('no path leads out of the folder of the page', async () => {
    const { statusOf } = await start();
    const paths = [
      '/../private.txt',
      '/%2e%2e/private.txt',
      '/..%2fprivate.txt',
      '/..%5cprivate.txt',
      '/../ui-private.txt',
      '/%00',
      '/%',
    ];

    for (const path of paths) expect(await statusOf(path)).toBe(404);
  });

  test('frames that come before the engine is ready reach it in order, and then the close', async () => {
    const received = [];
    let becomeReady;
    const { openSocket } = await start(() => new Promise((resolve) => (becomeReady = resolve)));

    const socket = await openSocket();
    for (const frame of ['1', '2', '3']) socket.send(frame);
    socket.close();
    await once(socket, 'close');
    becomeReady({ receive: (message) => received.push(message), close: () => received.push('closed') });

    await until(() => expect(received).toEqual([1, 2, 3, 'closed']));
  });

  test('a client that stops reading is dropped', async () => {
    let [send, isClosed] = [undefined, false];
    const { openSocket } = await start(async (given) => {
      send = given;
      return { close: () => (isClosed = true) };
    });

    (await openSocket()).pause();
    const megabyte = 'x'.repeat(1024 * 1024);
    for (let sent = 0; sent < 64; sent++) send({ type: 'notice', notice: megabyte });

    await until(() => expect(isClosed).toBe(true));
  });
});
