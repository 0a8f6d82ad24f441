import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { keepChange, snapshot } from '../../../../core/features/discovery/change';
import { listWorkflows, workflowFiles } from '../../../../core/features/workflows/library';
import { openGit } from '../../../../core/features/worktrees/run-git';
import { translate } from '../../../../resources/translations';
import { latch } from '../../../support/engine';
import { makeRepository } from '../../../support/git';
import { many, MB, sparseFile, takeIntervals, wordsOf } from '../../../support/limits';
import { makeScratch, writeFiles } from '../../../support/scratch';
import { startSite } from '../../../support/web-site';
import { sh, startFlow } from '../../../support/workflows';

const emptyFiles = (count: number, ending = '') =>
  Object.fromEntries(many(count, (index) => [index + ending, '']));

test("a loop fails once its rounds' results pass 5 MB together", async () => {
  const { run } = await startFlow({
    text: { type: 'code', with: { code: 'return { big: "x".repeat(2 ** 20) }', outputs: { big: 'text' } } },
    each: { type: 'loop', with: { times: 1000 }, from: { result: 'text.big' }, nodes: {} },
  });
  const { why, nodes } = await run();

  expect(why).toContain('over 5 MB');
  expect(nodes).toMatchObject({ text: { status: 'done' }, each: { status: 'failed' } });
});

test('a node fails, and gives no part, where grep finds over 300 lines', async () => {
  const { run } = await startFlow(
    { find: { type: 'tool', tool: 'grep', with: { pattern: 'row', path: 'a.txt' } } },
    { files: { 'a.txt': 'row\n'.repeat(301) } },
  );
  expect((await run()).why).toContain('only part of its result. Ask it for less');
});

test('a search that finds over 10,000 files fails', async () => {
  const { run, project } = await startFlow(
    { find: { type: 'search', with: { pattern: '*.txt' } } },
    { files: { 'a.txt': '' } },
  );
  for (let count = 0; count < 10_000; count++)
    linkSync(join(project, 'a.txt'), join(project, `${count}.txt`));

  expect((await run()).why).toContain('10000');
});

test('a run fails at its 50,001st node or round', async () => {
  const inner = { type: 'loop', with: { times: 1000 }, nodes: {} };
  const { run } = await startFlow({ outer: { type: 'loop', with: { times: 50 }, nodes: { inner } } });

  expect((await run()).why).toContain('50000 steps through nodes and rounds. Give its loops less to do');
});

test('a program with a command line of over 40,000 characters is not started', async () => {
  const { why, events } = await (await startFlow({ long: sh('true', ['x'.repeat(40_000)]) })).run();

  expect(why).toContain('40000 characters');
  expect(events.filter(({ type }) => type === 'call.started')).toEqual([]);
});

test('a hosted agent that has not answered in 10 minutes fails its node', async () => {
  const asked = latch();
  const site = await startSite({ '/': () => asked.open() });
  onTestFinished(site.close);
  const { start, ending } = await startFlow(
    { far: { type: 'remote', with: { via: 'http', url: site.origin, body: {} } } },
    { host: { fetch } },
  );
  const pass = takeIntervals();
  const id = await start();
  await asked.opened;
  pass(600_000);

  expect((await ending(id)).why).toContain('did not finish answering within 600 s');
});

test('only the first 500 workflows of a folder are found, and the list says where it ends', async () => {
  const { home, remove } = makeScratch();
  onTestFinished(remove);
  writeFiles(join(home, 'workflows'), emptyFiles(502, '.yaml'));

  const found = await workflowFiles({ home, folder: null });
  expect(found.filter(({ owner }) => owner === 'user')).toHaveLength(500);

  const listed = (await listWorkflows({ home, folder: null })).filter(({ owner }) => owner === 'user');
  const warned = listed.filter(({ problem }) => problem?.message.key === 'workflow.tooMany');
  expect(warned).toEqual(listed.slice(500));
  expect(warned.map(({ problem }) => translate('en', problem.message))).toEqual([
    expect.stringContaining('can hold 500 workflows'),
  ]);
});

test.each<[string, (project: string) => unknown]>([
  ['300 files', (project) => writeFiles(project, emptyFiles(301))],
  ['64 MB', (project) => many(65, (index) => sparseFile(project, `${index}`, MB))],
])('discovery does not propose a change of over %s', async (limit, change) => {
  const { project, root, env, remove } = makeScratch({ 'a.txt': '' });
  onTestFinished(remove);
  makeRepository(project);
  const git = await openGit({ program: 'git', args: [], cwd: project, env }, []);
  const base = await snapshot(git);
  change(project);

  expect(await wordsOf(keepChange(git, base, join(root, 'kept')))).toContain(limit);
});
