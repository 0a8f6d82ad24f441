import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runJob } from '../../core/documents/run-job';
import { pdf, pdfLines } from '../support/documents';
import { startEngine } from '../support/engine';
import { many } from '../support/limits';
import { writeFiles } from '../support/scratch';
import { median, report, timed } from './figures';

const DOCUMENTS = 500;

test('grep on 500 documents, the first time and again', async () => {
  const { project, call } = await startEngine();
  const lines = many(200, (n) => `Clause ${n} says that the rent is due on the first day of each month.`);
  const make = async (format, content: string) =>
    (await runJob('make', { format, content, images: new Map() })).bytes;
  const kinds = Object.entries({
    docx: await make('word', lines.join('\n\n')),
    xlsx: await make('excel', lines.map((line, n) => `${line},${n}`).join('\n')),
    pptx: await make('powerpoint', many(20, (n) => `## Part ${n}\n\n${lines[n * 10]}`).join('\n\n---\n\n')),
    pdf: pdf(many(10, (page) => pdfLines(...lines.slice(page * 20, page * 20 + 20)))),
  });

  for (let index = 0; index < DOCUMENTS; index++) {
    const [ending, bytes] = kinds[index % kinds.length];
    writeFiles(project, { [`folder-${index % 20}/${index}.${ending}`]: bytes });
  }
  // The text of a file that was written a moment ago is not kept.
  await setTimeout(2100);

  const grep = (pattern: string) => timed(() => call('grep', { pattern }));
  const first = await grep('absent');
  const again = async (pattern: string) =>
    median([await grep(pattern), await grep(pattern), await grep(pattern)]);
  const figures = {
    first,
    'a turn that searches nothing': await timed(() => call('grep', { pattern: 'a', glob: '*.none' })),
    'again, no match': await again('absent'),
    'again, 300 matches': await again('Clause 190 '),
  };
  report('grep on 500 documents, ms', figures);

  expect((await call('grep', { pattern: 'absent' })).output).toBe('No matches.');
}, 600_000);
