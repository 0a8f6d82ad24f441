import { once } from 'node:events';
import { request } from 'node:http';
import { Server } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PortForwarder } from '../../../core/sandbox/port-forwarder';
import { HostProxy } from '../../../core/sandbox/proxy';
import { countTaken } from '../../support/connections';
import { until } from '../../support/engine';
import { many, takeIntervals } from '../../support/limits';

async function startProxy() {
  const proxy = new HostProxy({}, () => Promise.reject(new Error('No name may be looked up')));
  await proxy.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => proxy.close());
  return proxy;
}

test('the proxy takes 256 connections, and drops the next', async () => {
  expect(await countTaken((await startProxy()).port, 257)).toBe(256);
});

test("a command's 257th host is refused with nobody asked", async () => {
  const proxy = await startProxy();
  const asked = [];
  const { credentials } = proxy.admit(async (host) => (asked.push(host), false));
  const headers = { 'proxy-authorization': `Basic ${btoa(credentials)}` };

  let answer = '';
  for (let count = 1; count <= 257; count++) {
    const sent = request({ host: '127.0.0.1', port: proxy.port, path: `http://h${count}.test/`, headers });
    answer = await text((await once(sent.end(), 'response'))[0]);
  }
  expect(answer).toContain('asked for too many hosts');
  expect(asked).toHaveLength(256);
});

test("only the first 32 of a command's ports are offered", async () => {
  // Real ports could belong to something else on this machine.
  const listen = vi.spyOn(Server.prototype, 'listen').mockReturnThis();
  onTestFinished(() => listen.mockRestore());
  const ports = many(33, (index) => 3000 + index);
  const forwarder = new PortForwarder(async () => new Map(ports.map((port) => [port, ''])), '');
  const pass = takeIntervals();
  forwarder.start();
  pass(1000);
  await until(() => listen.mock.calls.length > 0);
  forwarder.stop();

  expect(listen.mock.calls.map(([port]) => port)).toEqual(ports.slice(0, 32));
});
