import { expect, test } from 'vitest';
import { passages, read } from '../../../core/documents/legacy';
import { zip } from '../../support/documents';
import { convertAll } from '../../support/libreoffice';
import { missingPrograms } from '../../support/programs';

const PREFIXES = { office: 'office', style: 'style', text: 'text', table: 'table', draw: 'drawing' };
const NAMESPACES = Object.entries(PREFIXES).map(
  ([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
);
const STYLES = `<style:style style:name="up" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="off" style:family="table"><style:table-properties table:display="false"/></style:style>`;

function openDocument(kind: string, body: string, manifest = '') {
  return zip({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    'META-INF/manifest.xml': `<manifest>${manifest}</manifest>`,
    'content.xml': `<office:document-content ${NAMESPACES.join(' ')}><office:automatic-styles>${STYLES}</office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
  });
}

async function placesIn(bytes: Buffer) {
  const found = [];
  for await (const { place, text } of passages(bytes)) found.push(`${place}: ${text}`);
  return found;
}

test('an .odt keeps its powers and comments', async () => {
  const comment = '<office:annotation><text:p>Sure?</text:p></office:annotation>';
  const text = openDocument(
    'text',
    `<text:p>10<text:span text:style-name="up">6</text:span> 个${comment}</text:p>`,
  );
  expect(await placesIn(text)).toEqual(['paragraph 1: 10⁶ 个[Comment: Sure?]']);
});

test('an .ods gives addresses, marks a hidden sheet and says that formulas are left out', async () => {
  const row =
    '<table:table-row><table:table-cell/><table:table-cell office:value-type="string"><text:p>Tea</text:p></table:table-cell></table:table-row>';
  const book = openDocument(
    'spreadsheet',
    `<table:table table:name="New">${row}</table:table><table:table table:name="Old" table:style-name="off"><table:table-row/>${row}</table:table>`,
  );

  expect(await placesIn(book)).toEqual(['New!B1: Tea', 'Old!B2: Tea']);
  const lines = (await read(book, {})).split('\n');
  expect(lines[0]).toContain('Left out: formulas');
  expect(lines[1]).toContain('Sheet Old, hidden starts at line 5');
  expect(lines[4]).toBe('[Sheet Old, hidden]');
});

test('an .odp counts its slides, empty ones too', async () => {
  const slides =
    '<draw:page/><draw:page><draw:frame><draw:text-box><text:p>End</text:p></draw:text-box></draw:frame></draw:page>';
  expect(await placesIn(openDocument('presentation', slides))).toEqual(['slide 2: End']);
});

test('an encrypted OpenDocument file is named as such', async () => {
  await expect(read(openDocument('text', '', '<encryption-data/>'), {})).rejects.toThrow('is encrypted');
});

test.skipIf(missingPrograms('soffice'))(
  'a .doc tells deleted, hidden, struck and raised text from plain',
  async () => {
    const rtf = String.raw`{\rtf1{\*\revtbl{Unknown;}{Ann;}}In {\deleted\revauthdel1 30}90 days, {\strike 5}10{\super 6}{\v secret}\par}`;
    const made = await convertAll({ 'a.rtf': Buffer.from(rtf) }, 'doc');
    expect(await placesIn(made['a.rtf'])).toEqual([
      'paragraph 1: In [deleted: 30]90 days, ~~5~~10⁶[hidden: secret]',
    ]);
  },
  30_000,
);
