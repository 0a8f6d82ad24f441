import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { streamEvents, type Outlet } from '../../../src-main/server/api/event-stream';
import { startApi } from '../../support/api-client';
import { countTaken } from '../../support/connections';
import { startEngine } from '../../support/engine';
import { MB, watchDeadlines } from '../../support/limits';

test('a message that declares over 64 MB is refused before its body is sent', async () => {
  const { api, id } = await startApi();
  const headers = { ...api.headers, 'content-length': 64 * MB + 1 };
  const sent = request(`${api.origin}/api/sessions/${id}/messages`, { method: 'POST', headers });
  onTestFinished(() => void sent.destroy());
  sent.on('error', () => {}).flushHeaders();
  const [response] = await once(sent, 'response');

  expect([response.statusCode, await text(response)]).toEqual([413, expect.stringContaining('64 MB')]);
});

test('the server takes 512 connections, and drops the next', async () => {
  const { api } = await startApi();
  expect(await countTaken(Number(new URL(api.origin).port), 513)).toBe(512);
});

test('a reader that takes no old event for 30 s is dropped', async () => {
  const { engine, session } = await startEngine();
  const closed = new AbortController();
  onTestFinished(() => closed.abort());
  const drop = vi.fn<() => void>();
  const outlet: Outlet = {
    send() {},
    ping() {},
    end() {},
    unsentBytes: () => 0,
    drop,
    closed: closed.signal,
  };
  const expire = watchDeadlines();
  streamEvents(engine, { session, after: 0 }, outlet);
  await expire(30_000);

  expect(drop).toHaveBeenCalledOnce();
});
