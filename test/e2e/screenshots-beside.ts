import { join } from 'node:path';
import { sayIn } from '../../resources/translations';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';

const ANSWER = `It is adding the **discount** before the tax, in two places:

- \`cart.js\`, which sums the order
- \`receipt.js\`, which prints it

Nothing has been changed yet.`;

for (const [language, locale] of [
  ['en', 'en-US'],
  ['zh', 'zh-CN'],
] as const) {
  test(`side questions and a second window, in ${language}`, async ({ launchDesktop, model }) => {
    const say = sayIn(language);
    model.play(
      { text: 'I will look at how the total is summed.', fault: 'stall' },
      { text: ANSWER },
      { status: 429 },
    );
    const { app, page } = await launchDesktop({ locale });
    const photograph = cameraFor(app, page, language);
    const panel = page.getByRole('region', { name: say('side.title') });

    await page.locator('#message').fill('Fix the total of an order with a discount');
    await page.locator('#message').press('Enter');
    await page.getByRole('button', { name: say('side.ask') }).click();
    await expect(panel.getByRole('textbox')).toBeFocused();
    await photograph('side-empty');

    await page.keyboard.type('What is it changing?\n');
    await expect(panel).toContainText('Nothing has been changed yet.');
    await page.reload();
    await expect(panel).toContainText('Nothing has been changed yet.');
    await photograph('side-answer');

    await panel.getByRole('textbox').fill('And the tests?');
    await page.keyboard.press('Enter');
    await expect(panel.getByRole('alert')).toBeVisible();
    await page.getByRole('button', { name: say('window.sessionMenu') }).click();
    await photograph('side-failed');

    const [other] = await Promise.all([
      app.waitForEvent('window'),
      page.getByRole('menuitem', { name: say('window.open') }).click(),
    ]);
    await expect(other.getByRole('alert')).toBeVisible();
    await other.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `second-window-${language}.png`) });
  });
}

test('a second tab, at the width of a phone', async ({ launchBrowser, model }) => {
  model.play({ text: 'I will look at how the total is summed.', fault: 'stall' }, { text: ANSWER });
  const { page } = await launchBrowser();
  await page.locator('#message').fill('Fix the total');
  await page.locator('#message').press('Enter');
  await page.getByRole('button', { name: 'More for this session' }).click();

  const [tab] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('menuitem', { name: 'Open in a new tab' }).click(),
  ]);
  await tab.setViewportSize({ width: 390, height: 760 });
  await expect(tab.getByText('how the total is summed')).toBeVisible();
  await tab.locator('#message').fill('/btw what is it changing?');
  await tab.locator('#message').press('Enter');
  await expect(tab.getByText('Nothing has been changed yet.')).toBeVisible();
  expect(tab.url()).not.toContain('token');
  await tab.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, 'second-tab.png') });
});
