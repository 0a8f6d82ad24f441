import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { ASKING, callAsk } from '../support/mcp/asking';
import { writeFiles } from '../support/scratch';
import { makeMarketplace } from './support/extensions';
import { expect, test } from './support/fixtures';
import { seriousViolations } from './support/accessibility';

for (const language of ['en', 'zh'] as const) {
  test(`a server's question and a marketplace in ${language}`, async ({ launchBrowser, model, scratch }) => {
    test.setTimeout(200_000);
    const desk = {
      command: process.execPath,
      args: [join(import.meta.dirname, '../support/mcp/stdio-server.mjs'), JSON.stringify(ASKING)],
    };
    const config = {
      mcpServers: { desk },
      permissions: { allow: ['mcp__desk__*'] },
      memory: { extract: false, summaries: false },
    };
    writeFiles(scratch.home, { 'config.yaml': JSON.stringify(config) });
    const question = {
      mode: 'url',
      message: 'Pay the deposit.',
      elicitationId: '1',
      url: 'https://pay.example.com/deposit?booking=1',
    };
    const properties = {
      user: { type: 'string', title: 'User' },
      password: { type: 'string', title: 'Password' },
    };
    const signIn = { message: 'Sign in to the desk.', requestedSchema: { type: 'object', properties } };
    model.play(callAsk(), callAsk({ question: signIn }), callAsk({ question }), { text: 'Done.' });

    const { page } = await launchBrowser({ locale: language });
    const t = (key) => translate(language, phrase(key));
    const button = (name: string) => page.getByRole('button', { name, exact: true });
    const shoot = async (name: string, subject = page.locator('body')) => {
      for (const width of [390, 1200]) {
        await page.setViewportSize({ width, height: 800 });
        await subject.scrollIntoViewIfNeeded();
        await page.screenshot({
          path: join(process.env.CAIRN_SCREENSHOTS, `${name}-${language}-${width}.png`),
        });
      }
      expect.soft(await seriousViolations(page), name).toEqual([]);
    };

    await page.locator('#message').fill('Book a table');
    await page.keyboard.press('Enter');
    await button(t('form.send')).click();
    await page.getByText(t('form.required')).first().waitFor();
    await shoot('form');
    await button(t('form.decline')).click();
    await page.getByLabel('Password').fill('hunter22');
    await shoot('password');
    await button(t('form.decline')).click();
    await expect(button(t('form.open'))).toBeEnabled();
    await shoot('page');
    await button(t('form.decline')).click();

    const marketplace = makeMarketplace(scratch.root);
    writeFiles(marketplace, {
      'notes/workflows/tidy.js': '',
      'lint/hooks/hooks.json': '{"Stop": [{"hooks": [{"command": "npm run lint"}]}]}',
    });
    await button(t('settings.title')).click();
    await page.getByRole('tab', { name: t('settings.plugins') }).click();
    for (const folder of [marketplace, ...(process.env.CAIRN_MARKETPLACES?.split(',') ?? [])]) {
      await page.getByLabel(t('market.source')).fill(folder);
      await button(t('market.add')).click();
      await expect(page.getByLabel(t('market.source'))).toHaveValue('');
    }
    await shoot('marketplaces', page.getByRole('searchbox').last());
    await button(`${t('pluginForm.install')}: notes`).click();
    await button(`${t('pluginForm.install')}: lint`).click();
    await button(`${t('market.update')}: notes`).waitFor();
    await shoot('review', button(t('plugin.review.accept')));
    await button(t('action.cancel')).click();

    writeFiles(marketplace, { 'notes/commands/notes.md': 'Newer.' });
    writeFiles(scratch.home, { 'installed-plugins/notes/commands/notes.md': 'Mine.' });
    await button(`${t('market.update')}: notes`).click();
    await shoot('overwrite', button(t('plugin.review.replace')));
    await button(t('plugin.review.replace')).click();
    await shoot('updated', page.locator('.market-row > output'));

    await button(`${t('extensions.action.remove')}: notes`).click();
    await shoot('remove', page.getByText(t('plugin.removing')));
    await page.locator('.extension').getByText(t('action.remove'), { exact: true }).click();
    await expect(page.locator('.market-row > output')).toBeHidden();
  });
}
