import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { previewRewind, rewind, undoRewind } from '../../../../core/features/history';
import { openWindow, refusalOf, runTurn } from '../../../support/engine';
import { bash, BOTH, filesUnder, noise, startHistory, storedBytes } from '../../../support/history';
import { many, MB } from '../../../support/limits';
import { writeFiles } from '../../../support/scratch';

test.each([
  ['appends', 'echo line >> big'],
  ['insertions at the top', "sed -i '1i line' big"],
])('40 %s take little more room than the file', async (_, line) => {
  const { calls, home, backAll, tree } = await startHistory({ big: noise(1, 4 * MB) });
  const before = tree();

  await calls(...many(40, (index) => bash(line.replace('line', `line${index}`))));
  expect(storedBytes(home)).toBeLessThan(4 * MB + 40 * 300_000);
  await backAll(1);
  expect(tree()).toEqual(before);
});

test('two sessions and two folders with the same file store it once', async () => {
  const { calls, home, engine, root, server } = await startHistory({
    big: noise(1, MB),
    '../other/copy': noise(1, MB),
  });
  await calls(bash('rm big'));
  server.play({ calls: [bash('rm copy')] }, { text: 'Done.' });
  await runTurn(
    engine,
    await engine.sessions.create({ workspace: join(root, 'other'), mode: 'bypass' }),
    'Go',
  );

  expect(storedBytes(home)).toBeLessThan(1.1 * MB);
});

test('whole turns expire, the oldest first, and say so', async () => {
  const { calls, project, home, back, engine, session, has } = await startHistory(
    {},
    { mode: 'edits', config: 'fileHistoryMegabytes: 3\npermissions: {allow: [Bash]}' },
  );
  for (const turn of [1, 2, 3, 4]) {
    writeFiles(project, {
      [`${turn}a`]: noise(`${turn}a`, (0.42 * MB) | 0),
      [`${turn}b`]: noise(`${turn}b`, (0.42 * MB) | 0),
    });
    await calls(bash(`rm ${turn}a`), bash(`rm ${turn}b`));
  }
  expect(storedBytes(home)).toBeLessThan(3 * MB);

  const expired = { key: 'history.expiredBefore', values: { turn: 2 } };
  expect((await previewRewind(engine, session, 1)).obstacle.problem.message).toEqual(expired);
  expect(await refusalOf(back(1))).toEqual(expired);
  const { view } = await openWindow(engine);
  expect(
    await Promise.all(
      [1, 2].map(async (turn) => (await view('changes', `${session.id}/${turn}/0`))().isExpired),
    ),
  ).toEqual([true, false]);

  expect(await back(2)).toMatchObject({ failed: [], kept: [] });
  expect(['1a', '1b', '2a', '2b', '4b'].map(has)).toEqual([false, false, true, true, true]);
  await back(1, { what: 'conversation' });
  expect(session.state.turn).toBe(0);
});

test('the turn in progress never expires: once it fills the budget, a deletion asks', async () => {
  const files = Object.fromEntries(many(5, (index) => [index, noise(index, (0.9 * MB) | 0)]));
  const config = 'fileHistoryMegabytes: 3';
  const { calls, back, tree, reasons } = await startHistory(files, { mode: 'edits', config });
  const before = tree();

  const results = await calls(
    ...many(5, (index) => ({ name: 'trash_files', args: { paths: [`${index}`] } })),
  );
  expect(results.map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'ok', 'denied', 'denied']);
  expect(reasons()).toEqual(['reason.noRoom', 'reason.noRoom']);
  await back(1);
  expect(tree()).toEqual(before);
});

test('no turn expires for a file that could never fit', async () => {
  const files = { small: noise(1, MB / 2), huge: noise(2, 2 * MB) };
  const { calls, back, has } = await startHistory(files, {
    mode: 'edits',
    config: 'fileHistoryMegabytes: 1',
  });
  await calls(bash('echo > small'));

  expect(await calls(bash('echo > huge'))).toMatchObject([{ outcome: 'denied' }]);
  expect(await back(1)).toMatchObject({ restored: [expect.stringContaining('small')] });
  expect(has('huge')).toBe(true);
});

test('after another process has cleared the store, a folder is copied afresh before a command runs', async () => {
  const { calls, another, engine, session, read } = await startHistory({ a: 'one' });
  await calls(bash('sh -c "touch b"'));
  await rewind(engine, session, 1, { what: 'files' });
  await (await (await another()).history.keeper()).clear();
  expect((await refusalOf(undoRewind(engine, session))).key).toBe('history.undoExpired');

  await calls(bash('sh -c "rm a"'));
  await rewind(engine, session, 2, BOTH);
  expect(read('a')).toBe('one');
});

test('a damaged content is named as that, its counterpart stays, and the next copy of it is whole', async () => {
  const content = noise(1, MB);
  const { calls, home, project, states, back, backAll, has } = await startHistory({ 'a.png': content });
  await calls(bash('gzip a.png'));

  const [pack] = filesUnder(join(home, 'history/packs')).filter((path) => path.endsWith('.pack'));
  const bytes = readFileSync(pack);
  bytes[bytes.indexOf(content.subarray(0, 64))] ^= 1;
  writeFileSync(pack, bytes);

  expect(await states(1)).toEqual({ 'a.png': 'damaged', 'a.png.gz': 'needed' });
  await backAll(1);
  expect(['a.png', 'a.png.gz'].map(has)).toEqual([false, true]);

  writeFiles(project, { again: content });
  await calls(bash('rm again'));
  await back(1);
  expect(readFileSync(join(project, 'again')).equals(content)).toBe(true);
});
