import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PDFDocument } from '@cantoo/pdf-lib';
import { expect, test, vi } from 'vitest';
import { printableOf } from '../../../core/documents/pdf/make/page';
import { OfficeFile } from '../../../core/documents/office/office-file';
import type { Host } from '../../../core/engine';
import { pdf, pdfLines } from '../../support/documents';
import { startEngine } from '../../support/engine';
import { findProgram, missingPrograms } from '../../support/programs';

const [one, two] = [pdf([pdfLines('One')]), pdf([pdfLines('Two')])];

test('edit_pdf reads its sources through the gate, and asks before it replaces another file', async () => {
  const { call, project } = await startEngine({
    mode: 'edits',
    config: 'permissions:\n  deny: ["Read(private.pdf)"]\n',
    files: { 'a.pdf': one, 'b.pdf': two, 'private.pdf': two },
  });
  const merge = (file_path: string, ...paths: string[]) =>
    call('edit_pdf', { file_path, from: paths.map((path) => ({ path })) });

  expect((await merge('both.pdf', 'a.pdf', 'b.pdf')).output).toBe(
    'Created both.pdf (+2 -0 passages).\nPages: 2.',
  );
  expect(await merge('leak.pdf', 'private.pdf')).toMatchObject({ outcome: 'denied' });
  expect(await merge('b.pdf', 'a.pdf')).toMatchObject({ outcome: 'denied' });
  expect(readFileSync(join(project, 'b.pdf'))).toEqual(two);
  expect(await merge('b.pdf', 'b.pdf', 'a.pdf')).toMatchObject({ outcome: 'ok' });
});

test('a PDF is printed once for its approval and its run', async () => {
  const printPage = vi.fn<Host['printPage']>(async () => one);
  const approve = vi.fn<Host['approve']>(async () => ({ decision: 'allow' }));
  const { call, project } = await startEngine({ host: { printPage, approve } });

  await call('write_file', { file_path: 'a.pdf', content: '# One' });
  expect((await PDFDocument.load(readFileSync(join(project, 'a.pdf')))).getTitle()).toBe('One');
  expect([approve.mock.calls.length, printPage.mock.calls.length]).toEqual([1, 1]);
});

test('with no browser, a .docx is offered', async () => {
  const { call, project } = await startEngine({ mode: 'edits', config: 'browser:\n  path: /no/browser\n' });
  expect((await call('write_file', { file_path: 'a.pdf', content: 'x' })).output).toContain(
    'Offer the user a .docx',
  );
  expect(existsSync(join(project, 'a.pdf'))).toBe(false);
});

test.skipIf(missingPrograms('chromium'))(
  'an installed browser prints, and a character with no font is refused',
  async () => {
    const { call, project } = await startEngine({
      mode: 'edits',
      config: `browser:\n  path: ${findProgram('chromium')}\n`,
    });
    const chart =
      '```chart\n{type: pie, categories: [Tea, Jam], series: [{name: Sold, values: [1, 3]}]}\n```';
    await call('write_file', { file_path: 'a.pdf', content: `# Sales\n\n<script>x</script>\n\n${chart}` });

    expect((await PDFDocument.load(readFileSync(join(project, 'a.pdf')))).getTitle()).toBe('Sales');
    expect((await call('read_file', { file_path: 'a.pdf' })).output).toMatch(
      /<script>x<\/script>.*25%.*75%.*1 \/ 1/s,
    );
    // No character has this number.
    expect((await call('write_file', { file_path: 'b.pdf', content: 'a \u{50000}' })).output).toContain(
      'has no font',
    );
  },
  30_000,
);

test('a PDF takes the page, font and colour of a .docx, and of nothing else', async () => {
  const word = OfficeFile.blank();
  word.put('d.xml', '<document><body><sectPr><pgSz w="15840" h="12240"/></sectPr></body></document>');
  word.put(
    's.xml',
    '<styles><style><name val="heading 1"/><rPr><rFonts ascii="Georgia&quot;}"/><color val="AA0000"/></rPr></style></styles>',
  );
  word.relate('', 'officeDocument', 'd.xml');
  word.relate('d.xml', 'styles', 's.xml');
  const draft = { content: '# Hi', images: new Map() };

  const { html, paper } = await printableOf({ ...draft, style: word.save() });
  expect(paper).toMatchObject({ width: 11, height: 8.5 });
  expect(html).toMatch(/font-family: "Georgia", .*h1 \{[^}]*color: #AA0000/s);
  await expect(printableOf({ ...draft, style: one })).rejects.toThrow('only from a .docx');
});
