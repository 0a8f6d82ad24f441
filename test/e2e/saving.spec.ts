import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startModelServer } from '../support/model-server';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('saving a provider, Routing or an MCP server loses nothing that was there', async ({
  launchBrowser,
  scratch,
}) => {
  const server = await startModelServer({ apiKey: 'sk-saved-0123456789', models: ['only-model'] });
  let config = `detectLocalServers: false
model: large
providers:
  work:   # at the office
    baseUrl: 'http://127.0.0.1:1/v1'
    headers:
      # for billing
      X-Team: research
routing:
  fallbacks:
    - spare # cheap
mcpServers:
  notes:
    command: notes-server # mine
    env: { PLAIN: sesame }
`;
  const keys = { 'work@http://127.0.0.1:1': 'sk-saved-0123456789' };
  writeFiles(scratch.home, { 'config.yaml': config, 'keys.json': JSON.stringify({ keys }) });

  const { page } = await launchBrowser({ isBare: true });
  const { button } = partsOf(page);
  const dialog = page.getByRole('dialog');
  const expectConfig = (text: string) =>
    expect.poll(() => readFileSync(join(scratch.home, 'config.yaml'), 'utf8')).toBe((config = text));

  try {
    await button('Settings').click();
    await button('Edit work').click();
    await page.getByLabel('Base URL').fill(server.url);
    await button('Test').click();
    await expect(dialog).toContainText('Send the saved key and headers there, or delete them?');
    await button('Send them there').click();
    await expect(button('Connected')).toBeVisible();
    await button('Save').click();
    await expectConfig(config.replace('http://127.0.0.1:1/v1', server.url));

    await button('Add a provider').click();
    await page.getByRole('radio', { name: 'Custom' }).check();
    await page.getByLabel('Name', { exact: true }).fill('work');
    await page.getByLabel('Base URL').fill(server.url);
    await page.getByLabel('API key').fill('sk-saved-0123456789');
    await button('Save').click();
    await expect(page.getByRole('alert')).toContainText('already a provider named work');
    await page.getByLabel('Name', { exact: true }).fill('公司网关（内网）');
    await button('Test').click();
    await expect(button('Connected')).toBeVisible();
    await button('Save').click();
    const added = `  公司网关（内网）:\n    baseUrl: ${server.url}\n    protocol: openai\n`;
    await expectConfig(config.replace('routing:', `${added}routing:`));

    await page.getByRole('tab', { name: 'Routing' }).click();
    await page.getByRole('combobox', { name: 'Default model: fallback 1', exact: true }).fill('other');
    config = config.replace('# cheap\n', '# cheap\n    - by-hand\n  breaker: { restSeconds: 45 }\n');
    writeFiles(scratch.home, { 'config.yaml': config });
    await expect(page.getByLabel('Seconds of rest')).toHaveValue('45');
    await button('Save').click();
    await expectConfig(config.replace('spare', 'other'));

    await page.getByRole('tab', { name: 'MCP' }).click();
    await button('Edit notes').click();
    const json = page.getByLabel('Settings of notes');
    await expect(json).toHaveValue(/"PLAIN": "\[hidden \w+\]"/);
    await json.fill((await json.inputValue()).replace('notes-server', 'notes-2'));
    await button('Save').click();
    await expectConfig(config.replace('notes-server', 'notes-2'));
    await button('Remove: notes').click();
    await button('Remove').click();
    await button('Undo').click();
    await expectConfig(config);

    await page.getByRole('tab', { name: 'Models' }).click();
    await button('Remove work').click();
    await expect(dialog).toContainText('Routing will no longer use other, by-hand.');
    await button('Remove').click();
    await expect(dialog.getByRole('listitem')).toHaveText([/公司网关（内网）Default: only-model/]);

    writeFiles(scratch.home, { 'config.yaml': 'model: [' });
    await expect(dialog).toContainText('The config is broken');
  } finally {
    await server.close();
  }
});
