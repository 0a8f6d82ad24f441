import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { fixTheCart, TASK } from './support/shop';

const TASKS = { en: TASK, zh: '购物车测试失败了，找出原因并修复。' };

// The picture at the top of each README.
for (const language of ['en', 'zh'] as const) {
  test(`a finished session in ${language}`, async ({ launchDesktop, scratch, model }) => {
    const folder = join(scratch.root, 'shop');
    renameSync(scratch.project, folder);
    writeFiles(scratch.home, {
      'config.yaml': 'models: { test-model: { price: { input: 3, output: 15 } } }\n',
      'desktop.json': JSON.stringify({
        version: 1,
        window: { x: 0, y: 0, width: 1280, height: 900, isMaximized: false },
        preferences: { theme: 'light', language, approvals: 'card' },
      }),
    });
    model.play(...fixTheCart(language).map((reply) => ({ ...reply, frameDelayMs: 25 })));

    const { page } = await launchDesktop();
    const t = (key) => translate(language, phrase(key));
    const button = (key) => page.getByRole('button', { name: t(key), exact: true });

    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(folder);
    await button('folder.use').click();
    await expect(page.getByTitle(folder)).toBeVisible();
    await page.locator('#message').fill(TASKS[language]);
    await button('action.send').click();

    for (const [index, answer] of ['approval.once', 'approval.once', 'approval.deny'].entries()) {
      await expect.poll(() => model.requests.length).toBe(index + 2);
      await button(answer).click();
    }
    await expect(button('action.stop')).toBeHidden();

    await page.locator('.timeline-row', { hasText: 'edit_file' }).click();
    await page.mouse.move(0, 0);
    // Pixels give no signal that they have been painted.
    await page.waitForTimeout(1000);
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `session-${language}.png`) });
  });
}
