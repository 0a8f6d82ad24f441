import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rewind } from '../../../../core/features/history';
import {
  eventually,
  openWindow,
  refusalOf,
  runTurn,
  startEngine,
  type Options,
} from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';

const MEGABYTE = 1024 ** 2;
const FILES = { what: 'files' } as any;

async function start(options: Options = {}) {
  const context = await startEngine({ mode: 'bypass', ...options });
  const { engine, server, home } = context;
  const window = await openWindow(engine);
  const measure = async () => (await window.view('storage'))();

  return {
    ...context,
    ...window,
    measure,
    trash: join(home, 'trash'),
    empty: async (page?: any) =>
      window.send('storage.emptyTrash', {
        stamps: (page ?? (await measure())).trash.map(({ stamp }) => stamp),
      }),
    /** A turn that runs one command. */
    run: async (command: string, session = context.session) => {
      server.play({ calls: [{ name: 'bash', args: { command } }] }, { text: 'Done.' });
      expect(await runTurn(engine, session, 'Go')).toEqual({ outcome: 'answered' });
    },
  };
}

describe('what the home uses', () => {
  test('is counted by kind, with old sessions’ copies as file history, and no link is followed', async () => {
    const { home, project, measure } = await start({ files: { 'large.bin': Buffer.alloc(MEGABYTE) } });
    const before = await measure();
    expect(before).toMatchObject({ home, budget: 10_240 * MEGABYTE, trash: [], isPartial: false });

    const of = (kilobytes: number) => Buffer.alloc(kilobytes * 10_000);
    writeFiles(home, {
      'history/clones/a': of(1),
      'sessions/old/history/b': of(2),
      'sessions/old/workspace/history/c': of(4),
      'worktrees/w/shop/d': of(8),
      'trash/files/2026-01-01/x/e': of(16),
      'index/f': of(32),
      'plugins/g': of(64),
    });
    symlinkSync(project, join(home, 'worktrees/w/link'));
    symlinkSync(project, join(home, 'sessions/link'));

    const { bytes } = await measure();
    const grown = Object.keys(bytes).map((kind) => [
      kind,
      Math.round((bytes[kind] - before.bytes[kind]) / 10_000),
    ]);
    expect(Object.fromEntries(grown)).toEqual({
      history: 3,
      copies: 0,
      sessions: 4,
      worktrees: 8,
      trash: 16,
      caches: 32,
      other: 64,
    });
  });

  test('is still shown while the config is broken', async () => {
    const { home, measure } = await start();
    writeFiles(home, { 'config.yaml': 'a: [' });

    const { budget, bytes } = await measure();
    expect(budget).toBeNull();
    expect(bytes.sessions).toBeGreaterThan(0);
  });
});

describe('the budget', () => {
  test('is saved beside the other settings and their comments, and a bad one is refused', async () => {
    const config = '# Mine\nmaxSteps: 7 # few\n';
    const { home, send, view } = await start({ config });
    const page = await view('storage');
    const saved = () => readFileSync(join(home, 'config.yaml'), 'utf8');

    for (const gigabytes of [0, -1, 0.001, 1e9])
      expect(await refusalOf(send('storage.setBudget', { gigabytes }))).toMatchObject({
        key: 'storage.badBudget',
      });
    expect(saved()).toBe(config);

    expect(await send('storage.setBudget', { gigabytes: 2.5 })).toEqual({ isSaved: true });
    expect(saved()).toBe(`${config}fileHistoryMegabytes: 2560\n`);
    await eventually(() => expect(page().budget).toBe(2560 * MEGABYTE));
  });

  test('below what is used needs consent, and then expires the oldest turns only', async () => {
    const files = { old: randomBytes(8 * MEGABYTE), recent: randomBytes(4 * MEGABYTE) };
    const { engine, session, home, project, send, run, measure } = await start({ files });
    await run('rm old');
    await run('rm recent');

    expect(await send('storage.setBudget', { gigabytes: 0.01 })).toEqual({ isSaved: false });
    expect(existsSync(join(home, 'config.yaml'))).toBe(false);
    expect((await measure()).bytes.history).toBeGreaterThan(12 * MEGABYTE);

    await send('storage.setBudget', { gigabytes: 0.01, mayExpire: true });
    expect((await measure()).bytes.history).toBeLessThan(5 * MEGABYTE);
    expect(await refusalOf(rewind(engine, session, 1, FILES))).toMatchObject({
      key: 'history.expiredBefore',
    });
    await rewind(engine, session, 2, FILES);
    expect(readFileSync(join(project, 'recent')).equals(files.recent)).toBe(true);
  });
});

test('clearing file history frees its room, leaves the files, and a rewind then says why it cannot', async () => {
  const { engine, session, project, send, view, run } = await start({
    files: { gone: randomBytes(MEGABYTE), kept: 'kept' },
  });
  await run('rm gone');
  const page = await view('storage');
  expect(page().bytes.history).toBeGreaterThan(MEGABYTE);

  await send('storage.clearHistory');

  await eventually(() => expect(page().bytes.history).toBeLessThan(10_000));
  expect(readdirSync(project)).toEqual(['kept']);
  expect(await refusalOf(rewind(engine, session, 1, FILES))).toMatchObject({ key: 'history.expired' });
});

describe('emptying the trash', () => {
  test('frees a deleted session’s contents and forgets it, while another session still rewinds', async () => {
    const files = { first: randomBytes(2 * MEGABYTE), second: randomBytes(MEGABYTE) };
    const { engine, session, home, project, send, run, measure, empty } = await start({ files });
    const other = await engine.sessions.create({ workspace: project, mode: 'bypass' });
    const { id } = session;
    await run('rm first');
    await run('rm second', other);

    for (const each of [id, other.id]) {
      await send('session.toggle', { id: each, mark: 'pinned' });
      await send('session.seen', { id: each });
    }
    await engine.sessions.index.all();
    await send('session.delete', { id });
    expect((await measure()).bytes.history).toBeGreaterThan(3 * MEGABYTE);

    expect(await empty()).toEqual({ kept: 0 });

    expect((await measure()).bytes.history).toBeLessThan(1.1 * MEGABYTE);
    expect(await refusalOf(send('session.restore', { id }))).toMatchObject({ key: 'error.sessionMissing' });
    expect(await engine.marks.read()).toMatchObject({ pinned: [other.id] });

    const mentions = (readdirSync(home, { recursive: true }) as string[]).filter(
      (name) =>
        name.includes(id) ||
        (statSync(join(home, name)).isFile() && readFileSync(join(home, name)).includes(id)),
    );
    expect(mentions).toEqual(['audit.jsonl']);

    await rewind(engine, other, 1, FILES);
    expect(readFileSync(join(project, 'second')).equals(files.second)).toBe(true);
  });

  test('deletes every kind, read-only folders and what an interrupted emptying left', async () => {
    const { trash, session, send, view, measure, empty } = await start();
    await send('session.delete', { id: session.id });
    writeFiles(trash, {
      'memory/user/1700000000000-abcd-tabs.md': 'Tabs',
      'workflows/1/report.yaml': 'name: report',
      'files/2026-01-01/a/cache/locked/file': 'x',
      'files/2026-01-01/b/notes.txt': 'x',
      '.deleting-1/log.jsonl': 'half',
    });
    for (const folder of ['a/cache/locked', 'a/cache', 'a', ''])
      chmodSync(join(trash, 'files/2026-01-01', folder), 0o500);
    if (process.platform === 'linux')
      writeFileSync(Buffer.concat([Buffer.from(join(trash, 'files/2026-01-01/b/')), Buffer.of(0xff)]), 'x');

    const page = await view('storage');
    const kinds = page().trash.map(({ kind }) => kind);
    expect(kinds.sort()).toEqual(['files', 'files', 'memories', 'other', 'sessions', 'workflows']);
    expect(await refusalOf(send('session.restore', { id: '.deleting-1' }))).toMatchObject({
      key: 'error.sessionMissing',
    });

    await empty(await measure());

    expect(readdirSync(trash)).toEqual([]);
    await eventually(() => expect(page()).toMatchObject({ trash: [], bytes: { trash: 0 } }));
  });

  test('keeps what arrived or changed after the user was shown it', async () => {
    const { trash, session, send, measure, empty } = await start();
    const { id } = session;
    await send('session.delete', { id });
    writeFiles(trash, { 'files/day/shown/a': 'a', 'files/day/growing/folder/a': 'a' });
    const shown = await measure();

    writeFiles(trash, { 'files/day/later/b': 'b', 'files/day/growing/folder/b': 'b' });
    await send('session.restore', { id });
    await send('session.delete', { id });

    expect(await empty(shown)).toEqual({ kept: 3 });
    expect(readdirSync(join(trash, 'files/day')).sort()).toEqual(['growing', 'later']);
    expect(existsSync(join(trash, id, 'log.jsonl'))).toBe(true);
  });

  test('deletes a link at any level, and leaves what it points to as it is', async () => {
    const { trash, project, empty } = await start({ files: { 'a/b/c': 'mine' } });
    writeFiles(trash, { 'files/day/item/file': 'x' });
    for (const name of ['link', 'memory', 'files/link', 'files/day/link', 'files/day/item/link'])
      symlinkSync(project, join(trash, name));
    const { mode } = statSync(project);

    await empty();

    expect(readdirSync(trash)).toEqual([]);
    expect([readFileSync(join(project, 'a/b/c'), 'utf8'), statSync(project).mode]).toEqual(['mine', mode]);
  });

  test('takes nothing from a folder that the trash itself is a link to', async () => {
    const { trash, project, measure, empty } = await start({ files: { 'a/b': 'mine' } });
    symlinkSync(project, trash);

    expect((await measure()).trash).toEqual([]);
    await empty();
    expect(readFileSync(join(project, 'a/b'), 'utf8')).toBe('mine');
  });
});
