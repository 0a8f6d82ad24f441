import { expect, type Page } from '@playwright/test';
import { phrase, translate } from '../../../resources/translations';
import { makeRepository } from '../../support/git';
import type { ModelServer } from '../../support/model-server';
import { writeFiles } from '../../support/scratch';
import { allowPreview, previewedIn } from './preview';

const WORDS = {
  en: {
    task: 'Make a one-page site for my bakery, with the menu and an order button.',
    made: 'The page is ready, with the menu and an order button: [index.html](index.html).',
    comment: 'Make this green, like our shop door',
    fixed: 'The button is now green, in `style.css:9`.',
    subject: 'Add the bakery page',
    page: ['Millstone Bakery', 'Baked before dawn, ready by seven.', 'Order now'],
    menu: { Sourdough: '$8', 'Rye with caraway': '$7', 'Cardamom bun': '$4' },
  },
  zh: {
    task: '给我的面包店做一个单页网站，要有菜单和下单按钮。',
    made: '页面做好了，带菜单和下单按钮：[index.html](index.html)。',
    comment: '改成和店门一样的绿色',
    fixed: '按钮已改成绿色，见 `style.css:9`。',
    subject: '添加面包店页面',
    page: ['石磨面包坊', '天亮前烘焙，七点出炉。', '立即下单'],
    menu: { 酸种面包: '¥38', 黑麦面包: '¥32', 豆蔻卷: '¥16' },
  },
};

const STYLE = `body { margin: 0; padding: 40px 36px; background: #fbf6ee; color: #3b2a1a; font: 17px/1.5 Georgia, serif; }
h1 { margin: 0; font-size: 36px; }
p { margin: 4px 0 24px; color: #6f5b46; }
ul { margin: 0 0 28px; padding: 0; max-width: 440px; }
li { display: flex; justify-content: space-between; padding: 10px 0; border-bottom: 1px solid #e4d7c3; }

button {
  padding: 10px 24px; border: 0; border-radius: 6px; color: #fff; font: inherit;
  background: #7a4a21;
}
`;

/** A title would take one of the scripted replies. */
export const BAKERY_CONFIG =
  'detectLocalServers: false\npermissions: { mode: auto }\nmemory: { extract: false, summaries: false }\n';

/** A repository that has only its check. */
export function makeBakery(folder: string) {
  writeFiles(folder, { 'test.sh': 'grep -q "<button" index.html && echo "1 test passed"\n' });
  makeRepository(folder);
}

interface Job {
  page: Page;
  model: ModelServer;
  folder: string;
  language?: 'en' | 'zh';
  /** Called at each stage, for a picture. */
  onStage?: (name: string) => Promise<unknown>;
}

/** Ask for a page, see it, comment on it, watch the fix arrive, run the test in the terminal, and commit. */
export async function doBakeryJob({ page, model, folder, language = 'en', onStage }: Job) {
  const words = WORDS[language];
  const t = (key, values?) => translate(language, phrase(key, values));
  const button = (key, values?) => page.getByRole('button', { name: t(key, values), exact: true });
  const tab = (key) => page.getByRole('tab', { name: t(key), exact: true });
  const card = (turn: number) => page.getByRole('region', { name: t('card.title', { turn }) });
  const shown = previewedIn(page);

  const [name, motto, order] = words.page;
  const menu = Object.entries(words.menu).map(([item, price]) => `<li>${item} <b>${price}</b></li>`);
  const html = `<!doctype html>\n<html lang="${language}">\n<title>${name}</title>\n<link rel="stylesheet" href="style.css">
<h1>${name}</h1>\n<p>${motto}</p>\n<ul>\n${menu.join('\n')}\n</ul>\n<button>${order}</button>\n`;
  const write = (file_path: string, content: string) => ({
    name: 'write_file',
    args: { file_path, content },
  });
  const edit = { file_path: 'style.css', old_string: '#7a4a21', new_string: '#2f6b45' };
  model.play(
    {
      calls: [
        write('index.html', html),
        write('style.css', STYLE),
        { name: 'bash', args: { command: 'sh test.sh' } },
      ],
    },
    { text: words.made },
    { calls: [{ name: 'edit_file', args: edit }] },
    { text: words.fixed },
    { text: words.subject },
  );

  await button('folder.choose').click();
  await page.getByLabel(t('folder.path')).fill(folder);
  await button('folder.use').click();
  await expect(page.getByTitle(folder)).toBeVisible();
  await page.locator('#message').fill(words.task);
  await button('action.send').click();

  await card(1)
    .getByRole('button', { name: /index\.html/ })
    .click();
  await allowPreview(page);
  await expect(shown.getByRole('heading')).toHaveText(name);
  await button('preview.comment').click();
  await expect(shown.locator('cairn-outline')).toBeAttached();
  await shown.getByRole('button').click();
  await expect(page.getByAltText(t('preview.picture'))).toBeVisible();
  await page.keyboard.insertText(words.comment);
  await onStage?.('comment');

  await page.getByRole('textbox', { name: t('preview.commentLabel') }).press('Enter');
  await expect(shown.getByRole('button')).toHaveCSS('background-color', 'rgb(47, 107, 69)');
  await expect(card(2)).toContainText('style.css');
  await onStage?.('preview');

  await page.locator('.markdown').getByText('style.css:9').click();
  await expect(page.locator('.cm-content')).toContainText('#2f6b45');
  await onStage?.('files');

  await tab('terminal.title').click();
  await page.locator('.xterm-screen').click();
  await page.keyboard.type('sh test.sh\n');
  await expect(page.locator('.xterm-rows')).toContainText('1 test passed');
  await onStage?.('terminal');

  await button('git.branch', { name: 'main' }).click();
  await button('git.beginCommit').click();
  await expect(page.getByRole('textbox', { name: t('git.message') })).toHaveValue(words.subject);
  await onStage?.('commit');
  await button('git.commit', { count: 2 }).click();
  await expect(page.getByText(t('git.committed', { hash: '' }).trim())).toBeVisible();
}
