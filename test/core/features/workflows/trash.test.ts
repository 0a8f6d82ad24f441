import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusalOf, startEngine } from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';

const PATH = '.cairn/workflows/broken.yml';

test('a deleted workflow comes back as it was, and never over a newer file', async () => {
  const { engine, project: folder } = await startEngine({ files: { [PATH]: '# Mine\nnodes: [' } });
  const id = await engine.call('workflow.delete', { folder, owner: 'project', name: 'broken' });
  expect((await engine.call('workflow.list', { folder })).map(({ name }) => name)).not.toContain('broken');

  const restore = () => engine.call('workflow.restore', { folder, owner: 'project', id });
  writeFiles(folder, { [PATH]: 'title: Newer' });
  expect((await refusalOf(restore())).key).toBe('library.inTheWay');
  expect(readFileSync(join(folder, PATH), 'utf8')).toBe('title: Newer');

  rmSync(join(folder, PATH));
  await restore();
  expect(readFileSync(join(folder, PATH), 'utf8')).toBe('# Mine\nnodes: [');
  expect((await refusalOf(restore())).key).toBe('library.notInTrash');
});
