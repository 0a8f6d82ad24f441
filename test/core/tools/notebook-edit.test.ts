import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';

const output = { output_type: 'display_data', data: { 'text/plain': ['1'], 'image/png': 'AAAA' } };
const code = {
  cell_type: 'code',
  execution_count: 3,
  metadata: {},
  outputs: [output],
  source: ['x = "],\\"'],
};
const prose = { cell_type: 'markdown', metadata: {}, source: ['# 标题'] };

/** As Jupyter prints it on Windows, with a number that `JSON.stringify` would respell. */
const print = (cells: object[], minor = 4) =>
  `${JSON.stringify({ cells, metadata: { scale: 7 }, nbformat: 4, nbformat_minor: minor }, null, 1)}\n`
    .replace('"scale": 7', '"scale": 7.0')
    .replaceAll('\n', '\r\n');

async function withNotebook(text: string) {
  const { call, project } = await startEngine({ mode: 'edits', files: { 'a.ipynb': text } });
  return {
    read: async () => (await call('read_file', { file_path: 'a.ipynb' })).output,
    edit: async (args: object) => (await call('notebook_edit', { file_path: 'a.ipynb', ...args })).output,
    content: () => readFileSync(join(project, 'a.ipynb'), 'utf8'),
  };
}

test('a notebook is read as cells, and a damaged one as it is', async () => {
  expect(await (await withNotebook(print([code, prose]))).read()).toBe(
    '1|[Cell 1: code]\n2|x = "],\\"\n3|[Output]\n4|1\n5|[Not shown: image/png]\n6|[Cell 2: markdown]\n7|# 标题',
  );
  expect(await (await withNotebook('{"cells": [')).read()).toBe('1|{"cells": [');
});

const fresh = { ...code, execution_count: null, outputs: [], source: ['a\n', 'b'] };

test.each([
  [{ action: 'replace', cell: 1 }, [code, prose], [fresh, prose]],
  [{ action: 'replace', cell: 1, cell_type: 'markdown' }, [code], [{ ...prose, source: fresh.source }]],
  [{ action: 'insert', cell: 2 }, [code, prose], [code, fresh, prose]],
  [{ action: 'insert', cell: 2 }, [code], [code, fresh]],
  [{ action: 'insert', cell: 1 }, [], [fresh]],
  [{ action: 'delete', cell: 1 }, [code, prose], [prose]],
  [{ action: 'delete', cell: 2 }, [code, prose], [code]],
  [{ action: 'delete', cell: 1 }, [code], []],
])('%j changes one cell and keeps the formatting', async (args, before, after) => {
  const { read, edit, content } = await withNotebook(print(before));
  await read();
  await edit({ ...args, source: 'a\nb' });
  expect(content()).toBe(print(after));
});

test('a cell is changed only in a notebook that was read, and a new one gets an id if it needs one', async () => {
  const { read, edit, content } = await withNotebook(print([code], 5));
  expect(await edit({ action: 'delete', cell: 1 })).toContain('first');

  await read();
  expect(await edit({ action: 'delete', cell: 2 })).toContain('no cell 2');
  expect(await edit({ action: 'replace', cell: 1 })).toContain('give its source');
  await edit({ action: 'insert', cell: 1, source: '' });
  expect(JSON.parse(content()).cells).toMatchObject([{ id: expect.any(String) }, code]);
});
