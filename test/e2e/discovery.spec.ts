import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, makeRepository } from '../support/git';
import { writeFiles } from '../support/scratch';
import { fixesThePrice, PRICE } from './support/discovery';
import { expect, test } from './support/fixtures';

test('discovery is turned on, runs, shows its diff and a conflict, and is applied', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  writeFiles(scratch.project, { 'price.js': PRICE });
  writeFiles(scratch.home, {
    'config.yaml': 'detectLocalServers: false\nmodels: {test-model: {price: {input: 1, output: 1}}}',
  });
  makeRepository(scratch.project);
  model.play(...fixesThePrice());
  const price = () => readFileSync(join(scratch.project, 'price.js'), 'utf8');

  const { app, page } = await launchDesktop();
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  await app.evaluate(({ Notification, powerMonitor }) => {
    powerMonitor.getSystemIdleTime = () => 0;
    Notification.isSupported = () => true;
    Notification.prototype.show = function show() {
      (globalThis.shown ??= []).push(`${this.title}: ${this.body}`);
    };
  });

  await button('Automations').click();
  await page.getByRole('tab', { name: 'Discovery' }).click();
  await button('Add project').click();
  await button('Choose a folder').click();
  await page.getByLabel('Folder path').fill(scratch.project);
  await page.keyboard.press('Enter');
  await expect(button('Choose a folder')).toBeHidden();
  await button('Turn on').click();
  await expect(page.getByText('Waiting until you have been away')).toBeVisible();

  await button('Run now').click();
  const report = page.getByRole('article', { name: 'Count quantities in the total' });
  await expect(report.locator('.line-added')).toContainText('item.price * item.quantity');
  await expect(report).toContainText('npm test');
  await expect(page.getByRole('tab', { name: 'Discovery 1' })).toBeVisible();
  expect(await app.evaluate(() => globalThis.shown)).toEqual([
    'Count quantities in the total: A change is ready for you to review.',
  ]);
  expect(price()).toBe(PRICE);

  writeFiles(scratch.project, { 'price.js': PRICE.replace('item.price', 'item.cost') });
  await button('Apply').click();
  await expect(report.getByRole('listitem')).toHaveText('price.js has other changes in the same place');
  expect(price()).toBe(PRICE.replace('item.price', 'item.cost'));

  writeFiles(scratch.project, { 'price.js': `// Mine\n${PRICE}` });
  await button('Apply').click();
  await expect(report.getByRole('button', { name: 'Undo' })).toBeVisible();
  expect(price()).toBe(`// Mine\n${PRICE.replace('item.price', 'item.price * item.quantity')}`);
  expect(git(scratch.project, 'branch')).toBe('* main');
});
