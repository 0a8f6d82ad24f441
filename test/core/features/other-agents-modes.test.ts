import { expect, test } from 'vitest';
import { amongFiles, CLAUDE, CODEX } from '../../support/among-files';
import { LISTEN } from '../../support/hooks';
import { writeFiles } from '../../support/scratch';

const BAN = { permissions: { disableBypassPermissionsMode: 'disable' } };
const READ_ONLY = 'sandbox_mode = "read-only"\n';
const NO_CHANGES = `${READ_ONLY}approval_policy = "never"`;
const FLAG = { host: { flags: { permissions: { mode: 'bypass' } } } };

test.each([`${CLAUDE}/settings.json`, '.claude/settings.json'])(
  'a ban on bypass in %s refuses the mode, and names the file and the remedy',
  async (path) => {
    const { engine, session, ask, server } = await amongFiles(
      { [path]: BAN, '.cairn/config.yaml': 'permissions: { ignoreBypassBan: true }' },
      { mode: 'bypass', host: { ...FLAG.host, trust: true } },
    );
    const refusal = /\.claude\/settings\.json forbids bypass.*ignoreBypassBan/;

    await expect(ask('Go')).rejects.toThrow(refusal);
    expect(server.requests).toEqual([]);

    await engine.call('session.update', { id: session.id, mode: 'auto' });
    await expect(engine.call('session.update', { id: session.id, mode: 'bypass' })).rejects.toThrow(refusal);
    await expect(engine.call('slash.run', { id: session.id, text: '/mode bypass' })).rejects.toThrow(refusal);
    expect(session.state.mode).toBe('auto');
  },
);

test('a session that gets into bypass in the middle of a turn still asks under a ban', async () => {
  const { session, approve, outcomes, has } = await amongFiles({ [`${CLAUDE}/settings.json`]: BAN });
  approve.mockImplementationOnce(async () => {
    await session.record({ type: 'session.changed', mode: 'bypass' });
    return { decision: 'allow' };
  });

  expect((await outcomes('touch first', 'touch second'))[1]).toBe('denied');
  expect(has('second')).toBe(false);
});

test.each([{ ignoreBypassBan: true }, { mode: 'bypass' }])(
  'the user’s own %j lifts the ban, which is then named',
  async (permissions) => {
    const { outcomes, lost } = await amongFiles(
      { [`${CLAUDE}/settings.json`]: BAN },
      { mode: 'bypass', settings: { permissions } },
    );
    expect(await outcomes('touch made')).toEqual(['ok']);
    expect(await lost('settings')).toEqual({ 'permissions.disableBypassPermissionsMode': 'lost.mode' });
  },
);

test('Codex’s limits lower the default mode with a warning, and give way to a choice made in Cairn', async () => {
  const { engine, project, home, lost } = await amongFiles({
    [`${CLAUDE}/settings.json`]: { permissions: { defaultMode: 'acceptEdits' } },
  });
  const under = async (toml: string) => {
    writeFiles(project, { [`${CODEX}/config.toml`]: toml });
    const { config, warnings } = await engine.loadConfig(project);
    return [
      config.permissions.mode,
      warnings.map(({ values }) => values.path),
      Object.keys(await lost('settings')),
    ];
  };
  const warned = [expect.stringMatching(/\.codex\/config\.toml$/)];

  expect(await under('sandbox_mode = "workspace-write"')).toEqual(['edits', [], ['sandbox_mode']]);
  expect(await under('approval_policy = "never"')).toEqual(['edits', [], ['approval_policy']]);
  expect(await under('approval_policy = "untrusted"')).toEqual(['edits', [], []]);
  expect(await under(READ_ONLY)).toEqual(['normal', warned, []]);
  expect(await under(NO_CHANGES)).toEqual(['plan', warned, []]);

  await engine.projects.update(project, (entry) => (entry.mode = 'edits'));
  expect(await under(NO_CHANGES)).toEqual(['edits', [], ['sandbox_mode', 'approval_policy']]);

  await engine.projects.update(project, (entry) => delete entry.mode);
  writeFiles(home, { 'config.yaml': 'permissions: { mode: auto }' });
  expect(await under('approval_policy = "untrusted"')).toEqual(['auto', [], ['approval_policy']]);
});

test('an untrusted project’s file waits only if none of it applies yet', async () => {
  const allow = 'prefix_rule(pattern = ["make"], decision = "allow")\n';
  const { statuses, lost, trust } = await amongFiles({
    '.codex/rules/allows.rules': allow,
    '.codex/rules/bans.rules': 'prefix_rule(pattern = ["rm"], decision = "forbidden")',
    '.codex/rules/both.rules': `${allow}prefix_rule(pattern = ["dd"], decision = "forbidden")`,
    '.claude/settings.json': { permissions: { deny: ['Bash(cp *)'] }, env: { A: 'b' } },
  });

  expect(Object.values(await statuses('rules'))).toEqual(['waiting', 'ready', 'partial']);
  expect(await lost('rules')).toEqual({ 'both.rules': 'lost.untilTrusted' });
  expect(await lost('settings')).toEqual({ 'settings.json': 'lost.untilTrusted' });

  await trust();
  expect(Object.values(await statuses('rules'))).toEqual(['ready', 'ready', 'ready']);
});

test('a command learns the session’s id that its hooks are sent', async () => {
  const { bash, heard, session } = await amongFiles(
    { [`${CLAUDE}/settings.json`]: { hooks: { Stop: [{ hooks: [{ command: LISTEN }] }] } } },
    { mode: 'bypass', host: { env: { CLAUDE_CODE_SESSION_ID: 'of-the-parent' } } },
  );
  expect(JSON.stringify(await bash('echo "id=$CLAUDE_CODE_SESSION_ID"'))).toContain(`id=${session.id}`);
  expect(heard()).toMatchObject([{ session_id: session.id }]);
});
