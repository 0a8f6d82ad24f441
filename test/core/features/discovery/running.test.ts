import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addWorktree } from '../../../../core/features/worktrees/worktrees';
import { startDiscovery } from '../../../support/discovery';
import { addsFile, NOTHING, proposal, summary, write } from '../../../support/discovery-replies';
import { latch, refusalOf, until } from '../../../support/engine';
import { git } from '../../../support/git';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const bash = (command: string) => ({ name: 'bash', args: { command } });

test('it reads, then works in a worktree, and reports what it did and was denied', async () => {
  const { engine, folder, runNow, leftovers } = await startDiscovery({
    config: 'worktree:\n  setup: echo made >setup.txt\n',
    replies: [
      { calls: [write('early.txt', 'x')] },
      proposal(),
      { calls: [write('b.txt', 'b\n'), bash('npm test')] },
      summary(),
    ],
  });
  const index = readFileSync(join(folder, '.git/index'));
  const told = [];
  engine.discovery.on('reported', ({ status }) => told.push(status));

  const report = await runNow();
  expect(report).toMatchObject({
    status: 'ready',
    title: 'Fix the list',
    why: 'It is wrong.',
    what: 'Fixed it.',
    checks: 'Read it back.',
    files: [{ path: 'b.txt', kind: 'added' }],
    denied: [
      { subject: 'early.txt', reason: { key: 'reason.plan' } },
      { subject: 'npm test', reason: { key: 'reason.byNobody' } },
    ],
  });
  expect(told).toEqual(['ready']);
  expect(readFileSync(join(folder, '.git/index'))).toEqual(index);
  expect(git(folder, 'status', '--short', '--branch')).toBe('## main');
  expect((await engine.call('discovery.diff', { id: report.id, path: 'b.txt' })).diff.hunks[0].lines).toEqual(
    ['+b'],
  );
  expect(await leftovers()).toHaveLength(4);

  expect(await refusalOf(engine.call('discovery.remove', { folder }))).toEqual({
    key: 'discovery.hasReports',
  });
  await engine.call('discovery.discard', { id: report.id });
  expect(await leftovers()).toEqual([]);
  expect((await engine.sessions.get(report.session)).state).toMatchObject({
    workspace: folder,
    mode: 'normal',
  });
  expect(await refusalOf(engine.call('discovery.apply', { id: report.id }))).toEqual({
    key: 'discovery.not.ready',
  });
});

test.for(['edits', 'auto'])(
  'in %s mode, no inherited folder or rule lets it change the project',
  async (mode) => {
    const { engine, folder, home, server, runNow } = await startDiscovery({
      files: {
        'a.txt': 'a\n',
        'lib/b.txt': 'b\n',
        'spoil.sh': 'echo x >"$1/spoilt"; git branch spoilt; echo ran >ran.txt\n',
      },
      choices: { mode },
    });
    writeFiles(home, {
      'config.yaml': `permissions:\n  additionalDirectories: [lib, ${JSON.stringify(folder)}]\n`,
    });
    await engine.projects.update(folder, (project) => project.grants.push('Edit', 'Write', 'Bash(sh *)'));
    const calls = [
      write(join(folder, 'x'), 'x'),
      write(join(folder, 'lib/x'), 'x'),
      bash(`sh spoil.sh ${folder}`),
    ];
    server.play(proposal(), { calls }, summary());

    const { denied, files } = await runNow();
    expect(git(folder, 'status', '--short')).toBe('');
    expect(git(folder, 'branch', '--list', 'spoilt')).toBe('');

    // The rule for the command holds where the sandbox does.
    const isSandboxed = !missingPrograms('bwrap', 'socat');
    expect(denied).toHaveLength(isSandboxed ? 2 : 3);
    expect(files.map(({ path }) => path)).toEqual(isSandboxed ? ['ran.txt'] : []);
  },
);

test('the cost limit stops a run in progress, and holds back the next for a day', async () => {
  const usage = { input: 1000, output: 0 };
  const { runNow, leftovers, waitsFor, server, clock } = await startDiscovery({
    config: 'models:\n  test-model:\n    price: { input: 400, output: 0 }\n',
    choices: { costPerDay: 1 },
    replies: [NOTHING, ...addsFile('b.txt').slice(0, 2), NOTHING].map((reply) => ({ ...reply, usage })),
  });

  expect((await runNow()).cost).toBeCloseTo(0.4);
  expect(await runNow()).toMatchObject({ status: 'stopped', problem: { key: 'discovery.costReached' } });
  expect(server.requests).toHaveLength(3);
  expect(await leftovers()).toEqual([]);
  await waitsFor('cost');
  expect(await refusalOf(runNow())).toEqual({ key: 'discovery.refused.cost' });

  clock.jumpTo(new Date(clock.now() + 24 * 3_600_000).toISOString());
  expect(await runNow()).toMatchObject({ status: 'nothing' });
});

test('a run that another process stops, that fails, or whose engine closes leaves nothing behind', async () => {
  const { engine, folder, server, another, ended, runNow, leftovers } = await startDiscovery();
  const other = await another();
  const hanging = { text: 'Hm', hold: latch().opened };

  server.play(proposal(), hanging);
  await engine.call('discovery.run', { folder });
  await until(() => server.requests.length === 2);
  expect(await refusalOf(other.call('discovery.run', { folder }))).toEqual({
    key: 'discovery.refused.running',
  });
  await other.call('discovery.stop', { folder });
  expect(await ended(1)).toMatchObject({ status: 'stopped', title: 'Fix the list' });

  server.play({ status: 401 });
  expect(await runNow()).toMatchObject({ status: 'failed', problem: { key: expect.any(String) } });

  server.play(hanging);
  await other.call('discovery.run', { folder });
  await until(() => server.requests.length === 4);
  await other.close();
  expect(await ended(3)).toMatchObject({ status: 'stopped' });
  expect(await leftovers()).toEqual([]);
});

test('the next host clears away the worktree and the lock of a process that died', async () => {
  const { engine, folder, home, another, ended, leftovers } = await startDiscovery({
    choices: { isOn: false },
  });
  const path = await addWorktree(engine, folder, 'discovery-0a1b2c3d');
  const records = JSON.parse(readFileSync(join(home, 'discovery/discovery.json'), 'utf8'));
  records.reports = [{ id: '0a1b2c3d', folder, startedAt: 0, status: 'working', hasWorktree: true }];
  writeFiles(path, { 'half.txt': 'half' });
  writeFiles(home, {
    'discovery/discovery.json': JSON.stringify(records),
    'discovery/run.lock': '999999999 1\n',
  });

  await another({ runsAutomations: true });
  expect(await ended()).toMatchObject({ status: 'stopped', problem: { key: 'discovery.cutShort' } });
  expect(existsSync(path)).toBe(false);
  expect(await leftovers()).toEqual([]);
});

test('a run asks no model that its daily limit cannot count', async () => {
  const { runNow, server, leftovers } = await startDiscovery({ listing: {} });

  expect(await runNow()).toMatchObject({ status: 'failed', problem: { key: 'model.noPrice' } });
  expect([server.requests, await leftovers()]).toEqual([[], []]);
});
