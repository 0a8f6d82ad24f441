import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { startProtected } from '../support/mcp/http-servers';
import { isAlive } from '../support/processes';
import { writeFiles } from '../support/scratch';
import { EXAMPLE_PLUGIN, makeMarketplace, setUpForClaude } from './support/extensions';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('a folder set up for Claude works once trusted, and more is added in the settings', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'session' });
  await createEverything().server.connect(transport);
  const remote = createServer((request, response) => void transport.handleRequest(request, response));
  await once(remote.listen(0, '127.0.0.1').unref(), 'listening');

  setUpForClaude(scratch);
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n' });
  const { app, page } = await launchDesktop({ env: { XDG_CONFIG_HOME: join(scratch.userHome, '.config') } });
  const { send, chat, button, chooseFolder, message } = partsOf(page);
  const settings = page.getByRole('dialog', { name: 'Settings' });
  const row = (name: string) =>
    settings.getByRole('listitem').filter({ has: page.getByText(name, { exact: true }) });
  await chooseFolder(scratch.project);

  await test.step('servers are trusted, pasted, imported, checked and removed', async () => {
    await send('/mcp');
    await expect(row('notes')).toContainText('Waits for trust');
    await settings.getByRole('button', { name: 'Review…' }).click();
    await page.getByRole('button', { name: 'Trust this folder' }).click();
    await expect(row('notes')).toContainText('Starts when needed');
    await expect(row('odd')).toContainText(/Failed.*\.mcp\.json.*line \d+/);

    await page
      .getByLabel('Add a server')
      .fill(`"maths": {"url": "http://127.0.0.1:${(remote.address() as AddressInfo).port}/mcp"},`);
    await button('Add').click();
    await button('Check: maths').click();
    await expect(row('maths')).toContainText(/Ready.*Provides \d+/);

    await button('Import 1 from Claude Desktop').click();
    await button('Check: diary').click();
    await expect(row('diary')).toContainText('Failed');
    await button('Remove: diary').click();
    await button('Remove').click();
    await expect(row('diary')).toHaveCount(0);
  });

  await test.step('a server is signed in to through the browser', async () => {
    const vault = await startProtected();
    const opened = await app.evaluateHandle(({ shell }) => {
      const urls: string[] = [];
      shell.openExternal = async (url) => void urls.push(url);
      return urls;
    });

    await page.getByLabel('Add a server').fill(`"vault": {"url": "${vault.url}"}`);
    await button('Add').click();
    await button('Check: vault').click();
    await button('Sign in: vault').click();
    await expect(row('vault')).toContainText('Finish signing in');

    await expect.poll(() => opened.jsonValue()).toHaveLength(1);
    await button('Cancel sign-in: vault').click();
    await expect(row('vault')).not.toContainText('Finish signing in');
    await button('Sign in: vault').click();

    await expect.poll(() => opened.jsonValue()).toHaveLength(2);
    await fetch((await opened.jsonValue())[1]);
    await expect(row('vault')).toContainText(/Ready.*Provides \d+/);
    await button('Sign out: vault').click();
    await expect(button('Sign out: vault')).toHaveCount(0);
    vault.close();
  });

  await test.step('a plugin is installed, and its skill is listed until it is turned off', async () => {
    await page.getByRole('tab', { name: 'Plugins' }).click();
    await page.getByLabel('Install a plugin').fill(EXAMPLE_PLUGIN);
    await button('Install').click();
    await expect(settings).toContainText('Runs its own code');
    await expect(row('changelog')).toHaveCount(0);
    await button('Install and turn on').click();
    await page.getByRole('tab', { name: 'Skills' }).click();
    await expect(row('changelog:changelog-style')).toContainText('Ready');

    await page.getByRole('tab', { name: 'Plugins' }).click();
    await button('Turn off: changelog').click();
    await expect(button('Turn on: changelog')).toBeVisible();
    await page.getByRole('tab', { name: 'Skills' }).click();
    await expect(row('index')).toBeVisible();
    await expect(row('changelog:changelog-style')).toHaveCount(0);
  });

  await test.step("a marketplace's plugin is chosen", async () => {
    await page.getByRole('tab', { name: 'Plugins' }).click();
    await page.getByLabel('Install a plugin').fill(makeMarketplace(scratch.root));
    await button('Install').click();
    await button('Install: lint').click();
    await expect(row('lint')).toContainText(['Ready', 'Installed']);
    await expect(row('notes')).toHaveText(/Install$/);

    await page.getByRole('searchbox', { name: 'Search 2 plugins' }).fill('/LINT');
    await expect(row('notes')).toHaveCount(0);
    await button('Remove: market').click();
    await expect(row('lint')).toContainText(['Ready']);
    await expect(button('Update: lint')).toHaveCount(0);
  });

  await test.step('search is set up', async () => {
    await page.getByRole('tab', { name: 'Tools' }).click();
    await expect(row('web_search')).toContainText('Not set up');
    await page.getByLabel('Search the web with').selectOption('Brave');
    await page.getByLabel('Search API key').fill('brave-key-0123456789');
    await button('Save').click();
    await expect(row('web_search')).toContainText('Ready');
    await page.keyboard.press('Escape');
  });

  await test.step('a command runs, a hook blocks, and a server shows its progress', async () => {
    const install = { name: 'bash', args: { command: 'npm install' } };
    model.play(
      {
        calls: [
          { name: 'mcp__maths__get-sum', args: { a: 2, b: 3 } },
          { name: 'mcp__notes__about' },
          install,
        ],
      },
      { calls: [{ name: 'mcp__notes__work', args: { steps: 3, hangs: true } }] },
    );
    await message.fill('/ind');
    await expect(page.getByRole('option')).toContainText(['/index [topic]']);
    await send('/index tea');

    await expect(chat.getByRole('button', { name: /notes: work/ })).toContainText('75%Step 3');
    await chat.getByRole('button', { name: /npm install/ }).click();
    await expect(chat).toContainText('Use pnpm here.');
    expect(JSON.stringify(model.requests[0].body.messages)).toContain('Index the notes on tea.');

    await message.fill('/status');
    await message.press('Enter');
    await expect(page.getByRole('dialog', { name: 'Status' })).toContainText(scratch.project);
    await page.keyboard.press('Escape');
    await button('Stop').click();
    await expect(chat.getByRole('button', { name: /notes: work/ })).not.toContainText('75%');
  });

  const [sum, about] = model.requests.at(-1).results;
  expect(sum).toBe('The sum of 2 and 3 is 5.');
  await app.close();
  await expect.poll(() => isAlive(/"pid":(\d+)/.exec(about)[1])).toBe(false);
});
