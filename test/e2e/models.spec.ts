import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageSize } from 'image-size';
import { Jimp } from 'jimp';
import { parse } from 'yaml';
import { SOUND_MODEL } from '../support/model-check';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const configOf = ({ home }) => readFileSync(join(home, 'config.yaml'), 'utf8');
const configure = ({ home }, config) =>
  writeFiles(home, { 'config.yaml': JSON.stringify({ detectLocalServers: false, ...config }) });

async function picture(name: string, width: number, height: number) {
  return {
    name,
    mimeType: 'image/png',
    buffer: await new Jimp({ width, height, color: 0x4557d6ff }).getBuffer('image/png'),
  };
}

test('every vendor has a preset with its key page, and one with two platforms offers both', async ({
  launchBrowser,
}) => {
  const { page } = await launchBrowser({ isBare: true });
  const vendors = [
    'OpenAI',
    'Anthropic',
    'Gemini',
    'DeepSeek',
    'Kimi',
    'Qwen',
    'GLM',
    'OpenRouter',
    'Azure OpenAI',
  ];
  await expect(page.locator('.provider-tile')).toHaveText([
    ...vendors,
    'Ollama',
    'LM Studio',
    'llama.cpp',
    'vLLM',
    'Custom',
  ]);

  const keyPage = page.getByRole('link', { name: 'Get a key' });
  for (const name of vendors) {
    await page.getByRole('radio', { name, exact: true }).check();
    await expect(keyPage).toHaveAttribute('href', /^https:/);
  }

  await page.getByRole('radio', { name: 'Kimi' }).check();
  await expect(page.getByLabel('Base URL')).toHaveValue('https://api.moonshot.ai/v1');
  await page.getByLabel('Region').selectOption('Mainland China');
  await expect(page.getByLabel('Base URL')).toHaveValue('https://api.moonshot.cn/v1');
  await expect(keyPage).toHaveAttribute('href', /\.(cn|com)\//);

  await page.getByRole('radio', { name: 'GLM' }).check();
  await page.getByLabel('Billing').selectOption('GLM Coding Plan');
  await expect(page.getByLabel('Base URL')).toHaveValue('https://api.z.ai/api/coding/paas/v4');
  await expect(page.getByRole('radio', { name: 'GLM' })).toBeChecked();
});

test('a custom provider takes a pasted URL and its own headers, whose values never come back to the page', async ({
  launchBrowser,
  model,
}) => {
  model.play({ text: 'Hello.' });
  const { page } = await launchBrowser({ isBare: true });
  const { button, send, chat } = partsOf(page);

  await page.getByRole('radio', { name: 'Custom' }).check();
  await page.getByLabel('Protocol').selectOption('OpenAI Responses');
  await page.getByLabel('Base URL').fill(`${model.url}/responses`);
  await page.getByLabel('API key').fill(model.env().CAIRN_API_KEY);
  await page.getByLabel('Headers').fill('no colon here');
  await button('Test').click();
  await expect(page.getByRole('alert')).toContainText('"no colon here" is not a header');

  await page.getByLabel('Headers').fill('X-Team: research');
  await button('Test').click();
  await button('Type a name').click();
  await page.getByRole('textbox', { name: 'Model', exact: true }).fill('unlisted');
  await button('Start').click();

  await send('Hi');
  await expect(chat).toContainText('unlisted · custom');
  expect(model.requests).toMatchObject([{ protocol: 'openai-responses', headers: { 'x-team': 'research' } }]);

  await button('Settings').click();
  await button('Edit custom').click();
  await expect(page.getByRole('dialog')).toContainText('Kept: X-Team.');
  await expect(page.getByLabel('Headers')).toHaveValue('');
});

test("Anthropic's form takes a workspace, and the app sends it with its own user agent", async ({
  launchDesktop,
  model,
}) => {
  model.play({ text: 'Hello.' });
  const { page } = await launchDesktop({ isBare: true });
  const { button, send, chat } = partsOf(page);

  await page.getByRole('radio', { name: 'Anthropic' }).check();
  await page.getByLabel('Base URL').fill(model.url);
  await page.getByLabel('API key').fill(model.env().CAIRN_API_KEY);
  await page.getByLabel('Workspace ID').fill(' wrkspc_1 ');
  await page.getByRole('textbox', { name: 'Model', exact: true }).fill('test-model');
  await button('Start').click();

  await send('Hi');
  await expect(chat).toContainText('Hello.');
  expect(model.requests[0].headers).toMatchObject({
    'anthropic-workspace-id': 'wrkspc_1',
    'user-agent': expect.stringMatching(/^Cairn\/[\d.]+$/),
  });
});

test('a retry counts down with its cause, and Stop cancels it', async ({ launchBrowser, model }) => {
  model.play(
    { text: 'A first try', fault: 'end' },
    { status: 429, headers: { 'retry-after': '100' } },
    { text: 'At last.' },
  );
  const { page } = await launchBrowser();
  const { send, chat, trajectory, button, showPane } = partsOf(page);
  const timer = page.getByRole('timer');

  await send('Go');
  await expect(timer).toContainText(/attempt 3 of 8\) in 9\d s.*is limiting requests \(429/);
  await expect(chat).not.toContainText('A first try');
  await showPane('Trajectory');
  await expect(trajectory).toContainText(/FailedStep 1.*attempt 2 of 8.*FailedStep 2.*attempt 3 of 8/);

  await button('Stop').click();
  await expect(timer).toHaveCount(0);
  await button('Continue').click();
  await expect(chat).toContainText('At last.');
});

test('routing is set in settings, and the chat and the trajectory show who answered and why', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play(
    { text: 'simple' },
    { status: 500 },
    { status: 500 },
    { status: 402 },
    { text: 'From the spare.' },
  );
  const { page } = await launchBrowser();
  const { send, chat, trajectory, button, showPane } = partsOf(page);
  const field = (name) => page.getByRole('combobox', { name, exact: true });

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Routing' }).click();
  for (let count = 0; count < 3; count++) await button('Add a fallback').first().click();
  await field('Default model: fallback 1').fill('last');
  await field('Default model: fallback 2').fill('spare');
  await button('Try Default model: fallback 2 sooner').click();
  await field('Small jobs').fill('sorter');
  await page.getByRole('checkbox', { name: 'Token saver' }).check();
  await field('Simple').fill('cheap');
  await page.getByLabel('Seconds of rest').fill('45');
  await button('Save').click();
  await expect(button('Saved')).toBeVisible();
  await page.keyboard.press('Escape');

  expect(configOf(scratch)).toMatch(/^# Mine/);
  expect(parse(configOf(scratch)).routing).toEqual({
    fallbacks: ['spare', 'last'],
    small: { model: 'sorter' },
    tokenSaver: { enabled: true, simple: 'cheap' },
    breaker: { restSeconds: 45 },
  });

  await send('Hello');
  await expect(chat).toContainText(
    /test-model failed, so spare takes over.*From the spare\..*spare · environment/,
  );
  await showPane('Trajectory');
  await expect(trajectory).toContainText(
    /Sort the message · sorter.*a simple task, for cheap.*Step 1 cheap.*cheap failed, so test-model.*Step 4 spare/,
  );
});

test('cost is shown by step, model and session, an unknown price as unknown, and a limit pauses the turn', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  configure(scratch, { models: { 'test-model': { price: { input: 1000, output: 2000, cacheRead: 100 } } } });
  const usage = { input: 1000, output: 100, cacheRead: 3000 };
  model.play(
    { calls: [{ name: 'list_directory' }], usage },
    { text: 'Priced.', usage },
    { text: 'Unpriced.' },
  );
  const { page } = await launchBrowser();
  const { send, chat, trajectory, button } = partsOf(page);

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Permissions' }).click();
  await page.getByLabel('Spending limit').fill('1.5');
  await page.getByLabel('Spending limit').press('Enter');
  await expect.poll(() => parse(configOf(scratch)).maxCost).toBe(1.5);
  await page.keyboard.press('Escape');

  await send('Go');
  await expect(chat).toContainText('this session has cost $1.50, and its limit is $1.5');
  await trajectory.getByRole('button', { name: /Step 1/ }).click();
  await expect(page.getByRole('region', { name: 'Selected step' })).toContainText(
    /Input 1,000 · Cache read 3,000 · Cache write 0 · Output 100.*Cache hits75%Cost\$1\.50/,
  );
  await button('Continue').click();
  await expect(button('Usage and cost: $3.00')).toBeVisible();

  configure(scratch, {});
  await button('Model: test-model').click();
  await button('other-model').click();
  await expect(button('Model: other-model')).toBeVisible();
  await send('More');
  await button('Usage and cost: ≥ $3.00').click();
  await expect(page.getByRole('row')).toHaveText([
    /^Model/,
    /^test-model.*2,0006,0000200\$3\.00$/,
    /^other-model.*Unknown$/,
    /^Total.*≥ \$3\.00$/,
  ]);
});

test('a spending limit asks for a price that it lacks, and the turn goes on with it', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  configure(scratch, { maxCost: 5 });
  model.play({ text: 'Counted.', usage: { input: 1_000_000, output: 0 } });
  const { page } = await launchBrowser();
  const { send, chat, button } = partsOf(page);

  await send('Go');
  await expect(page.getByRole('alert')).toContainText('needs the price of test-model');
  expect(model.requests).toEqual([]);

  await page.getByLabel('Input', { exact: true }).fill('1.25');
  await page.getByLabel('Output', { exact: true }).fill('10');
  await button('Save and continue').click();
  await expect(chat).toContainText('Counted.');
  await expect(button('Usage and cost: $1.25')).toBeVisible();
});

test('the effort is chosen for a session', async ({ launchBrowser, model }) => {
  model.play({ text: 'One.' }, { text: 'Two.' });
  const { page } = await launchBrowser();
  const { send, chat, button } = partsOf(page);

  await button('Effort: Default').click();
  await page.getByRole('menuitemradio', { name: 'High' }).click();
  await send('Think');
  await expect(chat).toContainText('One.');

  await button('Effort: High').click();
  await page.getByRole('menuitemradio', { name: /Default/ }).click();
  await expect(button('Effort: Default')).toBeVisible();
  await send('Less');
  await expect(chat).toContainText('Two.');
  expect(model.requests.map(({ body }) => body.reasoning_effort)).toEqual(['high', undefined]);
});

test('images are attached, shrunk, sent and kept, with a warning for a model that takes none', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  configure(scratch, { models: { 'other-model': { images: false } } });
  model.play({ text: 'A blue bar.' });
  const { page } = await launchBrowser();
  const { chat, button } = partsOf(page);

  const notes = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Hi') };
  await page
    .locator('input[type=file]')
    .setInputFiles([await picture('wide.png', 4000, 400), notes, await picture('spare.png', 8, 8)]);
  await button('Remove notes.txt').click();
  await button('Remove spare.png').click();

  await button('Model: test-model').click();
  await button('other-model').click();
  await expect(page.getByRole('note').and(page.locator('.callout'))).toContainText(
    'other-model does not take images',
  );
  await button('Model: other-model').click();
  await button(/^Default model/).click();
  await expect(page.getByRole('note').and(page.locator('.callout'))).toHaveCount(0);

  await button('Send').click();
  await expect(chat).toContainText('A blue bar.');
  const [{ image_url: sent }, ...others] = model.requests[0].body.messages.at(-1).content;
  expect(imageSize(Buffer.from(sent.url.split(',')[1], 'base64'))).toMatchObject({
    width: 2000,
    height: 200,
  });
  expect(others).toEqual([]);

  await page.reload();
  await expect(chat.getByRole('img', { name: 'wide.png' })).toHaveJSProperty('naturalWidth', 2000);
  await expect(button('Remove wide.png')).toHaveCount(0);
});

test('Settings checks a model against its provider, and shows what works and what it cost', async ({
  launchBrowser,
  scratch,
  model,
}) => {
  configure(scratch, {
    models: { 'other-model': { price: { input: 3, output: 15 }, contextWindow: 200_000 } },
  });
  model.play(...SOUND_MODEL);
  const { page } = await launchBrowser();

  await page.getByRole('button', { name: 'Settings' }).click();
  const check = page.getByRole('region', { name: 'Check a model' });
  await check.getByRole('combobox', { name: 'Model to check', exact: true }).fill('other-model');
  await check.getByRole('button', { name: 'Check' }).click();

  await expect(check.getByRole('listitem')).toHaveCount(7);
  await expect(check).toContainText('It called a tool and used the result');
  await expect(check).toContainText(/\$0\.\d+ for 3 requests/);
  expect(model.requests.map(({ body }) => body.model)).toEqual(['other-model', 'other-model', 'other-model']);
});
