import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';

async function reader(content: string | Buffer) {
  const { call, project } = await startEngine({ files: { file: content } });
  return {
    project,
    read: async (args = {}) => (await call('read_file', { file_path: 'file', ...args })).output,
  };
}

test.each([
  ['\uFEFFa\r\n\tb\rc\n\nd', '1|a\n2|\tb\n3|c\n4|\n5|d'],
  ['a\u2028b\r', '1|a\u2028b'],
  ['', '[The file is empty.]'],
])('%j is read as numbered lines', async (content, expected) => {
  expect(await (await reader(content)).read()).toBe(expected);
});

test('a page says where to read on, and only if there is more', async () => {
  const { read } = await reader('a\nb\nc\nd\n');

  expect(await read({ offset: 2, limit: 2 })).toBe('2|b\n3|c\n[More follows. Read on with offset 4.]');
  expect(await read({ offset: 3, limit: 2 })).toBe('3|c\n4|d');
  expect(await read({ offset: 5 })).toContain('ends at line 4');
});

test('following the hints gives every line of a large file once', async () => {
  const lines = Array.from({ length: 900 }, (_, index) => `${index} ${'中'.repeat(120)}`);
  const { read } = await reader(lines.join('\r\n'));
  const seen = [];

  for (let offset = 1; offset;) {
    const page = await read({ offset });
    seen.push(...[...page.matchAll(/^\d+\|(.*)$/gm)].map(([, line]) => line));
    offset = Number(/offset (\d+)\.\]$/.exec(page)?.[1]);
  }
  expect(seen).toEqual(lines);
});

test('a very long line is cut, and the lines after it keep their numbers', async () => {
  // The CRLF straddles two of the chunks that the file is read in.
  const { read } = await reader(`${'x'.repeat(512 * 1024 - 1)}\r\nnext`);
  const hint = '[Line 1 has 524287 characters. Read on in it with offset 1 and column 2000.]';
  expect(await read()).toBe(`1|${'x'.repeat(1999)}…\n2|next\n${hint}`);
});

test('following the hints gives all of a very long line', async () => {
  const line = Array.from({ length: 9000 }, (_, index) => `${index}😀`).join('');
  const { read } = await reader(`first\n${line}\nlast`);
  let seen = '';

  for (let column = 1; column;) {
    const page = await read({ offset: 2, column });
    seen += /^2\|([^…\n]*)/.exec(page)[1];
    column = Number(/column (\d+)/.exec(page)?.[1]);
  }
  expect(seen).toBe(line);
});

test('the start of a file of gigabytes is read without the rest', async () => {
  const { read, project } = await reader('row\n'.repeat(5000));
  truncateSync(join(project, 'file'), 3 * 1024 ** 3);
  expect(await read({ limit: 1 })).toBe('1|row\n[More follows. Read on with offset 2.]');
});

test.skipIf(process.platform === 'win32')('what is not a text file is refused with the reason', async () => {
  const { read, project } = await reader(Buffer.of(0x89, 0x50, 0, 1));
  execFileSync('mkfifo', [join(project, 'pipe')]);

  expect(await read()).toContain('binary file (4 bytes)');
  expect(await read({ file_path: '.' })).toContain('list_directory');
  expect(await read({ file_path: 'absent' })).toContain('does not exist');
  expect(await read({ file_path: 'pipe' })).toContain('not a file');
});

test.runIf(process.platform === 'linux')(
  'a file that the system gives in small pieces is read past the first',
  async () => {
    const { call } = await startEngine({ mode: 'bypass' });
    const path = '/proc/self/smaps';
    expect(readFileSync(path, 'utf8').split('\n').length).toBeGreaterThan(500);

    expect((await call('read_file', { file_path: path, offset: 500, limit: 1 })).output).toMatch(/^500\|/);
  },
);
