import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { chinesePdf, pdf, pdfLines } from '../support/documents';
import { writeFiles } from '../support/scratch';
import { seriousViolations } from './support/accessibility';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';

const many = (length: number, make: (index: number) => string) =>
  Array.from({ length }, (_, index) => make(index));

const FILES = {
  'README.md':
    '# Shop\n\nPrices are in **cents**. See `src/cart.js`.\n\n- Tea\n- Jam\n\n| Item | Price |\n|---|--:|\n| Tea | 150 |\n',
  'sales.csv': `Sales of the third quarter, all shops\n\nItem;Shop;Count;Price\n${many(200, (n) => `Tea ${n};上海;${n * 7};1,50`).join('\n')}`,
  'report.pdf': pdf(
    many(12, (n) => pdfLines(`Page ${n + 1}`, 'Sales rose by a tenth in the third quarter.')),
  ),
  'chinese.pdf': chinesePdf('季度报告'),
  'icon.svg': readFileSync('resources/icons/icon.svg'),
  'archive.zip': Buffer.alloc(4000),
  'server.log': many(60_000, (n) => `12:00:00 GET /orders/${n} 200`).join('\n'),
};

const change = (old_string: string, new_string: string) => ({
  name: 'edit_file',
  args: { file_path: 'src/cart.js', old_string, new_string },
});

/** Photographs the Files pane: in the desktop app in English, and on a phone in Chinese. */
async function tour(page, language, { scratch, model }, shoot: (name: string) => Promise<unknown>) {
  const t = (key, values?) => translate(language, phrase(key, values));
  const button = (key) => page.getByRole('button', { name: t(key), exact: true });
  const open = async (name: string, sign: string) => {
    await page.keyboard.press('Control+p');
    await page.getByRole('combobox', { name: t('tree.search') }).fill(name);
    await page.keyboard.press('Enter');
    await page.locator(sign).first().waitFor();
  };
  const ask = async (text: string, ...calls) => {
    model.play({ calls }, { text: `${text}: done.` });
    await page.locator('#message').fill(text);
    await button('action.send').click();
    await expect(page.getByText(`${text}: done.`)).toBeVisible();
  };

  await button('folder.choose').click();
  await page.getByLabel(t('folder.path')).fill(scratch.project);
  await button('folder.use').click();
  await ask('Count', change('item.price', 'item.price * item.count'), {
    name: 'write_file',
    args: { file_path: 'src/index.html', content: '<h1>Shop</h1>\n' },
  });
  await ask('Rename', change('item.count', 'item.quantity'));

  await open('src', '.tree-mark[data-mark=added]');
  await shoot('tree');
  await open('cart.js:2', '.cm-line span');
  await page.locator('.cm-content').press('Shift+End');
  await page.keyboard.press('Control+f');
  await shoot('code');
  await page.keyboard.press('Escape');

  await button('past.choose').click();
  await page.getByRole('menuitemradio').last().click();
  await expect(page.locator('.cm-content')).toHaveCount(2);
  await shoot('past');
  await button('past.onlyToday').click();

  await page.locator('.cm-content').press('Control+End');
  await page.keyboard.insertText('// Mine');
  writeFiles(scratch.project, { 'src/cart.js': 'export const total = () => 0;\n' });
  await button('edit.combine').waitFor();
  await shoot('conflict');

  await open('sales', '[role=gridcell]');
  await page.getByRole('gridcell', { name: 'Tea 1', exact: true }).click();
  await page.getByRole('gridcell', { name: '21', exact: true }).click({ modifiers: ['Shift'] });
  await shoot('csv');

  for (const [name, sign] of [
    ['README', '.viewer-prose h1'],
    ['report', '.pdf-text span'],
    ['chinese', '.pdf-text :text("季度")'],
    ['icon', '.viewer-image img'],
    ['archive', '.files-note button'],
    ['server.log:45000', '.viewer-foot input'],
  ]) {
    await open(name, sign);
    await shoot(name.replace(/\W.*/, ''));
  }
}

test.beforeEach(({ scratch }) => {
  test.setTimeout(240_000);
  writeFiles(scratch.project, FILES);
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n' });
});

test('the Files pane in the desktop app', async ({ launchDesktop, scratch, model }) => {
  const { app, page } = await launchDesktop();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1440, 900));
  await tour(page, 'en', { scratch, model }, cameraFor(app, page, 'en'));
});

test('the Files pane on a phone', async ({ launchDaemon, openOnPhone, scratch, model }) => {
  const page = await openOnPhone((await launchDaemon()).url);
  await page.addInitScript(() => Object.defineProperty(navigator, 'language', { value: 'zh-CN' }));
  await page.reload();

  await tour(page, 'zh', { scratch, model }, async (name) => {
    expect.soft(await seriousViolations(page), name).toEqual([]);
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `${name}-zh-phone.png`) });
  });
});
