import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { examine } from '../../../core/view-models/doctor';
import { amongFiles, CLAUDE, CODEX } from '../../support/among-files';
import { missingPrograms } from '../../support/programs';
import { writeFiles } from '../../support/scratch';
import { byFirstMessage, callAgent } from '../../support/subagents';

const skill = (name: string, head = '') =>
  `---\nname: ${name}\ndescription: About ${name}\n${head}\n---\nDo ${name}.`;
const onCall = (...hooks: object[]) => ({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks }] } });
const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });
const hasSandbox = !missingPrograms('bwrap', 'socat');

test('every setting is honoured, cosmetic or named, and the doctor says so without a value', async () => {
  const { lost, permissions, engine, project } = await amongFiles({
    [`${CLAUDE}/settings.json`]: {
      theme: 'dark',
      model: 'opus',
      brandNew: 1,
      env: { ANTHROPIC_AUTH_TOKEN: 'private-value-1234', BASH_ENV: 'a', FINE: 'b' },
      sandbox: {
        enabled: true,
        filesystem: { denyRead: ['~/tax', '/srv/a'], denyWrite: ['./x'] },
        network: { deniedDomains: ['a.test'] },
      },
      permissions: {
        deny: [
          'Bash(rm -rf',
          'Agent(model:opus)',
          'mcp__db__run(kind:drop)',
          'Teleport',
          'PowerShell(del *)',
          'Read(.env)',
          'Bash(timeout:*)',
        ],
        disableBypassPermissionsMode: 'disable',
      },
    },
    [`${CODEX}/config.toml`]: [
      'sandbox_mode = "read-only"\nweb_search = "disabled"\ndefault_permissions = "mine"\nfile_opener = "none"',
      '[permissions.mine.filesystem]\n"~/diary" = "deny"\n":workspace_roots" = { "." = "write", "**/*.db" = "deny" }',
      '[plugins."a@b"]\nenabled = true\n[plugins."c@b"]\nenabled = false',
    ].join('\n'),
    [`${CLAUDE}/output-styles/terse.md`]: 'Be terse.',
  });

  expect(await lost('settings')).toEqual({
    model: 'lost.model',
    brandNew: 'lost.unknown',
    'env.ANTHROPIC_AUTH_TOKEN': 'lost.ownVariable',
    'env.BASH_ENV': 'lost.codeVariable',
    'sandbox.enabled': 'lost.sandbox',
    'permissions.deny.0': 'lost.atLine',
    'Bash(rm -rf': 'lost.asksInstead',
    'Agent(model:opus)': 'lost.asksInstead',
    'mcp__db__run(kind:drop)': 'lost.asksInstead',
    Teleport: 'lost.noSuchTool',
    default_permissions: 'lost.sandbox',
    permissions: 'lost.sandbox',
    web_search: 'lost.asksInstead',
    'plugins.a@b': 'lost.codexPlugin',
  });
  const { ask, deny } = await permissions();
  expect(ask).toEqual(['WebSearch', 'Bash', 'Agent', 'mcp__db__run']);
  expect(deny).toEqual(
    expect.arrayContaining([
      'Read(~/diary)',
      'Read(/**/*.db)',
      'Read(~/tax)',
      'Read(//srv/a)',
      'Bash(del *)',
      'WebFetch(domain:a.test)',
      expect.stringMatching(/^Edit\(\/\/.*\/\.claude\/x\)$/),
    ]),
  );

  const report = JSON.stringify(await examine(engine, project, 'en'));
  for (const words of ['Partly works', 'brandNew: Cairn does not know', 'output-styles'])
    expect(report).toContain(words);
  expect(report).not.toContain('private-value');
});

test('a plugin with a part that does not work is not ready, and names the part and its file', async () => {
  const { all, statuses } = await amongFiles({
    '../home/plugins/whole/skills/a/SKILL.md': skill('a', 'license: MIT\ntools: Read'),
    '../home/plugins/half/skills/b/SKILL.md': skill('b', 'paths: "*.ts"'),
    '../home/plugins/half/hooks/hooks.json': { hooks: { TeammateIdle: [{ hooks: [{ command: 'true' }] }] } },
    '../home/plugins/half/.claude-plugin/plugin.json': {
      name: 'half',
      author: { name: 'x' },
      userConfig: { a: {} },
    },
    '../home/plugins/half/bin/tool': '',
  });

  expect(await statuses('plugin')).toEqual({ whole: 'ready', half: 'partial' });
  const { unhonoured } = (await all('plugin')).find(({ name }) => name === 'half');
  expect(unhonoured.map(({ name, path }) => `${name} ${path.split('/half/')[1]}`).sort()).toEqual([
    'TeammateIdle hooks/hooks.json',
    'bin bin',
    'paths skills/b/SKILL.md',
    'userConfig .claude-plugin/plugin.json',
  ]);
});

test('a hook that its own agent has turned off does not run, and a project turns off none until it is trusted', async () => {
  const touch = (name: string) => ({ command: `touch ${name}` });
  const { bash, has, project, trust, all } = await amongFiles({
    [`${CODEX}/hooks.json`]: onCall(touch('codex-off'), touch('codex-on')),
    [`${CLAUDE}/settings.json`]: onCall({ command: 'echo >> claude' }),
    '.claude/settings.local.json': { disableAllHooks: true },
  });
  const state = `[hooks.state."${join(project, CODEX, 'hooks.json')}:pre_tool_use:0:0"]\nenabled = false`;
  writeFiles(project, { [`${CODEX}/config.toml`]: state });

  await bash('true');
  await trust();
  await bash('true');
  expect(['codex-off', 'codex-on'].filter(has)).toEqual(['codex-on']);
  expect(readFileSync(join(project, 'claude'), 'utf8')).toBe('\n');

  writeFiles(project, { [`${CODEX}/config.toml`]: '[features]\nhooks = false' });
  expect((await all('hook')).map(({ status }) => status)).toEqual(['off', 'off', 'off']);
});

test('a guard of a type that cannot run asks in its place, for the calls that it is about', async () => {
  const { outcomes, questions } = await amongFiles({
    [`${CLAUDE}/settings.json`]: onCall({ type: 'prompt', prompt: 'Is it safe?', if: 'Bash(ls *)' }),
  });
  expect(await outcomes('pwd', 'ls')).toEqual(['ok', 'denied']);
  expect(questions()).toEqual([expect.stringContaining('type “prompt”')]);
});

test("a skill's and a subagent's own guards hold while they are in use", async () => {
  const guarded = 'hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{ command: ./check }]';
  const ls = { name: 'bash', args: { command: 'ls' } };
  const { ask, events, questions } = await amongFiles(
    {
      [`${CLAUDE}/skills/careful/SKILL.md`]: skill('careful', `disallowed-tools: Glob\n${guarded}`),
      [`${CLAUDE}/agents/reader.md`]: skill('reader', guarded),
    },
    {
      replies: byFirstMessage({
        Go: [
          { calls: [callAgent('Child', 'reader')] },
          { calls: [ls] },
          { calls: [{ name: 'use_skill', args: { name: 'careful' } }] },
          { calls: [ls, { name: 'glob', args: { pattern: '*' } }] },
        ],
        Child: [{ calls: [ls] }],
      }),
    },
  );

  await ask('Go');
  expect(events('call.finished').map(({ outcome }) => outcome)).toEqual([
    'ok',
    'ok',
    'ok',
    'denied',
    'denied',
  ]);
  expect(questions()).toHaveLength(2);
});

test('a skill that another agent has turned off is gone, and one that is only for the user is no longer offered', async () => {
  const names = ['by-path', 'by-name', 'by-claude', 'explicit', 'user-only', 'usual'];
  const { say, lastSent, statuses } = await amongFiles({
    ...Object.fromEntries(names.map((name) => [`../user-home/.agents/skills/${name}/SKILL.md`, skill(name)])),
    '../user-home/.agents/skills/explicit/agents/openai.yaml':
      'policy:\r\n  allow_implicit_invocation: false\r\n',
    [`${CODEX}/config.toml`]:
      '[[skills.config]]\npath = "~/.agents/skills/by-path/SKILL.md"\nenabled = false\n[[skills.config]]\nname = "by-name"\nenabled = false',
    [`${CLAUDE}/settings.json`]: {
      skillOverrides: { 'by-claude': 'off', 'user-only': 'user-invocable-only' },
    },
    '.claude/settings.json': { skillOverrides: { 'by-claude': 'on' } },
  });

  await say('Hello');
  expect(names.filter((name) => lastSent().includes(`About ${name}`))).toEqual(['usual']);
  const states = await statuses('skill');
  expect(names.filter((name) => states[name] === 'off')).toEqual(['by-path', 'by-name', 'by-claude']);
  await say('/explicit');
  expect(lastSent()).toContain('Do explicit.');
});

test("the servers that Claude Code's settings reject stay off", async () => {
  const servers = (...names: string[]) => ({
    mcpServers: Object.fromEntries(names.map((name) => [name, { command: name }])),
  });
  const { statuses, project, trust } = await amongFiles({
    '.mcp.json': servers('rejected', 'kept'),
    '.claude/settings.local.json': { disabledMcpjsonServers: ['rejected', 'mine'] },
    [`${CLAUDE}/settings.json`]: { deniedMcpServers: [{ serverCommand: ['denied'] }] },
  });
  const state = {
    ...servers('mine', 'toggled', 'denied'),
    projects: { [project]: { disabledMcpServers: ['toggled'] } },
  };
  writeFiles(project, { '../user-home/.claude.json': JSON.stringify(state) });
  await trust();
  expect(await statuses('mcp')).toEqual({
    rejected: 'off',
    kept: 'idle',
    mine: 'idle',
    toggled: 'off',
    denied: 'off',
  });

  writeFiles(project, {
    [`${CLAUDE}/settings.json`]: JSON.stringify({ allowedMcpServers: [{ serverName: 'mine' }] }),
    '.claude/settings.json': JSON.stringify({
      allowedMcpServers: [{ serverName: 'mine' }, { serverName: 'kept' }],
    }),
  });
  expect(await statuses('mcp')).toMatchObject({ kept: 'off', mine: 'idle' });
});

test('CODEX_HOME and CLAUDE_CONFIG_DIR move all that is read, and what is guarded', async () => {
  const { say, lastSent, calls, statuses, permissions, bash, has, project } = await amongFiles(
    {
      'cx/AGENTS.md': 'From Codex.',
      'cx/auth.json': 'login-of-codex',
      'cx/rules/a.rules': 'prefix_rule(["rm"], "forbidden")',
      'cx/prompts/hi.md': 'Hi',
      'cl/CLAUDE.md': 'From Claude.',
      'cl/.credentials.json': 'login-of-claude',
      'cl/settings.json': { permissions: { deny: ['WebSearch'] } },
      'cl/.claude.json': { mcpServers: { moved: { command: 'x' } } },
      'cl/agents/helper.md': skill('helper'),
      [`${CLAUDE}/CLAUDE.md`]: 'From before.',
    },
    { mode: 'auto', host: { env: { CODEX_HOME: '~/../project/cx', CLAUDE_CONFIG_DIR: '~/../project/cl' } } },
  );

  await say('Hello');
  expect(lastSent().match(/From (Codex|Claude|before)\./g)).toEqual(['From Codex.', 'From Claude.']);
  expect((await permissions()).deny).toEqual(['Bash(rm *)', 'WebSearch']);
  expect([await statuses('mcp'), await statuses('agent'), await statuses('command')]).toEqual([
    { moved: 'idle' },
    { helper: 'ready' },
    { hi: 'ready' },
  ]);

  const write = (file_path: string) => ({ name: 'write_file', args: { file_path, content: '' } });
  for (const call of [
    read('cx/auth.json'),
    read('cl/.credentials.json'),
    write('cx/rules/b.rules'),
    write('cl/skills/a'),
  ])
    expect(await calls(call)).toMatchObject([{ outcome: 'denied' }]);
  if (!hasSandbox) return;

  writeFiles(project, {
    'try.sh': 'cat cx/auth.json cl/.credentials.json; touch cx/rules/b.rules cl/new ran',
  });
  expect((await bash('sh try.sh')).output).not.toContain('login-of');
  expect(['cx/rules/b.rules', 'cl/new', 'ran'].filter(has)).toEqual(['ran']);
});

test("Claude's env reaches commands and hooks, a project's only while trusted, and never Cairn's own requests", async () => {
  const env = {
    MINE: 'mine',
    DEPLOY_TOKEN: 'abc123-secret-xyz',
    OPENAI_BASE_URL: 'http://localhost:1',
    NODE_OPTIONS: '-r ./a',
  };
  const { bash, trust, project, session } = await amongFiles(
    {
      [`${CLAUDE}/settings.json`]: { env, ...onCall({ command: 'echo "$MINE,$NODE_OPTIONS" > hook' }) },
      '.claude/settings.json': { env: { THEIRS: 'theirs', CAIRN_BASE_URL: 'x' } },
    },
    { mode: 'bypass', host: { env: { NODE_OPTIONS: '' } } },
  );
  const printed = async () =>
    (await bash('echo "$MINE,$THEIRS,$DEPLOY_TOKEN,$CAIRN_BASE_URL" | sed "s/,http.*/,/"')).output.trim();

  expect(await printed()).toBe('mine,,[key hidden],');
  expect(readFileSync(join(project, 'hook'), 'utf8')).toBe('mine,\n');
  await trust();
  expect(await printed()).toBe('mine,theirs,[key hidden],');
  writeFiles(project, { '.claude/settings.json': JSON.stringify({ env: { THEIRS: 'changed' } }) });
  expect(await printed()).toBe('mine,,[key hidden],');
  if (!hasSandbox) return;

  const hook = { command: 'sh -c \'echo "$MINE,$DEPLOY_TOKEN" > hook\'; make -v' };
  writeFiles(project, {
    [`${CLAUDE}/settings.json`]: JSON.stringify({ env, ...onCall(hook) }),
    'show.sh': 'echo "$MINE,$DEPLOY_TOKEN"',
  });
  await session.record({ type: 'session.changed', mode: 'auto' });
  expect((await bash('sh show.sh')).output.trim()).toBe('mine,');
  expect(readFileSync(join(project, 'hook'), 'utf8')).toBe('mine,\n');
});

test("Codex's instructions, Cursor's rules and Claude's memory reach the model when they should", async () => {
  const rule = (head: string, body: string) => `---\n${head}\n---\n${body}`;
  const { say, calls, lastSent, project, statuses } = await amongFiles(
    {
      [`${CODEX}/config.toml`]:
        'developer_instructions = "=developer"\nproject_doc_fallback_filenames = [".env", "TEAM.md"]',
      [`${CLAUDE}/settings.json`]: { claudeMdExcludes: ['**/project/CLAUDE.md'] },
      'CLAUDE.md': '=excluded',
      'TEAM.md': '=fallback',
      'src/AGENTS.md': '=agents',
      'src/TEAM.md': '=shadowed',
      'src/a.ts': '',
      'lib/.env': '=secret',
      '.cursor/rules/always.mdc': rule('globs: *.py\nalwaysApply: true', '=always'),
      '.cursor/rules/deep/typed.mdc': rule('description:\nglobs: *.tsx,*.ts\nalwaysApply: false', '=typed'),
      '.cursor/rules/offered.mdc': rule('description: =described', '=offered'),
      '.cursor/rules/manual.mdc': rule('alwaysApply: false', '=manual'),
    },
    { mode: 'edits' },
  );
  const memory = join(project, CLAUDE, 'projects', project.replace(/[^a-z\d]/gi, '-'), 'memory');
  writeFiles(memory, { 'MEMORY.md': `=index\n${'\n'.repeat(200)}=late`, 'build.md': '=note' });
  const sent = () =>
    lastSent()
      .match(/(?<=[\sn"])=[a-z]+/g)
      .sort()
      .join(' ');

  await say('Hello');
  expect(sent()).toBe('=always =described =developer =fallback =index');
  await calls(read('src/a.ts'), read('lib/a'));
  expect(sent()).toBe('=agents =always =described =developer =fallback =index =typed');
  expect(await statuses('instructions')).toMatchObject({ 'manual.mdc': 'off', 'typed.mdc': 'ready' });

  const note = join(memory, 'build.md');
  const results = await calls(read(note), { name: 'write_file', args: { file_path: note, content: '' } });
  expect(results).toMatchObject([{ outcome: 'ok' }, { outcome: 'denied' }]);
});

test("a command's fenced block runs and its files are attached, each through the gate", async () => {
  const body = [
    '```!',
    'echo one $ARGUMENTS',
    'echo @b.txt',
    '```',
    '````md',
    '```!',
    'touch shown',
    '```',
    '````',
    'See @src/a.txt, @.env, @$file and @alice.',
  ];
  const { say, lastSent, has, questions } = await amongFiles({
    '.claude/commands/look.md': `---\narguments: file\n---\n${body.join('\r\n')}`,
    'src/a.txt': 'first text',
    'b.txt': 'printed name',
    'c.txt': 'given text',
    '.env': 'A=hidden text',
  });

  await say('/look c.txt');
  for (const text of ['one c.txt', 'first text', 'given text']) expect(lastSent()).toContain(text);
  expect(lastSent()).not.toMatch(/hidden text|printed name/);
  expect(questions()).toEqual([expect.stringContaining('.env')]);
  expect(has('shown')).toBe(false);
});

test('disableSkillShellExecution keeps inline commands from running', async () => {
  const { say, has, lastSent } = await amongFiles(
    {
      '.claude/commands/a.md': 'Go !`touch ran`',
      [`${CLAUDE}/settings.json`]: { disableSkillShellExecution: true },
    },
    { mode: 'bypass' },
  );
  await say('/a');
  expect([has('ran'), lastSent().includes('Not run')]).toEqual([false, true]);
});

test('a plugin that Claude Code’s settings turn on or off in vain is named', async () => {
  const { lost, userHome } = await amongFiles({
    [`${CLAUDE}/settings.json`]: {
      enabledPlugins: { 'on@shop': true, 'kept@shop': true, 'gone@shop': true, 'off@shop': false },
    },
    '.claude/settings.json': {
      enabledPlugins: { 'team@shop': true, 'kept@shop': false, 'gone@shop': false },
    },
  });
  const install = (name: string) => [`${name}@shop`, [{ installPath: join(userHome, name) }]];
  writeFiles(userHome, {
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      plugins: Object.fromEntries(['on', 'kept'].map(install)),
    }),
    'on/commands/go.md': 'Go.',
    'kept/commands/go.md': 'Go.',
  });

  expect(await lost('settings')).toEqual({
    'enabledPlugins.team@shop': 'lost.pluginAbsent',
    'enabledPlugins.kept@shop': 'lost.pluginStaysOn',
  });
});
