import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';
import { allowPreview, BAKERY, previewedIn } from './support/preview';

/** Photographs the preview. */
for (const language of ['en', 'zh'] as const) {
  test(`preview screens in ${language}`, async ({ launchDesktop, scratch, model }) => {
    test.setTimeout(200_000);
    const font =
      '<link rel="stylesheet" href="https://fonts.example.test/serif.css"><img alt="" src="logo.png">';
    writeFiles(scratch.project, { ...BAKERY, 'index.html': BAKERY['index.html'] + font });
    writeFiles(scratch.home, {
      'config.yaml': 'detectLocalServers: false\npermissions: { mode: edits }\n',
      'desktop.json': JSON.stringify({ version: 1, preferences: { language } }),
    });

    const { app, page } = await launchDesktop();
    const t = (key, values?) => translate(language, phrase(key, values));
    const button = (key, values?) => page.getByRole('button', { name: t(key, values), exact: true });
    const shoot = cameraFor(app, page, language);
    const shown = previewedIn(page);

    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await button('folder.use').click();
    model.play({ text: 'The page is index.html.' });
    await page.locator('#message').fill('Where is the page?');
    await button('action.send').click();
    await expect(page.getByText('The page is')).toBeVisible();
    if (!(await page.locator('.workbench').isVisible())) await page.keyboard.press('Control+j');
    await page.getByRole('tab', { name: t('preview.title') }).click();
    await expect(page.getByRole('button', { name: 'about.html' })).toBeVisible();
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `preview-start-${language}.png`) });

    await page.locator('.preview-start').getByRole('button', { name: 'index.html' }).click();
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `preview-question-${language}.png`) });
    await allowPreview(page);
    await shown.getByRole('button').click();
    await page.locator('.preview-console').getByRole('button').first().click();
    await button('preview.comment').click();
    await expect(shown.locator('cairn-outline')).toBeAttached();
    await shown.getByRole('button').click();
    await expect(page.getByAltText(t('preview.picture'))).toBeVisible();
    await page.keyboard.type('Make it green');
    await shoot('preview-comment');

    const edit = { file_path: 'style.css', old_string: 'rgb(122, 74, 33)', new_string: '#2f7d46' };
    model.play(
      { calls: [{ name: 'read_file', args: { file_path: 'style.css' } }] },
      { calls: [{ name: 'edit_file', args: edit }] },
      { text: 'It is green.' },
    );
    await button('preview.sendComment').click();
    await expect(page.getByText('It is green.')).toBeVisible();
    await button('preview.pageData').click();
    await page.locator('.preview-console').getByRole('button').first().click();
    await button('preview.size').click();
    await page.getByRole('menuitemradio', { name: t('preview.size.phone') }).click();
    await button('past.choose').click();
    await page.getByRole('menuitemradio', { name: t('past.afterTurn', { turn: 1 }) }).click();
    await expect(page.locator('.preview-notice')).toHaveCount(2);
    await shoot('preview-past');
  });
}
