import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually, startEngine, until, type Options } from './engine';
import { fakeClock } from './fake-clock';
import { git, makeRepository } from './git';

/** An engine on a fake clock, with a git project for which discovery is on. */
export async function startDiscovery({ choices, ...options }: Options & { choices?: object } = {}) {
  const clock = fakeClock(new Date().toISOString());
  const world = await startEngine({
    files: { 'a.txt': 'a\n' },
    // Its daily limit needs a price, which this gives every model.
    listing: { pricing: { prompt: '0.000001', completion: '0.000001' } },
    ...options,
    // What a run's worktree leaves must not reach the developer's own trash.
    host: { clock, ...options.host, env: { XDG_DATA_HOME: '', ...options.host?.env } },
  });
  const { engine, project: folder, home } = world;
  makeRepository(folder);
  await engine.call('discovery.set', { folder, ...choices });

  const list = (on = engine) => on.call('discovery.list', {});

  /** Waits until there are this many reports and the latest has ended, and gives that. */
  const ended = async (count = 1) =>
    until(async () => {
      const { reports } = await list();
      const isOver = !['looking', 'working'].includes(reports[0]?.status);
      return (
        reports.length === count && isOver && !existsSync(join(home, 'discovery/run.lock')) && reports[0]
      );
    });

  return {
    ...world,
    folder,
    clock,
    list,
    ended,

    runNow: async () => {
      const before = (await list()).reports.length;
      await engine.call('discovery.run', { folder });
      return ended(before + 1);
    },

    pass: async (minutes: number) => {
      await until(() => clock.waits().length > 0);
      clock.passTo(new Date(clock.now() + minutes * 60_000).toISOString());
    },

    waitsFor: (reason: string, on = engine) =>
      eventually(async () => expect((await list(on)).projects[0].wait?.reason).toBe(reason)),

    /** The worktrees and branches beside the user's own, as git, the disk and the home know them. */
    leftovers: async () => [
      ...git(folder, 'worktree', 'list').split('\n').slice(1),
      ...git(folder, 'branch', '--list', 'cairn/*').split('\n').filter(Boolean),
      ...(existsSync(join(home, 'worktrees')) ? readdirSync(join(home, 'worktrees')) : []),
      ...Object.values(await engine.projects.all()).filter(({ worktree }) => worktree),
    ],
  };
}
