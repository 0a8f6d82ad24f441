import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { makeRepository } from '../support/git';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { fixesThePrice, PRICE } from './support/discovery';
import { expect, test } from './support/fixtures';

for (const language of ['en', 'zh'] as const) {
  test(`discovery screens in ${language}`, async ({ launchDesktop, scratch, model }) => {
    test.setTimeout(150_000);
    writeFiles(scratch.project, { 'price.js': PRICE });
    makeRepository(scratch.project);
    writeFiles(scratch.home, {
      'config.yaml':
        'detectLocalServers: false\nmodels:\n  test-model:\n    price: { input: 30, output: 150 }\n',
      'desktop.json': JSON.stringify({ version: 1, preferences: { language } }),
    });
    model.play(...fixesThePrice());

    const { app, page } = await launchDesktop();
    await app.evaluate(({ powerMonitor }) => void (powerMonitor.getSystemIdleTime = () => 0));
    const t = (key) => translate(language, phrase(key));
    const button = (key) => page.getByRole('button', { name: t(key), exact: true });
    const shoot = cameraFor(app, page, language);

    await button('automations.title').click();
    await page.getByRole('tab', { name: t('automations.discovery') }).click();
    await button('discovery.add').click();
    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await button('folder.use').click();
    await page
      .getByLabel(t('discovery.focus'))
      .fill({ en: 'Bugs in checkout', zh: '结账流程中的缺陷' }[language]);
    await shoot('discovery-form');

    await button('discovery.turnOn').click();
    await button('discovery.runNow').click();
    await expect(page.locator('.line-added')).toBeVisible({ timeout: 30_000 });
    writeFiles(scratch.project, { 'price.js': PRICE.replace('item.price', 'item.cost') });
    await button('discovery.apply').click();
    await expect(page.locator('.discovery-conflicts')).toBeVisible();
    await shoot('discovery-report');

    await button('discovery.discard').click();
    await page.setViewportSize({ width: 390, height: 1000 });
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `discovery-phone-${language}.png`) });

    await button('discovery.moveToTrash').click();
    await expect(page.locator('.callout-info')).toBeVisible();
    await page.screenshot({
      path: join(process.env.CAIRN_SCREENSHOTS, `discovery-discarded-${language}.png`),
    });
  });
}
