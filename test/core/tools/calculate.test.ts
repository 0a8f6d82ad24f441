import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rewind } from '../../../core/features/history';
import { excel, word } from '../../support/documents';
import { startEngine } from '../../support/engine';
import { withHooks } from '../../support/hooks';
import { writeFiles } from '../../support/scratch';

const files = {
  'in.csv': 'Item;Cost\nTea;0,1\n=Café;0,2\n',
  'a.docx': word(),
  'book.xlsx': excel(),
  '.env': 'A=1',
};
const tables = [{ file_path: 'in.csv' }];
const COPY = { code: 'return tables[0]', tables };

test('code reads tables and documents unasked, and the result says how', async () => {
  const { call, approve } = await withHooks(undefined, { files, mode: 'plan' });
  const code =
    'console.log(texts[0].includes("pepper")); return Math.sum([1e9, ...tables[0].map((row) => row.Cost), -1e9])';

  const { output } = await call('calculate', { code, tables: ['in.csv'], texts: ['a.docx'] });
  expect(output).toMatch(
    /^tables\[0] is in.csv: split at semicolons, header in row 1, 2 rows.*\ntrue\nResult: 0.3$/s,
  );
  expect(approve).not.toHaveBeenCalled();
});

test('a wrong column and a result that is no number fail, with the columns named', async () => {
  const { calls } = await startEngine({ files });
  const results = await calls(
    ...['\nreturn tables[0][0].cost', 'return { sum: tables[0][0].Item * 2 }'].map((code) => ({
      name: 'calculate',
      args: { code, tables },
    })),
  );
  expect(results).toMatchObject([
    { outcome: 'error', output: expect.stringMatching(/no column "cost" \(line 2\).*"Cost" number/s) },
    { outcome: 'error', output: expect.stringContaining('NaN under "sum"') },
  ]);
});

test('rules for the file tools hold for it', async () => {
  const settings = { permissions: { deny: ['read_file(a.docx)', 'write_file(no.csv)'] } };
  const { calls } = await withHooks(undefined, { files, settings, mode: 'edits' });

  const tries = [{ texts: ['.env'] }, { texts: ['a.docx'] }, { save_as: 'no.csv' }, {}];
  const results = await calls(...tries.map((args) => ({ name: 'calculate', args: { ...COPY, ...args } })));
  expect(results.map(({ outcome }) => outcome)).toEqual(['denied', 'denied', 'denied', 'ok']);
});

test('a hook for reads can block it', async () => {
  const { call } = await withHooks({ PreToolUse: [{ matcher: 'Read', command: 'exit 2' }] }, { files });
  expect((await call('calculate', COPY)).output).toContain('Blocked by the PreToolUse hook');
});

test('what the user approves is what is saved, and a rewind takes it back', async () => {
  const { call, approve, project, engine, session } = await withHooks(undefined, { files });
  approve.mockResolvedValue({ decision: 'allow' });
  await call('calculate', { code: 'return String(Math.random())', save_as: 'out.txt' });

  const [request] = approve.mock.calls[0];
  expect(request.card.subject).toBe('out.txt');
  expect(request.diff.hunks[0].lines).toEqual([`+${readFileSync(join(project, 'out.txt'), 'utf8')}`]);

  await rewind(engine, session, 1, { what: 'files' });
  expect(existsSync(join(project, 'out.txt'))).toBe(false);
});

test('nothing is saved if a table changes while the user decides', async () => {
  const { call, approve, project } = await withHooks(undefined, { files });
  approve.mockImplementation(async () => {
    writeFiles(project, { 'in.csv': 'Item;Cost\nTea;9\n' });
    return { decision: 'allow' };
  });
  expect((await call('calculate', { ...COPY, save_as: 'out.csv' })).output).toContain('changed while');
  expect(existsSync(join(project, 'out.csv'))).toBe(false);
});

test('a new CSV opens rightly in Excel, and an old one must be read first and keeps its dialect', async () => {
  const { call, project } = await startEngine({ files, mode: 'edits' });
  const textOf = (name: string) => readFileSync(join(project, name), 'utf8');

  await call('calculate', { ...COPY, save_as: 'out.csv' });
  expect(textOf('out.csv')).toBe("\uFEFFItem,Cost\nTea,0.1\n'=Café,0.2\n");

  expect((await call('calculate', { ...COPY, save_as: 'in.csv' })).output).toContain('have not read it');
  await call('read_file', { file_path: 'in.csv' });
  await call('calculate', { code: 'return tables[0].slice(0, 1)', tables, save_as: 'in.csv' });
  expect(textOf('in.csv')).toBe('Item;Cost\nTea;0,1\n');
});

test('rows are saved in a sheet as data, and replace no cell unless the call says so', async () => {
  const { call } = await startEngine({ mode: 'edits' });
  const save = (code: string, sheet?: string) => call('calculate', { code, save_as: 'out.xlsx', sheet });

  await save('return [{ Id: "007", Note: "=1+1", Day: "2024-02-01", Sum: -2 }]');
  expect((await save('return [[1]]')).output).toContain('Set sheet to a new name');
  await save('return [["More"]]', 'Second');
  await save('return [[5]]', 'Sheet1!E2');

  const { output } = await call('read_file', { file_path: 'out.xlsx' });
  expect(output).toContain('A2: 007 (text) | B2: =1+1 (text) | C2: 2024-02-01 | D2: -2 | E2: 5');
  expect(output).toMatch(/\[Sheet Second]\n\d+\|A1: More/);
});
