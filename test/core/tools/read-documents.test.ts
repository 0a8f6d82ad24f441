import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import { excel, pdf, pdfLines, powerPoint, word, zip } from '../../support/documents';
import { startEngine } from '../../support/engine';

const PAST_THE_LIMIT = 65 * 1024 * 1024;

async function reader(name: string, content: string | Buffer) {
  const { call, project } = await startEngine({ files: { [name]: content } });
  return { project, read: (args = {}) => call('read_file', { file_path: name, ...args }) };
}

test.each([
  ['a.docx', word, '1|# 报告\n2|Salt & pepper!\n3|| a | b |\n4|[Footnotes]\n5|A note'],
  ['a.xlsx', excel, '1|[Sheet Costs]\n2|A1: Rent | C1: 2024-01-01\n3|XFD1048576: 3 (=1+2)'],
  ['a.pptx', powerPoint, '1|[Slide 1 of 2]\n2|Opening\n3|[Notes]\n4|Smile\n5|[Slide 2 of 2]\n6|Closing'],
])('%s is read as numbered text that pages', async (name, make, text) => {
  const { read } = await reader(name, make());

  expect((await read()).output).toBe(text);
  expect((await read({ offset: 2, limit: 1 })).output).toBe(
    `${text.split('\n')[1]}\n[More follows. Read on with offset 3.]`,
  );
});

test('a PDF is read by page, from any page', async () => {
  const { read } = await reader('paper', pdf([pdfLines('One', 'Two'), '', pdfLines('Three')]));

  expect((await read()).output).toMatch(
    /^1\|\[Page 1 of 3]\n2\|One\n3\|Two\n.*\n5\|\[No text.*\n.*\n7\|Three$/,
  );
  expect((await read({ page: 3, limit: 1 })).output).toBe(
    '1|[Page 3 of 3]\n[More follows. Read on with page 3 and offset 2.]',
  );
  expect((await read({ page: 4 })).output).toContain('ends at page 3');
});

const PASSWORD = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${'ab'.repeat(32)}> /U <${'cd'.repeat(32)}> >> /ID [<01> <01>]`;
const container = (name: string) =>
  Buffer.concat([Buffer.from('d0cf11e0', 'hex'), Buffer.from(name, 'utf16le')]);

test.each<[string, string, () => Buffer]>([
  ['a.pdf', 'is probably a scan', () => pdf(['0 0 9 9 re f'])],
  ['a.pdf', 'is encrypted', () => pdf([pdfLines('Secret')], PASSWORD)],
  ['a.pdf', 'is damaged', () => Buffer.from('%PDF-1.4\nnothing')],
  ['a.pdf', 'unpacks to more than 64 MB', () => pdf([deflateSync(Buffer.alloc(PAST_THE_LIMIT, ' '))])],
  ['a.docx', 'is damaged', () => word().subarray(0, 200)],
  ['a.docx', 'is encrypted', () => container('EncryptedPackage')],
  ['a.doc', 'old Office format', () => container('WordDocument')],
  ['a.docx', 'unpacks to more than 64 MB', () => zip({ 'word/document.xml': ' '.repeat(PAST_THE_LIMIT) })],
])('%s is refused with "%s"', async (name, message, make) => {
  const { read } = await reader(name, make());
  expect(await read()).toMatchObject({ outcome: 'error', output: expect.stringContaining(message) });
});

test('a document past the size limit is refused unread', async () => {
  const { read, project } = await reader('a.pdf', '%PDF-');
  truncateSync(join(project, 'a.pdf'), PAST_THE_LIMIT);
  expect((await read()).output).toContain('over 50 MB');
});

test('an image is known by its content, and stored for the model', async () => {
  const { read } = await reader('shot', await new Jimp({ width: 4, height: 4 }).getBuffer('image/png'));
  expect(await read()).toMatchObject({ outcome: 'ok', images: [{ name: 'shot', mediaType: 'image/png' }] });
});
