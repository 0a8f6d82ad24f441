import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPart } from '../../../../core/features/files/text-parts';
import { eventually, openWindow, refusalOf, startEngine, type Options } from '../../../support/engine';
import { bash, edit, write } from '../../../support/history';
import { many } from '../../../support/limits';
import { writeFiles } from '../../../support/scratch';

async function start(files: Options['files']) {
  const context = await startEngine({ files, mode: 'bypass' });
  const { view, send } = await openWindow(context.engine);
  const { id } = context.session;
  const look = (kind: string, path: string, more = {}) => view(kind, JSON.stringify({ id, path, ...more }));
  return { ...context, id, view, send, look };
}

test('a folder is listed in natural order, and followed also after it is removed and made again', async () => {
  const names = many(2100, (index) => `page${index}`);
  const { look, project } = await start({
    ...Object.fromEntries(names.map((name) => [`out/${name}`, ''])),
    'b.txt': '',
    'A.txt': '',
    '.git/HEAD': '',
  });
  const [top, out] = [await look('tree', '.'), await look('tree', 'out')];
  expect(top().value).toEqual({ folders: 'out', files: 'A.txt\0b.txt', isPartial: false });
  expect(out().value.files.split('\0')).toEqual(names);

  rmSync(join(project, 'out'), { recursive: true });
  await eventually(() => expect([top().value.folders, out().value.files]).toEqual(['', '']));
  writeFiles(project, { 'out/new': '' });
  await eventually(() => expect([top().value.folders, out().value.files]).toEqual(['out', 'new']));
});

test("the agent's changes are marked, and an open file follows them beside its earlier version", async () => {
  const { look, view, send, calls, id } = await start({ 'a.txt': 'one\r\n', 'old/gone.txt': '' });
  const [marks, text] = [await view('treeMarks', id), await look('fileText', 'a.txt')];
  await calls(write('src/new.txt', 'new'));
  await calls(edit('a.txt', 'one', 'two'), bash('rm old/gone.txt'));

  await eventually(() => {
    expect(marks()).toEqual({ added: 'src/new.txt', modified: 'a.txt', removed: 'old/gone.txt' });
    expect(text().value.part.text).toBe('two\n');
  });
  const { stamp } = (await look('file', 'a.txt', { turn: 1 }))().value;
  const range = { id, path: 'a.txt', stamp, start: 1, length: 100 };
  expect(atob(await send('file.range', { ...range, turn: 1 }))).toBe('ne\r\n');
  expect((await refusalOf(send('file.range', range))).key).toBe('viewer.changing');
});

test('a link out of the folder gives nothing, and a named pipe is refused at once', async () => {
  const { look, send, id, root, project } = await start({});
  writeFiles(root, { 'other/private.txt': 'not ours' });
  symlinkSync(join(root, 'other'), join(project, 'link'));
  execFileSync('mkfifo', [join(project, 'pipe')]);

  for (const [path, key] of [
    ['link/private.txt', 'open.outside'],
    ['pipe', 'open.notAFile'],
  ]) {
    for (const kind of ['file', 'fileText']) {
      const { failure, problem } = (await look(kind, path))();
      expect((failure ?? problem).message.key).toBe(key);
    }
    const range = { id, path, stamp: '', start: 0, length: 9 };
    expect((await refusalOf(send('file.range', range))).key).toBe(key);
  }
  expect((await look('tree', 'link'))().failure.message.key).toBe('open.outside');
  expect((await refusalOf(send('file.saveCopy', { id, path: 'link/new', text: '' }))).key).toBe(
    'open.outside',
  );
});

const LINES = many(80_000, (index) => `第 ${index + 1} 行 of the log`).join('\n');

test.each([
  ['UTF-8', Buffer.from(LINES.replaceAll('\n', '\r\n')), LINES, '\n'],
  ['UTF-16', Buffer.from(`\uFEFF${LINES}`, 'utf16le'), LINES, '\n'],
  ['one line', Buffer.from('字😀'.repeat(250_000)), '字😀'.repeat(250_000), ''],
])('the parts of a large file add up to it: %s', async (name, bytes, whole, joint) => {
  const source = {
    size: bytes.length,
    stamp: '',
    read: async (at, length) => bytes.subarray(at, at + length),
  };
  const { partCount, basis } = await readPart(source, name, {});
  const parts = await Promise.all(many(partCount, (part) => readPart(source, name, { part })));

  expect([partCount > 2, basis]).toEqual([true, null]);
  expect(parts.map(({ text }) => text).join(joint) === whole).toBe(true);
  if (!joint) return;

  const { text, firstLine } = await readPart(source, name, { line: 45_000 });
  expect(text.split('\n')[45_000 - firstLine]).toBe('第 45000 行 of the log');
});
