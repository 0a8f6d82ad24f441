import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import type { Approve } from '../../../../core/permissions/approval-broker';
import { pastCallsAllowedBy } from '../../../../core/permissions/past-calls';
import { runTurn, startEngine, until, type Options } from '../../../support/engine';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const ALLOW = { decision: 'allow' } as const;
const DENY = { decision: 'deny' } as const;

async function withUser(answer: any, options: Options = {}) {
  const approve = vi.fn<Approve>(async () => answer);
  const context = await startEngine({ ...options, host: { ...options.host, approve } });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.test', ...args], {
      cwd: context.project,
      stdio: 'pipe',
    });

  return {
    ...context,
    git,
    approve,
    asked: () => approve.mock.calls.map(([request]) => request),
    bash: (command: string, more = {}) => context.call('bash', { command, ...more }),
    has: (name: string) => existsSync(join(context.project, name)),
    audited: () =>
      readFileSync(join(context.home, 'audit.jsonl'), 'utf8')
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    startRepository: () =>
      [
        ['init', '-q'],
        ['add', '-A'],
        ['commit', '-qm', 'First'],
      ].map((args) => git(...args)),
  };
}

test('a read-only command runs unasked, also in plan mode', async () => {
  const { bash, asked } = await withUser(DENY, { mode: 'plan', files: { 'a.txt': 'one\ntwo\n' } });

  expect(await bash('cat a.txt | wc -l')).toMatchObject({
    outcome: 'ok',
    output: expect.stringContaining('2'),
  });
  expect(await bash('touch b.txt')).toMatchObject({ reason: { key: 'reason.plan' } });
  expect(asked()).toEqual([]);
});

test('a command is judged from the folder that the last one left', async () => {
  const { bash, asked } = await withUser(DENY, {
    files: { 'a.txt': 'a', 'sub/b.txt': 'b', '../a.txt': 'outside' },
  });

  expect((await bash('cat ../a.txt')).outcome).toBe('denied');
  await bash('cd sub');
  expect((await bash('cat ../a.txt')).output).toBe('a');
  expect(asked()).toHaveLength(1);
});

test("the session's saved output can be read unasked, and the rest of its folder cannot", async () => {
  const { call, bash, session } = await withUser(DENY);
  writeFiles(session.outputFolder, { 'a.txt': 'saved' });

  expect((await call('read_file', { file_path: join(session.outputFolder, 'a.txt') })).output).toBe(
    '1|saved',
  );
  expect((await bash(`cat ${session.outputFolder}/a.txt`)).output).toBe('saved');
  expect((await bash(`cat ${session.outputFolder}/../log.jsonl`)).outcome).toBe('denied');
});

test('trashing a folder is judged by what is in it', async () => {
  const { call, asked, has } = await withUser(DENY, {
    mode: 'edits',
    config: 'permissions: {deny: [Edit(*.lock)]}',
    files: { 'a/deep/x.lock': 'a', 'b/.git/HEAD': 'b' },
  });

  expect((await call('trash_files', { paths: ['a'] })).reason.key).toBe('reason.denyRule');
  await call('trash_files', { paths: ['b'] });
  expect(asked()).toMatchObject([
    {
      reason: { key: 'reason.protected' },
      summary: [{ key: 'files.trashFolder' }, {}, { key: 'reason.destroys' }],
    },
  ]);
  expect([has('a'), has('b')]).toEqual([true, true]);
});

test('two requests wait side by side, and Stop clears only its own (C6)', async () => {
  const { engine, session, project, audited } = await withUser(
    { decision: 'defer' },
    {
      replies: ({ body }) =>
        body.messages.at(-1).role === 'tool'
          ? { text: 'Done.' }
          : { calls: [{ name: 'bash', args: { command: 'touch a' } }] },
    },
  );
  const other = await engine.sessions.create({ workspace: project });
  const turns = [runTurn(engine, session, 'Go'), runTurn(engine, other, 'Go')];
  await until(() => engine.approvals.count === 2);

  await engine.turns.stop(session);
  expect(engine.approvals.pending(session.id)).toEqual([]);
  engine.approvals.answer(engine.approvals.pending(other.id)[0].request.id, ALLOW);

  expect(await Promise.all(turns)).toMatchObject([{ outcome: 'stopped' }, { outcome: 'answered' }]);
  expect(audited().map(({ by }) => by)).toEqual(['stop', 'user']);
});

describe("a repository's own programs (C13, C14)", () => {
  const HELPERS = {
    monitor: (folder: string) =>
      appendFileSync(join(folder, '.git/config'), '[core] FSMonitor = "touch ran; false"\n'),
    filter: (folder: string) => {
      appendFileSync(join(folder, '.git/config'), '[filter "x"]\n\tclean = touch ran; cat\n');
      writeFiles(folder, { '.gitattributes': '* filter=x', 'a.txt': 'b' });
    },
    include: (folder: string) => {
      appendFileSync(join(folder, '.git/config'), '[include]\n\tpath = more\n');
      writeFiles(folder, { '.git/more': '[core]\nfsmonitor = "touch ran; false"\n' });
    },
  };

  test.each(Object.keys(HELPERS))(
    'such as a %s wait for trust, which is asked again when they change',
    async (kind) => {
      const { bash, engine, project, has, startRepository } = await withUser(DENY, {
        mode: 'auto',
        files: { 'a.txt': 'a' },
      });
      startRepository();
      HELPERS[kind](project);

      expect((await bash('git status')).outcome).toBe('denied');
      expect((await bash('git reset --hard')).outcome).toBe('denied');
      expect(has('ran')).toBe(false);

      const { fingerprint } = (await engine.loadConfig(project)).untrusted;
      await engine.projects.update(project, (each) => (each.trusted = fingerprint));
      expect((await bash('git status')).outcome).toBe('ok');
      expect(has('ran')).toBe(true);

      appendFileSync(join(project, '.git/config'), '[diff]\n\texternal = other\n');
      expect((await engine.loadConfig(project)).untrusted.message.values.names).toContain('git external');
      expect((await bash('git status')).outcome).toBe('denied');
    },
  );

  test('are found in a nested repository that the index names', async () => {
    const { bash, git, project, startRepository } = await withUser(DENY, { files: { 'inner/a.txt': 'a' } });
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'Inner'],
    ])
      git('-C', 'inner', ...args);
    startRepository();
    expect((await bash('git status')).outcome).toBe('ok');

    HELPERS.monitor(join(project, 'inner'));
    expect((await bash('git status')).outcome).toBe('denied');
  });

  test('do not include settings that run nothing', async () => {
    const { engine, git, project, startRepository } = await withUser(DENY, { files: { 'a.txt': 'a' } });
    startRepository();
    git('remote', 'add', 'origin', 'https://example.com/a.git');
    git('config', 'core.fsmonitor', 'true');
    git('config', 'core.hooksPath', '.husky/_');

    expect((await engine.loadConfig(project)).untrusted).toBeNull();
  });
});

test('a git command that discards work names the files at risk (C15)', async () => {
  const { bash, asked, project, startRepository } = await withUser(DENY, {
    mode: 'auto',
    files: { 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' },
  });
  startRepository();
  writeFiles(project, { 'a.txt': 'edited', 'b.txt': 'edited', '新.txt': 'new' });

  for (const command of ['git reset --hard', 'git checkout -- b.txt', 'git clean -fd']) await bash(command);
  expect(asked().map(({ summary }) => summary.map(({ values }) => values.path))).toEqual([
    ['a.txt', 'b.txt'],
    ['b.txt'],
    ['新.txt'],
  ]);
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('edited');
});

test('a guard that fails leads to a question that shows its error, even in bypass mode (C16)', async () => {
  const beforeCall = () => Promise.reject(new Error('No interpreter'));
  const { bash, asked, has, approve } = await withUser(DENY, {
    mode: 'bypass',
    host: { features: [{ beforeCall }] },
  });

  await bash('touch a');
  expect(asked()).toMatchObject([
    { detail: 'touch a', rules: [], reason: { values: { detail: 'No interpreter' } } },
  ]);
  expect(has('a')).toBe(false);

  approve.mockResolvedValue(ALLOW);
  await bash('touch a');
  expect(has('a')).toBe(true);
});

describe('a plan', () => {
  const plan = { name: 'submit_plan', args: { plan: '# Add a file\n\n1. Write it.' } };
  const write = { name: 'write_file', args: { file_path: 'a.txt', content: 'a' } };

  test('that is accepted changes the mode, and the work goes on in the same turn', async () => {
    const { calls, asked, session, server } = await withUser({ ...ALLOW, mode: 'edits' }, { mode: 'plan' });

    expect(await calls(plan, write)).toMatchObject([{ outcome: 'ok' }, { outcome: 'ok' }]);
    expect(asked()).toMatchObject([
      { card: { view: 'plan', subject: 'Add a file' }, detail: plan.args.plan, rules: [] },
    ]);
    expect(session.state.mode).toBe('edits');
    expect(server.requests[1].body.messages.at(-1).content).toContain('Mode: edits');
  });

  test("that is sent back brings the user's words, and nothing can change yet", async () => {
    const { calls, session } = await withUser(
      { ...DENY, message: 'Use two files' },
      { mode: 'plan', config: 'permissions: {allow: ["*"]}' },
    );

    expect(await calls(plan, write)).toMatchObject([
      { output: expect.stringContaining('Use two files') },
      { reason: { key: 'reason.plan' } },
    ]);
    expect(session.state.mode).toBe('plan');
  });

  test('is no way to change the mode of a session that is not planning', async () => {
    const { calls, asked } = await withUser({ ...ALLOW, mode: 'auto' });
    expect(await calls(plan)).toMatchObject([{ outcome: 'error' }]);
    expect(asked()).toEqual([]);
  });
});

describe('the audit log', () => {
  test('has every decision, who made it and why, and is private', async () => {
    const remember = { scope: 'session', rules: ['Bash(touch *)'] };
    const { bash, audited, home, project, session } = await withUser(
      { ...ALLOW, remember },
      { config: 'permissions: {deny: [Bash(mkdir *)]}' },
    );
    for (const command of ['ls', 'touch a', 'touch b', 'mkdir c']) await bash(command);

    expect(audited()).toMatchObject([
      {
        version: 1,
        session: session.id,
        folder: project,
        mode: 'normal',
        tool: 'bash',
        decision: 'allow',
        by: 'policy',
      },
      { effects: { command: { line: 'touch a' } }, decision: 'allow', by: 'user', granted: remember },
      { decision: 'allow', by: 'policy', reason: 'The rule Bash(touch *) allows it.' },
      { decision: 'deny', by: 'policy', reason: 'The rule Bash(mkdir *) forbids it.' },
    ]);
    expect(statSync(join(home, 'audit.jsonl')).mode & 0o077).toBe(0);
  });

  test('masks secrets', async () => {
    const { bash, audited, env } = await withUser(DENY);
    const secrets = [
      'DB_PASSWORD=hunter2 ./x',
      './x --token hunter2 --api-key="hunter2 hunter2"',
      './x -H "Authorization: Bearer hunter2hunter2" -u me:hunter2',
      './x https://me:hunter2@example.com/?access_token=hunter2',
      `./x '{"secret": "hunter2"}' ghp_hunter2hunter2hunter2 ${env.CAIRN_API_KEY}`,
      'mysql -uroot -phunter2',
    ];
    for (const command of secrets) await bash(command);

    expect(audited()).toHaveLength(secrets.length);
    expect(JSON.stringify(audited())).not.toMatch(new RegExp(`hunter2|${env.CAIRN_API_KEY}`));
    expect(audited()[0].effects.command.line).toBe('DB_PASSWORD=HIDDEN ./x');
  });

  test("shows which of a folder's past calls a rule would have let through", async () => {
    const { bash, call, engine, project, root, home } = await withUser(DENY);
    for (const command of [
      'npm test',
      'ls',
      'npm test -- a | head',
      'npm test',
      'npm test && ./x',
      'npm pack',
    ])
      await bash(command);
    await call('write_file', { file_path: 'src/a.ts', content: 'a' });
    appendFileSync(join(home, 'audit.jsonl'), `{"folder":${JSON.stringify(project)},"tor`);

    const texts = async (folder: string, ...rules: string[]) =>
      (await pastCallsAllowedBy(engine, folder, rules)).calls.map(({ text }) => text);
    expect(await texts(project, 'Bash(npm test *)')).toEqual(['npm test', 'npm test -- a | head']);
    expect(await texts(project, 'Bash(npm p*)', 'Edit(src/**)')).toEqual(['src/a.ts', 'npm pack']);
    expect(await texts(root, 'Bash')).toEqual([]);
  });

  test('of version 1 opens', async () => {
    const { engine, home, project } = await withUser(DENY);
    const stored = readFileSync(new URL('../../../fixtures/v1/audit.jsonl', import.meta.url), 'utf8');
    writeFileSync(join(home, 'audit.jsonl'), stored.replaceAll('/project', project));

    expect(await pastCallsAllowedBy(engine, project, ['Bash(npm *)'])).toMatchObject({
      total: 1,
      calls: [{ text: 'npm test' }],
    });
  });
});

test('where there is no sandbox, auto mode acts as edits and says so', async () => {
  const { bash, asked, server } = await withUser(DENY, { mode: 'auto', host: { env: { PATH: '/nowhere' } } });
  await bash('touch a');

  expect(asked()).toMatchObject([{ reason: { key: 'reason.noSandbox' } }]);
  expect(server.requests[0].body.messages[0].content).toContain('Mode: edits');
});

describe.skipIf(missingPrograms('bwrap', 'socat'))('in auto mode', () => {
  const files = {
    '.env': 'LEAKED',
    'private.txt': 'LEAKED',
    '.cairn/notes': 'a',
    'x.sh': 'cat .env private.txt; echo b > .cairn/notes; echo b > made',
  };

  test('a command runs unasked, and the sandbox holds what the gate could not see', async () => {
    const { bash, asked, project, has, audited } = await withUser(DENY, {
      mode: 'auto',
      files,
      config: 'permissions: {deny: [Read(private.txt)]}',
    });

    expect((await bash('sh x.sh')).output).not.toContain('LEAKED');
    expect([has('made'), readFileSync(join(project, '.cairn/notes'), 'utf8')]).toEqual([true, 'a']);
    expect(asked()).toEqual([]);
    expect(audited()).toMatchObject([{ decision: 'allow', isSandboxed: true }]);
  });

  test('a blocked command can be run outside, after a question that says so and offers no rule', async () => {
    const { bash, asked } = await withUser(ALLOW, {
      mode: 'auto',
      files,
      config: 'permissions: {allow: [Bash]}',
    });

    expect((await bash('sh x.sh', { outside_sandbox: true })).output).toContain('LEAKED');
    expect((await bash('cat .env')).output).toBe('LEAKED');
    expect(asked()).toMatchObject(
      [1, 2].map(() => ({ rules: [], summary: [{ key: 'approval.outsideSandbox' }] })),
    );
  });

  test('an approved deletion still runs inside', async () => {
    const { bash, asked, has } = await withUser(ALLOW, {
      mode: 'auto',
      config: 'fileHistory: false',
      files: { ...files, 'old.txt': 'a' },
    });

    expect((await bash('rm old.txt; sh x.sh')).output).toContain('.env: Permission denied');
    expect(asked()).toMatchObject([{ reason: { key: 'reason.destroys' }, summary: [] }]);
    expect(has('old.txt')).toBe(false);
  });

  test('a host that is not listed asks once, and a no reaches the model', async () => {
    const { bash, asked } = await withUser(DENY, { mode: 'auto' });
    const { output } = await bash('curl -sf http://unlisted.invalid/a; curl -sf http://unlisted.invalid/b');

    expect(output).toContain('unlisted.invalid');
    expect(asked()).toMatchObject([
      { detail: 'unlisted.invalid', rules: ['WebFetch(domain:unlisted.invalid)'] },
    ]);
  });
});
