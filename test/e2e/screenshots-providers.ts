import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { test } from './support/fixtures';

for (const language of ['en', 'zh'] as const) {
  const t = (key) => translate(language, phrase(key));

  test(`plans, a workspace and a long call in ${language}`, async ({ launchDesktop, scratch, model }) => {
    writeFiles(scratch.home, { 'desktop.json': JSON.stringify({ version: 1, preferences: { language } }) });
    const { app, page } = await launchDesktop({ isBare: true });
    const shoot = cameraFor(app, page, language);

    await page.getByRole('radio', { name: 'Qwen' }).check();
    await page.getByLabel(t('setup.billing')).selectOption('Qwen Coding Plan');
    await shoot('provider-plan');
    await page.getByRole('radio', { name: 'Anthropic' }).check();
    await shoot('provider-workspace');

    await page.getByLabel(t('setup.baseUrl')).fill(model.url);
    await page.getByLabel(t('setup.key')).fill(model.env().CAIRN_API_KEY);
    await page.getByRole('textbox', { name: t('setup.model'), exact: true }).fill('test-model');
    await page.locator('button[type=submit]').click();

    const args = { file_path: 'site/order.html', content: '<p>Rye</p>'.repeat(2400) };
    model.play({
      text: 'I will write the order page.',
      calls: [{ name: 'write_file', args }],
      fault: 'ping',
    });
    await page.locator('#message').fill('Make an order page');
    await page.getByRole('button', { name: t('action.send'), exact: true }).click();
    await page.getByText('site/order.html').waitFor();
    await shoot('long-call');
  });
}
