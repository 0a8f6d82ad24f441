import { existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { TextCache, textCacheOf } from '../../../core/documents/text-cache';
import { pdf, pdfLines } from '../../support/documents';
import { startEngine } from '../../support/engine';
import { sparseFile } from '../../support/limits';
import { writeFiles } from '../../support/scratch';
import { workbook } from '../../support/workbooks';

const PICTURE = '600 0 0 780 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI';

const pages = (...texts: string[]) => pdf(texts.map((text) => pdfLines(text)));
const column = (...texts: string[]) => {
  const rows = texts.map((text) => `<row><c t="inlineStr"><is><t>${text}</t></is></c></row>`);
  return workbook({ Costs: `<sheetData>${rows.join('')}</sheetData>` });
};

test('grep finds text in documents with its place, and names those that it could not search', async () => {
  const { project, home, engine, call } = await startEngine({
    config: 'permissions:\n  deny: [Read(private/**)]\n',
    files: {
      '.gitignore': 'old/\n',
      'a.xlsx': column('Rent is due', 'The deposit is 900'),
      'notes.txt': 'deposit paid',
      'export.xls': '<td>deposit</td>',
      'old/b.pdf': pages('deposit'),
      'private/c.pdf': pages('deposit'),
      'scan.pdf': pdf([PICTURE]),
      'signed.pdf': pdf([pdfLines('Terms'), PICTURE]),
      'broken.docx': 'PK\x03\x04 and no more',
      '~$broken.docx': 'deposit',
    },
  });
  sparseFile(project, 'huge.xlsx', 101 * 2 ** 20);
  const grep = async (args: object) => (await call('grep', args)).output;

  const [first, second, third, note] = (await grep({ pattern: 'deposit' })).split('\n');
  expect([first, second, third]).toEqual([
    'a.xlsx:Costs!A2:The deposit is 900',
    'export.xls:1:<td>deposit</td>',
    'notes.txt:1:deposit paid',
  ]);
  expect(note).toContain('1 ignored by git (old/); 1 damaged (broken.docx); 1 too large (huge.xlsx)');
  expect(note).toContain('1 without text, such as a scan, which read_file shows (scan.pdf)');
  expect(note).toContain('1 in part, for scanned pages, which read_file shows (signed.pdf)');
  expect(note).not.toMatch(/private|~\$/);

  expect(await grep({ pattern: '^the.*\\d$', glob: './a.*', ignore_case: true, context: 1 })).toBe(
    'a.xlsx:Costs!A1-Rent is due\na.xlsx:Costs!A2:The deposit is 900',
  );
  expect(await grep({ pattern: '(', path: 'a.xlsx' })).toContain('regex parse error');
  expect(await grep({ pattern: 'x', path: 'broken.docx' })).toContain('was not searched: damaged');

  // The size stays the same, and the file is no older than a file system's clock can tell.
  writeFiles(project, { 'a.xlsx': column('Rent is due', 'The deposit is 750') });
  expect(await grep({ pattern: 'deposit', path: 'a.xlsx' })).toBe('a.xlsx:Costs!A2:The deposit is 750');
  expect(await grep({ pattern: 'deposit', path: textCacheOf(home) })).not.toContain('750');

  await engine.call('storage.clearHistory', {});
  expect(existsSync(textCacheOf(home))).toBe(false);
});

test('the text of a document is kept privately until the document changes or the text grows old', async () => {
  const { project, home } = await startEngine({ files: { 'a.pdf': pages('One'), 'b.pdf': pages('Two') } });
  const [a, b, folder] = [join(project, 'a.pdf'), join(project, 'b.pdf'), textCacheOf(home)];
  const cache = new TextCache(home, new AbortController().signal);
  const [may, mayNot] = [() => true, () => false];
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());

  expect(await cache.textOf(a, mayNot)).toEqual({ gap: 'late' });
  const entry = await cache.textOf(a, may);
  expect(await cache.textOf(a, mayNot)).toEqual(entry);
  for (const name of ['', ...readdirSync(folder)])
    expect(process.platform === 'win32' ? 0 : statSync(join(folder, name)).mode & 0o077).toBe(0);

  const { atime, mtime } = statSync(a);
  rmSync(a);
  writeFiles(project, { 'a.pdf': pages('Uno') });
  utimesSync(a, atime, mtime);
  expect(await cache.textOf(a, mayNot)).toEqual({ gap: 'late' });

  await Promise.all([cache.textOf(a, may), cache.textOf(b, may)]);
  await cache.trim();
  expect(readdirSync(folder)).toHaveLength(4);

  vi.setSystemTime(Date.now() + 31 * 86_400_000);
  await cache.trim();
  expect(readdirSync(folder)).toEqual([]);
});
