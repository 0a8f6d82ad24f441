import { phrase, translate } from '../../resources/translations';
import { claude, CLAUDE_WORK, claudeLog, otherAgentsHome, START } from '../support/other-agents';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { test } from './support/fixtures';

for (const language of ['en', 'zh'] as const) {
  const t = (key, values?) => translate(language, phrase(key, values));

  test(`the first screen and the import in ${language}`, async ({ launchDesktop, scratch }) => {
    writeFiles(scratch.home, { 'desktop.json': JSON.stringify({ version: 1, preferences: { language } }) });
    writeFiles(scratch.userHome, otherAgentsHome(scratch.project));
    for (let day = 1; day < 150; day++)
      writeFiles(scratch.userHome, {
        [claude.path(`${day}`)]: claudeLog(scratch.project, CLAUDE_WORK, START - day * 86_400_000),
      });

    const { app, page } = await launchDesktop({ isBare: true });
    const shoot = cameraFor(app, page, language);
    const button = (key) => page.getByRole('button', { name: t(key), exact: true }).first();

    await button('import.offer.review').waitFor();
    await shoot('import-offer');
    await button('import.offer.review').click();
    await button('import.start').waitFor();
    await shoot('import-found');

    await button('import.start').click();
    await page.getByRole('progressbar').waitFor();
    await shoot('import-running');
    await page.getByText(t('import.done.added', { count: 150 })).waitFor({ timeout: 60_000 });
    await page.getByText('X-Api-Key').scrollIntoViewIfNeeded();
    await shoot('import-done');

    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Fix the order total' }).first().click();
    await page.locator('.quiet-line', { hasText: 'total.js' }).first().click();
    await page.locator('.quiet-line', { hasText: 'total.js' }).last().click();
    await page.locator('.import-mark').waitFor();
    await shoot('import-chat');

    await page.getByText('The total is wrong').first().hover();
    await button('rewind.action.rewind').click();
    await page.getByText(t('import.filesStay')).waitFor();
    await shoot('import-rewind');
  });
}
