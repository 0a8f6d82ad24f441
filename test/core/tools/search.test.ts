import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';

const FILES = {
  '.gitignore': 'built/\n',
  '.git/config': 'needle',
  '.hidden.ts': '',
  'built/out.ts': 'needle',
  'src/a.ts': 'before\r\nNeedle\r\nafter\r\n',
  'src/deep/b.ts': 'needle --flag\n',
  'wide.txt': Buffer.from('\uFEFFneedle 中\n', 'utf16le'),
};

const BUILT =
  '\n[Not searched: 1 ignored by git (built/). To search an ignored or linked place, give it as path.]';

async function outputs(name: string, list: object[], files: Record<string, string | Buffer> = FILES) {
  const { calls } = await startEngine({ files });
  return (await calls(...list.map((args) => ({ name, args })))).map((result) => result.output);
}

test('glob finds files at any depth, hidden ones too, but not ignored ones', async () => {
  const patterns = ['*.ts', 'src/*.ts', './src/**/*.ts', 'src/a.ts', '*.none'].map((pattern) => ({
    pattern,
  }));

  expect(
    await outputs('glob', [
      ...patterns,
      { pattern: '*', path: 'src/deep' },
      { pattern: '../*.ts', path: 'src/deep' },
    ]),
  ).toEqual([
    `.hidden.ts\nsrc/a.ts\nsrc/deep/b.ts${BUILT}`,
    'src/a.ts',
    'src/a.ts\nsrc/deep/b.ts',
    'src/a.ts',
    `No files match.${BUILT}`,
    'src/deep/b.ts',
    'src/a.ts',
  ]);
});

test('grep honours its options, reads UTF-16, and never takes a pattern for a flag', async () => {
  expect(
    await outputs('grep', [
      { pattern: 'needle' },
      { pattern: 'needle$', ignore_case: true, context: 1, path: 'src/a.ts' },
      { pattern: 'needle', glob: '*.txt' },
      { pattern: '--flag' },
      { pattern: 'absent' },
      { pattern: '(' },
      { pattern: 'a', path: 'absent' },
    ]),
  ).toEqual([
    `src/deep/b.ts:1:needle --flag\nwide.txt:1:needle 中${BUILT}`,
    'src/a.ts:1-before\nsrc/a.ts:2:Needle\nsrc/a.ts:3-after',
    `wide.txt:1:needle 中${BUILT}`,
    `src/deep/b.ts:1:needle --flag${BUILT}`,
    `No matches.${BUILT}`,
    expect.stringContaining('regex parse error'),
    expect.stringContaining('does not exist'),
  ]);
});

test('grep finds and shows text in legacy encodings and UTF-16', async () => {
  const files = {
    be: Buffer.from('\uFEFFkey 你好\n', 'utf16le').swap16(),
    gbk: iconv.encode('// 这是一个中文注释\r\nkey 你好世界\r\n', 'gbk'),
    latin: iconv.encode('key café\n', 'latin1'),
    sjis: iconv.encode('key これは日本語の表示です\n', 'shift_jis'),
    '.env': iconv.encode('key café\n', 'latin1'),
  };
  const lines = [
    'be:1:key 你好',
    'gbk:2:key 你好世界',
    'latin:1:key café',
    'sjis:1:key これは日本語の表示です',
  ];
  const guessed = (names: string) => `\n[Searched in a guessed encoding: ${names}.]`;
  const searches = [
    { pattern: 'key' },
    { pattern: '你好' },
    { pattern: 'CAFÉ', ignore_case: true },
    { pattern: '表.です$', path: 'sjis' },
  ];

  expect(await outputs('grep', searches, files)).toEqual([
    lines.join('\n') + guessed('gbk as GB18030, latin as windows-1250, sjis as Shift_JIS'),
    lines.slice(0, 2).join('\n') + guessed('gbk as GB18030'),
    lines[2] + guessed('latin as windows-1250'),
    lines[3] + guessed('sjis as Shift_JIS'),
  ]);
});

test('grep bounds long lines and long results, and says so', async () => {
  const files = { 'min.js': `hit${'x'.repeat(700_000)}`, 'many.txt': 'row\n'.repeat(50_000) };
  const [long, many] = await outputs('grep', [{ pattern: 'hit' }, { pattern: 'row' }], files);

  expect(long.length).toBeLessThan(500);
  expect(many.split('\n')).toHaveLength(301);
  expect(many).toContain('The search stopped here');
});

test('list_directory goes as deep as asked, and leaves bulky folders closed', async () => {
  expect(await outputs('list_directory', [{ path: 'src' }, { depth: 2 }, { path: 'absent' }])).toEqual([
    'a.ts\ndeep/',
    '.git/ [not opened]\n.gitignore\n.hidden.ts\nbuilt/\nbuilt/out.ts\nsrc/\nsrc/a.ts\nsrc/deep/\nwide.txt',
    expect.stringContaining('does not exist'),
  ]);
});

test.each([
  ['glob', { pattern: '*' }],
  ['list_directory', {}],
])('%s stops at 500 entries and says so', async (name, args) => {
  const files = Object.fromEntries(Array.from({ length: 520 }, (_, index) => [`f${index}`, '']));
  const lines = (await outputs(name, [args], files))[0].split('\n');

  expect(lines).toHaveLength(501);
  expect(lines.at(-1)).toMatch(/^\[/);
});

test('among a thousand other files, grep finds and reports just what it does among a few', async () => {
  const few = {
    ...FILES,
    '.ignore': 'src/deep\n',
    'logo.png': Buffer.of(1, 0, 2),
    'city.txt': iconv.encode('Москва является столицей России.\n', 'windows-1251'),
  };
  const filler = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`more/${index}`, 'hay\n']));
  const searches = [
    { pattern: 'needle$', ignore_case: true },
    { pattern: 'needle' },
    { pattern: 'Москва' },
    { pattern: 'absent' },
  ];

  const expected = await outputs('grep', searches, few);
  expect(expected.join()).toMatch(
    /a\.ts:2:Needle[^]*1 binary[^]*b\.ts:1[^]*wide\.txt:1[^]*city\.txt:1:Москва/,
  );
  expect(await outputs('grep', [...searches, { pattern: '[' }], { ...few, ...filler })).toEqual([
    ...expected,
    expect.stringContaining('regex parse error'),
  ]);
});
