import fc from 'fast-check';
import { observable, runInAction } from 'mobx';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { MirrorClient } from '../../../core/mirror/client';
import { command, MIRROR_VERSION } from '../../../core/mirror/protocol';
import { MirrorServer } from '../../../core/mirror/server';
import { latch } from '../../support/engine';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const settle = () => vi.runAllTimersAsync();

/** Both ends around one view. `wire.tamper` may change or drop what the server sends. */
async function connect(initial: object, commands = {}) {
  const state: any = observable(initial);
  const close = vi.fn<() => void>();
  const wire = { sent: [], tamper: (message) => message, client: undefined as MirrorClient<any, any, any> };

  const send = (message) => {
    const carried = wire.tamper(plain(message));
    wire.sent.push(plain(message));
    if (carried) setTimeout(() => wire.client.receive(carried));
  };
  const server = new MirrorServer(
    { views: { thing: async () => ({ state, close }) }, commands },
    send,
    String,
  );

  const load = async () => {
    wire.client = new MirrorClient((message) => void setTimeout(() => server.receive(plain(message))));
    wire.client.opened();
    await settle();
    return wire.client;
  };
  const client = await load();
  const subscription = client.subscribe('thing', '');
  await settle();

  const change = async (mutate: () => unknown) => {
    runInAction(mutate);
    await settle();
  };
  return {
    state,
    close,
    wire,
    server,
    client,
    load,
    change,
    subscription,
    copy: () => plain(subscription.mirrored.state),
  };
}

function containersOf(node: any): any[] {
  return typeof node === 'object' && node !== null
    ? [node, ...Object.values(node).flatMap(containersOf)]
    : [];
}

test('after any mutations the client equals the server', async () => {
  const key = fc.constantFrom('a', 'b', '0', 'length', 'constructor', 'toString');
  const leaf = fc.oneof(fc.string({ maxLength: 2 }), fc.nat(2), fc.constant(null), fc.boolean());
  const value = fc.oneof(
    leaf,
    fc.array(leaf),
    fc.array(fc.record({ a: leaf })),
    fc.record({ a: leaf, b: fc.array(leaf) }),
  );
  const mutation = fc.record({ node: fc.nat(), action: fc.nat(4), index: fc.nat(5), key, value });

  const mutate = (root, { node, action, index, key: name, value: given }) => {
    const containers = containersOf(root);
    const target = containers[node % containers.length];
    const fresh = plain(given);

    if (Array.isArray(target)) {
      if (action === 0) target.push(fresh);
      else if (action === 1) target.splice(index, 0, fresh);
      else if (action === 2) target.splice(index, 2);
      else if (action === 3) target.splice(index, 1, fresh);
      else target.unshift(...target.splice(index, 1));
    } else if (action === 0) delete target[name];
    else if (action === 1) target[name] = undefined;
    else if (action === 2 && typeof target[name] === 'string') target[name] += 'more';
    else target[name] = fresh;
  };

  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(mutation, { maxLength: 5 }), { minLength: 3 }), async (frames) => {
      const { state, change, copy } = await connect({ a: [{ a: 'x' }, 1, 1], b: { a: '' } });
      for (const frame of frames) {
        await change(() => frame.forEach((each) => mutate(state, each)));
        expect(copy()).toEqual(plain(state));
      }
    }),
    { seed: 4, numRuns: 150 },
  );
});

test('growing text travels as one append for each frame', async () => {
  const { state, change, wire } = await connect({ items: [{ text: 'old' }, { text: 'Hello' }] });
  runInAction(() => (state.items[1].text += ', '));
  await change(() => (state.items[1].text += 'world'));

  expect(wire.sent.slice(2)).toEqual([
    {
      type: 'patches',
      id: 1,
      seq: 1,
      patches: [{ op: 'append', path: ['items', 1, 'text'], text: ', world' }],
    },
  ]);
});

test('a lost message is made good by a new snapshot', async () => {
  const { state, change, wire, copy, close } = await connect({ text: '' });
  wire.tamper = (message) => (message.seq === 1 && state.text === 'a' ? undefined : message);

  for (const letter of 'abc') await change(() => (state.text += letter));
  expect(copy()).toEqual({ text: 'abc' });
  expect(close).toHaveBeenCalledOnce();
});

test('a lost connection fails waiting commands and keeps the view, which catches up on return', async () => {
  const { state, change, client, server, copy } = await connect(
    { text: 'a' },
    { slow: command(z.unknown(), () => latch().opened) },
  );
  const waiting = client.call('slow', {}).catch((error) => error);
  await settle();

  server.close();
  client.closed();
  await change(() => (state.text = 'b'));
  expect([client.connection, copy(), await waiting]).toEqual(['lost', { text: 'a' }, expect.any(Error)]);

  client.opened();
  await settle();
  expect(copy()).toEqual({ text: 'b' });
});

test("a reloaded page starts afresh, and never gets the old page's answers", async () => {
  const answers = { old: latch<string>(), new: latch<string>() };
  const { client, load, close } = await connect(
    {},
    { slow: command(z.string(), (page) => answers[page].opened) },
  );
  void client.call('slow', 'old');
  await settle();

  const reloaded = await load();
  expect(close).toHaveBeenCalledOnce();
  reloaded.subscribe('thing', '');
  const result = reloaded.call('slow', 'new');
  await settle();

  for (const page of ['old', 'new']) {
    answers[page].open(page);
    await settle();
  }
  expect(await result).toBe('new');
});

test('a closed view sends nothing more, also one that was closed while it opened', async () => {
  const { state, change, wire, subscription, close, server } = await connect({ text: '' });
  subscription.close();
  server.receive({ type: 'subscribe', id: 9, kind: 'thing', key: '' });
  server.receive({ type: 'unsubscribe', id: 9 });
  await settle();

  await change(() => (state.text = 'a'));
  expect(wire.sent).toHaveLength(2);
  expect(close).toHaveBeenCalledTimes(2);
});

test('ends of different versions do nothing for each other', async () => {
  const run = vi.fn<() => void>();
  const { server, wire, load } = await connect({}, { act: command(z.unknown(), run) });

  wire.tamper = (message) => ({ ...message, version: 99 });
  expect((await load()).connection).toBe('incompatible');
  await expect(wire.client.call('act', {})).rejects.toThrow('failed');

  server.receive({ type: 'hello', version: 99 });
  server.receive({ type: 'call', id: 1, name: 'act' });
  await settle();
  expect(run).not.toHaveBeenCalled();
});

test('invalid commands and views fail, and garbage is dropped', async () => {
  const run = vi.fn<() => void>();
  const { client, server } = await connect({}, { act: command(z.object({ count: z.int() }), run) });
  for (const garbage of [null, 'text', [], { type: 'call' }, { type: 'subscribe', id: 'x' }])
    server.receive(garbage);

  const failures = ['act', 'absent', 'constructor', '__proto__'].map((name) =>
    client.call(name, { count: 'x' }).catch((error) => error.failure),
  );
  const { mirrored } = client.subscribe('toString', '');
  await settle();

  const notOffered = expect.stringContaining('not offered');
  expect([...(await Promise.all(failures)), mirrored.failure]).toEqual([
    expect.stringContaining('count'),
    notOffered,
    notOffered,
    notOffered,
    notOffered,
  ]);
  expect(run).not.toHaveBeenCalled();
});

test('a window has 1,000 subscriptions at most, and the next one fails alone', async () => {
  const { server, wire, change, state, copy } = await connect({ count: 0 });
  for (let id = 1001; id <= 2000; id++) server.receive({ type: 'subscribe', id, kind: 'thing', key: '' });
  await change(() => state.count++);

  expect(wire.sent.filter(({ type }) => type === 'failed')).toEqual([
    { type: 'failed', id: 2000, failure: 'Error: more than 1000 subscriptions' },
  ]);
  expect(copy()).toEqual({ count: 1 });
});

test('the rest of a surface is loaded once it is wanted, and commands keep their order', async () => {
  const [ran, sent, loading] = [[], [], latch()];
  const noting = (name) => command(z.object({}), async () => void ran.push(name));
  const view = async () => ({ state: {}, close() {} });
  const first = { views: { early: view }, commands: { early: noting('early') } };
  const loadWhole = vi.fn<() => Promise<any>>(async () => {
    await loading.opened;
    return { views: { ...first.views, late: view }, commands: { ...first.commands, late: noting('late') } };
  });
  const server = new MirrorServer(first, (message) => sent.push(message), String, loadWhole);
  const call = (id, name) => server.receive({ type: 'call', id, name, args: {} });
  const shown = () => sent.filter(({ type }) => type === 'snapshot').map(({ id }) => id);

  server.receive({ type: 'hello', version: MIRROR_VERSION });
  call(1, 'early');
  expect([ran, loadWhole.mock.calls]).toEqual([['early'], []]);

  call(2, 'late');
  call(3, 'early');
  server.receive({ type: 'subscribe', id: 4, kind: 'late', key: '' });
  server.receive({ type: 'subscribe', id: 5, kind: 'early', key: '' });
  await settle();
  expect([ran, shown()]).toEqual([['early'], [5]]);

  loading.open();
  await settle();
  expect([ran, shown(), loadWhole.mock.calls.length]).toEqual([['early', 'late', 'early'], [5, 4], 1]);
});
