import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';
import { sized } from '../../support/fuzz';

const bytes = (...parts: (string | number[] | Buffer)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part as any)));

async function withFile(content: string | Buffer) {
  const context = await startEngine({ mode: 'edits', files: { file: content } });
  const path = join(context.project, 'file');
  return {
    ...context,
    path,
    content: () => readFileSync(path),
    edit: (old_string: string, new_string: string, more = {}) =>
      context.call('edit_file', { file_path: 'file', old_string, new_string, ...more }),
  };
}

test.each([
  ['CRLF', 'a\r\nb\r\nc\r\n', 'a\nb', 'x\ny\nz', 'x\r\ny\r\nz\r\nc\r\n'],
  ['CRLF with no last ending', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['CRLF, from an ending on', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['mixed endings', 'a\nb\r\nc\rd\n', 'b', 'x\ny', 'a\nx\r\ny\r\nc\rd\n'],
  ['bare CR', 'a\rb\r', 'a\nb', 'x\ny', 'x\ry\r'],
  ['LF, when the model writes CRLF', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
  ['a BOM', '\uFEFFa\n', 'a', 'b', '\uFEFFb\n'],
  ['dollar patterns', 'a b\n', 'a', "$& $$ $' $` $1", "$& $$ $' $` $1 b\n"],
])('an edit is exact in a file with %s', async (_, before, from, to, after) => {
  const { edit, content } = await withFile(before);
  await edit(from, to);
  expect(content().toString()).toBe(after);
});

const ENCODED: [name: string, bom: number[], text: string, from: string, to: string][] = [
  ['utf-16le', [0xff, 0xfe], 'one 😀\r\n二\r\n', '二', '三😀'],
  ['utf-16be', [0xfe, 0xff], 'one 😀\n二\n', '二', '三😀'],
  ['gbk', [], '// 这是一个中文注释\nname = "你好世界"\n', '你好', '再见'],
  ['shift_jis', [], '// これは日本語の表示です\nname = "こんにちは"\n', 'こんにちは', 'さようなら'],
  ['latin1', [], 'Le café est déjà prêt.\nNous déjeunerons à midi, après la réunion.\n', 'café', 'thé glacé'],
];

test.each(ENCODED)(
  'a file in %s is read, edited and overwritten in that encoding',
  async (name, bom, text, from, to) => {
    const encode = (body: string) => bytes(bom, iconv.encode(body, name));
    const { edit, content, call } = await withFile(encode(text));

    expect((await call('read_file', { file_path: 'file' })).output).toContain(from);
    await edit(from, to);
    expect(content()).toEqual(encode(text.replace(from, to)));
    await call('write_file', { file_path: 'file', content: text.replaceAll('\r', '') });
    expect(content()).toEqual(encode(text));
  },
);

test('bytes outside an edit never change, whatever they are', async () => {
  const { calls, project } = await withFile('');
  const piece = fc.oneof(
    fc
      .constantFrom('a', ' ', '\n', '\r\n', '\r', 'é', '中文', '😀', '\uFFFD', '\uFEFF')
      .map((text) => bytes(text)),
    fc.constantFrom(iconv.encode('中文注释', 'gbk'), iconv.encode('表示です', 'shift_jis')),
    fc.integer({ min: 0x80, max: 0xfd }).map((byte) => bytes([byte])),
  );
  const filler = fc.array(piece, { maxLength: 12 }).map((pieces) => bytes(...pieces));
  const samples = fc.sample(fc.array(filler, { minLength: 2, maxLength: 4 }), {
    seed: 3,
    numRuns: sized(50, 150),
  });
  const joined = (parts: Buffer[], word: string) =>
    bytes(...parts.flatMap((part) => [` ${word} `, part]).slice(1));

  writeFiles(project, Object.fromEntries(samples.map((parts, index) => [index, joined(parts, 'OLD')])));
  const args = (index: number) => ({
    file_path: `${index}`,
    old_string: 'OLD',
    new_string: 'NEWER',
    replace_all: true,
  });
  await calls(...samples.map((_, index) => ({ name: 'edit_file', args: args(index) })));

  for (const [index, parts] of samples.entries()) {
    expect(readFileSync(join(project, `${index}`)).toString('hex')).toBe(
      joined(parts, 'NEWER').toString('hex'),
    );
  }
});

test('an encoding is found also where its first sign comes late in a long line', async () => {
  const encode = (word: string) => iconv.encode(`${'x'.repeat(20_000)} 这是一个${word}注释`, 'gbk');
  const { edit, content } = await withFile(encode('中文'));

  await edit('中文', '汉字');
  expect(content().equals(encode('汉字'))).toBe(true);
});

test('a stray invalid byte survives an edit of the UTF-8 around it', async () => {
  const { call, edit, content } = await withFile(bytes('中文注释', [0xff], '旧的', [0xe4, 0xb8], '\n'));
  await call('read_file', { file_path: 'file', encoding: 'utf-8' });
  await edit('旧的', '新😀');
  expect(content()).toEqual(bytes('中文注释', [0xff], '新😀', [0xe4, 0xb8], '\n'));
});

test.each<[string, string | Buffer, string, string, string]>([
  ['text that is not there', 'a', 'b', 'c', 'is not in'],
  ['text that is there twice', 'a a', 'a', 'b', 'matches 2 places'],
  ['no change', 'a', 'a', 'a', 'are the same'],
  ['half of a character', '😀', '\uD83D', 'x', 'is not in'],
  [
    'text that the encoding cannot hold',
    iconv.encode('café au lait', 'latin1'),
    'lait',
    '奶',
    'cannot hold "奶"',
  ],
  ['a binary file', bytes('a', [0]), 'a', 'b', 'binary'],
])('an edit with %s is refused and changes nothing', async (_, before, from, to, message) => {
  const { edit, content } = await withFile(before);

  expect(await edit(from, to)).toMatchObject({ outcome: 'error', output: expect.stringContaining(message) });
  expect(content()).toEqual(bytes(before));
});

test.each([
  ['spaces for a tab', '    return total;', 'indents it with 1 tab, and old_string with 4 spaces'],
  ['copied line numbers', '1|function sum() {\n2|\treturn total;', 'line numbers'],
  ['a wrong word', 'function sum() {\n\treturn totals;', 'Line 2 differs.'],
])('a miss through %s says so, and shows the nearest text', async (_, from, reason) => {
  const { edit } = await withFile('function sum() {\r\n\treturn total;\r\n}\r\n');
  const { output } = await edit(from, 'x');

  expect(output).toContain(reason);
  expect(output).toContain('2|\treturn total;');
});

test('a miss in a huge, repetitive file is explained briefly', async () => {
  const { edit } = await withFile(`${' '.repeat(100_000)}x\n${'aaaa\n'.repeat(350_000)}`);
  const { output } = await edit(`${'aaaa\n'.repeat(500)}b`, 'x');

  expect(output).toContain('is not in');
  expect(output.length).toBeLessThan(1000);
});

test.each([
  ['“a” — b  \r\nc ’ \r\n“d” \n', '"a" - b\nc', '"a" - b\nX', '“a” — b  \r\nX ’ \r\n“d” \n'],
  ['it’s one  \n‘two’', "it's one", "it's 1", 'it’s 1  \n‘two’'],
  ['a\nb’\n', "a  \nb'", "a \nc'", 'a \nc’\n'],
  ['’😀’', "'😀'", "'😁'", '’😁’'],
])('a loose match in %j only locates the edit', async (before, from, to, after) => {
  const { edit, content } = await withFile(before);

  expect((await edit(from, to)).output).toContain('apart from quotes');
  expect(content().toString()).toBe(after);
});

test('a loose match that is not unique changes nothing', async () => {
  const { edit, content } = await withFile('“a” „a“');

  expect((await edit('"a"', 'b', { replace_all: true })).output).toContain('Several places');
  expect(content().toString()).toBe('“a” „a“');
});

test('an overwrite keeps a byte order mark that reading hides', async () => {
  const { call, content } = await withFile('\uFEFFa');

  expect((await call('read_file', { file_path: 'file' })).output).toBe('1|a');
  await call('write_file', { file_path: 'file', content: 'b' });
  expect(content().toString()).toBe('\uFEFFb');
});

test('replace_all gives each place the ending of its own line', async () => {
  const { edit, content } = await withFile('a a\r\na\na');
  await edit('a', '$&\n', { replace_all: true });
  expect(content().toString()).toBe('$&\r\n $&\r\n\r\n$&\n\n$&\n');
});

test('replace_all copes with thousands of places on one long line', async () => {
  const { edit, content } = await withFile(`x${'-'.repeat(400)}`.repeat(9000));
  await edit('x', 'y\n', { replace_all: true });
  expect(content().equals(bytes(`y\n${'-'.repeat(400)}`.repeat(9000)))).toBe(true);
});

test('an edit past a limit is refused', async () => {
  const { edit, path } = await withFile('a'.repeat(500_000));
  expect((await edit('a', 'b', { replace_all: true })).output).toContain('more than 10000 places');
  expect((await edit('a'.repeat(100), 'b'.repeat(5000), { replace_all: true })).output).toContain('16 MB');

  truncateSync(path, 17 * 1024 * 1024);
  expect((await edit('a', 'b')).output).toContain('16 MB');
});

test.skipIf(process.platform === 'win32')('symlinks, hard links and mode bits survive', async () => {
  const { edit, path, project } = await withFile('one and more');
  chmodSync(path, 0o751);
  symlinkSync('file', join(project, 'soft'));

  await edit('one', 'two', { file_path: 'soft' });
  expect(lstatSync(join(project, 'soft')).isSymbolicLink()).toBe(true);

  linkSync(path, join(project, 'hard'));
  await edit('two and more', 'three');
  expect(readFileSync(join(project, 'hard'), 'utf8')).toBe('three');
  expect(statSync(path).mode & 0o777).toBe(0o751);
  expect(readdirSync(project)).toEqual(['file', 'hard', 'soft']);
});

test('write_file makes missing folders and reports its diff, and explains a path that cannot be a file', async () => {
  const { call, project } = await withFile('');
  const write = (file_path: string) => call('write_file', { file_path, content: 'a\r\nb\n' });

  expect(await write('new/deep/a.txt')).toMatchObject({
    output: 'Created new/deep/a.txt (+2 -0 lines).',
    diff: { added: 2 },
  });
  expect(readFileSync(join(project, 'new/deep/a.txt'), 'utf8')).toBe('a\r\nb\n');
  expect((await write('new')).output).toContain('is a folder');
  expect((await write('file/a.txt')).output).toContain('needs a folder');
});
