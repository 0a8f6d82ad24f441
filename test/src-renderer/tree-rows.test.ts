import { expect, test } from 'vitest';
import { TreeRows } from '../../src-renderer/files/tree-rows';

test('the rows of expanded folders stand under them, and are found by path and by name', () => {
  const rows = new TreeRows(
    new Map(
      Object.entries({
        '': { names: ['a', 'b', 'c', 'x.txt'], folderCount: 3 },
        c: { names: [], folderCount: 0, note: { key: 'open.outside' } },
        a: { names: ['deep', 'x.md'], folderCount: 1 },
        'a/deep': { names: ['y'], folderCount: 0 },
        b: undefined,
        gone: { names: ['z'], folderCount: 0 },
      }),
    ),
  );
  const paths = Array.from({ length: rows.length }, (_, index) => rows.at(index).path);

  expect(paths).toEqual(['a', 'a/deep', 'a/deep/y', 'a/x.md', 'b', 'c', 'c/\0', 'x.txt']);
  expect([...paths, 'gone/z'].map((path) => rows.indexOf(path))).toEqual([...paths.keys(), -1]);
  expect([rows.at(1), rows.at(6)]).toMatchObject([
    { depth: 1, isFolder: true },
    { note: { key: 'open.outside' } },
  ]);
  expect([0, 4].map((first) => rows.find(first, (name) => name[0] === 'x').path)).toEqual([
    'a/x.md',
    'x.txt',
  ]);
});
