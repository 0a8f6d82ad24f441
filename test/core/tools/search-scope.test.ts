import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { startEngine, type Options } from '../../support/engine';
import { git, makeRepository } from '../../support/git';
import { writeFiles } from '../../support/scratch';

async function start(files: Options['files'], options: Options = {}) {
  const started = await startEngine({ files, ...options });
  const run = async (name: string, args: object): Promise<string> => (await started.call(name, args)).output;
  return {
    ...started,
    run,
    grep: (args = {}) => run('grep', { pattern: 'hit', ...args }),
    glob: (pattern: string) => run('glob', { pattern }),
    link: (name: string, target: string) => symlinkSync(target, join(started.project, name)),
  };
}

describe.each(['a repository', 'a plain folder'])('in %s', (kind) => {
  test('what is named is searched though it is ignored, and the rest is counted', async () => {
    const { project, grep, glob } = await start({
      '.gitignore': 'jobs/*\n!jobs/.keep\nout/\n*.log\nnode_modules\n',
      'jobs/.keep': '',
      'jobs/a/run.log': 'hit',
      'out/deep/b.txt': 'hit',
      'cache/.gitignore': '*',
      'cache/c.txt': 'hit',
      'app/main.js': 'hit',
      'app/debug.log': 'hit',
      'app/node_modules/x.js': 'hit',
    });
    if (kind === 'a repository') makeRepository(project);

    expect(await grep({ path: 'jobs' })).toBe('jobs/a/run.log:1:hit');
    expect(await grep({ path: 'out/deep' })).toBe('out/deep/b.txt:1:hit');
    expect(await grep({ path: 'cache' })).toBe('cache/c.txt:1:hit');
    expect(await grep({ glob: 'out/**' })).toBe('out/deep/b.txt:1:hit');
    expect(await glob('jobs/*/*.log')).toBe('jobs/a/run.log');
    expect(await glob('app/debug.log')).toBe('app/debug.log');
    expect(await grep({ path: 'app' })).toContain(
      'app/main.js:1:hit\n[Not searched: 2 ignored by git (app/debug.log, app/node_modules/).',
    );
  });

  test('a .gitignore further up hides nothing', async () => {
    const { root, project, grep } = await start({ 'a.txt': 'hit' });
    writeFiles(root, { '.gitignore': '*' });
    if (kind === 'a repository') makeRepository(project);

    expect(await grep()).toBe('a.txt:1:hit');
  });
});

test('git decides: a tracked file is searched, and an inner repository has its own rules', async () => {
  const { project, grep } = await start({ 'kept.log': 'hit', '.ignore': 'kept.log' });
  makeRepository(project);
  writeFiles(project, {
    '.gitignore': '*.log',
    '.git/info/exclude': 'mine',
    mine: 'hit',
    'lib/in.log': 'hit',
  });
  git(join(project, 'lib'), 'init');

  expect(await grep()).toMatch(
    /^kept.log:1:hit\nlib\/in.log:1:hit\n\[Not searched: 1 ignored by git \(mine\)/,
  );
});

test('binary and unreadable files are counted, and a late NUL hides nothing', async () => {
  const { grep } = await start({
    'a.bin': 'hit\0',
    'odd\nname': 'hit',
    empty: '',
    'late.txt': `${'row\n'.repeat(50_000)}\0\nhit\n`,
  });

  expect(await grep()).toBe(
    'late.txt:50002:hit\n[Not searched: 1 binary (a.bin); 1 unreadable (odd\\nname).]',
  );
  expect(await grep({ path: 'a.bin' })).toContain('was not searched, because it is binary');
});

test('the count of withheld files is the same for every pattern', async () => {
  const files = { '.env': 'token=a', id_rsa: '\0', 'private/plan.txt': 'token=a', 'open.txt': 'x' };
  const { grep, glob } = await start(files, { config: 'permissions: {deny: [Read(private/**)]}' });

  for (const args of [
    { pattern: 'token=a' },
    { pattern: 'token=z' },
    { glob: 'private/p*' },
    { glob: 'private/z*' },
  ])
    expect(await grep(args)).toBe(
      'No matches.\n[Not searched: 3 held back as a secret or by a permission rule.]',
    );
  for (const pattern of ['private/plan.txt', 'private/none.txt'])
    expect(await glob(pattern)).toBe(
      'No files match.\n[Not searched: 1 held back as a secret or by a permission rule.]',
    );
});

describe.skipIf(process.platform === 'win32')('a link', () => {
  test('is followed inside the folder, and its file is searched once', async () => {
    const { link, grep, glob, run } = await start({ 'v2/a.md': 'hit' });
    link('current', 'v2');
    link('b.md', 'v2/a.md');

    expect(await glob('current/*.md')).toBe('current/a.md');
    expect(await glob('*.md')).toBe('b.md\ncurrent/a.md\nv2/a.md');
    expect(await grep()).toBe('v2/a.md:1:hit');
    expect(await grep({ glob: 'current/**' })).toBe('current/a.md:1:hit');
    expect(await run('list_directory', { depth: 2 })).toBe(
      'b.md@ -> v2/a.md\ncurrent/a.md\ncurrent@ -> v2/\nv2/\nv2/a.md',
    );
  });

  test('that leads outside, nowhere or in a circle is named and not followed', async () => {
    const { root, link, grep, glob, run } = await start({ 'a/file': 'hit' }, { mode: 'bypass' });
    writeFiles(root, { 'outside/far.txt': 'hit' });
    link('out', '../outside');
    link('gone', 'nothing');
    link('self', 'self');
    link('a/up', '..');

    for (const output of [await grep(), await glob('*'), await run('list_directory', { depth: 10 })]) {
      expect(output).toMatch(/not followed.*outside the working folders/);
      expect(output).toMatch(/not followed.*no file or folder/);
      expect(output).toMatch(/not followed.*in a circle/);
      expect(output).not.toMatch(/far\.txt|up\/a/);
    }
    expect(await grep({ path: 'out' })).toContain('far.txt:1:hit');
  });

  test('gives no way round a rule or a secret', async () => {
    const files = { '.env': 'hit', 'private/plan.txt': 'hit' };
    const { link, grep, glob, run } = await start(files, {
      config: 'permissions: {deny: [Read(private/**)]}',
    });
    link('settings.txt', '.env');
    link('open', 'private');

    expect(await grep({ glob: '*.txt' })).toMatch(/^No matches/);
    expect(await glob('*.txt')).toBe('settings.txt');
    expect(await run('list_directory', { depth: 3 })).not.toContain('plan');
  });

  test('among folders that all link to each other, ends', async () => {
    const { project, link, grep } = await start({ '0/a': 'hit' });
    const names = Array.from({ length: 12 }, (_, index) => String(index));
    for (const name of names) mkdirSync(join(project, name), { recursive: true });
    for (const from of names) for (const to of names) link(`${from}/to${to}`, `../${to}`);

    expect(await grep()).toMatch(/^0\/a:1:hit\n\[Not searched: \d+ not followed[^\n]*$/);
  });
});

test('a match anywhere in a long line is shown with what stands around it', async () => {
  const pad = 'x'.repeat(50_000);
  const chinese = '这是一个很长的句子'.repeat(100);
  const { grep } = await start({
    middle: `short hit\n${pad}<Hit>${pad}\r\n`,
    many: `${pad}hit`.repeat(5),
    whole: `${'中'.repeat(150)}hit`,
    gbk: iconv.encode(`${chinese}目标${chinese}`, 'gbk'),
  });
  const side = 'x'.repeat(79);

  expect(await grep({ path: 'middle', ignore_case: true })).toBe(
    `middle:1:short hit\nmiddle:2:…${side}<Hit>${side}… [part of a long line]`,
  );
  expect(await grep({ path: 'middle', pattern: 'none|>x+$' })).toContain('<Hit>xxx');
  expect(await grep({ path: 'many' })).toMatch(
    /^many:1:…(x+hitx+…){3} \[part of a long line, which has more matches]$/,
  );
  expect(await grep({ path: 'whole' })).toBe(`whole:1:${'中'.repeat(150)}hit`);
  expect(await grep({ path: 'gbk', pattern: '目标' })).toContain('句子目标这是');
});
