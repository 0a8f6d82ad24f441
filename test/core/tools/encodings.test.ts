import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

const TABLES = {
  'windows-1251': 'город,население\nМосква,13000000\nКазань,1300000\n',
  'windows-1250': 'město,obyvatelé\nPlzeň,170000\nČeské Budějovice,94000\nPřerov,42000\n',
  'windows-1252': 'Stadt,Größe\nMünchen,1500000\nKöln,1080000\nDüsseldorf,620000\n',
  'windows-1253': 'πόλη,πληθυσμός\nΑθήνα,640000\nΘεσσαλονίκη,320000\n',
  Shift_JIS: '都市,人口\n東京都,14000000\n大阪府,8800000\n名古屋市,2300000\n',
  GB18030: '城市,人口\n北京市,21000000\n上海市,24000000\n广州市,18000000\n',
  'EUC-KR': '도시,인구\n서울특별시,9400000\n부산광역시,3300000\n',
};

test('a table in a legacy encoding is read as it was written, and the guess is named', async () => {
  const tables = Object.entries(TABLES);
  const files = Object.fromEntries(tables.map(([name, text]) => [name, iconv.encode(text, name)]));
  const { calls } = await startEngine({ files });
  const results = await calls(...tables.map(([name]) => ({ name: 'read_file', args: { file_path: name } })));

  expect(results.map(({ output }) => output.replace(/^\d+\|/gm, '').replace(/ If the text.*/, ''))).toEqual(
    tables.map(([name, text]) => `${text}[Read as ${name}, which is a guess.`),
  );
});

test.each([
  ['cp852', 'Łódź 1\r\n', 'Łódź', 'Żary'],
  ['latin1', 'Le café est déjà prêt. 1\n', 'café', 'thé glacé'],
  ['iso-8859-15', '5 € 1\n', '€', 'œ'],
  ['UTF-16LE', 'one 二 1\n', '二', '三'],
])('after a read as %s, reads, edits and writes keep to it', async (encoding, text, from, to) => {
  const { call, project } = await startEngine({
    mode: 'edits',
    files: { file: iconv.encode(text, encoding) },
  });
  const use = async (name: string, args = {}) => (await call(name, { file_path: 'file', ...args })).output;
  const content = () => readFileSync(join(project, 'file'));

  expect(await use('read_file', { encoding })).toBe(`1|${text.trim()}`);
  expect(await use('read_file')).toContain(`1|${text.trim()}\n[Read as ${encoding}, as before.`);

  await use('edit_file', { old_string: from, new_string: to });
  await use('edit_file', { old_string: '1', new_string: from });
  expect(content()).toEqual(iconv.encode(text.replace(from, to).replace('1', from), encoding));
  await use('write_file', { content: text });
  expect(content()).toEqual(iconv.encode(text, encoding));

  writeFiles(project, { file: text });
  expect(await use('read_file')).toBe(`1|${text.trim()}`);
});

test('an unknown encoding is refused, and bytes that do not fit are pointed out', async () => {
  const { calls } = await startEngine({ files: { file: iconv.encode('café noir', 'latin1') } });
  const reads = ['klingon', 'base64', 'utf8'].map((encoding) => ({
    name: 'read_file',
    args: { file_path: 'file', encoding },
  }));

  expect((await calls(...reads)).map(({ output }) => output)).toEqual([
    expect.stringContaining('klingon is not a known encoding'),
    expect.stringContaining('base64 is not a known encoding'),
    expect.stringContaining('bytes that are not UTF-8'),
  ]);
});

test('text beyond ASCII is not written in a guess that nobody has checked', async () => {
  const damaged = (word: string) =>
    Buffer.concat([Buffer.from('café crème\n'), Buffer.of(0xff), Buffer.from(`\n${word}\n`)]);
  const { call, project } = await startEngine({ mode: 'edits', files: { file: damaged('one') } });
  const use = async (name: string, args: object) => (await call(name, { file_path: 'file', ...args })).output;

  expect(await use('edit_file', { old_string: 'one', new_string: 'two' })).toContain('was guessed to be');
  expect(await use('edit_file', { old_string: 'two', new_string: 'thé' })).toContain('Read it first');
  expect(readFileSync(join(project, 'file'))).toEqual(damaged('two'));

  await use('read_file', { encoding: 'utf-8' });
  await use('edit_file', { old_string: 'two', new_string: 'thé' });
  expect(await use('write_file', { content: '\uFFFD' })).toContain('would destroy them');
  expect(readFileSync(join(project, 'file'))).toEqual(damaged('thé'));
});
