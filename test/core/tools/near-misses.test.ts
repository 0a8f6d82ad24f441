import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

async function start(files: Record<string, string | Uint8Array>) {
  const started = await startEngine({ mode: 'edits', files });
  const run = async (name: string, args: object) => (await started.call(name, args)).output;
  const patch = (...lines: string[]) =>
    run('apply_patch', { input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });
  return {
    ...started,
    run,
    patch,
    bytes: (name: string) => readFileSync(join(started.project, name), 'latin1'),
  };
}

test('a near match under its anchor comes before an exact one elsewhere', async () => {
  const { patch, bytes } = await start({
    'a.py': 'def keep():\n    limit = 1 \n\ndef other():\n    limit = 1\n',
  });
  await patch('*** Update File: a.py', '@@ def keep():', '-    limit = 1', '+    limit = 99');
  expect(bytes('a.py')).toBe('def keep():\n    limit = 99\n\ndef other():\n    limit = 1\n');
});

test('deleting and adding a link does not replace what it leads to', async () => {
  const { patch, run, bytes, project } = await start({ 'shared.cfg': 'shared\n' });
  symlinkSync('shared.cfg', join(project, 'local.cfg'));
  await run('read_file', { file_path: 'local.cfg' });

  expect(await patch('*** Delete File: local.cfg', '*** Add File: local.cfg', '+mine')).toContain(
    'No file was changed',
  );
  expect(bytes('shared.cfg')).toBe('shared\n');
});

test('patterns take brackets for part of a name and commas for a list, and say when a folder is named twice', async () => {
  const { run } = await start({ 'a (1).txt': '', 'app/(g)/b.ts': 'hit', 'c.js': 'hit' });

  expect(await run('glob', { pattern: '* (1).txt' })).toBe('a (1).txt');
  expect(await run('glob', { pattern: '*.(ts|js)' })).toBe('app/(g)/b.ts\nc.js');
  expect(await run('grep', { pattern: 'hit', glob: 'app/(g)/**' })).toBe('app/(g)/b.ts:1:hit');
  expect(await run('grep', { pattern: 'hit', glob: '*.ts,*.js' })).toBe('app/(g)/b.ts:1:hit\nc.js:1:hit');
  expect(await run('grep', { pattern: 'hit', path: 'app', glob: 'app/*.ts' })).toContain(
    'not under app/app/*.ts',
  );
});

test('rewriting a file keeps its usual line ending, and does not destroy bytes that could not be read', async () => {
  const mixed = Buffer.concat([Buffer.from('Grüße schön über Käse\ncaf'), Buffer.of(0xe9)]);
  const { run, bytes } = await start({ 'a.txt': 'a\rb\nc\nd\n', 'mixed.txt': mixed });
  for (const file_path of ['a.txt', 'mixed.txt']) await run('read_file', { file_path });

  await run('write_file', { file_path: 'a.txt', content: 'a\nb\nc\nD\n' });
  expect(await run('write_file', { file_path: 'mixed.txt', content: `${mixed.toString()}!` })).toContain(
    'would destroy',
  );
  expect([bytes('a.txt'), bytes('mixed.txt')]).toEqual(['a\nb\nc\nD\n', mixed.toString('latin1')]);
});

test('a chosen encoding follows a file that is moved, and not one that has changed', async () => {
  const russian = Buffer.from(
    'c3eef0eee43bd1f3ececec0acceef1eae2e03b313230300acae0e7e0edfc3b3830300a',
    'hex',
  );
  const { run, project } = await start({
    'old/a.csv': Buffer.from('item,price\ntea,£5', 'latin1'),
    'b.csv': russian,
  });

  await run('read_file', { file_path: 'old/a.csv', encoding: 'windows-1252' });
  await run('move_files', { moves: [{ from: 'old', to: 'new' }] });
  expect(await run('edit_file', { file_path: 'new/a.csv', old_string: 'tea', new_string: 'čaj' })).toContain(
    'cannot hold',
  );

  await run('read_file', { file_path: 'b.csv', encoding: 'koi8-r' });
  writeFiles(project, { 'b.csv': Buffer.concat([russian, russian]) });
  expect(await run('grep', { pattern: 'Москва' })).toContain('b.csv:2:Москва');
});
