import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import { flatteningQuestion } from '../../../core/tools/made-documents';
import { pdf, pdfLines, word } from '../../support/documents';
import { startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';
import { docx, paragraph } from '../../support/word';

const patchOf = (...lines: string[]) => ({
  input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'),
});

/** The user says no to every question. */
async function started(files: Record<string, string | Buffer>) {
  const setup = await startEngine({ mode: 'edits', files });
  const { approvals } = setup.engine;
  approvals.on('asked', ({ id }) =>
    setImmediate(() => approvals.answer(id, { decision: 'deny', message: 'No' })),
  );
  return { ...setup, reasons: () => setup.events('call.asked').map(({ reason }) => reason.key) };
}

test('writing over a document asks, by any tool and under any name', async () => {
  const files = { 'a.docx': word(), 'b.docx': word(), paper: pdf([pdfLines('One')]), 'c.xls': 'a\tb\n' };
  const { calls, call, reasons, project } = await started(files);
  await calls(...Object.keys(files).map((file_path) => ({ name: 'read_file', args: { file_path } })));

  await call('write_file', { file_path: 'a.docx', content: 'New' });
  await call('apply_patch', patchOf('*** Add File: a.docx', '+New'));
  await call('apply_patch', patchOf('*** Add File: a.docx', '+New', '*** Add File: b.docx', '+New'));
  await call('write_file', { file_path: 'paper', content: 'New' });
  await call('write_file', { file_path: 'c.xls', content: 'Only text' });

  expect(reasons()).toEqual([
    'reason.flattens',
    'reason.flattens',
    'reason.flattensSeveral',
    'reason.flattens',
  ]);
  expect(readFileSync(join(project, 'a.docx'))).toEqual(files['a.docx']);
});

test('a document that Cairn made is replaced unasked, in any session, until someone changes it', async () => {
  const { call, reasons, project, home } = await started({});
  await call('write_file', { file_path: 'a.docx', content: 'One' });
  expect((await call('write_file', { file_path: 'a.docx', content: 'Two' })).output).toContain('Changed');
  expect(reasons()).toEqual([]);
  expect(flatteningQuestion(join(project, 'a.docx'), project, home)).toBeUndefined();

  // A workflow is not held back by a file that changed, so the question is all that stops it.
  writeFiles(project, { 'a.docx': word() });
  expect(flatteningQuestion(join(project, 'a.docx'), project, home)?.key).toBe('reason.flattens');
});

test('nothing from outside the folder goes into a document unasked', async () => {
  const { call, reasons, root, project } = await started({});
  const picture = await new Jimp({ width: 2, height: 2 }).getBuffer('image/png');
  writeFiles(root, { 'photo.png': picture, 'letter.docx': word() });
  symlinkSync(join(root, 'photo.png'), join(project, 'link.png'));

  for (const address of ['../photo.png', 'link.png'])
    expect((await call('write_file', { file_path: 'a.docx', content: `![](${address})` })).output).toContain(
      'outside the folder',
    );
  await call('write_file', { file_path: 'a.docx', content: 'Hello', style_from: '../letter.docx' });

  expect(reasons()).toEqual(['reason.readOutside']);
  expect(existsSync(join(project, 'a.docx'))).toBe(false);
});

test('a patch edits a document, and says if it is open elsewhere', async () => {
  const { call } = await started({
    'contract.docx': docx(paragraph('Pay 10') + paragraph('Signed')),
    '~$ntract.docx': 'Ann',
  });
  const update = (...lines: string[]) =>
    call('apply_patch', patchOf('*** Update File: contract.docx', ...lines));

  expect((await update('@@', '-Pay 10', '+Pay 20', '@@', ' Signed', '+Ann')).output).toContain(
    'contract.docx seems to be open',
  );
  expect((await update('@@', '-Signed', '+Void', '@@', '-Missing', '+x')).output).toContain(
    'No file was changed',
  );
  expect((await call('read_file', { file_path: 'contract.docx' })).output).toBe(
    '1|Pay 20\n2|\n3|Signed\n4|\n5|Ann',
  );
});
