import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { previewRewind, rewind, undoRewind } from '../../../../core/features/history';
import { hashOfBytes } from '../../../../core/features/history/store/content-writer';
import { refusalOf } from '../../../support/engine';
import { bash, BOTH, filesUnder, startHistory } from '../../../support/history';
import { writeFiles } from '../../../support/scratch';

const FIXTURES = 'test/fixtures/v1';

/** A sample's text, for a project in another place. */
const sample = (name: string, project: string) =>
  readFileSync(join(FIXTURES, name), 'utf8').replaceAll('"/project', JSON.stringify(project).slice(0, -1));

/** A home as version 0.1 left it: one session that it made, the same again in the trash, and its copy of the folder. */
async function startReleased() {
  const world = await startHistory({
    'notes.md': 'two\n',
    '2024/a.jpg': 'photo\n',
    '.env': 'TOKEN=canary\nMORE=canary\n',
  });
  const { home, project } = world;
  rmSync(join(home, 'history'), { recursive: true });

  for (const folder of ['sessions/old', 'trash/deleted']) {
    cpSync(join(FIXTURES, 'session-with-history'), join(home, folder), { recursive: true });
    writeFiles(join(home, folder), {
      'log.jsonl': sample('session-with-history/log.jsonl', project),
      'replaced/1735732806000-0a1b2c3d-.env': 'TOKEN=canary\n',
    });
  }
  writeFiles(home, { 'baselines/0a1b/0a1b.pack': 'TOKEN=canary\n' });
  return world;
}

test('a session from before the store still rewinds, and the copies of secrets go at the first start', async () => {
  const { another, home, read, has } = await startReleased();
  const engine = await another();
  const holding = filesUnder(home).filter((path) => readFileSync(path).includes('TOKEN=canary'));
  expect([holding, existsSync(join(home, 'baselines'))]).toEqual([[], false]);

  const session = await engine.sessions.get('old');
  expect(await rewind(engine, session, 1, BOTH)).toMatchObject({
    failed: [],
    kept: [{ path: expect.stringMatching(/\.env$/), state: 'lost' }],
  });
  expect([['notes.md', 'a.jpg', 'old.txt'].map(read), has('2024')]).toEqual([
    ['one\n', 'photo\n', 'old\n'],
    false,
  ]);
  expect(existsSync(join(session.folder, 'history'))).toBe(false);

  await undoRewind(engine, session);
  expect([read('notes.md'), read('2024/a.jpg'), has('old.txt')]).toEqual(['two\n', 'photo\n', false]);
});

test('a moved file whose content the older store had dropped goes back from where it is', async () => {
  const { another, home, read, has } = await startReleased();
  rmSync(join(home, 'sessions/old/history', hashOfBytes(Buffer.from('photo\n'))));
  const engine = await another();

  await rewind(engine, await engine.sessions.get('old'), 1, BOTH);
  expect([read('a.jpg'), has('2024')]).toEqual(['photo\n', false]);
});

/** The version 1 store, and a session whose turn edited `notes.md` and was killed as it removed `thesis.md`. */
async function startStored(files: Record<string, string>) {
  const world = await startHistory({ 'notes.md': 'two\n' });
  const { home, project, engine } = world;
  const started = { seq: 2, time: 1, type: 'turn.started', turn: 1, text: 'Tidy up' };
  const [header, settings] = sample('session-with-history/log.jsonl', project).split('\n');

  cpSync(join(FIXTURES, 'store'), join(home, 'history'), { recursive: true });
  writeFiles(join(home, 'sessions/old'), {
    'log.jsonl': `${header}\n${settings}\n${JSON.stringify(started)}\n`,
  });
  for (const [path, name] of Object.entries(files))
    writeFiles(join(home, 'sessions/old'), { [path]: sample(name, project) });
  return { ...world, old: await engine.sessions.get('old') };
}

test('the version 1 store, notes and pending record open whole', async () => {
  const { engine, old, read } = await startStored({
    'history.json': 'history.json',
    'pending/a.json': 'pending.json',
  });

  expect((await previewRewind(engine, old, 1)).commands).toEqual(['rm thesis.md; sleep 20']);
  await rewind(engine, old, 1, BOTH);
  expect(read('thesis.md')).toBe('thesis\n');
});

test('the version 1 journal is carried through', async () => {
  const { engine, old, read } = await startStored({ 'restore.journal': 'restore.journal' });

  await (await engine.history.keeper()).settle(old);
  expect([read('notes.md'), read('thesis.md'), old.state.turn]).toEqual(['one\n', 'thesis\n', 0]);
});

test('a store of a newer version is left alone, and a change that could not be kept does not run', async () => {
  const { home, calls, has, engine } = await startHistory({ a: 'a' });
  mkdirSync(join(home, 'history'), { recursive: true });
  writeFiles(home, { 'history/format.json': '{"version": 2}' });

  expect(await calls(bash('rm a'))).toMatchObject([
    { outcome: 'error', output: expect.stringContaining('newer') },
  ]);
  expect([has('a'), (await refusalOf((await engine.history.keeper()).clear())).key]).toEqual([
    true,
    'error.storeNewer',
  ]);
});
