import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { seriousViolations } from './support/accessibility';
import { expect, test } from './support/fixtures';

const CHART =
  '```chart\n{type: column, title: 销售额, categories: [上海, 北京], series: [{name: Q3, values: [420, 310]}]}\n```';
const REPORT = `# 第三季度报告\n\n## Sales\n\nSales rose by 8% in the third quarter, most of all in the two new shops.\n\n${CHART}\n\n## Costs\n\n| Item | Cost |\n|---|--:|\n| Rent | 900 |\n| Tea | 150 |`;

const call = (name: string, file_path: string, args: object) => ({ name, args: { file_path, ...args } });
const MAKE = [
  call('write_file', 'report.docx', { content: REPORT }),
  call('write_file', 'deck.pptx', {
    content: `# 第三季度\n\nSales and plans\n\n---\n\n## 上海领先\n\n${CHART}`,
  }),
  call('write_file', 'sales.xlsx', { content: '城市,Sales\n上海,420\n北京,310\nTotal,=SUM(B2:B3)' }),
];
const EDIT = [
  call('edit_file', 'report.docx', { old_string: '8%', new_string: '12%' }),
  call('edit_file', 'report.docx', { old_string: '900', new_string: '950' }),
  {
    name: 'use_tool',
    args: {
      name: 'edit_sheet',
      arguments: {
        file_path: 'sales.xlsx',
        changes: [
          { action: 'set', range: 'B2', value: 480 },
          { action: 'add_chart', type: 'column', range: 'A1:B3', at: 'A6' },
        ],
      },
    },
  },
];

/** Photographs documents: in the desktop app in English, and on a phone in Chinese. */
async function tour(page, language, { scratch, model }, schemes) {
  const t = (key, values?) => translate(language, phrase(key, values));
  const button = (key) => page.getByRole('button', { name: t(key), exact: true });
  const shoot = async (name: string) => {
    for (const colorScheme of schemes) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
      expect.soft(await seriousViolations(page), name).toEqual([]);
      await page.screenshot({
        path: join(process.env.CAIRN_SCREENSHOTS, `${name}-${language}-${colorScheme}.png`),
      });
    }
  };
  const ask = async (text: string, calls) => {
    model.play({ calls }, { text: `${text}: done.` });
    await page.locator('#message').fill(text);
    await button('action.send').click();
  };

  await button('folder.choose').click();
  await page.getByLabel(t('folder.path')).fill(scratch.project);
  await button('folder.use').click();
  await shoot('ideas');
  await ask('Make', MAKE);
  await page.getByText('Make: done.').waitFor();
  await ask('Edit', EDIT);
  await page.getByText('Edit: done.').waitFor();
  await shoot('chat');

  for (const name of ['sales.xlsx', 'deck.pptx', 'report.docx']) {
    await page.keyboard.press('Control+p');
    await page.getByRole('combobox', { name: t('tree.search') }).fill(name);
    await page.keyboard.press('Enter');
    await page.locator(`.viewer-office[data-kind=${name.slice(-4)}][aria-busy=false]`).waitFor();
    await shoot(name.slice(-4));
  }

  await button('past.choose').click();
  await page.getByRole('menuitemradio').last().click();
  await expect(page.locator('.viewer-office[aria-busy=false]')).toHaveCount(2);
  await button('documents.asText').last().click();
  await page.locator('.viewer-passages').waitFor();
  await shoot('past');

  await page.getByRole('tab', { name: t('changes.title'), exact: true }).click();
  await button('changes.session').click();
  await page.getByRole('menuitemradio').nth(1).click();
  for (const name of [/sales\.xlsx/, /report\.docx/])
    await page.locator('.changes-list').getByRole('button', { name }).first().click();
  await expect(page.locator('.review-diff')).toHaveCount(2);
  await shoot('changes');
}

test.beforeEach(({ scratch }) => {
  test.setTimeout(120_000);
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n' });
});

test('documents in the desktop app', async ({ launchDesktop, scratch, model }) => {
  await tour((await launchDesktop()).page, 'en', { scratch, model }, ['light', 'dark']);
});

test('documents on a phone', async ({ launchDaemon, openOnPhone, scratch, model }) => {
  const page = await openOnPhone((await launchDaemon()).url);
  await page.addInitScript(() => Object.defineProperty(navigator, 'language', { value: 'zh-CN' }));
  await page.reload();
  await tour(page, 'zh', { scratch, model }, ['light']);
});
