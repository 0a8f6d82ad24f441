import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { EXAMPLE_PLUGIN, makeMarketplace, setUpForClaude } from './support/extensions';
import { test } from './support/fixtures';

for (const language of ['en', 'zh'] as const) {
  test(`provider search in ${language}`, async ({ launchBrowser }) => {
    test.setTimeout(150_000);

    // The daemon's requests end at this proxy, so the provider is never contacted.
    const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    const HTTPS_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    proxy.unref();

    const env = {
      CAIRN_BASE_URL: 'https://api.anthropic.com',
      CAIRN_PROTOCOL: 'anthropic',
      HTTPS_PROXY,
      NO_PROXY: '',
    };
    const { page } = await launchBrowser({ env, locale: language });
    const t = (key) => translate(language, phrase(key));
    const shoot = async (name: string) => {
      await page.getByRole('dialog').getByText('web_search').scrollIntoViewIfNeeded();
      await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `${name}-${language}.png`) });
    };

    await page.getByRole('button', { name: t('settings.title'), exact: true }).click();
    await page.getByRole('tab', { name: t('settings.tools') }).click();
    await shoot('search-provider');

    await page.keyboard.press('Escape');
    await page.locator('#message').fill('/doctor');
    await page.keyboard.press('Enter');
    await shoot('search-doctor');
  });

  test(`extension screens in ${language}`, async ({ launchDesktop, scratch }) => {
    test.setTimeout(150_000);
    setUpForClaude(scratch);
    writeFiles(scratch.home, { 'desktop.json': JSON.stringify({ version: 1, preferences: { language } }) });

    const { app, page } = await launchDesktop();
    const t = (key) => translate(language, phrase(key));
    const button = (key) => page.getByRole('button', { name: t(key), exact: true });
    const shoot = cameraFor(app, page, language);
    const type = async (text: string) => {
      await page.locator('#message').fill(text);
      await page.keyboard.press('Enter');
      await page.getByRole('dialog').getByRole('listitem').first().waitFor();
    };

    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await button('folder.use').click();
    await page.locator('#message').fill('/');
    await shoot('slash-menu');

    await type('/hooks');
    await shoot('hooks');
    await page
      .getByRole('dialog')
      .getByRole('button', { name: t('trust.review') })
      .click();
    await button('folder.trust').click();
    await page.getByRole('tab', { name: t('settings.plugins') }).click();
    await page.getByLabel(t('pluginForm.source')).fill(EXAMPLE_PLUGIN);
    await button('pluginForm.install').click();
    await button('plugin.review.accept').click();

    for (const name of ['mcp', 'skills', 'plugins', 'tools']) {
      await page.getByRole('tab', { name: t(`settings.${name}`) }).click();
      await page.getByRole('dialog').getByRole('listitem').first().waitFor();
      await shoot(name);
    }
    await page.getByLabel(t('searchForm.provider')).selectOption('Brave');
    await shoot('search-key');

    await page.getByRole('tab', { name: t('settings.plugins') }).click();
    await page.getByLabel(t('pluginForm.source')).fill(makeMarketplace(scratch.root));
    await button('pluginForm.install').click();
    await page.getByRole('button', { name: `${t('extensions.action.remove')}: changelog` }).click();
    await page.getByRole('list', { name: t('market.offers') }).waitFor();
    await shoot('marketplace');

    for (const name of ['doctor', 'help', 'status']) {
      await page.keyboard.press('Escape');
      await type(`/${name}`);
      await shoot(name);
    }
  });
}
