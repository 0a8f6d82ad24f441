import { expect, test } from 'vitest';
import { ruleCovers } from '../../../core/permissions/rules';
import { translate } from '../../../resources/translations';
import { withHooks } from '../../support/hooks';
import { writeFiles } from '../../support/scratch';
import { byFirstMessage, callAgent } from '../../support/subagents';

const settings = (permissions: object) => JSON.stringify({ permissions }, null, 2);

test("a project's deny and ask hold at once, and its grants wait for trust of exactly those", async () => {
  const { engine, project, trust, bash } = await withHooks(undefined, {
    files: {
      '.claude/settings.json': settings({
        deny: ['Bash(touch b)'],
        ask: ['Read(/a)'],
        defaultMode: 'acceptEdits',
      }),
      '.claude/settings.local.json': settings({
        allow: ['Bash(touch:*)'],
        additionalDirectories: ['../lib'],
      }),
    },
  });
  const permissions = async () => (await engine.loadConfig(project)).config.permissions;
  const untrusted = {
    mode: 'normal',
    allow: [],
    additionalDirectories: [],
    deny: ['Bash(touch b)'],
    ask: ['Read(/a)'],
  };
  expect(await permissions()).toMatchObject(untrusted);

  await trust();
  expect(await permissions()).toMatchObject({ mode: 'edits', additionalDirectories: ['../lib'] });
  expect([(await bash('touch a')).outcome, (await bash('touch b')).outcome]).toEqual(['ok', 'denied']);

  writeFiles(project, { '.claude/settings.local.json': settings({ allow: ['Bash'] }) });
  expect(await permissions()).toMatchObject(untrusted);
});

test('settings that only tighten need no trust', async () => {
  const { engine, project } = await withHooks(undefined, {
    files: { '.claude/settings.json': settings({ allow: [], deny: ['WebSearch'] }) },
  });
  expect((await engine.loadConfig(project)).untrusted).toBeNull();
});

test.for(['auto', 'bypassPermissions'])(
  'no such file chooses %s, and our own mode beats theirs',
  async (mode) => {
    const { engine, userHome, home } = await withHooks();

    writeFiles(userHome, { '.claude/settings.json': settings({ defaultMode: mode }) });
    expect(await engine.loadConfig(null)).toMatchObject({
      config: { permissions: { mode: 'normal' } },
      warnings: [{ key: 'claude.modeIgnored' }],
    });

    writeFiles(userHome, { '.claude/settings.json': settings({ defaultMode: 'acceptEdits' }) });
    writeFiles(home, { 'config.yaml': 'permissions: { mode: plan }' });
    expect((await engine.loadConfig(null)).config.permissions.mode).toBe('plan');
  },
);

test("a bad rule is a warning with its line, and the user's /path starts beside the file", async () => {
  const { engine, userHome, calls } = await withHooks(undefined, {
    mode: 'bypass',
    files: { 'notes/a': 'a' },
  });
  writeFiles(userHome, { '.claude/settings.json': settings({ deny: ['Bash(rm', 'Read(/notes/**)'] }) });

  const { warnings } = await engine.loadConfig(null);
  expect(warnings.map((each) => translate('en', each))).toEqual([
    expect.stringContaining('settings.json, line 4'),
  ]);

  const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });
  expect(await calls(read('notes/a'), read(`${userHome}/.claude/notes/a`))).toMatchObject([
    { outcome: 'ok' },
    { reason: { key: 'reason.denyRule' } },
  ]);
});

test.for<[string, string, boolean]>([
  ['WebSearch', 'web_search', true],
  ['Task', 'agent', true],
  ['Skill', 'use_skill', true],
  ['Glob', 'glob', true],
  ['TodoWrite', 'todo_add', true],
  ['mcp__shop', 'mcp__shop__refund', true],
  ['mcp__shop', 'mcp__shopping__refund', false],
  ['mcp__shop__get', 'mcp__shop__get__all', false],
])('the rule %s and the tool %s: %s', ([rule, tool, isCovered]) => {
  const subject = { tool, touch: { kind: 'undeclared', target: '' }, workspace: '/' } as const;
  expect(ruleCovers(rule, 'permit', subject)).toBe(isCovered);
});

test('a rule can single out a type of subagent or a skill', async () => {
  const { ask, events } = await withHooks(undefined, {
    settings: { permissions: { deny: ['Task(Explore)', 'Agent(general-purpose)', 'Skill(deploy:*)'] } },
    replies: byFirstMessage({
      Go: [
        { calls: [callAgent('A', 'explore'), callAgent('B'), callAgent('C', 'plan')] },
        { calls: [{ name: 'use_skill', args: { name: 'deploy' } }] },
      ],
    }),
  });

  await ask('Go');
  expect(events('call.finished').map(({ outcome }) => outcome)).toEqual(['denied', 'denied', 'ok', 'denied']);
});

test("a turn's grants hold for it and its subagents, and for no later turn", async () => {
  const touch = (name: string) => ({ calls: [{ name: 'bash', args: { command: `touch ${name}` } }] });
  const beforeTurn = ({ text, grants }) => {
    if (text === 'Go') grants.push('Bash(touch *)');
  };
  const { ask, has } = await withHooks(undefined, {
    host: { features: [{ beforeTurn }] },
    replies: byFirstMessage({
      Go: [touch('a'), { calls: [callAgent('Child')] }, { text: 'Done.' }, touch('c')],
      Child: [touch('b')],
    }),
  });

  await ask('Go');
  await ask('Later');
  expect(['a', 'b', 'c'].filter(has)).toEqual(['a', 'b']);
});
