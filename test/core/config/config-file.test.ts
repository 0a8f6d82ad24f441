import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editConfigFile } from '../../../core/config/config-file';
import { refusalOf, startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

async function configFile(content: string | Buffer) {
  const context = await startEngine();
  writeFiles(context.home, { 'config.yaml': content });
  const path = join(context.home, 'config.yaml');
  return {
    ...context,
    path,
    load: () => context.engine.loadConfig(null),
    text: () => readFileSync(path, 'utf8'),
  };
}

test.each([
  ['model: a\nmodel: b', 2],
  ['model: a\r\npermissions:\r\n\tmode: plan', 3],
  ['# Steps\n\nmaxSteps: -1', 3],
  ['permissions:\n  mode: yolo', 2],
  ['permissions:\n  allow:\n    - Bash(ls)\n    - not a rule', 4],
  ['model: a\npermissions:\n  deny: Bash', 3],
  ['providers:\n  work:\n    protocol: openai', 2],
  ['version: 2', 1],
  ['just some words', 1],
  ['a: &loop {b: *loop}', 1],
])('the fault in %j is named by file and line, and no message is taken', async (content, line) => {
  const { ask, path, events } = await configFile(content);

  expect(await refusalOf(ask('Hi'))).toMatchObject({ key: 'error.config', values: { path, line } });
  expect(events()).toHaveLength(1);
});

test('an unknown setting is a warning with its line', async () => {
  const { config, warnings } = await (await configFile('maxSteps: 7\npermissions:\n  alow: [Bash]')).load();

  expect(config.maxSteps).toBe(7);
  expect(warnings).toMatchObject([
    { key: 'config.unknownKey', values: { line: 3, name: 'permissions.alow' } },
  ]);
});

test.each([
  ['a BOM', Buffer.from('\uFEFFmaxSteps: 7\nprovider: 中\n')],
  ['UTF-16 and CRLF', Buffer.from('\uFEFFmaxSteps: 7\r\nprovider: 中\r\n', 'utf16le')],
  ['a quoted number', 'maxSteps: "7"\nprovider: 中'],
])('a file with %s is read', async (_, content) => {
  expect((await (await configFile(content)).load()).config).toMatchObject({ maxSteps: 7, provider: '中' });
});

test.each(['', ' \n', '# Nothing yet\n', '---\n', 'maxSteps:\nprovider: ""\npermissions:\n  allow:\n'])(
  '%j sets nothing',
  async (content) => {
    expect(await (await configFile(content)).load()).toEqual(
      await (await startEngine()).engine.loadConfig(null),
    );
  },
);

test('a file past the size limit is refused', async () => {
  expect((await refusalOf((await configFile('#'.repeat(2_000_000))).load())).key).toBe('error.fileTooLarge');
});

test.each([
  '# one\n# two\n',
  '# one\n---\n# two\n',
  '# one\nmaxSteps: 3 # two\n',
  'permissions: # one\n  # two\nmaxSteps: 3\n',
  '# one\r\npermissions:\r\n  # two\r\n  mode: edits\r\n',
  '# one\nprovider: old\n# two\nmaxSteps: 3\n',
  'maxSteps: 3 # one\n# two\nprovider: old\n',
])('editing %j keeps its comments and line endings', async (content) => {
  const { path, load, text } = await configFile(content);
  await editConfigFile(path, [
    [['permissions', 'mode'], 'plan'],
    [['maxSteps'], 9],
    [['provider'], undefined],
  ]);

  expect(text()).toMatch(/# one[^]*# two/);
  expect(text()).not.toContain('provider');
  expect(text()).not.toMatch(content.includes('\r') ? /[^\r]\n/ : /\r/);
  expect((await load()).config).toMatchObject({ maxSteps: 9, permissions: { mode: 'plan' } });
});

test.each(['model: [', '- a list\n- of notes\n', 'permissions: [Bash]\n'])(
  'the broken file %j is not edited',
  async (content) => {
    const { path, text } = await configFile(content);

    expect(await refusalOf(editConfigFile(path, [[['permissions', 'mode'], 'plan']]))).toMatchObject({
      key: 'error.config',
    });
    expect(text()).toBe(content);
  },
);

test('edits at the same time are all kept', async () => {
  const { path, load } = await configFile('');
  const changes = { maxSteps: 1, contextWindow: 2, maxOutputTokens: 3, maxParallelCalls: 4 };

  await Promise.all(Object.entries(changes).map(([key, value]) => editConfigFile(path, [[[key], value]])));
  expect((await load()).config).toMatchObject(changes);
});
