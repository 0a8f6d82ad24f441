import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../../core/engine';
import { apiClient } from '../../support/api-client';
import { setUpCli, until } from '../../support/cli';
import { byModel, cleared, models, TASK } from '../../support/compare';
import { latch, openWindow } from '../../support/engine';
import { makeRepository } from '../../support/git';
import { treeOf, write } from '../../support/history';
import { writeFiles } from '../../support/scratch';

const NAMES = ['one', 'two', 'three', 'four'];

/** A daemon in which three attempts have each made their files, and then wait for `last`. */
async function startAttempts(last: object, kill: (project: string) => object = () => ({}), isGit = false) {
  const script = (model: string) => [{ calls: NAMES.map((name) => write(name, model)) }, last];
  const cli = await setUpCli({
    replies: byModel({ a: script('a'), b: script('b'), c: script('c') }),
    files: { kept: 'old' },
  });
  if (isGit) makeRepository(cli.project);
  writeFiles(cli.project, { kept: 'uncommitted' });
  const before = treeOf(cli.project);

  const env = { NODE_OPTIONS: `--require "${resolve('test/support/kill-at.cjs')}"`, ...kill(cli.project) };
  const daemon = cli.start(['serve', '--port', '0'], { env });
  const api = apiClient(await until(() => /http\S+/.exec(daemon.seen.stdout + daemon.seen.stderr)[0]));
  const { id } = await api.ask('POST /sessions', { workspace: cli.project });
  await api.ask(`POST /sessions/${id}/messages`, { text: TASK, compare: { models: models('a', 'b', 'c') } });
  await until(() => expect(cli.server.requests).toHaveLength(6));

  const restart = async () => {
    expect((await daemon.ended).code).toBe(null);
    const engine = await createEngine({ env: { ...cli.env, ...cli.server.env() } });
    onTestFinished(() => engine.close());
    return { engine, board: await (await openWindow(engine)).view('comparison', `${id}/1`) };
  };
  const keep = async () => {
    await until(async () => expect((await api.ask(`GET /sessions/${id}`)).status).toBe('idle'));
    const { attempts } = await api.ask(`GET /sessions/${id}/comparison`);
    await expect(
      api.ask(`POST /sessions/${id}/comparison/keep`, { attempt: attempts[1].session }),
    ).rejects.toThrow('fetch failed');
  };
  return { ...cli, id, before, daemon, restart, keep };
}

test.each([true, false])(
  'kill -9 during the attempts leaves the folder untouched, and they go on afterwards (git: %s)',
  async (isGit) => {
    const { id, daemon, restart, project, before, read } = await startAttempts(
      { text: 'Wait', hold: latch().opened },
      undefined,
      isGit,
    );
    daemon.child.kill('SIGKILL');
    const { engine, board } = await restart();

    expect(treeOf(project)).toEqual(before);
    await until(() =>
      expect(board()).toMatchObject({
        status: 'open',
        attempts: Array(3).fill({ status: 'interrupted', changes: { total: 4 } }),
      }),
    );
    await engine.call('session.continue', { id });
    await until(() =>
      expect(board()).toMatchObject({ status: 'open', attempts: Array(3).fill({ status: 'answered' }) }),
    );
    expect(treeOf(project)).toEqual(before);

    await engine.call('compare.keep', { id, attempt: board().attempts[2].session });
    expect(NAMES.map(read)).toEqual(['c', 'c', 'c', 'c']);
    expect(treeOf(project)).toMatchObject(before);
  },
);

/** Each file is renamed into place from a draft with this name. */
const halfway = (project: string) => ({ KILL_AT: '6', KILL_UNDER: join(project, '.cairn-') });

test('kill -9 halfway through Keep is finished at the next start, as one change that a rewind takes back', async () => {
  const { id, keep, restart, project, home, before, has, read } = await startAttempts(
    { text: 'Done.' },
    halfway,
    true,
  );
  await keep();
  expect(new Set(NAMES.map(has))).toEqual(new Set([true, false]));

  const { engine, board } = await restart();
  expect([board().status, ...NAMES.map(read)]).toEqual(['kept', 'b', 'b', 'b', 'b']);
  await cleared(join(home, 'sessions', id));
  await engine.call('session.rewind', { id, turn: 1, what: 'both' });
  expect(treeOf(project)).toEqual(before);
});

test('it is taken back whole if the user has made one of its files since the crash', async () => {
  const { keep, restart, project, before } = await startAttempts({ text: 'Done.' }, halfway);
  await keep();
  writeFiles(project, { two: 'mine' });

  expect((await restart()).board().status).toBe('open');
  expect(treeOf(project)).toEqual({ ...before, two: expect.stringContaining('mine') });
});
