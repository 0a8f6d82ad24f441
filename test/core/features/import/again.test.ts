import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeLock } from '../../../../core/files/file-lock';
import { eventually, openWindow, readEvents, refusalOf, runTurn } from '../../../support/engine';
import { claude, CLAUDE_WORK, claudeLog, codex, codexLog } from '../../../support/other-agents';
import { writeFiles } from '../../../support/scratch';
import { chatOf, startImport } from './setup';

const FIRST = [claude.user('One'), claude.text('One!', { uuid: 'one' })];
const SECOND = [claude.user('Two'), claude.text('Two!')];
const NOTHING = { added: 0, grown: 0, split: 0, failed: 0 };

async function importedOnce(records = FIRST) {
  const started = await startImport();
  const rewrite = (all: object[]) => started.write({ [claude.path('a')]: claudeLog(started.project, all) });
  rewrite(records);
  await started.run();
  return { ...started, rewrite, first: await started.only() };
}

test('a second import changes nothing, and neither import touches the original', async () => {
  const { run, found, first, userHome, project, rewrite } = await importedOnce();
  const log = readFileSync(first.log.path);
  const original = join(userHome, claude.path('a'));
  const { mtimeMs } = statSync(original);

  expect((await found()).agents[0].sessions).toEqual({ new: 0, changed: 0, imported: 1 });
  expect(await run()).toMatchObject({ ...NOTHING, total: 0 });
  expect([readFileSync(original, 'utf8'), statSync(original).mtimeMs]).toEqual([
    claudeLog(project, FIRST),
    mtimeMs,
  ]);

  rewrite([...FIRST, claude.user('<command-name>/exit</command-name>')]);
  expect(await run()).toMatchObject({ ...NOTHING, total: 1 });
  expect(readFileSync(first.log.path)).toEqual(log);
});

test('a session that has grown gets its new turns, and the result that was still to come', async () => {
  const running = [claude.user('One'), claude.call('m', 'slow', 'Bash', { command: 'make' })];
  const { run, only, first, rewrite } = await importedOnce(running);
  expect(await chatOf(first)).toContain('terminal make: unknown');

  rewrite([...running, claude.result('slow', 'Built'), claude.text('One!'), ...SECOND]);
  expect(await run()).toMatchObject({ ...NOTHING, grown: 1 });
  expect(await chatOf(await only())).toEqual([
    'user: One',
    'terminal make: ok',
    'end',
    'reply: One!',
    'user: Two',
    'reply: Two!',
    'imported',
  ]);
});

test('wherever an earlier import stopped, the next leaves one session with every result, which can go on', async () => {
  const { run, only, rewrite, engine, server } = await importedOnce(CLAUDE_WORK.slice(0, 5));

  for (let length = 6; length <= CLAUDE_WORK.length; length++) {
    rewrite(CLAUDE_WORK.slice(0, length));
    expect(await run()).toMatchObject({ ...NOTHING, grown: 1 });
  }
  expect((await chatOf(await only())).filter((line) => /: (ok|error|unknown)$/.test(line))).toEqual([
    'file total.js: ok',
    'terminal npm test: error',
    'diff total.js: ok',
    'text : ok',
  ]);
  const events = readEvents((await only()).log.path);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));

  server.play({ text: 'Going on.' });
  expect(await runTurn(engine, await only(), 'More')).toEqual({ outcome: 'answered' });
});

test('if both sides have gone on, both are kept, and later turns go to the other agent’s', async () => {
  const { run, imported, first, rewrite, engine, server } = await importedOnce();
  server.play({ text: 'Here!' });
  await runTurn(engine, first, 'Here');

  rewrite([...FIRST, ...SECOND]);
  expect(await run()).toMatchObject({ ...NOTHING, split: 1 });
  rewrite([...FIRST, ...SECOND, claude.user('Three'), claude.text('Three!')]);
  expect(await run()).toMatchObject({ ...NOTHING, grown: 1 });

  const [ours, theirs] = await imported();
  expect(await chatOf(ours)).toEqual(['user: One', 'reply: One!', 'imported', 'user: Here', 'reply: Here!']);
  expect(theirs.state).toMatchObject({ title: 'One (Claude Code)', turn: 3 });
});

test('if the original went back and on from there, what was imported before stays', async () => {
  const { run, imported, rewrite } = await importedOnce([...FIRST, ...SECOND]);
  rewrite([...FIRST, ...SECOND, claude.user('Instead', { parentUuid: 'one' }), claude.text('Instead!')]);

  expect(await run()).toMatchObject({ ...NOTHING, split: 1 });
  expect((await Promise.all((await imported()).map(chatOf))).map((chat) => chat[2])).toEqual([
    'user: Instead',
    'user: Two',
  ]);
});

test('a deleted session does not come back, even when the trash is empty and the original has grown', async () => {
  const { run, imported, found, first, rewrite, engine, home } = await importedOnce();
  await engine.sessions.trash(first.id);
  rmSync(join(home, 'trash'), { recursive: true });
  rewrite([...FIRST, ...SECOND]);

  expect((await found()).agents).toEqual([]);
  expect(await run()).toMatchObject(NOTHING);
  expect(await imported()).toEqual([]);
});

test('the version 1 ledger still keeps a deleted session away', async () => {
  const { write, run, project, home } = await startImport();
  write({
    [claude.path('0a1b2c3d')]: claudeLog(project, FIRST),
    [claude.path('other')]: claudeLog(project, FIRST),
  });
  writeFiles(home, { 'import/ledger.jsonl': readFileSync('test/fixtures/v1/import-ledger.jsonl') });

  expect(await run()).toMatchObject({ added: 1, total: 1 });
});

test('what a crash leaves makes no duplicate: a half-written log, a dead lock and a torn ledger', async () => {
  const { run, only, home } = await importedOnce();
  mkdirSync(join(home, 'import/staging'));
  writeFileSync(join(home, 'import/staging/log.jsonl'), '{"seq":1');
  writeFileSync(join(home, 'import/lock'), `${process.pid} 0\n`);
  writeFileSync(join(home, 'import/ledger.jsonl'), '\n{"version":1,"key":"cla');

  expect(await run()).toMatchObject({ ...NOTHING, total: 1 });
  expect(await run()).toMatchObject({ total: 0 });
  expect((await only()).state.turn).toBe(1);
  expect(readdirSync(join(home, 'import'))).toEqual(['ledger.jsonl']);
});

test('Cancel keeps what is done, and two imports at once share the rest', async () => {
  const { run, write, imported, another, project } = await startImport();
  for (const id of 'abcdef') write({ [claude.path(id)]: claudeLog(project, FIRST) });

  const stop = new AbortController();
  const cancelled = await run({ signal: stop.signal, onProgress: ({ done }) => done === 2 && stop.abort() });
  expect(cancelled).toMatchObject({ added: 2, total: 6, isCancelled: true });

  const second = await another();
  const [one, other] = await Promise.all([run(), run({ on: second })]);
  expect(one.added + other.added).toBe(4);
  expect(await imported()).toHaveLength(6);
});

test('a window sees its import wait for another, can cancel it, and can start it again', async () => {
  const { engine, home, rewrite } = await importedOnce();
  rewrite([...FIRST, ...SECOND]);
  const { send, view } = await openWindow(engine);
  const [progress, found] = [await view('importProgress'), await view('importSurvey')];
  const unlock = await takeLock(join(home, 'import/lock'), 0);

  await send('import.start', { agents: ['claude'] });
  await eventually(() => expect(progress()).toMatchObject({ isRunning: true, tally: { isWaiting: true } }));
  expect(await refusalOf(send('import.start', { agents: ['claude'] }))).toEqual({ key: 'import.busy' });
  await send('import.cancel');
  await eventually(() =>
    expect(progress()).toMatchObject({ isRunning: false, tally: { isCancelled: true } }),
  );

  await unlock();
  await send('import.start', { agents: ['claude'] });
  await eventually(() => expect(progress()).toMatchObject({ isRunning: false, tally: { grown: 1 } }));
  await eventually(() => expect(found().agents[0].sessions).toEqual({ new: 0, changed: 0, imported: 1 }));
});

test('a file that cannot be read is named, and costs only itself', async () => {
  const { run, write, project, userHome } = await startImport();
  for (const id of 'ab') write({ [claude.path(id)]: claudeLog(project, FIRST) });
  const path = join(userHome, claude.path('a'));

  const tally = await run({ onProgress: () => rmSync(path, { force: true }) });
  expect(tally).toMatchObject({ added: 1, failed: 1, failures: [{ name: path }] });
});

test.each([
  [claude.path('a'), (cwd: string) => claudeLog(cwd, [...FIRST, ...SECOND])],
  [
    codex.path('a'),
    (cwd: string) =>
      codexLog({ id: 'a', cwd }, [
        codex.user('One'),
        codex.text('One!'),
        codex.user('Two'),
        codex.text('Two!'),
      ]),
  ],
])(
  'a last line that is still being written is no damage, and comes once it is whole: %s',
  async (path, logIn) => {
    const { write, run, only, project } = await startImport();
    const log = logIn(project);

    write({ [path]: log.slice(0, -20) });
    expect(await run()).toMatchObject({ added: 1, damagedLines: 0 });
    expect(await chatOf(await only())).not.toContain('reply: Two!');

    write({ [path]: log });
    expect(await run()).toMatchObject({ ...NOTHING, grown: 1, damagedLines: 0 });
    const said = (await chatOf(await only())).filter((line) => line.includes(': '));
    expect(said).toEqual(['user: One', 'reply: One!', 'user: Two', 'reply: Two!']);
  },
);
