import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { eventSchema } from '../../core/session/events';
import { strings } from '../../resources/translations';
import { openWindow, runTurn, startEngine } from '../support/engine';
import { PROTOCOLS } from '../support/model-server';
import { writeFiles } from '../support/scratch';

// These files are what users have on disk. Never change them to make a test pass.
const fixture = (name: string) => readFileSync(new URL(`../fixtures/v1/${name}`, import.meta.url), 'utf8');
const stored = fixture('log.jsonl')
  .trimEnd()
  .split('\n')
  .slice(1)
  .map((line) => JSON.parse(line));

test('the version 1 log has an event of every type', () => {
  const known = eventSchema.options.map((option) => option.shape.type.value);
  expect(new Set(stored.map((event) => event.type))).toEqual(new Set(known));
});

test('every phrase in the version 1 log still translates', () => {
  const keys = [...fixture('log.jsonl').matchAll(/"key":"([^"]+)"/g)].map(([, key]) => key);
  expect(keys.length).toBeGreaterThan(5);
  expect(keys.filter((key) => !(key in strings))).toEqual([]);
});

test.each(PROTOCOLS)('the version 1 log opens whole and goes on over %s', async (protocol) => {
  const { engine, home, server } = await startEngine({ protocol, replies: [{ text: 'Yes.' }] });
  writeFiles(home, { 'sessions/old/log.jsonl': fixture('log.jsonl') });
  const session = await engine.sessions.get('old');

  const read = [];
  (await session.log.follow(({ offset: _offset, ...event }) => read.push(event)))();
  expect(read).toEqual(stored);
  expect(session.state).toMatchObject({
    title: 'Budget',
    mode: 'edits',
    grants: ['Edit(/budget.md)'],
    ratings: { 3: 'up' },
    todos: [{ content: 'Fix the total' }],
    spend: { usage: { input: 400, output: 100, cacheRead: 80, cacheWrite: 10 }, cost: 0.75, unpriced: 2 },
    saved: 1,
    tier: 'simple',
    effort: 'high',
  });

  expect(await runTurn(engine, session, 'Sure?')).toEqual({ outcome: 'answered' });
  expect(server.requests[0].results).toHaveLength(3);
});

test('the version 1 config, keys, projects and preferences open whole', async () => {
  const { home, another } = await startEngine();
  for (const name of ['config.yaml', 'keys.json', 'projects.json', 'preferences.json'])
    writeFiles(home, { [name]: fixture(name) });
  const engine = await another({ env: { CAIRN_HOME: home }, flags: {} });

  expect(await engine.loadConfig(null)).toMatchObject({
    config: parse(fixture('config.yaml')),
    warnings: [],
  });
  expect(await engine.secrets.get('work@https://models.example')).toBe('not-a-real-key-0001');
  expect(await engine.projects.all()).toEqual(JSON.parse(fixture('projects.json')).folders);
  expect((await (await openWindow(engine)).view('settings'))()).toMatchObject({
    problem: null,
    preferences: { theme: 'dark', language: 'zh', approvals: 'card' },
    providers: [{ name: 'work', hasKey: true }],
  });
});

test('what version 1 has learnt about a model is used', async () => {
  const { home, ask, server } = await startEngine({ replies: [{ text: 'Yes.' }] });
  const learnt = fixture('quirks.json')
    .replace('https://models.example/v1', server.url)
    .replace('1735732800000', String(Date.now()));
  writeFiles(home, { 'quirks.json': learnt });
  await ask('Hi');

  expect(server.requests[0].body).not.toHaveProperty('stream_options');
});

test.each([
  ['{"version":2}', 'error.storeNewer'],
  ['{"keys":{"a":"not-a-real-key-0001"', 'error.storeDamaged'],
  ['{"keys":["not-a-real-key-0001"]}', 'error.storeDamaged'],
])('a key file that reads %s is reported, not quoted and not overwritten', async (text, key) => {
  const { engine, home } = await startEngine();
  writeFiles(home, { 'keys.json': text });

  const error = await engine.secrets.set('b', 'other').catch((thrown) => thrown);
  expect(error.problem.message.key).toBe(key);
  expect(error.message).not.toContain('not-a-real');
  expect(readFileSync(`${home}/keys.json`, 'utf8')).toBe(text);
});
