import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { setImmediate as nextRound, setTimeout as delay } from 'node:timers/promises';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { classifyNetworkFault } from '../../../core/model/model-error';
import { proxiedFetch } from '../../../src-main/cli/network';

const send = proxiedFetch({});
const post = (url: string, signal?: AbortSignal) =>
  send(url, { method: 'POST', redirect: 'manual', body: Buffer.from('{}'), signal });

async function serve(answer: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

test('leaving a compressed reply that has run ahead of its reader throws nothing at the process', async () => {
  const url = await serve((_request, response) => {
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(500_000)));
  });
  const uncaught = vi.fn<() => void>();
  process.on('uncaughtExceptionMonitor', uncaught);
  onTestFinished(() => void process.off('uncaughtExceptionMonitor', uncaught));

  for (let reads = 0; reads < 4; reads++) {
    const reader = (await post(url)).body.getReader();
    await delay(20);
    for (let count = 0; count < reads; count++) await reader.read();
    await reader.cancel();
    await nextRound();
  }
  expect(uncaught).not.toHaveBeenCalled();
});

test.each([
  ['identity', (text: string) => text],
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
])('a long answer arrives whole, and its connection is used again (%s)', async (encoding, encode) => {
  const text = '界'.repeat(100_000);
  const ports = new Set();
  const url = await serve((request, response) => {
    ports.add(request.socket.remotePort);
    response.writeHead(200, { 'content-encoding': encoding }).end(encode(text));
  });

  for (let count = 0; count < 2; count++) {
    expect(await (await post(url)).text()).toBe(text);
    await nextRound();
  }
  expect(ports.size).toBe(1);
});

test('an abort fails the read that waits, and closes the connection', async () => {
  let closed: Promise<unknown>;
  const url = await serve((_request, response) => {
    closed = once(response, 'close');
    response.write('The start');
  });
  const stop = new AbortController();
  const text = (await post(url, stop.signal)).text();
  stop.abort();

  await expect(text).rejects.toThrow(/abort/i);
  await closed;
});

test('a request states its length, and one that may follow a redirect is sent again', async () => {
  const received = [];
  const url = await serve(async (request, response) => {
    received.push([request.url, request.headers['content-length'], (await request.toArray()).join('')]);
    response.writeHead(request.url === '/' ? 307 : 200, { location: '/moved' }).end();
  });

  expect((await post(url)).status).toBe(307);
  expect((await send(url, { method: 'POST', body: Buffer.from('[1]') })).status).toBe(200);
  expect(received).toEqual([
    ['/', '2', '{}'],
    ['/', '3', '[1]'],
    ['/moved', '3', '[1]'],
  ]);
});

test('a server that does not speak HTTP is named as no API', async () => {
  const baseUrl = await serve((request) => request.socket.end('SSH-2.0-OpenSSH\r\n'));
  const error = await post(baseUrl).catch((thrown: unknown) => thrown);

  const endpoint = { name: 'mock', protocol: 'openai', baseUrl, headers: {} } as const;
  expect(classifyNetworkFault(endpoint, error, false).kind).toBe('notAnApi');
});

// This takes ten real seconds, since undici has one clock for the whole process.
test('a TLS handshake that is never answered counts as a failure to connect', async () => {
  const server = createTcpServer((socket) => socket.on('error', () => {}).resume());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  await expect(post(`https://127.0.0.1:${server.address().port}/`)).rejects.toMatchObject({
    cause: { code: 'UND_ERR_CONNECT_TIMEOUT' },
  });
}, 30_000);
