import { spawn } from 'node:child_process';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { startModelServer } from '../support/model-server';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

/** The window's own behaviour, which is the same in Electron and in a browser. */

const run = (command: string) => ({ calls: [{ name: 'bash', args: { command } }] });

test('sessions can be switched, renamed, deleted and restored, and each keeps its draft', async ({
  launchBrowser,
  model,
}) => {
  model.play({ text: 'First answer.' }, { text: 'Second answer.' });
  const { page } = await launchBrowser();
  const { send, chat, message, sessions, open, button } = partsOf(page);

  await send('First task');
  await expect(chat).toContainText('First answer.');
  await expect(message).toHaveValue('');
  await message.fill('a draft');

  await button('New session').click();
  await send('Second task');
  await expect(chat).toContainText('Second answer.');
  await expect(sessions).toContainText(['Second task', 'First task']);

  await open('First task');
  await expect(chat).toContainText('First answer.');
  await expect(message).toHaveValue('a draft');

  await button('Actions for First task').click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await expect(page.getByRole('textbox', { name: 'Session name' })).toBeFocused();
  await page.keyboard.type('Renamed');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Renamed');

  await button('Actions for Renamed').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(sessions).toHaveCount(1);
  await button('Undo').click();
  await expect(sessions).toContainText(['Second task', 'Renamed']);
  await expect(chat).toContainText('First answer.');

  await page.reload();
  await expect(chat).toContainText('First answer.');
  await expect(message).toHaveValue('a draft');
});

test('a reply streams, Stop keeps what came, and Continue goes on', async ({ launchBrowser, model }) => {
  model.play(
    { reasoning: 'Let me think.', text: 'The first half', fault: 'stall' },
    { text: 'and the rest.' },
  );
  const { page } = await launchBrowser();
  const { send, chat, sessions, button } = partsOf(page);

  await send('Tell me');
  await expect(chat).toContainText('The first half');
  await expect(sessions).toContainText(['Running']);
  await expect(chat).not.toContainText('Let me think.');
  await button('Reasoning').click();
  await expect(chat).toContainText('Let me think.');

  await button('Stop').click();
  await button('Continue').click();
  await expect(chat).toContainText(/The first half[^]*Stopped\.[^]*and the rest\./);
});

test('the step limit from settings pauses a turn, which offers Continue', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  const look = { calls: [{ name: 'list_directory' }] };
  model.play(look, look, { text: 'All seen.' });
  const { page } = await launchBrowser();
  const { send, chat, sessions, button } = partsOf(page);

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Permissions' }).click();
  await page.getByLabel('Step limit').fill('2');
  await page.getByLabel('Step limit').press('Enter');
  await expect.poll(() => readFileSync(join(scratch.home, 'config.yaml'), 'utf8')).toContain('maxSteps: 2');
  await page.keyboard.press('Escape');

  await send('Look around');
  await expect(chat).toContainText('Paused at the limit of 2 steps.');
  await expect(sessions).toContainText(['Paused']);
  await button('Continue').click();
  await expect(chat).toContainText('All seen.');
});

test('Markdown is rendered and can be copied, and hostile Markdown is inert', async ({
  launchBrowser,
  model,
}) => {
  const text = [
    '## Title',
    '1. one\n   ```python\n   print("hi")\n   ```\n2. see main.py',
    '| a | b |\n|---|--:|\n| 1 | 2 |',
    `<img src=x onerror="document.title='owned'"><script>document.title='owned'</script>`,
    `![tracker](${model.origin}/pixel.png) [bad](javascript:alert(1)) [file](file:///etc/passwd) [app](vscode://x)`,
  ].join('\n\n');
  model.play({ text });
  const { page } = await launchBrowser();
  const { send, chat } = partsOf(page);

  await send('Show me');
  await expect(chat.getByRole('heading', { name: 'Title' })).toBeVisible();
  await expect(chat.getByRole('cell')).toHaveText(['1', '2']);
  await expect(chat.locator('li .token', { hasText: 'print' })).toBeVisible();
  await expect(chat).toContainText('<img src=x');
  await expect(chat.locator('img, script')).toHaveCount(0);
  await expect(chat.getByRole('link')).toHaveText(['tracker']);
  await expect(page).toHaveTitle('Cairn');

  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await chat.locator('.code').getByRole('button', { name: 'Copy' }).click();
  await expect.poll(clipboard).toBe('print("hi")');
  await chat.locator('.reply-actions').getByRole('button', { name: 'Copy' }).click();
  await expect.poll(clipboard).toBe(text);
});

test('tool cards open to a file, a terminal and a list', async ({ launchBrowser, model, scratch }) => {
  model.play(
    { calls: [{ name: 'read_file', args: { file_path: 'src/cart.js' } }] },
    run('echo out; exit 3'),
    { calls: [{ name: 'glob', args: { pattern: '*.js' } }] },
    { text: 'Finished.' },
  );
  const { page } = await launchBrowser();
  const { chooseFolder, send, chat, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await button('Mode: Normal').click();
  await page.getByRole('menuitemradio', { name: /Bypass/ }).click();
  await send('Go');
  await expect(chat).toContainText('Finished.');

  for (const name of [/Read src\/cart\.js/, /Run echo out; exit 3 Failed/, /Find files/])
    await chat.getByRole('button', { name }).click();
  await expect(chat.locator('.line').first()).toHaveText('1export function total(items, discount = 0) {');
  await expect(chat).toContainText('$ echo out; exit 3\nout\n[Exit code 3]');
  await expect(chat).toContainText('src/cart.js\ntest/cart.test.js');

  await button('New session').click();
  await expect(button('Mode: Normal')).toBeVisible();
});

test('the card survives a reload, shows hidden characters, and saves a rule that settings can revoke', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play(run('touch safe\u202E'), run('touch other'), { text: 'Finished.' });
  const { page } = await launchBrowser();
  const { chooseFolder, send, card, chat, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Go');
  await expect(card).toContainText('touch safe\\u{202E}');
  await page.reload();

  await button('Always allow').click();
  await card.getByRole('textbox', { name: 'Rule 1' }).fill('Bash(ls *)');
  await button('Always allow in this folder').click();
  await expect(card).toContainText('The rule Bash(ls *) does not cover this call');

  await card.getByRole('textbox', { name: 'Rule 1' }).fill('Bash(touch *)');
  await button('Always allow in this folder').click();
  await expect(chat).toContainText('Finished.');
  expect(existsSync(join(scratch.project, 'other'))).toBe(true);

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Permissions' }).click();
  await expect(page.getByRole('dialog')).toContainText('Bash(touch *)');
  await button('Revoke').click();
  await expect(page.getByRole('dialog')).not.toContainText('Bash(touch *)');
});

test('changing vendor is a setting, and a session can pick its own model', async ({
  launchBrowser,
  model,
}) => {
  const other = await startModelServer({
    models: ['claude-test', 'claude-small'],
    replies: () => ({ text: 'From the other.' }),
  });
  model.play({ text: 'From the first.' });
  const { page } = await launchBrowser({ isBare: true });
  const { send, chat, button } = partsOf(page);

  const fillIn = async (url, protocol, key, name) => {
    await page.getByRole('radio', { name: 'Custom' }).last().check();
    await page.getByLabel('Protocol').selectOption(protocol);
    await page.getByLabel('Base URL').fill(url);
    await page.getByLabel('API key').fill(key);
    await page.getByRole('textbox', { name: 'Model', exact: true }).fill(name);
  };

  try {
    await fillIn(model.url, 'openai', model.env().CAIRN_API_KEY, 'test-model');
    await button('Start').click();
    await send('One');
    await expect(chat).toContainText('From the first.');

    await button('Settings').click();
    await button('Add a provider').click();
    await fillIn(other.url, 'anthropic', 'sk-other-0123456789', 'claude-test');
    await button('Save').click();
    await expect(page.getByRole('dialog')).toContainText('Default: claude-test');
    await page.keyboard.press('Escape');

    await button('Model: claude-test').click();
    await button('claude-small').click();
    await expect(button('Model: claude-small')).toBeVisible();
    await send('Two');
    await expect(chat).toContainText('From the other.');

    expect(other.requests).toMatchObject([
      {
        protocol: 'anthropic',
        headers: { authorization: 'Bearer sk-other-0123456789' },
        body: { model: 'claude-small' },
      },
    ]);
  } finally {
    await other.close();
  }
});

test('a wrong key is one message with its remedy, and the turn can be tried again', async ({
  launchBrowser,
  model,
}) => {
  model.play({ status: 401 }, { text: 'Better.' });
  const { page } = await launchBrowser();
  const { send, chat, sessions, button } = partsOf(page);

  await send('Hello');
  await expect(page.getByRole('alert')).toHaveText([
    /refused the API key \(401.*Check the key in Settings.*Open settings/,
  ]);
  await expect(sessions).toContainText(['Failed']);

  await button('Try again').click();
  await expect(chat).toContainText('Better.');
  expect(model.requests.at(-1).body.messages.slice(1)).toEqual([{ role: 'user', content: 'Hello' }]);
});

test('with no key, the message stays in the box and no session is made', async ({
  launchBrowser,
  scratch,
}) => {
  writeFiles(scratch.home, { 'config.yaml': 'provider: openai\nmodel: some-model\n' });
  const { page } = await launchBrowser({ isBare: true });
  const { send, message, sessions } = partsOf(page);

  await send('Do not lose me');
  await expect(page.getByRole('alert').getByRole('paragraph')).toHaveText(
    'No API key is set for https://api.openai.com/v1. Add one in Settings.',
  );
  await expect(message).toHaveValue('Do not lose me');
  await expect(sessions).toHaveCount(0);

  writeFiles(scratch.home, { 'config.yaml': 'provider: ollama\nmodel: some-model\n' });
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(message).toHaveValue('Do not lose me');
});

test('a broken config names its file and line, and clears when it is fixed', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  writeFiles(scratch.home, { 'config.yaml': 'model: a\nmaxSteps: many\n' });
  model.play({ text: 'Mended.' });
  const { page } = await launchBrowser();
  const { send, message, chat } = partsOf(page);

  await send('Do not lose me');
  await expect(page.getByRole('alert')).toHaveText([
    new RegExp(`${join(scratch.home, 'config.yaml')}, line 2: maxSteps`),
  ]);
  await expect(message).toHaveValue('Do not lose me');

  writeFiles(scratch.home, { 'config.yaml': 'maxSteps: 9\n' });
  await expect(page.getByRole('alert')).toHaveCount(0);
  await message.press('Enter');
  await expect(chat).toContainText('Mended.');
});

test('a folder that has gone is named, and the session can move to another', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play({ text: 'Here.' }, { text: 'There.' });
  const { page } = await launchBrowser();
  const { chooseFolder, send, message, chat, button } = partsOf(page);

  await button('Choose a folder').click();
  await page.getByLabel('Folder path').fill(join(scratch.root, 'nowhere'));
  await button('Use').click();
  await expect(page.getByRole('alert')).toContainText('nowhere does not exist');
  await page.keyboard.press('Escape');

  await chooseFolder(scratch.project);
  await send('One');
  await expect(button('Good answer')).toBeVisible();

  const moved = join(scratch.root, 'moved');
  renameSync(scratch.project, moved);
  await send('Two');
  await expect(page.getByRole('alert')).toHaveText([
    /project does not exist\. Restore it, or choose another folder/,
  ]);
  await expect(message).toHaveValue('Two');

  await chooseFolder(moved);
  await message.press('Enter');
  await expect(chat).toContainText('There.');
  expect(model.requests.at(-1).body.messages.at(-1).content).toContain(moved);
});

test("a folder's own settings wait for trust, which shows what it grants and can be taken back", async ({
  launchBrowser,
  model,
  scratch,
}) => {
  writeFiles(scratch.project, { '.cairn/config.yaml': 'permissions:\n  allow:\n    - Bash(touch *)\n' });
  model.play(run('touch made'), { text: 'Finished.' });
  const { page } = await launchBrowser();
  const { chooseFolder, send, chat, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await expect(page.getByRole('note').and(page.locator('.callout'))).toContainText('settings of its own');
  await button('Not now').click();
  await expect(page.getByRole('note').and(page.locator('.callout'))).toHaveCount(0);
  await page.reload();

  const review = page.getByRole('dialog', { name: 'Trust this folder?' });
  await button('Review…').click();
  await expect(review).toContainText(/Bash\(touch \*\).*AGENTS\.md/);

  writeFiles(scratch.project, { '.cairn/config.local.yaml': 'hooks: { SessionEnd: "echo <b>late</b>" }' });
  await button('Trust this folder').click();
  await expect(review.getByRole('alert')).toContainText('nothing was trusted');
  await button('Show the new settings').click();
  await expect(review).toContainText('echo <b>late</b>');
  await button('Trust this folder').click();
  await expect(page.getByRole('note').and(page.locator('.callout'))).toHaveCount(0);

  await send('Go');
  await expect(chat).toContainText('Finished.');
  expect(existsSync(join(scratch.project, 'made'))).toBe(true);

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Permissions' }).click();
  const folders = page.getByRole('list', { name: 'Folders with their own settings' });
  await folders.getByRole('button', { name: 'Trusted' }).click();
  await expect(folders).toContainText('Bash(touch *)');
  await button('Take trust back').click();
  await expect(folders).toContainText('Not trusted');

  await folders.getByRole('button', { name: 'Review…' }).click();
  await expect(review).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(review).toBeHidden();
  await expect(folders).toBeVisible();
});

test('Enter does not send while an input method composes, or with Shift', async ({
  launchBrowser,
  model,
}) => {
  model.play({ text: 'Heard.' });
  const { page } = await launchBrowser();
  const { message, chat } = partsOf(page);

  await message.fill('你好');
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await message.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await message.press('Shift+Enter');
  await message.pressSequentially('there');
  await message.press('Enter');

  await expect(chat).toContainText('Heard.');
  expect(model.requests.map((request) => request.body.messages.at(-1).content)).toEqual(['你好\nthere']);
});

test('a long session opens at its end, and earlier pages load on request', async ({
  launchBrowser,
  model,
}) => {
  const steps = Array.from({ length: 130 }, (_, index) => ({
    text: `Remark ${index + 1}.`,
    calls: [{ name: 'calculator', args: { expression: `${index} + 1` } }],
  }));
  model.play(...steps, { text: 'The end.' });
  const { page } = await launchBrowser();
  const { send, chat, button } = partsOf(page);

  await send('Go on and on');
  await expect(chat.getByText('The end.')).toBeInViewport({ timeout: 60_000 });

  await page.reload();
  await expect(chat.getByText('The end.')).toBeInViewport();
  await expect(chat.getByText('Remark 1.')).toHaveCount(0);
  await chat.getByRole('button', { name: 'Show earlier' }).click();
  await expect(chat.getByText('Remark 1.')).toHaveCount(1);

  await button('Go to the latest message').click();
  await expect(chat.getByText('The end.')).toBeInViewport();
});

test('panels resize and collapse, and at phone width they cover the chat', async ({
  launchBrowser,
  model,
}) => {
  model.play({ text: 'Fits.' }, { calls: [{ name: 'list_directory' }] }, { text: 'Seen.' });
  const { page } = await launchBrowser();
  const { send, chat, button, open } = partsOf(page);
  const sidebar = page.getByRole('complementary', { name: 'Sessions' });

  await send('Hello');
  await page.getByRole('separator', { name: 'Resize: Sessions' }).press('ArrowLeft');
  await expect(sidebar).toHaveCSS('width', '244px');

  const workbench = page.getByRole('complementary', { name: 'Workbench' });
  await expect(chat.getByText('Fits.')).toBeVisible();
  await expect(workbench).toHaveCount(0);
  await send('Look');
  await expect(workbench).toBeVisible();
  await button('Show or hide the workbench').click();
  await page.reload();
  await expect(chat.getByText('Seen.')).toBeVisible();
  await expect(workbench).toHaveCount(0);

  await page.setViewportSize({ width: 390, height: 760 });
  await expect(sidebar).toHaveCount(0);
  await expect(button('Send')).toBeInViewport({ ratio: 1 });
  await button('Show or hide the sessions').click();
  await open('Hello');
  await expect(sidebar).toHaveCount(0);
  await expect(chat.getByText('Fits.')).toBeInViewport();
});

test('what version 1 kept in the browser opens whole', async ({ launchBrowser }) => {
  const { page } = await launchBrowser();
  const stored = readFileSync(join(import.meta.dirname, '../fixtures/v1/local-storage.json'), 'utf8');
  const comments = readFileSync(join(import.meta.dirname, '../fixtures/v1/comments.json'), 'utf8');
  await page.addInitScript((json) => localStorage.setItem('cairn', json), stored);
  await page.addInitScript((json) => localStorage.setItem('cairn-comments', json), comments);

  const [drafts, large, shown] = ['drafts.json', 'large-drafts.json', 'page.json'].map((name) =>
    JSON.parse(readFileSync(join(import.meta.dirname, '../fixtures/v1', name), 'utf8')),
  );
  await expect(partsOf(page).message).toBeVisible();
  await page.evaluate(
    async ([small, files, place]) => {
      sessionStorage.setItem('cairn', JSON.stringify(place));
      for (const [key, draft] of Object.entries(small)) localStorage.setItem(key, JSON.stringify(draft));

      const opening = indexedDB.open('cairn');
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      const writing = opening.result.transaction('drafts', 'readwrite');
      for (const [key, draft] of Object.entries(files)) writing.objectStore('drafts').put(draft, key);
      await new Promise((resolve) => writing.addEventListener('complete', resolve));
    },
    [drafts, large, shown],
  );
  await page.reload();

  await expect(page.getByLabel('Rest a provider after this many failures')).toHaveValue('7');
  await page.getByRole('tab', { name: 'Plugins' }).click();
  await expect(page.getByPlaceholder('A folder, or a git address')).toHaveValue('team/tools');
  await page.keyboard.press('Escape');

  await expect(partsOf(page).button('Remove notes.txt')).toBeVisible();
  await expect(partsOf(page).message).toHaveValue('A draft from version 1');
  await expect(partsOf(page).button('Model: other-model')).toBeVisible();
  await expect(page.getByRole('complementary', { name: 'Sessions' })).toHaveCSS('width', '222px');

  // The page writes back the comments that it has loaded, so any that it could not read would be gone.
  expect(await page.evaluate(() => localStorage.getItem('cairn-comments'))).toBe(
    JSON.stringify(JSON.parse(comments)),
  );
});

test('a wrong token gets no data, and is told where the right link is', async ({ launchBrowser }) => {
  const { page, url } = await launchBrowser();
  await page.goto(url.replace(/token=.*/, 'token=wrong'));
  await expect(page.getByRole('alert')).toContainText('This address lacks a valid token');
  await expect(partsOf(page).message).toHaveCount(0);
});

test('a session whose own process was killed stops showing as running', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play({ text: 'From the terminal.', fault: 'stall' }, { text: 'Taken over.' });
  const { page } = await launchBrowser();
  const { open, chat, button } = partsOf(page);

  const cli = join(import.meta.dirname, '../../out/cli/cairn.js');
  const child = spawn(process.execPath, [cli, 'run', 'Elsewhere'], {
    cwd: scratch.project,
    env: { ...scratch.env, ...model.env() },
    stdio: 'ignore',
  });
  try {
    await open('Elsewhere');
    await expect(chat).toContainText('From the terminal.');
    await expect(page.getByRole('note').and(page.locator('.callout'))).toContainText(
      'running in another Cairn process',
    );
  } finally {
    child.kill('SIGKILL');
  }

  await button('Continue').click();
  await expect(chat).toContainText('Taken over.');
});

test('in a small window the card keeps its buttons in reach, and a hidden sidebar still shows who waits', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play({
    calls: [
      {
        name: 'write_file',
        args: { file_path: `${'deep/'.repeat(40)}a.txt`, content: 'line\n'.repeat(200) },
      },
    ],
  });
  const { page } = await launchBrowser();
  const { chooseFolder, send, message, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Go');
  await button('Always allow').click();
  await message.fill('line\n'.repeat(14));
  await page.setViewportSize({ width: 720, height: 520 });

  for (const name of ['Deny', 'Allow once', 'Stop', '1 session needs approval'])
    await expect(button(name)).toBeInViewport({ ratio: 1 });
  await expect(page).toHaveTitle('(1) Cairn');
});

test("a second tab does not undo the first one's draft", async ({ launchBrowser }) => {
  const { page, url } = await launchBrowser();
  const second = await page.context().newPage();
  await second.goto(url);
  await expect(partsOf(second).message).toBeVisible();

  await partsOf(page).message.fill('Mine');
  await expect(partsOf(second).message).toHaveValue('Mine');
  await partsOf(second).button('Show or hide the sessions').click();
  await page.reload();
  await expect(partsOf(page).message).toHaveValue('Mine');
});
