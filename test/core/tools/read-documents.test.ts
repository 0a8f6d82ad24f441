import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import { excel, pdf, pdfLines, word, zip } from '../../support/documents';
import { startEngine } from '../../support/engine';

const PAST_THE_LIMIT = 65 * 1024 * 1024;

async function reader(name: string, content: string | Buffer) {
  const { call, project } = await startEngine({ files: { [name]: content } });
  return { project, read: (args = {}) => call('read_file', { file_path: name, ...args }) };
}

test.each([['a.docx', word, '1|# 报告\n2|\n3|Salt & pepper!']])(
  '%s is read as numbered text that pages',
  async (name, make, text) => {
    const { read } = await reader(name, make());

    expect((await read()).output).toBe(text);
    expect((await read({ offset: 2, limit: 1 })).output).toBe(
      `${text.split('\n')[1]}\n[More follows. Read on with offset 3.]`,
    );
  },
);

test('a workbook is read by range, as numbered text that pages', async () => {
  const { read } = await reader('a.xlsx', excel());

  expect((await read({ range: 'Costs' })).output).toBe(
    '1|[Sheet Costs]\n2|A1: Rent | C1: 2024-01-01\n3|XFD1048576: 3 (=1+2)',
  );
  expect((await read({ range: 'Costs', offset: 2, limit: 1 })).output).toBe(
    '2|A1: Rent | C1: 2024-01-01\n[More follows. Read on with range Costs and offset 3.]',
  );
});

test('a PDF is read by page, from any page', async () => {
  const { read } = await reader('paper', pdf([pdfLines('One', 'Two'), '', pdfLines('Three')]));

  expect((await read()).output).toMatch(
    /^1\|\[Page 1 of 3]\n2\|One\n3\|Two\n.*\n5\|\[This page is blank.*\n.*\n7\|Three$/,
  );
  expect((await read({ page: 3, limit: 1 })).output).toBe(
    '1|[Page 3 of 3]\n[More follows. Read on with page 3 and offset 2.]',
  );
  expect((await read({ page: 4 })).output).toContain('ends at page 3');
});

test('scans come as images, three at a time, and any page does on request', async () => {
  const scan = 'q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q';
  const { read } = await reader('a.pdf', pdf([pdfLines('Cover'), scan, scan, scan, scan]));
  const namesIn = ({ images }) => images.map(({ name }) => name);

  const first = await read();
  expect(namesIn(first)).toEqual(['a.pdf, page 2', 'a.pdf, page 3', 'a.pdf, page 4']);
  expect(first.output).toMatch(/\[Page 5 of 5: a scan]\n.*read on with page 5/);
  expect(namesIn(await read({ page: 5 }))).toEqual(['a.pdf, page 5']);
  expect(namesIn(await read({ as_image: true }))).toEqual(['a.pdf, page 1']);
});

const PASSWORD = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${'ab'.repeat(32)}> /U <${'cd'.repeat(32)}> >> /ID [<01> <01>]`;
const container = (name: string) =>
  Buffer.concat([Buffer.from('d0cf11e0', 'hex'), Buffer.from(name, 'utf16le')]);

test.each<[string, string, () => Buffer]>([
  ['a.pdf', 'is encrypted', () => pdf([pdfLines('Secret')], PASSWORD)],
  ['a.pdf', 'is damaged', () => Buffer.from('%PDF-1.4\nnothing')],
  ['a.docx', 'is damaged', () => word().subarray(0, 200)],
  ['a.docx', 'is encrypted', () => container('EncryptedPackage')],
  ['a.docx', 'unpacks to more than 64 MB', () => zip({ '_rels/.rels': ' '.repeat(PAST_THE_LIMIT) })],
  ['a.doc', 'in a format that cannot be read', () => container('WordDocument')],
])('%s is refused with "%s"', async (name, message, make) => {
  const { read } = await reader(name, make());
  expect(await read()).toMatchObject({ outcome: 'error', output: expect.stringContaining(message) });
});

test('a document past the size limit is refused unread', async () => {
  const { read, project } = await reader('a.pdf', '%PDF-');
  truncateSync(join(project, 'a.pdf'), 101 * 1024 * 1024);
  expect((await read()).output).toContain('over 100 MB');
});

test('an image is known by its content, and stored for the model', async () => {
  const { read } = await reader('shot', await new Jimp({ width: 4, height: 4 }).getBuffer('image/png'));
  expect(await read()).toMatchObject({ outcome: 'ok', images: [{ name: 'shot', mediaType: 'image/png' }] });
});
