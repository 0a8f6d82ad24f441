import { chmodSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { editBytes } from '../../../../core/features/files/edit-bytes';
import { detectEncoding, namedEncoding } from '../../../../core/files/encoding';
import { openWindow, refusalOf, until } from '../../../support/engine';
import { bash, edit, startHistory } from '../../../support/history';
import { many, wordsOf } from '../../../support/limits';
import { writeFiles } from '../../../support/scratch';

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const gbk = (text: string) => iconv.encode(text, 'gbk');

async function edited(bytes: Buffer, text: string, encoding?: string) {
  return editBytes(bytes, await (encoding ? namedEncoding(encoding, bytes) : detectEncoding(bytes)), text);
}

test.each<[string, Buffer, string, Buffer, string?]>([
  ['a byte order mark', Buffer.from('\uFEFFa\r\nb'), 'x\na\nb\n', Buffer.from('\uFEFFx\r\na\r\nb\r\n')],
  ['mixed endings', latin1('a\r\nb\n\r\n\nc\rd\r\n'), 'A\nb\n\n\nc\nD\n', latin1('A\r\nb\n\r\n\nc\rD\r\n')],
  ['the ending of a twin line', latin1('x\r\nx\n'), 'y\nx\n', latin1('y\r\nx\n')],
  ['UTF-16', utf16('一\r\n二\r\n'), '一\n😀\n', utf16('一\r\n😀\r\n')],
  ['GBK', gbk('名称\r\n价格\r\n'), '名称\n数量\n', gbk('名称\r\n数量\r\n'), 'gbk'],
  ['a byte that is not UTF-8', latin1('a\n\xff\nb\n'), 'A\n\uFFFD\nB\n', latin1('A\n\xff\nB\n'), 'utf8'],
  ['an empty file', latin1(''), 'a\n', latin1('a\n')],
])('an edit keeps %s', async (_, before, text, after, encoding) => {
  expect(await edited(before, text, encoding)).toEqual(after);
});

test('a replacement in thousands of lines leaves the lines between them as they were', async () => {
  const before = many(3000, (index) => `old ${index}\r\nsame\n`).join('');
  const after = before.replaceAll('old', 'new');
  expect(String(await edited(Buffer.from(before), after.replaceAll('\r', '')))).toBe(after);
});

test('what the encoding cannot hold, and a line with unreadable bytes, are refused', async () => {
  expect(await wordsOf(edited(latin1('caf\xe9\n'), 'café\n价\n', 'windows-1252'))).toContain(
    'windows-1252, cannot hold “价” on line 2',
  );
  expect(await wordsOf(edited(latin1('caf\xe9\n'), '😀\uD800\n'))).toContain('Cairn guessed');
  expect((await refusalOf(edited(latin1('a\xff\n'), 'b\uFFFD\n', 'utf8'))).key).toBe('edit.unreadable');
});

async function start(files: Record<string, string | Buffer>) {
  const context = await startHistory(files);
  const { view, send } = await openWindow(context.engine);
  const { id } = context.session;

  const open = async (path: string) => {
    const { part } = (await view('fileText', JSON.stringify({ id, path })))().value;
    return {
      ...part,
      save: (text: string) => send('file.save', { id, path, basis: part.basis, text }),
      saveCopy: (text: string) => send('file.saveCopy', { id, path, text, form: part }),
    };
  };
  return { ...context, open };
}

test('a save keeps the mode and never replaces a newer version, and a copy replaces nothing', async () => {
  const { open, read, project } = await start({ 'run.sh': 'one\r\n', 'run (2).sh': 'taken', '.env': 'A=1' });
  const modeOf = (name: string) => statSync(join(project, name)).mode & 0o777;
  chmodSync(join(project, 'run.sh'), 0o700);
  const file = await open('run.sh');

  await file.save('two\n');
  expect((await refusalOf(file.save('three\n'))).key).toBe('edit.newer');
  expect(await file.saveCopy('three\n')).toBe('run (3).sh');
  expect(['run.sh', 'run (2).sh', 'run (3).sh'].map(read)).toEqual(['two\r\n', 'taken', 'three\r\n']);
  expect(['run.sh', 'run (3).sh'].map(modeOf)).toEqual([0o700, 0o700]);

  rmSync(join(project, 'run.sh'));
  expect((await refusalOf(file.save('four\n'))).key).toBe('edit.newer');
  expect(await file.saveCopy('four\n')).toBe('run.sh');
  expect([file.isSecret, (await open('.env')).isSecret]).toEqual([false, true]);
});

test('a copy of a file that has gone is written as that was, and stays private if it holds keys', async () => {
  const before = '你好世界，这是一个测试文件\r\n第二行\r\n';
  const forms: Record<string, (text: string) => Buffer> = {
    'gbk.bat': gbk,
    'wide.txt': utf16,
    'marked.csv': (text) => Buffer.from(`\uFEFF${text}`),
    'old.txt': (text) => Buffer.from(text.replaceAll('\n', '')),
    '.env': (text) => Buffer.from(text.replaceAll('\r', '')),
  };
  const { open, project } = await start(
    Object.fromEntries(Object.entries(forms).map(([name, write]) => [name, write(before)])),
  );

  for (const [name, write] of Object.entries(forms)) {
    const file = await open(name);
    rmSync(join(project, name));
    await file.saveCopy(`\n${file.text}\n完`);
    expect(readFileSync(join(project, name))).toEqual(write(`\r\n${before}\r\n完`));
  }
  expect(statSync(join(project, '.env')).mode & 0o777).toBe(0o600);
});

test('the copy of a read-only file can be written to', async () => {
  const { open, project } = await start({ 'fixed.txt': 'one\n' });
  chmodSync(join(project, 'fixed.txt'), 0o400);
  const copy = await (await open('fixed.txt')).saveCopy('two\n');
  expect(statSync(join(project, copy)).mode & 0o777).toBe(0o600);
});

test("what the user saves while a command runs is not the agent's, and the agent must read it again", async () => {
  const { open, calls, call, has, read, states, changeOf, backAll, root } = await start({
    'mine.txt': 'one\n',
    'both.txt': 'one\n',
  });
  await call('read_file', { file_path: 'mine.txt' });

  const running = calls(
    bash(`echo agent >>both.txt; touch started; until [ -e ${root}/go ]; do sleep 0.02; done`),
  );
  await until(() => has('started'));
  await (await open('mine.txt')).save('one\nuser\n');
  await (await open('both.txt')).save('one\nagent\nuser\n');
  writeFiles(root, { go: '' });
  await running;

  expect(await changeOf('mine.txt')).toBeUndefined();
  expect(await states(2)).toEqual({ 'both.txt': 'edited', started: expect.any(String) });
  expect((await calls(edit('mine.txt', 'one', 'two')))[0].output).toContain('Read it again');

  await backAll(2);
  expect(read('mine.txt')).toBe('one\nuser\n');
  expect(read('both.txt')).toBe('one\n');
});
