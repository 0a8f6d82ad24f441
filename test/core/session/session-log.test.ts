import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { foldState } from '../../../core/session/fold-state';
import { initialState } from '../../../core/session/session-state';
import { latch, openWindow, refusalOf, runTurn, startEngine, testTool, until } from '../../support/engine';
import { writeFiles } from '../../support/scratch';
import { sized } from '../../support/fuzz';

const line = (event: object) => `${JSON.stringify({ seq: 900, time: 1, ...event })}\n`;
const renamed = (title: string) => line({ type: 'session.changed', title });

/** A finished session of two turns with calls, and a way to open any bytes as a session's log. */
async function recorded() {
  const ran = vi.fn<() => { output: string }>(() => ({ output: 'ran 中文' }));
  const context = await startEngine({
    host: { features: [{ tools: [testTool('act', { run: ran })] }] },
    replies: () => ({ text: 'Fine.' }),
  });
  const { engine, server, home, another } = context;

  const script = [
    { text: 'Twice, 两次.', calls: [{ name: 'act' }, { name: 'act' }] },
    { text: 'First done.' },
    { calls: [{ name: 'act' }] },
    { text: 'Second done.' },
  ];
  const writer = await startEngine({ host: { features: [{ tools: [testTool('act')] }] }, replies: script });
  await writer.ask('One');
  await writer.ask('Two');

  const anthropic = await another({ env: { ...context.env, ...server.env('anthropic') } });
  let count = 0;
  const open = (bytes: string | Buffer, reader = engine) => {
    writeFiles(home, { [`sessions/copy-${++count}/log.jsonl`]: bytes });
    return reader.sessions.get(`copy-${count}`);
  };
  return { ...context, ran, open, engines: [engine, anthropic], log: readFileSync(writer.session.log.path) };
}

function wholeEvents(bytes: Buffer) {
  return bytes
    .toString()
    .split('\n')
    .flatMap((text) => {
      try {
        return [JSON.parse(text)];
      } catch {
        return [];
      }
    });
}

test('a log cut at any byte opens, closes its calls without running them, and goes on over both protocols', async () => {
  const { log, open, engines, ran, server } = await recorded();
  const lineEnds = [...log.keys()].filter((index) => log[index] === 0x0a);
  const nearLineEnd = fc.tuple(fc.constantFrom(...lineEnds), fc.integer({ min: -20, max: 1 }));
  const cuts = fc.oneof(
    fc.nat(log.length),
    nearLineEnd.map(([end, shift]) => end + shift),
  );
  const examples = [0, 10, ...lineEnds, ...lineEnds.map((end) => end + 1)].map((cut): [number] => [cut]);

  const recovers = async (cut: number) => {
    const kept = wholeEvents(log.subarray(0, cut));
    const has = (type, call) => kept.some((event) => event.type === type && event.call === call);
    const calls = kept.flatMap((event) => event.blocks ?? []).filter((block) => block.type === 'call');
    const expected = calls.map(({ id }) => {
      if (has('call.finished', id)) return 'ok';
      return has('call.started', id) ? 'unknown' : 'not-started';
    });

    for (const engine of engines) {
      const session = await open(log.subarray(0, cut), engine);
      expect(await runTurn(engine, session, 'Go on')).toEqual({ outcome: 'answered' });

      const after = wholeEvents(readFileSync(session.log.path));
      const results = after.filter((event) => event.type === 'call.finished');
      expect(results.map((event) => event.outcome)).toEqual(expected);
      expect(server.requests.at(-1).results).toEqual(results.map((event) => event.output));
    }
  };

  await fc.assert(fc.asyncProperty(cuts, recovers), {
    seed: 1,
    numRuns: examples.length + sized(5, 20),
    examples,
  });
  expect(ran).not.toHaveBeenCalled();
});

test('an emptied log gets its header back with the next event', async () => {
  const { open } = await recorded();
  const session = await open('');
  await session.record({ type: 'session.changed', title: 'Again' });

  expect(wholeEvents(readFileSync(session.log.path))[0]).toEqual({ format: 'cairn-session', version: 1 });
});

test('any one damaged line costs that line only, is reported, and leaves the next request valid', async () => {
  const { log, open, engines, server } = await recorded();
  const lines = log.toString().split('\n');

  for (const index of lines.slice(0, -1).keys()) {
    const engine = engines[index % 2];
    const session = await open(lines.with(index, lines[index].slice(0, -9)).join('\n'), engine);
    expect(session.log.progress.damagedLines).toBe(1);
    expect(await runTurn(engine, session)).toEqual({ outcome: 'answered' });

    const sent = JSON.stringify(server.requests.at(-1).body.messages);
    const lost = ['"One"', '"Two"', 'First done.', 'Second done.'].filter((text) => !sent.includes(text));
    expect(lost.filter((text) => !lines[index].includes(text))).toEqual([]);
  }
});

test('a window is told of damage, and shows a call whose result was lost as unknown', async () => {
  const { log, open, engine } = await recorded();
  const session = await open(log.toString().replace('"type":"call.finished"', '"type":"call.fin'));
  const window = await openWindow(engine);

  expect((await window.view('session', session.id))().warnings).toEqual([
    { key: 'session.damaged', values: { count: 1 } },
  ]);
  const { items } = (await window.view('chat', `${session.id}/0`))();
  expect(items.filter((item) => item.kind === 'call').map((item) => item.status)).toEqual([
    'unknown',
    'ok',
    'ok',
  ]);
  expect((await window.view('trajectory', `${session.id}/0`))().turns[0].steps[0].calls[0].status).toBe(
    'unknown',
  );
});

test.each([
  ['a torn last line', `${renamed('Kept')}{"seq":901,"ti`, 1],
  ['NUL padding before a record', `${'\0'.repeat(300)}${renamed('Kept')}`, 0],
  ['NUL padding at the end', `${renamed('Kept')}${'\0'.repeat(300)}`, 1],
  ['two glued records', renamed('Earlier').trim() + renamed('Kept'), 0],
  ['a record glued to half of one', `{"seq":899,"time":1,"type":"turn.st${renamed('Kept')}`, 1],
  ['CRLF endings and blank lines', `\r\n${renamed('Kept').trim()}\r\n`, 0],
])('with %s, whole records are kept and the next starts on its own line', async (_, tail, damagedLines) => {
  const { session, another } = await startEngine();
  appendFileSync(session.log.path, tail);

  const reopened = await (await another()).sessions.get(session.id);
  await reopened.record({ type: 'session.changed', mode: 'plan' });

  expect(reopened.log.progress).toMatchObject({ damagedLines, state: { title: 'Kept', mode: 'plan' } });
  const last = readFileSync(session.log.path, 'utf8').trimEnd().split('\n').at(-1);
  expect(JSON.parse(last)).toMatchObject({ seq: 901, mode: 'plan' });
});

test('line and paragraph separators are escaped on disk and come back whole', async () => {
  const text = 'a\u2028b\u2029c {"seq":1}';
  const { ask, session, another, server } = await startEngine({ replies: () => ({ text }) });
  await ask(text);
  expect(readFileSync(session.log.path, 'utf8')).not.toMatch(/[\u2028\u2029]/);

  const engine = await another();
  await runTurn(engine, await engine.sessions.get(session.id), 'More');
  expect(server.requests[1].body.messages.slice(1, 3).map((message) => message.content)).toEqual([
    text,
    text,
  ]);
});

test.each([
  ['a newer format', (log: string) => log.replace('"version":1', '"version":2')],
  ['an unknown event', (log: string) => log + line({ type: 'future.thing' })],
])('a log with %s opens read-only, says so, and is never written to', async (_, change) => {
  const { log, open, engine } = await recorded();
  const bytes = change(log.toString().replace(/.*\n$/, ''));
  const session = await open(bytes);

  expect(await refusalOf(engine.turns.start(session, 'Hi'))).toEqual({ key: 'error.sessionNewer' });
  expect(await refusalOf(session.record({ type: 'session.changed', title: 'x' }))).toEqual({
    key: 'error.sessionNewer',
  });
  expect((await (await openWindow(engine)).view('session', session.id))()).toMatchObject({
    title: 'One',
    isReadOnly: true,
    status: 'idle',
    warnings: [{ key: 'error.sessionNewer' }],
  });
  expect(readFileSync(session.log.path, 'utf8')).toBe(bytes);
});

test('an unknown event that is marked ignorable is passed over', async () => {
  const { log, open, engine } = await recorded();
  const session = await open(log.toString() + line({ type: 'future.thing', ignorable: true }));

  expect(await runTurn(engine, session, 'Hi')).toEqual({ outcome: 'answered' });
  expect(wholeEvents(readFileSync(session.log.path)).find((event) => event.text === 'Hi').seq).toBe(901);
});

const rewrite = (change: (text: string) => string) => (file: string) =>
  writeFileSync(file, change(readFileSync(file, 'utf8')));

test.each([
  ['deleted', (file: string) => rmSync(join(file, '..'), { recursive: true })],
  ['cut short', rewrite((text) => text.slice(0, 90))],
  ['altered but still JSON', rewrite((text) => text.replace('Hello', 'Jello'))],
  ['missing a field', rewrite((text) => text.replace('"pages"', '"pagez"'))],
  [
    'blocked by a file',
    (file: string) => {
      rmSync(join(file, '..'), { recursive: true });
      writeFileSync(join(file, '..'), '');
    },
  ],
])('nothing is lost when the cache is %s', async (_, spoil) => {
  const { ask, session, home, another } = await startEngine({ replies: () => ({ text: 'Hi.' }) });
  await ask('Hello');
  spoil(join(home, 'index', `${session.id}.json`));

  const engine = await another();
  const [reopened] = await engine.sessions.list();
  expect(reopened.state).toEqual(session.state);
  expect(await runTurn(engine, reopened, 'More')).toEqual({ outcome: 'answered' });
});

test('one log that cannot be read does not hide the other sessions', async () => {
  const { session, home, another } = await startEngine();
  mkdirSync(join(home, 'sessions', 'broken', 'log.jsonl'), { recursive: true });
  writeFiles(home, { 'sessions/broken/log.jsonl/x': '', 'sessions/.DS_Store': '', 'sessions/stray': '' });

  const { sessions } = await another();
  expect((await sessions.list()).map(({ id }) => id)).toEqual([session.id]);
  expect(await refusalOf(sessions.get('broken'))).toMatchObject({ key: 'error.isFolder' });
});

test('streamed text is on disk within a second', async () => {
  const { session, events } = await startEngine();

  await session.withLock(async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());

    for (let piece = 0; piece < 10; piece++) {
      session.log.stream({ type: 'step.streamed', turn: 1, step: 1, kind: 'text', text: `${piece}` });
      vi.advanceTimersByTime(100);
    }
    expect(events('step.streamed')[0].text).toMatch(/^012/);
    vi.advanceTimersByTime(1000);
    expect(
      events('step.streamed')
        .map((event) => event.text)
        .join(''),
    ).toBe('0123456789');
  });
});

test('text that was streamed before a crash is part of the next request', async () => {
  const hold = latch();
  const { engine, session, events, home, server } = await startEngine({
    replies: [{ text: 'Half a thought', hold: hold.opened }, { text: 'Rest.' }],
  });
  await engine.turns.start(session, 'Think');
  await until(
    () =>
      events('step.streamed')
        .map((event) => event.text)
        .join('') === 'Half a thought',
  );

  writeFiles(home, { 'sessions/crashed/log.jsonl': readFileSync(session.log.path) });
  const crashed = await engine.sessions.get('crashed');
  expect(crashed.state.ended.outcome).toBe('interrupted');

  await runTurn(engine, crashed);
  expect(server.requests[1].body.messages[2]).toEqual({ role: 'assistant', content: 'Half a thought' });
});

test('a change in what a log folds to comes with a new version of the cache', () => {
  const state = initialState();
  const [, ...events] = readFileSync('test/fixtures/v1/log.jsonl', 'utf8').trim().split('\n');
  const hash = createHash('sha256');
  for (const event of events) {
    foldState(state, JSON.parse(event));
    hash.update(JSON.stringify(state));
  }

  // If the digest differs, raise that version too. Otherwise an updated Cairn takes the old state for its own.
  const [version] = /VERSION = \d+/.exec(readFileSync('core/session/state-cache.ts', 'utf8'));
  expect([version, hash.digest('hex').slice(0, 12)]).toEqual(['VERSION = 16', '73371ff21f82']);
});
