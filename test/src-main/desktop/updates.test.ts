import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sayIn } from '../../../resources/translations';
import { runningWork } from '../../../src-main/desktop/running-work';
import { replaceAppImage } from '../../../src-main/desktop/updates/install';
import { startEngine } from '../../support/engine';
import { latch } from '../../support/latch';
import { makeScratch, writeFiles } from '../../support/scratch';

const importing = vi.hoisted(() => ({ ended: Promise.resolve() as Promise<unknown> }));
vi.mock('../../../core/features/import/run-import', async (original) => ({
  ...(await original<object>()),
  runImport: () => importing.ended,
}));

test('an AppImage stays as it was unless the new one is whole and nothing has begun meanwhile', async () => {
  const { root, remove } = makeScratch();
  onTestFinished(remove);
  writeFiles(root, { 'apps/Cairn-1.0.0.AppImage': 'old', download: 'new' });
  const [image, download] = [join(root, 'apps/Cairn-1.0.0.AppImage'), join(root, 'download')];
  const apps = () =>
    readdirSync(join(root, 'apps')).map((name) => readFileSync(join(root, 'apps', name), 'utf8'));

  await expect(replaceAppImage(image, join(root, 'gone'), async () => {})).rejects.toThrow('ENOENT');
  await expect(replaceAppImage(image, download, () => Promise.reject(new Error('Busy')))).rejects.toThrow(
    'Busy',
  );
  expect(apps()).toEqual(['old']);

  await replaceAppImage(image, download, async () => {});
  expect([apps(), readFileSync(image, 'utf8')]).toEqual([['new'], 'new']);
});

test('an import counts as work that a quit or a restart would stop, until it ends', async () => {
  const { engine } = await startEngine();
  const [held, told] = [latch(), latch()];
  importing.ended = held.opened;
  await engine.call('import.start', { agents: ['claude'], providers: [] });

  const lines = await runningWork(engine, sayIn('en'), told.open).finally(held.open);
  expect(lines).toEqual([expect.stringContaining('An import will be stopped')]);
  await told.opened;
  expect(await runningWork(engine, sayIn('en'))).toEqual([]);
});
