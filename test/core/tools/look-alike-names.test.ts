import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';

/** Elsewhere the file system itself takes some of these names for one. */
const IS_LINUX = process.platform === 'linux';

test.runIf(IS_LINUX).each([
  ['9.41\u202FPM', '9.41 PM', '\\u202f'],
  ['a\u00A0b', 'a b', '\\u00a0'],
  ['cafe\u0301', 'caf\u00E9', '\\u0301'],
  ['Anna\u2019s \u2013 plan', "Anna's - plan", '\\u2019'],
])('every file tool finds %j when given %j, and says so', async (real, typed, escape) => {
  const { calls, project } = await startEngine({
    mode: 'bypass',
    files: { [`${real}/${real}.txt`]: 'one', [`${real}/${real}.old`]: '', 'loose.txt': '' },
  });
  const file_path = `${typed}/${typed}.txt`;
  const results = await calls(
    { name: 'read_file', args: { file_path } },
    { name: 'grep', args: { pattern: 'one', path: file_path } },
    { name: 'glob', args: { pattern: '*', path: typed } },
    { name: 'list_directory', args: { path: typed } },
    { name: 'write_file', args: { file_path, content: 'two' } },
    { name: 'edit_file', args: { file_path, old_string: 'two', new_string: 'three' } },
    { name: 'write_file', args: { file_path: `${typed}/new.txt`, content: '' } },
    { name: 'move_files', args: { moves: [{ from: 'loose.txt', to: `${typed}/moved.txt` }] } },
    { name: 'trash_files', args: { paths: [`${typed}/${typed}.old`] } },
    { name: 'move_files', args: { moves: [{ from: file_path, to: file_path }] } },
  );

  for (const result of results)
    expect(result).toMatchObject({ outcome: 'ok', output: expect.stringContaining(escape) });
  expect(readdirSync(project)).toEqual([real]);
  expect(readdirSync(join(project, real)).sort()).toEqual([`${typed}.txt`, 'moved.txt', 'new.txt'].sort());
  expect(readFileSync(join(project, real, `${typed}.txt`), 'utf8')).toBe('three');
});

test.runIf(IS_LINUX)(
  'another letter case, or a choice of names, is named and nothing is changed',
  async () => {
    const files = { 'Docs/Report.txt': 'mine', 'a\u00A0b': 'first', 'a\u202Fb': 'second', other: '' };
    const { calls, project } = await startEngine({ mode: 'bypass', files });
    const tries = (path: string) => [
      { name: 'read_file', args: { file_path: path } },
      { name: 'grep', args: { pattern: 'x', path } },
      { name: 'write_file', args: { file_path: path, content: 'x' } },
      { name: 'edit_file', args: { file_path: path, old_string: 'i', new_string: 'x' } },
      { name: 'trash_files', args: { paths: [path] } },
      { name: 'move_files', args: { moves: [{ from: path, to: 'free' }] } },
      { name: 'move_files', args: { moves: [{ from: 'other', to: path }] } },
    ];

    for (const [path, hint] of [
      ['docs/report.txt', '"Docs/Report.txt"'],
      ['a b', '"a\\u00a0b" or "a\\u202fb"'],
    ]) {
      for (const result of await calls(...tries(path)))
        expect(result).toMatchObject({ outcome: 'error', output: expect.stringContaining(hint) });
    }
    expect(readdirSync(project).sort()).toEqual(['Docs', 'a\u00A0b', 'a\u202Fb', 'other']);
    expect(readFileSync(join(project, 'Docs/Report.txt'), 'utf8')).toBe('mine');
  },
);

test.runIf(IS_LINUX)('the gate judges the name on disk, and a denied name is not suggested', async () => {
  const { calls, project } = await startEngine({
    mode: 'bypass',
    config: 'permissions: { deny: ["Read(tax\u2019s.txt)", "Edit(tax\u2019s.txt)", "Read(a\u00A0b)"] }',
    files: { 'tax\u2019s.txt': 'private', 'a\u00A0b': '', 'a\u202Fb': '' },
  });
  const [read, trashed, missed] = await calls(
    { name: 'read_file', args: { file_path: "tax's.txt" } },
    { name: 'trash_files', args: { paths: ["tax's.txt"] } },
    { name: 'list_directory', args: { path: 'a b' } },
  );

  expect([read.outcome, trashed.outcome]).toEqual(['denied', 'denied']);
  expect(missed.output).toBe('a b does not exist. Did you mean "a\\u202fb"?');
  expect(readdirSync(project)).toHaveLength(3);
});

test('a pattern matches a look-alike name, and an exact name wins', async () => {
  const { call } = await startEngine({
    files: { 'at 9\u202FPM.txt': 'narrow', 'x y': 'plain', 'x\u00A0y': 'odd' },
  });

  expect((await call('glob', { pattern: '*9 PM*' })).output).toBe('at 9\u202FPM.txt');
  expect((await call('read_file', { file_path: 'x y' })).output).toBe('1|plain');
});
