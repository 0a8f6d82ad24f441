import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsAt } from '../../core/agent/workspace-settings';
import { inspectAll } from '../../core/view-models/extensions';
import { translate } from '../../resources/translations';
import { startEngine } from '../support/engine';
import { many, MB, sparseFile } from '../support/limits';
import { writeFiles } from '../support/scratch';
import { sh, startFlow } from '../support/workflows';

// The limits of docs/limits.md that refuse, less those that are tested beside their feature.

type Started = Awaited<ReturnType<typeof startEngine>>;

const long = (length: number) => 'x'.repeat(length);
const schedule = (plan: object) => (started: Started) =>
  started.engine.call('schedule.create', {
    prompt: 'Go',
    in: '1h',
    workspace: started.project,
    ...plan,
  } as never);
const runFlow = (text: string) => (started: Started) => {
  writeFiles(started.home, { 'workflows/flow.yaml': text });
  return started.engine.call('workflow.run', { folder: started.project, name: 'flow', inputs: {} });
};
const loops = (depth: number) =>
  depth === 0 ? {} : { [`l${depth}`]: { type: 'loop', nodes: loops(depth - 1) } };

test.each<[string, (started: Started) => Promise<unknown>, RegExp]>([
  [
    'images in a message',
    ({ engine, session }) =>
      engine.call('session.message', {
        id: session.id,
        text: 'Look',
        images: many(11, () => ({ name: 'a.png', data: '' })),
      }),
    /at most 10 images\. Send the rest/,
  ],
  [
    "a session's title",
    ({ engine, session }) => engine.call('session.update', { id: session.id, title: long(201) }),
    /title.*200/s,
  ],
  [
    'an answer to a question',
    ({ engine, session }) =>
      engine.call('question.answer', { id: session.id, answer: { text: long(10_001) } } as never),
    /text.*10000/s,
  ],
  [
    'extra folders',
    ({ engine, session, root }) => {
      const folders = many(51, (index) => join(root, `extra-${index}`));
      for (const folder of folders) mkdirSync(folder);
      return engine.call('session.update', { id: session.id, folders });
    },
    /50 extra folders\. Remove some/,
  ],
  [
    'a download',
    ({ engine, session, project }) => {
      sparseFile(project, 'big.bin', 17 * MB);
      return engine.call('file.download', { id: session.id, path: 'big.bin' });
    },
    /over 16 MB\. Copy it/,
  ],
  [
    'nesting in a config file',
    ({ engine, session, home }) => {
      writeFiles(home, { 'config.yaml': `${'{a: '.repeat(40)}1${'}'.repeat(40)}` });
      return engine.call('session.message', { id: session.id, text: 'Go' });
    },
    /more than 32 levels deep\. Fix/,
  ],
  ["a schedule's title", schedule({ title: long(101) }), /at most 100 characters\. Shorten/],
  ["a schedule's time", schedule({ in: '1h'.repeat(101) }), /at most 200 characters\. Shorten/],
  ["a schedule's distance", schedule({ in: '4000d' }), /10 years away\. Choose/],
  ["a workflow's size", runFlow(`#${long(2 ** 20)}`), /1 MB.*\. (Make|Move)/],
  [
    "a workflow's nodes",
    runFlow(JSON.stringify({ nodes: Object.fromEntries(many(201, (index) => [`n${index}`, sh('true')])) })),
    /more than 200 nodes\. Fix/,
  ],
  ["a workflow's loops", runFlow(JSON.stringify({ nodes: loops(5) })), /4 deep at most\. Fix/],
  [
    "a loop's settings",
    runFlow(
      JSON.stringify({ nodes: { l: { type: 'loop', with: { times: 1001, parallel: 9 }, nodes: {} } } }),
    ),
    /times.*1 to 1000.*parallel.*1 to 8/s,
  ],
  [
    "a program's timeout",
    runFlow(JSON.stringify({ nodes: { p: sh('true', [], { with: { timeout: 86_401 } }) } })),
    /timeout.*1 to 86400/,
  ],
  [
    "code's timeout",
    runFlow(JSON.stringify({ nodes: { c: { type: 'code', with: { code: 'return {}', timeout: 301 } } } })),
    /timeout.*1 to 300/,
  ],
])(
  'the limit on %s refuses with its cause and remedy, and nothing is started or stored',
  async (_, exceed, words) => {
    const started = await startEngine();

    await expect(exceed(started)).rejects.toThrow(words);
    expect(started.events()).toHaveLength(1);
    expect(readdirSync(join(started.home, 'sessions'))).toHaveLength(1);
    expect(await started.engine.call('schedule.list', {})).toEqual([]);
  },
);

test.each<[string, object, RegExp]>([
  ['trash_files', { paths: many(201, () => 'a.txt') }, /paths.*200/],
  ['move_files', { moves: many(201, (index) => ({ from: 'a.txt', to: `${index}.txt` })) }, /moves.*200/],
  ['list_directory', { depth: 11 }, /depth.*10/],
  ['web_fetch', { url: `http://127.0.0.1/${long(16_384)}` }, /url.*16384/],
  ['web_fetch', { url: 'http://127.0.0.1/', timeout: 300_001 }, /timeout.*300000/],
  ['web_search', { query: long(401), count: 21 }, /query.*400.*count.*20/],
  ['grep', { pattern: 'a', context: 11 }, /context.*10/],
  ['task_output', { id: 'a', wait: 120_001 }, /wait.*120000/],
  ['submit_plan', { plan: long(50_001) }, /plan.*50000/],
  ['ask_user', { question: long(2001), options: many(10, String) }, /question.*2000.*options.*9/],
  ['calculator', { expression: '1'.repeat(1001) }, /expression.*1000/],
])('%s refuses arguments past its limit by name, and does not start', async (tool, args, words) => {
  const { call, events } = await startEngine({ mode: 'bypass', files: { 'a.txt': '' } });

  expect((await call(tool, args)).output).toMatch(words);
  expect(events('call.started')).toEqual([]);
});

test('a glob that would take minutes to match is refused', async () => {
  const { call } = await startEngine({ files: { ['a'.repeat(200)]: '' } });
  expect((await call('glob', { pattern: `${'*a'.repeat(9)}*b` })).output).toMatch(
    /4 in one name\. Use a simpler/,
  );
  expect((await call('glob', { pattern: `${'*a/'.repeat(10)}*b` })).output).toContain('can have 10 stars');
});

test('/rename shortens a title of over 200 characters', async () => {
  const { engine, session } = await startEngine();
  await engine.call('slash.run', { id: session.id, text: `/rename ${long(201)}`, language: 'en' });
  expect(session.state.title).toHaveLength(200);
});

test('a loop over too many items fails before its first round', async () => {
  const { run } = await startFlow({
    each: { type: 'loop', with: { items: many(1001, String) }, nodes: { step: sh('true') } },
  });
  const { why, events } = await run();

  expect(why).toMatch(/1000 at most\. Give it fewer/);
  expect(events.filter(({ type }) => type === 'call.started')).toEqual([]);
});

test('extensions past their number are reported, with what to do', async () => {
  const { engine, home, project } = await startEngine({
    config: JSON.stringify({ hooks: { Stop: many(101, (index) => ({ command: `echo ${index}` })) } }),
  });
  const files = [
    ...many(501, (index) => [`commands/c${index}.md`, 'Go']),
    ...many(101, (index) => [`agents/a${index}.md`, '---\ndescription: Goes\n---\nGo']),
    ...many(201, (index) => [`plugins/p${index}/plugin.json`, '{}']),
  ];
  writeFiles(home, Object.fromEntries(files));

  const { states, problems } = await inspectAll(engine, await settingsAt(engine, project));
  const said = [...problems, ...states.flatMap(({ detail }) => detail ?? [])].map((each) =>
    translate('en', each),
  );
  for (const words of [
    /first 500 files.*Remove some/,
    /first 100 agent files.*Remove some/,
    /200 plugins.*Remove some/,
    /100 hooks\. Fix/,
  ])
    expect(said.join('\n')).toMatch(words);

  const loaded = (start: string) => states.filter(({ name }) => new RegExp(`^${start}\\d+$`).test(name));
  expect(['c', 'a', 'p'].map((start) => loaded(start).length)).toEqual([500, 100, 0]);
});
