import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsAt } from '../../../../core/agent/workspace-settings';
import { LastFailures } from '../../../../core/agent/programs/last-failures';
import { runHook } from '../../../../core/features/hooks/hook-process';
import { withHooks } from '../../../support/hooks';
import { writeFiles } from '../../../support/scratch';

const DONE = { text: 'Done.' };
const stopHook = (command: string) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });

test("a project's hooks, in each format, wait for trust, and again after a change", async () => {
  const { ask, has, states, trust, project } = await withHooks(undefined, {
    replies: () => DONE,
    files: {
      '.cairn/config.yaml': 'hooks:\r\n  sessionstart:\r\n    - command: touch cairn\r\n',
      '.claude/settings.json': `\uFEFF// Ours\n${JSON.stringify(stopHook('touch "$CLAUDE_PROJECT_DIR/claude"'))}`,
      '.codex/hooks.json': JSON.stringify(stopHook('touch codex')),
      '.codex/config.toml':
        '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "touch toml"\n',
    },
  });
  const marks = ['cairn', 'claude', 'codex', 'toml'];

  await ask('One');
  expect(marks.filter(has)).toEqual([]);
  expect((await states()).map(({ status }) => status)).toEqual(Array(4).fill('waiting'));

  await trust();
  await ask('Two');
  expect(marks.filter(has)).toEqual(marks);

  writeFiles(project, { '.codex/hooks.json': JSON.stringify(stopHook('touch changed')) });
  await ask('Three');
  expect(has('changed')).toBe(false);
});

test('what is broken or not supported is listed with why, and stops no other hook', async () => {
  const config = `hooks:
  TeammateIdle: [true]
  Stop:
    - type: prompt
      prompt: Is it done?
    - command: "true"
      timeout: soon
    - command: touch ran; echo --token abc123
`;
  const { ask, has, states } = await withHooks(undefined, { config, replies: [DONE] });

  expect(await states()).toMatchObject([
    { status: 'unsupported', detail: expect.stringContaining('no event “TeammateIdle”') },
    { status: 'unsupported', detail: expect.stringContaining('type “prompt”') },
    { status: 'failed', detail: expect.stringContaining('config.yaml, line 7: timeout') },
    { status: 'ready', runs: 'touch ran; echo --token HIDDEN', actions: ['disable'] },
  ]);
  expect([await ask('Go'), has('ran')]).toEqual([{ outcome: 'answered' }, true]);
});

test("a hook's last failure is known to another process, until it works", async () => {
  const { ask, states, another, project } = await withHooks({ Stop: 'cat needed' }, { replies: () => DONE });

  await ask('One');
  expect(await states(await another())).toMatchObject([
    { status: 'failed', detail: expect.stringContaining('No such file') },
  ]);

  writeFiles(project, { needed: '' });
  await ask('Two');
  expect(await states()).toMatchObject([{ status: 'ready', detail: undefined }]);
});

test('the first format of the failures is read', async () => {
  const sample = join(import.meta.dirname, '../../../fixtures/v1/hook-failures.json');
  expect(await new LastFailures(sample).all()).toMatchObject({
    'Stop-0123abcd': { key: 'hook.timedOut' },
  });
});

test("a plugin's folder reaches its hook as text, and no API key does", async () => {
  const root = `/plugins/it's "$(here)"`;
  const Stop = [
    'printf "%s|%s|%s" "${CLAUDE_PLUGIN_ROOT}" "$CAIRN_PLUGIN_ROOT" "$CAIRN_API_KEY" >&2; exit 1',
    { command: 'sh', args: ['-c', 'printf %s "$0" >&2; exit 1', '${CLAUDE_PLUGIN_ROOT}/run'] },
  ];
  const declare = ({ extensions }) =>
    void extensions.declarations.push({
      owner: 'user',
      path: root,
      plugin: { name: 'p', root },
      hooks: { Stop },
    });
  const { ask, events } = await withHooks(undefined, {
    replies: [DONE],
    host: { features: [{ beforeTurn: declare }] },
  });

  await ask('Go');
  expect(events('turn.notice').map(({ message }) => message.values.detail)).toEqual([
    `${root}|${root}|`,
    `${root}/run`,
  ]);
});

test('a hook whose folder has gone has failed, and throws nothing', async () => {
  const { engine, project } = await withHooks();
  const launch = { program: 'true', args: [], cwd: '/no/such/folder', env: {} };
  const program = { id: 'hook:gone', line: 'true', launch, words: [] };
  const placement = await engine.programs.place(program, { settings: await settingsAt(engine, project) });

  const options = { programs: engine.programs, signal: new AbortController().signal };
  expect(await runHook({ timeout: 5 } as any, placement, options)).toMatchObject({
    failure: { key: 'hook.notStarted' },
  });
});
