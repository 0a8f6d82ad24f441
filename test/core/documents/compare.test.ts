import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareDocuments } from '../../../core/documents/compare';
import { runJob } from '../../../core/documents/run-job';
import { diffPassages } from '../../../core/documents/worker/diff-passages';
import { placedLines, remarkOn } from '../../../resources/translations/document-diff';
import { pdf, pdfLines } from '../../support/documents';
import { startEngine } from '../../support/engine';

const paragraphs = (...texts: string[]) =>
  texts.map((text, index) => ({ place: `paragraph ${index + 1}`, text }));
const cells = (values: Record<string, string>) =>
  Object.entries(values).map(([address, text]) => ({ place: `Costs!${address}`, text }));

test('a new paragraph does not change those after it', () => {
  const diff = diffPassages(
    paragraphs('a', 'b', 'c', 'd', 'e', 'f'),
    paragraphs('new', 'a', 'b', 'c', 'd', 'E', 'f'),
    false,
  );

  expect(diff).toMatchObject({
    added: 2,
    removed: 1,
    hunks: [{ oldStart: 1 }, { oldStart: 4, newStart: 5 }],
  });
  expect(diff.hunks.map(placedLines)).toEqual([
    ['+paragraph 1: new', ' paragraph 2: a'],
    [' paragraph 5: d', '-paragraph 5: e', '+paragraph 6: E', ' paragraph 7: f'],
  ]);
});

test('a renamed heading does not change the paragraphs under it', () => {
  const section = (title: string) => [
    { place: `heading "${title}"`, text: title },
    { place: `paragraph 1 under "${title}"`, text: 'Pay monthly.' },
  ];
  expect(diffPassages(section('Fees'), section('Rent'), false)).toMatchObject({ added: 1, removed: 1 });
});

test('a new clause does not change those that it renumbers', async () => {
  const [before, after] = await Promise.all(
    ['1. Rent\n2. Term', '1. Parties\n2. Rent\n3. Term'].map((content) =>
      runJob('make', { format: 'word', content, images: new Map() }),
    ),
  );
  expect(await compareDocuments('a.docx', before.bytes, after.bytes)).toMatchObject({ added: 1, removed: 0 });
});

test('cells are compared by their address, so a value that moved is a change', () => {
  const diff = diffPassages(
    cells({ A1: 'Tea', B1: '5', A2: '7' }),
    cells({ A1: 'Tea', C1: '5', A2: '8' }),
    true,
  );

  expect(diff.hunks.flatMap(placedLines)).toEqual([
    ' Costs!A1: Tea',
    '-Costs!B1: 5',
    '+Costs!C1: 5',
    '-Costs!A2: 7',
    '+Costs!A2: 8',
  ]);
});

test('a long comparison is cut, and still counts every change', () => {
  const diff = diffPassages([], paragraphs(...Array<string>(1000).fill('x'.repeat(1000))), false);

  expect(diff.added).toBe(1000);
  expect(diff.omitted).toBeGreaterThan(500);
  expect(diff.hunks[0].lines.length + diff.omitted).toBe(1000);
});

test('Changes compares a report by paragraph, and finds the call that changed one', async () => {
  const { engine, session, project, call } = await startEngine({ mode: 'bypass' });
  await call('write_file', { file_path: 'a.docx', content: 'Rent is 900.\n\nPay monthly.' });
  const edit = await call('edit_file', { file_path: 'a.docx', old_string: '900', new_string: '950' });
  expect(edit.diff.hunks.flatMap(placedLines)).toEqual([
    '-paragraph 1: Rent is 900.',
    '+paragraph 1: Rent is 950.',
    ' paragraph 2: Pay monthly.',
  ]);

  const authorOf = (line: number) =>
    engine.call('changes.author', {
      id: session.id,
      turn: 0,
      path: join(project, 'a.docx'),
      side: 'new',
      line,
    });
  const [first, second] = [await authorOf(1), await authorOf(2)];
  expect(first).toMatchObject({ step: edit.step });
  expect(second).toHaveProperty('step');
  expect(second).not.toEqual(first);
});

test('it says when only the look changed, and when a version cannot be read', async () => {
  const [plain, broken] = [pdf([pdfLines('Rent')]), Buffer.from('%PDF-1.4 and no more')];
  const remark = async (before: Buffer, after: Buffer) =>
    remarkOn(await compareDocuments('a.pdf', before, after));

  expect(await remark(plain, pdf([`1 0 0 rg ${pdfLines('Rent')}`]))).toBe('documents.sameText');
  expect(await remark(plain, plain)).toBeUndefined();
  expect(await remark(broken, plain)).toBe('documents.oldUnread');
  expect(await remark(plain, broken)).toBe('documents.unread');
  expect(await compareDocuments('a.txt', Buffer.from('a'), Buffer.from('b'))).toBeUndefined();
});
