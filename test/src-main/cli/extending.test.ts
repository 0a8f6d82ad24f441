import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, setUpCli } from '../../support/cli';
import { writeFiles } from '../../support/scratch';

const ROOT = join(import.meta.dirname, '../../..');

/** Each section of the page starts with a file's path, and has its text in a fence. */
const EXAMPLES = Object.fromEntries(
  Array.from(
    readFileSync(join(ROOT, 'docs/extending.md'), 'utf8').matchAll(
      /^## .*\n\n`(.+?)`[^]*?^```\w+\n([^]*?)^```$/gm,
    ),
    ([, path, text]) => [path, text],
  ),
);

async function setUp() {
  const cli = await setUpCli({ files: { ...EXAMPLES, 'package.json': '{}' } });
  // So that npx finds the server with no network.
  symlinkSync(join(ROOT, 'node_modules'), join(cli.project, 'node_modules'));
  const env = { npm_config_offline: 'true', PATH: `${join(ROOT, 'node_modules/.bin')}:${process.env.PATH}` };

  const doctor = async (...flags: string[]) => {
    const { code, stdout } = await cli.cairn(['doctor', '--json', ...flags], { env });
    const rows = JSON.parse(stdout).sections.flatMap((section) => section.rows);
    return { code, row: (name: string) => rows.find((row) => row.name.includes(name)) };
  };
  return { ...cli, env, doctor };
}

test('each example of the page on extending works', async () => {
  const { cairn, server, env } = await setUp();
  const calls = [
    { name: 'use_skill', args: { name: 'release-notes' } },
    { name: 'plugin__words__count', args: { text: 'one two three' } },
    { name: 'mcp__files__list_directory', args: { path: '.' } },
    { name: 'bash', args: { command: 'npm install left-pad' } },
    { name: 'write_file', args: { file_path: 'a.py', content: 'count: int = "three"\n' } },
    { name: 'lsp', args: { operation: 'diagnostics', file_path: 'a.py' } },
    { name: 'agent', args: { description: 'Judge', prompt: 'The plan.', subagent_type: 'critic' } },
  ];
  server.play({ calls }, { text: 'It is weak.' }, { text: 'Done.' });

  expect(await cairn(['run', '-y', '--trust', '/standup Monday'], { env })).toMatchObject({
    code: 0,
    stdout: 'Done.\n',
  });
  expect(JSON.stringify(server.requests[0].body.messages)).toMatch(
    /standup note for Monday from these commits: .*not a git repository/,
  );
  expect(server.requests[1].body.messages[0].content).toContain('three likeliest ways');
  expect(server.requests[2].results).toEqual(
    [
      'Group the changes',
      '3 words',
      'package.json',
      'Use pnpm here.',
      'a.py',
      'is not assignable',
      'It is weak.',
    ].map((text) => expect.stringContaining(text)),
  );
});

test('doctor starts nothing before trust, and afterwards names each fault beside what works', async () => {
  const { doctor, project } = await setUp();
  const before = await doctor();
  expect(before.code).toBe(0);
  for (const name of ['files', 'words', 'PreToolUse', 'python'])
    expect(before.row(name).value).toBe('Waits for trust');

  writeFiles(project, {
    '.cairn/config.local.yaml': 'mcpServers:\n  gone: {command: no-such-program}\n  odd: {args: 3}\n',
    '.cairn/plugins/broken.js': 'export default {',
    '.claude/settings.json': '\uFEFF{\r\n  // Mine\r\n  "hooks" {}\r\n}',
  });
  const { code, row } = await doctor('--trust');

  expect(code).toBe(1);
  for (const name of ['Model', 'files', 'words', 'standup', 'release-notes', 'critic'])
    expect(row(name).tone).toBe('good');
  expect(row('gone')).toMatchObject({
    tone: 'bad',
    notes: expect.arrayContaining([expect.stringContaining('no-such-program')]),
  });
  expect(row('odd').notes[0]).toMatch(/config\.local\.yaml.*3/);
  expect(row('broken').tone).toBe('bad');
  expect(row('settings.json').name).toMatch(/line 3/);
  for (const name of ['web_search', 'browser', 'computer']) expect(row(name).value).toBeTruthy();
});

test('a command that reports needs no model and makes no session, and a mistyped one is refused', async () => {
  const { cairn, sessions, server } = await setUpCli({ replies: () => ({ text: 'Planned.' }) });

  expect((await cairn(['run', '/help'])).stdout).toMatch(/^ {2}\/compact \[what to keep\] +Summarise/m);
  expect(await cairn(['run', '/hlep'])).toMatchObject({ code: 2, stderr: expect.stringContaining('/help') });
  expect(await cairn(['run', '/model other'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--model'),
  });
  expect([await sessions(), server.requests]).toEqual([[], []]);

  await cairn(['run', '/plan the move']);
  expect(server.requests[0].body.messages).toMatchObject([
    { content: expect.stringContaining('Mode: plan') },
    { content: 'the move' },
  ]);
  expect((await cairn(['run', '--continue', '/export'])).stdout).toMatch(/^# the move[^]*Planned\./);
  const [command] = jsonLines((await cairn(['run', '--continue', '--json', '/export'])).stdout);
  expect(command.exported).toMatch(/^# the move[^]*Planned\./);

  expect(jsonLines((await cairn(['run', '--continue', '--json', '/mode edits'])).stdout)).toMatchObject([
    { v: 1, type: 'warning', code: 'cli.run.modeAnew' },
    { v: 1, type: 'command', said: expect.stringContaining('Mode') },
    { v: 1, type: 'result', exitCode: 0, sessionId: expect.any(String) },
  ]);
});
