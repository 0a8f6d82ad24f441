import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startEngine, testTool, type Options } from '../../../support/engine';
import { PROTOCOLS } from '../../../support/model-server';

type Call = { name: string; args?: object };
type Script = (index: number, project: string) => Call | Call[];

const FILES = { 'a.txt': 'alpha 0\n', 'b.txt': 'beta\n', 'log.txt': 'started\n' };
const numbered = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.txt`, 'the same in each']));

const read = (file: string | number) => ({ name: 'read_file', args: { file_path: `${file}.txt` } });
const bash = (command: string) => ({ name: 'bash', args: { command } });
const grep = (pattern: string) => ({ name: 'grep', args: { pattern } });
const web = (query: string, first: number) => ({ name: 'web', args: { query, first } });
const write = (file_path: string, content = 'x') => ({ name: 'write_file', args: { file_path, content } });
const edit = (from: number, to: number) => ({
  name: 'edit_file',
  args: { file_path: 'a.txt', old_string: `alpha ${from}`, new_string: `alpha ${to}` },
});
const CHECK = { name: 'check', args: {} };

const tools = [
  testTool('web', {
    run: ({ query, first }) => ({
      output: [query, ...[0, 1, 2].map((page) => `page-${first + page}`)].join('\n'),
    }),
    activity: (_, output) => ({ kind: 'webSearch', found: output.split('\n').slice(1) }),
  }),
  testTool('check', { run: ({ said = '1 test failed' }) => ({ output: said, isError: true }) }),
  testTool('step', { effects: undefined, run: ({ line = 1 }) => ({ output: `At line ${line}` }) }),
  testTool('crash', { effects: undefined, run: () => ({ output: 'No program', isError: true }) }),
  testTool('click', { effects: () => ({ action: { target: 'page', reason: { key: 'reason.write' } } }) }),
  testTool('long', { run: () => ({ output: 'line\n'.repeat(20_000) }) }),
];

/** Plays the script for so many steps, or until calls are forbidden, and then answers. */
async function play(script: Script, steps: number, options: Options = {}) {
  let index = 0;
  const started = await startEngine({
    mode: 'bypass',
    files: { ...FILES, ...numbered(20) },
    host: { features: [{ tools }] },
    replies: ({ body }) =>
      body.tool_choice || index >= steps
        ? { text: 'That is all.' }
        : { calls: [script(index++, started.project)].flat() },
    ...options,
  });

  const end = await started.ask('Go');
  const notices = started
    .events('turn.notice')
    .filter(({ message }) => message.key.startsWith('guard.'))
    .map(({ level, message }) => `${level} ${message.key.slice(6)} ${message.values.count}`);
  return { ...started, end, notices };
}

const STUCK = { outcome: 'limit', problem: { message: { key: 'turn.stuck' }, remedy: 'retry' } };

describe('a loop is nudged once, and then stopped', () => {
  test.each<[string, string, number, number, Script, Options?]>([
    ['one read', 'repeat', 3, 5, () => read('a')],
    ['one read-only command', 'repeat', 3, 5, () => bash('cat a.txt')],
    ['one failing call with side effects', 'repeat', 3, 5, () => ({ name: 'crash' })],
    ['one call with a long output', 'repeat', 3, 5, () => ({ name: 'long' })],
    [
      'one call written in two ways',
      'repeat',
      3,
      5,
      (i) =>
        i % 2 ? read('a') : { name: 'use_tool', args: { name: 'read_file', arguments: read('a').args } },
    ],
    ['one read among others', 'recurrence', 5, 10, (i) => (i % 2 ? read(i) : read('a'))],
    ['two reads in turns', 'alternation', 6, 10, (i) => read(i % 2 ? 'a' : 'b')],
    ['an edit and its undo', 'alternation', 6, 10, (i) => edit(i % 2, 1 - (i % 2))],
    [
      'an edit and its undo, each read back',
      'alternation',
      6,
      10,
      (i) => [edit(i % 2, 1 - (i % 2)), read('a')],
    ],
    ['files that are not there', 'sameError', 6, 12, (i) => read(`missing-${i}`)],
    ['a wrong argument', 'invalidArguments', 2, 4, (i) => ({ name: 'read_file', args: { file_path: [i] } })],
    ['a tool that does not exist', 'invalidArguments', 2, 4, (i) => ({ name: 'cat', args: { i } })],
    [
      'empty greps and globs',
      'fruitlessSearch',
      7,
      12,
      (i) => (i % 2 ? grep(`no${i}`) : { name: 'glob', args: { pattern: `*.x${i}` } }),
    ],
    ['reworded web searches', 'sameTopic', 5, 10, (i) => web(`wording ${i}`, 0)],
    ['sleeping', 'idleWait', 5, 10, (i) => bash(`sleep 0.00${i}`)],
    ['a denied write', 'deniedAgain', 2, 3, (i) => write('c.txt', `try ${i}`), { mode: 'normal' }],
  ])('%s: %s', async (_name, detector, nudgeAt, stopAt, script, options) => {
    const { end, notices, events } = await play(script, 30, options);

    expect(notices).toEqual([`info ${detector} ${nudgeAt}`, `warning ${detector} ${stopAt}`]);
    expect(events('context.nudge').map(({ forbidsCalls }) => forbidsCalls)).toEqual([undefined, true]);
    expect(end).toEqual(STUCK);
  });
});

describe('work that only looks like a loop is left alone', () => {
  const grown = (project: string, index: number, call: Call) => {
    appendFileSync(join(project, 'log.txt'), `line ${index}\n`);
    return call;
  };

  test.each<[string, number, Script, Options?]>([
    [
      'reading 200 different files',
      20,
      (i) => Array.from({ length: 10 }, (_, j) => read(i * 10 + j)),
      { files: numbered(200) },
    ],
    [
      'editing and testing, with the same failure each time',
      26,
      (i) => (i % 2 ? CHECK : edit(i / 2, i / 2 + 1)),
    ],
    ['editing by command and testing', 14, (i) => (i % 2 ? CHECK : bash(`echo ${i} > a.txt`))],
    ['polling a growing log', 12, (i, project) => grown(project, i, read('log'))],
    [
      'sleeping between looks at a growing log',
      14,
      (i, project) => (i % 2 ? bash('sleep 0') : grown(project, i, read('log'))),
    ],
    [
      'sleeping and looking in one command',
      6,
      (i, project) => grown(project, i, bash('sleep 0; tail -1 log.txt')),
    ],
    ['quiet commands that each begin with a sleep', 6, (i) => bash(`sleep 0; touch new-${i}`)],
    [
      'polling a silent task that is running',
      14,
      (i) =>
        i === 0
          ? { name: 'bash', args: { command: 'sleep 60', run_in_background: true } }
          : [{ name: 'task_list' }, read('log')],
    ],
    [
      'failing in a new way each time',
      13,
      (i) => ({ name: 'check', args: { said: `${20 - i} tests failed` } }),
    ],
    ['a wrong argument now and then', 12, (i) => (i % 3 ? read(i) : { name: 'read_file', args: {} })],
    ['searches of which some find something', 14, (i) => grep(i % 7 === 6 ? `alpha|${i}x` : `no${i}`)],
    ['web searches that find new pages', 11, (i) => web(`wording ${i}`, i * 2)],
    ['denials of different things', 4, (i) => write(`new-${i}.txt`), { mode: 'normal' }],
    ['two denied edits of one file in one step', 1, () => [edit(0, 1), edit(0, 2)], { mode: 'normal' }],
  ])('%s', async (_name, steps, script, options) => {
    const { end, notices, server } = await play(script, steps, options);

    expect(notices).toEqual([]);
    expect(end).toEqual({ outcome: 'answered' });
    expect(server.requests).toHaveLength(steps + 1);
  });
});

describe('a reply that repeats is no proof of a loop where calls have side effects', () => {
  const step = (line: number) => ({ name: 'step', args: { line } });

  test.each<[string, Script]>([
    ['a debugger in a loop of two lines', (i) => step(i % 2)],
    ['clicking through pages', () => ({ name: 'click' })],
    ['a quiet command', () => bash('echo more >>log.txt')],
    ['a step, and a look that shows no change yet', () => [step(1), read('a'), read('b')]],
    ['several such runs, one after another', (i) => step(Math.floor(i / 3))],
  ])('%s', async (_name, script) => {
    const { end, events } = await play(script, 12);

    expect(end).toEqual({ outcome: 'answered' });
    expect(events('context.nudge')[0].text).toContain('If each one does move the work on, go on');
  });

  test.each<[string, Script]>([
    ['repeat', () => Array.from({ length: 10 }, () => step(1))],
    ['alternation', () => Array.from({ length: 10 }, (_, i) => step(i % 2))],
  ])('a runaway still ends: %s', async (detector, script) => {
    const { end, events, notices } = await play(script, 30);

    expect([end, events('call.finished').length]).toEqual([STUCK, 50]);
    expect(notices[0]).toContain(`info ${detector}`);
  });
});

test('a model that heeds the nudge goes on', async () => {
  const { end, notices, server } = await play((i) => read(i < 3 ? 'a' : i), 10);

  expect(notices).toEqual(['info repeat 3']);
  expect(server.requests[3].body.messages.at(-1).content).toContain('the same call');
  expect(end).toEqual({ outcome: 'answered' });
});

test('one batch is never stopped without a warning', async () => {
  const { end, notices } = await play(() => Array.from({ length: 12 }, () => read('a')), 1);
  expect([notices, end.outcome]).toEqual([['info repeat 3'], 'answered']);
});

test('three nudges within ten steps are a stop, and further apart are not', async () => {
  const close = await play((i) => read(Math.floor(i / 3)), 15);
  expect(close.notices).toEqual([
    'info repeat 3',
    'info repeat 3',
    'warning repeat 3',
    'warning manyNudges 3',
  ]);
  expect(close.end).toEqual(STUCK);

  const apart = await play((i) => read(i % 5 < 3 ? i - (i % 5) : i), 15);
  expect(apart.notices).toEqual(Array(3).fill('info repeat 3'));
  expect(apart.end).toEqual({ outcome: 'answered' });
});

test('a compaction does not make the guards forget', async () => {
  const { end, events } = await play(() => read('a'), 30, {
    config: 'compaction: { maxMessages: 10 }',
    replies: ({ body }) => (body.tool_choice || !body.tools ? { text: 'Read.' } : { calls: [read('a')] }),
  });

  expect(events('context.compacted').length).toBeGreaterThan(0);
  expect([end, events('call.finished').length]).toEqual([STUCK, 5]);
});

const FIVE_READS = Array.from({ length: 5 }, () => ({ calls: [read('a')] }));

describe.each(PROTOCOLS)('the last answer, over %s', (protocol) => {
  test('forbids calls, runs none that is made anyway, and can be continued from', async () => {
    const { end, server, project, events, ask } = await play(undefined, 0, {
      protocol,
      replies: [...FIVE_READS, { calls: [write('c.txt')] }, { calls: [read('a')] }, { text: 'Done.' }],
    });
    expect(end).toEqual(STUCK);
    expect(events('call.finished').at(-1).outcome).toBe('not-started');
    expect(existsSync(join(project, 'c.txt'))).toBe(false);

    expect(await ask()).toEqual({ outcome: 'answered' });
    const bodies = server.requests.map(({ body }) => body);
    const none = protocol === 'anthropic' ? { type: 'none' } : 'none';
    expect(bodies.slice(4).map((body) => body.tool_choice)).toEqual([undefined, none, undefined, undefined]);
    expect(bodies[5].tools).toEqual(bodies[0].tools);
  });

  test('does without tool_choice where that is refused', async () => {
    const refusal = { status: 400, body: { error: { message: "Unsupported parameter: 'tool_choice'" } } };
    const { end, server } = await play(undefined, 0, {
      protocol,
      replies: [...FIVE_READS, refusal, { text: 'Stuck.' }],
    });

    expect(end).toEqual(STUCK);
    expect(server.requests.slice(5).map(({ body }) => 'tool_choice' in body)).toEqual([true, false]);
  });
});

test('an empty last answer still ends the turn as a pause', async () => {
  expect((await play(undefined, 0, { replies: [...FIVE_READS, { text: '' }] })).end).toEqual(STUCK);
});

test('a report is asked for once, at 60% of the steps, and does not end the turn by itself', async () => {
  const reads = (from: number, length: number) =>
    Array.from({ length }, (_, i) => ({ calls: [read(from + i)] }));
  const { end, server, events } = await play(undefined, 0, {
    config: 'maxSteps: 10',
    replies: [
      ...reads(0, 6),
      { text: '**Progress:** six read, two left.' },
      ...reads(6, 2),
      { text: 'Done.' },
    ],
  });

  expect(server.requests[6].body.messages.at(-1).content).toContain("6 of this turn's 10 steps");
  expect(events('turn.notice').map(({ message }) => message.key)).toEqual(['guard.progress']);
  expect([end.outcome, server.requests.length]).toEqual(['answered', 10]);
});
