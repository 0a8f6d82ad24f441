import { startModelServer } from '../support/model-server';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('a spending limit that needs a price', async ({ launchDesktop, scratch }) => {
  test.setTimeout(150_000);
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\nmaxCost: 5\n' });
  const { app, page } = await launchDesktop();

  await partsOf(page).send('Plan my week');
  await expect(page.getByRole('alert')).toContainText('needs the price');
  await cameraFor(app, page, 'en')('price-form');
});

test('a local server with too small a window', async ({ launchDesktop }) => {
  test.setTimeout(200_000);
  const server = await startModelServer({ local: { kind: 'lmStudio', window: 4096 }, models: ['open-8b'] });
  const { app, page } = await launchDesktop({ isBare: true, env: { CAIRN_NO_CATALOG_REFRESH: '' } });
  const { button } = partsOf(page);
  const shoot = cameraFor(app, page, 'en');

  await page.getByRole('radio', { name: 'LM Studio' }).check();
  await page.getByLabel('Base URL').fill(server.url);
  await button('Test').click();
  await expect(page.getByRole('note')).toContainText('Context Length');
  await shoot('small-window-first-run');

  await page.locator('.form-buttons [type=submit]').click();
  await button('Settings').click();
  await expect(page.getByRole('dialog')).toContainText('Context Length');
  await shoot('small-window-settings');
  await server.close();
});
