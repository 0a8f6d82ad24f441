import { phrase, translate } from '../../resources/translations';
import { makeRepository } from '../support/git';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';
import { fixTheCart } from './support/shop';

/** Photographs the screens of review and daily use. */
const TASKS = { en: 'Fix the cart test', zh: '修复购物车 cart 测试' };

for (const language of ['en', 'zh'] as const) {
  test(`review screens in ${language}`, async ({ launchDesktop, scratch, model }) => {
    test.setTimeout(150_000);
    makeRepository(scratch.project);
    writeFiles(scratch.home, {
      'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n',
      'desktop.json': JSON.stringify({ version: 1, preferences: { language } }),
    });

    const { app, page } = await launchDesktop();
    const t = (key, values?) => translate(language, phrase(key, values));
    const button = (key, values?) => page.getByRole('button', { name: t(key, values), exact: true });
    const message = page.locator('#message');
    const escape = () => page.keyboard.press('Escape');

    const shoot = cameraFor(app, page, language);

    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await button('folder.use').click();
    await page.getByLabel(t('worktree.choose')).check();
    await shoot('tip-and-worktree');

    const replies = fixTheCart(language);
    const { todos } = replies[3].calls[0].args as any;
    todos[2].verified_by = 'node test/cart.test.js';
    model.play(...replies);
    await message.fill(TASKS[language]);
    await button('action.send').click();
    await expect(button('rewind.action.regenerate')).toBeVisible();
    await page.locator('.timeline-row', { hasText: 'edit_file' }).click();
    await shoot('todos-and-trajectory');
    await page.getByRole('button', { name: t('request.show') }).click();
    await shoot('request');
    await escape();

    await page.getByRole('tab', { name: t('changes.title') }).click();
    await page.getByRole('button', { name: new RegExp(`^${t('changes.modified')}`) }).click();
    await message.fill('@cart');
    await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(2);
    await shoot('changes-and-mentions');
    await page.keyboard.press('Control+f');
    await page.keyboard.type('total');
    await message.fill('/');
    await shoot('find-and-commands');
    await message.fill('');
    await button('changes.widen', { name: 'src/cart.js' }).click();
    await shoot('wide-diff');
    await escape();

    await button('rewind.actions').click();
    await page.getByRole('menuitem', { name: t('rewind.action.edit') }).click();
    await page.keyboard.press('Control+Shift+F');
    await page.keyboard.type('total');
    await expect(page.getByText(t('search.count', { count: 1 }))).toBeVisible();
    await shoot('editor-and-search');

    await page.keyboard.press('Control+/');
    await shoot('shortcuts');
    await escape();
    await page.keyboard.press('Control+k');
    await shoot('palette');
    await page.keyboard.type('rewind\n');
    await expect(button('rewind.confirm.rewind')).toBeEnabled();
    await shoot('rewind');
    await button('rewind.confirm.rewind').click();
    await button('rewind.undo').click();
    await expect(button('rewind.undo')).toBeHidden();
    await expect(message).toBeFocused();

    await button('worktree.title').click();
    await expect(button('worktree.merge', { name: 'main' })).toBeEnabled();
    await shoot('merge');
    await button('worktree.remove.ask').click();
    await shoot('remove-worktree');
    await button('worktree.remove.anyway').click();
    await expect(button('worktree.kept.copy')).toBeVisible();
    await page.screenshot({ path: `${process.env.CAIRN_SCREENSHOTS}/worktree-removed-${language}.png` });
  });
}
