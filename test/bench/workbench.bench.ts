import { linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../e2e/support/fixtures';
import { partsOf } from '../e2e/support/window';
import { stallMeter } from './main-stalls';

const MB = 2 ** 20;
const FILES = 100_000;
const LINE = '2026-01-01 12:00:00 GET /orders/1234 answered 200 in 12 ms, "ok"\n';

/** Hard links are quick to make, and a listing cannot tell them from other files. */
function fill(folder: string, count: number) {
  mkdirSync(folder, { recursive: true });
  let first = '';

  for (let index = 0; index < count; index++) {
    const path = join(folder, `IMG_${index}.txt`);
    if (index % 1000 === 0) writeFileSync((first = path), 'x');
    else linkSync(first, path);
  }
}

test('opening large folders and files', async ({ launchDesktop, scratch, model }) => {
  const { project } = scratch;
  fill(join(project, 'flat'), FILES);
  for (let index = 0; index < 100; index++) fill(join(project, `nested/album${index}`), FILES / 100);
  writeFileSync(join(project, 'lines.log'), Buffer.alloc(50 * MB, LINE));
  writeFileSync(join(project, 'one-line.json'), Buffer.alloc(50 * MB, '{"id":1234,"ok":true},'));
  writeFileSync(join(project, 'table.csv'), Buffer.alloc(50 * MB, '1234,Green tea,"1,50",2026-01-01\n'));

  const { app, page } = await launchDesktop();
  const { chooseFolder, send, chat, showPane, button } = partsOf(page);
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1440, 900));
  model.play({ text: 'Ready.' });
  await chooseFolder(project);
  await send('Hello');
  await expect(chat).toContainText('Ready.');

  const measure = await stallMeter(app, page);
  const row = (name: string) => page.locator(`.file-tree [title="${name}"]`);
  const click = async (name: string, sign: string) => {
    await row(name).click();
    await page.locator(sign).first().waitFor();
  };

  await measure('The pane, at its first use', () => showPane('Files').then(() => row('flat').waitFor()));
  await measure('100,000 files in 100 folders', async () => {
    await click('nested', '[title=album0]');
    await click('album0', '[title="IMG_0.txt"]');
  });
  await button('Collapse all folders').click();
  await measure('100,000 files in one folder', () => click('flat', '[title="IMG_0.txt"]'));
  await measure('A new file among them', async () => {
    writeFileSync(join(project, 'flat/A.txt'), '');
    await row('A.txt').waitFor();
  });
  await button('Collapse all folders').click();

  await measure('50 MB of lines', () => click('lines.log', '.cm-line:has-text("GET")'));
  await measure('Its last part', async () => {
    await page.locator('.viewer-foot input').fill('200');
    await page.keyboard.press('Enter');
    await page.locator('.viewer-foot button:last-child:disabled').waitFor();
  });
  await measure('50 MB in one line', () => click('one-line.json', '.cm-line:has-text("true")'));
  await measure('50 MB of CSV', () => click('table.csv', '[role=gridcell]'));
  await measure('Going to a file among all these', async () => {
    await page.keyboard.press('Control+p');
    await page.keyboard.insertText('album77/IMG_777');
    await page.locator('.sheet .option:has-text("album77/")').first().waitFor();
  });
});
