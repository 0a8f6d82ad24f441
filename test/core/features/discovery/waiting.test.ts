import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startDiscovery } from '../../../support/discovery';
import { addsFile, NOTHING } from '../../../support/discovery-replies';
import { eventually, latch, refusalOf, runTurn, startEngine, until } from '../../../support/engine';
import { git } from '../../../support/git';
import { writeFiles } from '../../../support/scratch';

const AWAY = { runsAutomations: true, userIdleMs: () => Infinity };

test('it runs only once the user and every process on the home have been idle for five minutes', async () => {
  let idle = 0;
  const world = await startDiscovery({ host: { ...AWAY, userIdleMs: () => idle } });
  const { server, pass, waitsFor } = world;
  await waitsFor('user');

  const held = latch();
  server.play({ text: 'Hi', hold: held.opened }, NOTHING);
  const other = await world.another({ runsAutomations: false });
  const turn = runTurn(other, await other.sessions.get(world.session.id), 'Hello');
  await until(() => server.requests.length === 1);
  idle = 5 * 60_000;
  await pass(1);
  await waitsFor('agent');

  held.open();
  await turn;
  idle--;
  await pass(1);
  await waitsFor('user');
  idle++;
  await pass(2);
  await waitsFor('agent');
  expect((await world.list()).reports).toEqual([]);

  await pass(2);
  expect(await world.ended()).toMatchObject({ status: 'nothing' });
  expect(await world.leftovers()).toEqual([]);
});

test('a daemon goes by the files, and after finding nothing it sleeps until they or the commit change', async () => {
  const { folder, pass, waitsFor, ended } = await startDiscovery({
    host: { runsAutomations: true },
    files: { 'a.txt': 'a\n', '.gitignore': 'out\n' },
    replies: [NOTHING, NOTHING, NOTHING],
  });
  await waitsFor('user');
  await pass(6);
  await ended(1);
  await waitsFor('hour');

  writeFiles(folder, { out: 'ignored' });
  await pass(61);
  await waitsFor('change');

  rmSync(join(folder, 'a.txt'));
  await pass(1);
  await waitsFor('user');
  await pass(5);
  await ended(2);

  git(folder, 'commit', '--allow-empty', '--message', 'Next');
  await pass(61);
  await waitsFor('user');
  await pass(5);
  expect(await ended(3)).toMatchObject({ status: 'nothing' });
});

test('two hosts make one run an hour between them, up to the day’s runs and three unreviewed reports', async () => {
  const world = await startDiscovery({
    host: AWAY,
    choices: { isOn: false, runsPerDay: 2, focus: 'Only the docs' },
    replies: ['one', 'two', 'three'].flatMap(addsFile),
  });
  const { engine, folder, pass, waitsFor, ended, server } = world;
  await world.another();
  await engine.call('discovery.set', { folder, isOn: true });

  await ended(1);
  await pass(59);
  await waitsFor('hour');
  await pass(1);
  await ended(2);
  await pass(22 * 60);
  await waitsFor('runs');
  await pass(60);
  await ended(3);
  await pass(48 * 60);
  await waitsFor('review');

  expect(await refusalOf(world.runNow())).toEqual({ key: 'discovery.refused.review' });
  expect(server.requests).toHaveLength(9);
  expect(server.requests[6].text).toMatch(/Only the docs.*- Add two.*- Add one/);
});

test('a host with no key leaves the run to one that has a key', async () => {
  const world = await startDiscovery({ replies: [NOTHING] });
  const env = Object.fromEntries(
    Object.entries(world.env).filter(([name]) => !/^CAIRN_(API|BASE)|^OPENAI/.test(name)),
  );
  const keyless = await world.another({ ...AWAY, env });

  await world.waitsFor('fault', keyless);
  expect(await refusalOf(keyless.call('discovery.run', { folder: world.folder }))).toBeDefined();
  expect((await world.list()).reports).toEqual([]);

  await world.another(AWAY);
  expect(await world.ended()).toMatchObject({ status: 'nothing' });
});

test('while it is off there is no timer, and the app need not stay', async () => {
  const { engine, folder, clock } = await startDiscovery({ host: { ...AWAY, userIdleMs: () => 0 } });
  await until(() => clock.waits().length === 1);
  expect(await engine.hasPlans()).toBe(true);

  await engine.call('discovery.set', { folder, isOn: false });
  await eventually(() => expect(clock.waits()).toEqual([]));
  expect(await engine.hasPlans()).toBe(false);
});

test('no git runs in a project whose helpers are not trusted', async () => {
  const { folder, pass, list, waitsFor } = await startDiscovery({ host: { runsAutomations: true } });
  await waitsFor('user');
  git(folder, 'config', 'filter.mine.clean', 'cat');

  await pass(6);
  await waitsFor('fault');
  expect(await list()).toMatchObject({
    projects: [{ wait: { problem: { key: 'worktree.untrusted' } } }],
    reports: [],
  });
});

test('it takes only a git project, and never bypass', async () => {
  const { engine, project: folder } = await startEngine();
  const set = (choices: object) => refusalOf(engine.call('discovery.set', { folder, ...choices }));

  expect(await set({})).toMatchObject({ key: 'worktree.notRepository' });
  for (const choices of [{ mode: 'bypass' }, { runsPerDay: 0 }, { costPerDay: -1 }])
    expect(await set(choices)).toMatchObject({ key: 'error.badInput' });
});

test('the version 1 file is read whole', async () => {
  const { engine, home } = await startEngine();
  const text = readFileSync(new URL('../../../fixtures/v1/discovery.json', import.meta.url), 'utf8');
  writeFiles(home, { 'discovery/discovery.json': text });

  const { projects, reports } = await engine.call('discovery.list', {});
  expect(reports).toEqual(JSON.parse(text).reports);
  expect(projects).toMatchObject([
    { isOn: true, mode: 'auto', focus: 'Missing tests', runsPerDay: 2, costPerDay: 1.5 },
  ]);
});
