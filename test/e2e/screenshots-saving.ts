import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { test } from './support/fixtures';

const CONFIG = `detectLocalServers: false
model: large
providers:
  work: { baseUrl: 'http://127.0.0.1:1/v1', headers: { X-Team: research } }
  公司网关（内网）: { baseUrl: 'http://127.0.0.1:2/v1' }
routing: { fallbacks: [spare] }
mcpServers:
  notes: { command: notes-server, env: { NOTES_KEY: sesame } }
  diary: { command: diary-server }
`;

for (const language of ['en', 'zh'] as const) {
  test(`saving and removing in ${language}`, async ({ launchBrowser, scratch }) => {
    writeFiles(scratch.home, { 'config.yaml': CONFIG });
    const { page } = await launchBrowser({ isBare: true, locale: language });
    const t = (key, name = '') => translate(language, phrase(key, { name }));
    const button = (name: string) => page.getByRole('button', { name, exact: true });
    const shoot = async (name: string, sign: string) => {
      await page.getByRole('dialog').getByText(sign).first().scrollIntoViewIfNeeded();
      await page
        .getByRole('dialog')
        .screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `${name}-${language}.png`) });
    };

    await button(t('settings.title')).click();
    await button(t('settings.edit', 'work')).click();
    await page.getByLabel(t('setup.baseUrl')).fill('http://127.0.0.1:3/v1');
    await button(t('action.save')).click();
    await shoot('provider-moved', t('setup.carryOver'));

    await button(t('action.cancel')).click();
    await button(t('settings.remove', 'work')).click();
    await shoot('provider-removal', 'spare');

    await page.getByRole('tab', { name: t('settings.mcp') }).click();
    await button(`${t('extensions.action.remove')}: diary`).click();
    await button(t('action.remove')).click();
    await button(t('settings.edit', 'notes')).click();
    await shoot('mcp-edit', t('mcp.removed', 'diary'));

    await page.getByRole('tab', { name: t('settings.models'), exact: true }).click();
    writeFiles(scratch.home, { 'config.yaml': 'model: [' });
    await shoot('config-broken', t('settings.brokenConfig'));
  });
}
