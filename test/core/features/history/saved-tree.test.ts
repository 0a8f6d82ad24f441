import { expect, test } from 'vitest';
import { loadTree } from '../../../../core/features/history/snapshot/saved-tree';
import { Tree } from '../../../../core/features/history/snapshot/tree';

test('a tree is left empty if a page goes while it is being loaded', async () => {
  const row = (route: string, kind: string) => [route, kind, 0o700, 1, 1, 1, 1, 1, 1, '', ''];
  const pages = {
    first: { rows: [row('', 'folder'), row('a.txt', 'file')] },
    last: { previous: 'first', rows: [row('b.txt', 'file')] },
  };
  const tree = new Tree('/project');
  const store = {
    objectsOf: (hash: string) => [hash],
    get: async (hash: string) => (tree.count > 0 ? undefined : Buffer.from(JSON.stringify(pages[hash]))),
  };

  expect(await loadTree(tree, store as never, 'last')).toBeUndefined();
  expect([tree.top, tree.count, tree.uncopied.size]).toEqual([undefined, 0, 0]);
});
