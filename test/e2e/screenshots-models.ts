import { SOUND_MODEL } from '../support/model-check';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';

for (const [language, locale, settings, check] of [
  ['en', 'en-US', 'Settings', 'Check'],
  ['zh', 'zh-CN', '设置', '检查'],
]) {
  test(`the model check, in ${language}`, async ({ launchDesktop, model }) => {
    model.play(...SOUND_MODEL);
    const { app, page } = await launchDesktop({ locale });

    await page.getByRole('button', { name: settings }).click();
    await page.getByRole('button', { name: check, exact: true }).click();
    await expect(page.locator('.model-check li')).toHaveCount(7);
    await cameraFor(app, page, language)('model-check');
  });
}
