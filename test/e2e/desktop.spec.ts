import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { latch } from '../support/latch';
import { freePort } from '../support/free-port';
import { sized } from '../support/fuzz';
import { PROTOCOLS } from '../support/model-server';
import { findProgram } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { clickMenu } from './support/menu';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const run = (command: string) => ({ calls: [{ name: 'bash', args: { command } }] });

test('first run tests a key, lists the models, and keeps the key from the page and the logs', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const key = model.env().CAIRN_API_KEY;
  model.play({ text: 'Hello there.' });
  const { page } = await launchDesktop({ isBare: true });
  const { button, send, chat } = partsOf(page);

  await page.evaluate(() => {
    globalThis.received = [];
    globalThis.cairnPort.listen((message) => globalThis.received.push(message));
  });

  await page.getByRole('radio', { name: 'Custom' }).check();
  await page.getByLabel('Base URL').fill(model.url);
  await page.getByLabel('API key').fill('sk-wrong-0123456789');
  await button('Test').click();
  await expect(page.getByRole('alert')).toContainText(`${model.url} refused the API key (401`);

  await page.getByLabel('API key').fill(` ${key} `);
  await button('Test').click();
  await page.getByRole('combobox', { name: 'Model' }).selectOption('other-model');
  await button('Start').click();

  await send('Hello');
  await expect(chat).toContainText('Hello there.');
  expect(model.requests[0].body.model).toBe('other-model');

  await button('Settings').click();
  await expect(page.getByRole('dialog')).toContainText('This system has no keyring');
  expect(statSync(join(scratch.home, 'keys.json')).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(scratch.home, 'config.yaml'), 'utf8')).toMatch(/^# Mine\n[^]*model: other-model/);

  const files = readdirSync(scratch.home, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.(jsonl?|yaml)$/.test(name),
  );
  expect(files.filter((name) => readFileSync(join(scratch.home, name), 'utf8').includes(key))).toEqual([
    'keys.json',
  ]);

  const received = await page.evaluate(() => JSON.stringify(globalThis.received));
  expect(received).toContain('other-model');
  expect(received).not.toMatch(/sk-e2e|sk-wrong/);
});

test('the tour needs no key, is labelled, and edits its sample through the native dialog', async ({
  launchDesktop,
  display,
  scratch,
}) => {
  const { page } = await launchDesktop({ isBare: true });
  const { button, chat, todos } = partsOf(page);

  await button('Take the tour').click();
  await expect(chat).toContainText('The replies come from a script, not a model');
  await display.clickDialogButton(1, 4);

  await expect(chat).toContainText('That is the end of the tour');
  await expect(todos).toContainText('3/3');
  const [id] = readdirSync(join(scratch.home, 'sessions'));
  expect(readFileSync(join(scratch.home, 'sessions', id, 'workspace/budget.md'), 'utf8')).toContain(
    'Total: 477',
  );
});

test('the dialog denies on Enter, remembers for the session, and hands over to the card', async ({
  launchDesktop,
  display,
  model,
  scratch,
}) => {
  model.play(run('touch enter'), run('echo x >> twice'), run('echo x >> twice'), run('touch reviewed'), {
    text: 'Finished.',
  });
  const { page } = await launchDesktop();
  const { send, card, chat } = partsOf(page);

  // In a folder, the third button would let Cairn work there.
  await send('Go');
  await display.pressInDialog('Return');
  await display.clickDialogButton(2, 4);

  await expect(page.getByRole('status').filter({ hasText: 'touch reviewed' })).toBeVisible();
  await display.clickDialogButton(3, 4);
  await card.getByRole('textbox').fill('Use a script instead');
  await card.getByRole('textbox').press('Enter');

  await expect(chat).toContainText('Finished.');
  const [id] = readdirSync(join(scratch.home, 'sessions'));
  const workspace = join(scratch.home, 'sessions', id, 'workspace');
  expect(readdirSync(workspace)).toEqual(['twice']);
  expect(readFileSync(join(workspace, 'twice'), 'utf8')).toBe('x\nx\n');
  expect(model.requests.at(-1).results.at(-1)).toContain('Use a script instead');
});

test('a session in the background gets a badge, and raises its dialog when it is opened', async ({
  launchDesktop,
  display,
  model,
}) => {
  const { opened: hold, open: release } = latch();
  model.play({ ...run('touch later'), text: 'One moment.', hold }, { text: 'Ran it.' });
  const { app, page } = await launchDesktop();
  const { send, sessions, open, chat } = partsOf(page);

  await send('Background task');
  await expect(chat).toContainText('One moment.');
  await clickMenu(app, 'new-session');
  await expect(page.getByRole('heading', { name: 'What shall we work on?' })).toBeVisible();

  release();
  await expect(sessions).toContainText(['Needs approval']);
  expect(display.findDialog()).toBeUndefined();

  await open('Background task');
  await display.clickDialogButton(1, 4);
  await expect(chat).toContainText('Ran it.');
});

test('the app quits while a server is silent, also after a garbage collection', async ({
  launchDesktop,
  model,
}) => {
  // The review that follows a long answer is never answered.
  model.play({ text: 'A cairn marks a path. '.repeat(30) });
  const { app, page } = await launchDesktop();
  await partsOf(page).send('Tell me all that you know about cairns, and where they are found');
  await expect.poll(() => model.backgroundRequests.length).toBe(1);

  await app.evaluate(() => {
    process.mainModule.require('node:v8').setFlagsFromString('--expose-gc');
    process.mainModule.require('node:vm').runInNewContext('gc')();
  });
  const child = app.process();
  await clickMenu(app, 'quit');
  await expect.poll(() => child.exitCode).toBe(0);
});

test('Stop closes the dialog, and the call never runs', async ({
  launchDesktop,
  display,
  model,
  scratch,
}) => {
  model.play(run('touch ran'));
  const { app, page } = await launchDesktop();
  const { chooseFolder, send, chat } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Go');
  await display.waitForDialog();
  await clickMenu(app, 'stop');

  await expect(chat.getByRole('button', { name: /touch ran.*Not started/ })).toBeVisible();
  await expect.poll(() => display.findDialog()).toBeUndefined();
  expect(existsSync(join(scratch.project, 'ran'))).toBe(false);
});

test('work goes on when the window is closed, and a second start brings the same app back', async ({
  launchDesktop,
  display,
  model,
  scratch,
}) => {
  const { opened: hold, open: release } = latch();
  model.play({ text: 'Still here.', hold });
  const { app, page } = await launchDesktop();
  await partsOf(page).send('Take your time');
  await expect(partsOf(page).chat).toContainText('Still here.');

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await expect.poll(() => page.isClosed()).toBe(true);

  const reopening = app.waitForEvent('window');
  const second = spawn(findProgram('electron'), [join(import.meta.dirname, '../..'), '--no-sandbox'], {
    env: { ...scratch.env, DISPLAY: display.name },
    stdio: 'ignore',
  });
  expect(await once(second, 'exit')).toEqual([0, null]);

  const { sessions, button } = partsOf(await reopening);
  await expect(sessions).toContainText(['Running']);
  release();
  await expect(button('Good answer')).toBeVisible();
});

test('with its window closed, the app leaves once the work is done', async ({ launchDesktop, model }) => {
  const { opened: hold, open: release } = latch();
  model.play({ text: 'Nearly.', hold });
  const { app, page } = await launchDesktop();
  await partsOf(page).send('Take your time');
  await expect(partsOf(page).chat).toContainText('Nearly.');

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await expect.poll(() => page.isClosed()).toBe(true);
  const exited = once(app.process(), 'exit');
  release();
  await exited;

  await expect(partsOf((await launchDesktop()).page).button('Good answer')).toBeVisible();
});

test('after kill -9 in the middle of a call, the session opens and continues', async ({
  launchDesktop,
  display,
  model,
  scratch,
}) => {
  model.play(run('echo x >> started; sleep 60'), { text: 'Picked up again.' });
  const first = await launchDesktop();
  await partsOf(first.page).chooseFolder(scratch.project);
  await partsOf(first.page).send('Run something slow');
  await display.clickDialogButton(1, 4);
  await expect.poll(() => existsSync(join(scratch.project, 'started'))).toBe(true);

  const exited = once(first.app.process(), 'exit');
  process.kill(await first.app.evaluate(() => process.pid), 'SIGKILL');
  await exited;

  const { open, chat, sessions, button } = partsOf((await launchDesktop()).page);
  await expect(sessions).toContainText(['Paused']);
  await open('Run something slow');
  await expect(chat).toContainText('Outcome unknown');
  await button('Continue').click();

  await expect(chat).toContainText('Picked up again.');
  expect(model.requests.at(-1).results).toEqual([expect.stringMatching(/^Outcome unknown/)]);
  expect(readFileSync(join(scratch.project, 'started'), 'utf8')).toBe('x\n');
});

test('the window, the theme, the language, the menu and a draft are remembered', async ({
  launchDesktop,
}) => {
  const bounds = { x: 40, y: 30, width: 1000, height: 700 };
  const { app, page } = await launchDesktop();
  await partsOf(page).message.fill('half a thought');
  await app.evaluate(
    ({ BrowserWindow }, wanted) => BrowserWindow.getAllWindows()[0].setBounds(wanted),
    bounds,
  );

  await clickMenu(app, 'settings');
  await page.getByRole('tab', { name: 'Appearance' }).click();
  await page.getByLabel('Theme').selectOption('dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await page.getByLabel('Language').selectOption('zh');
  await expect(page.getByRole('tab', { name: '外观' })).toBeVisible();
  await app.close();

  const next = await launchDesktop();
  await expect(next.page.getByRole('textbox', { name: '消息' })).toHaveValue('half a thought');
  await expect(next.page.locator('html')).toHaveAttribute('data-theme', 'dark');
  expect(
    await next.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds()),
  ).toEqual(bounds);
  expect(await next.app.evaluate(({ Menu }) => Menu.getApplicationMenu().items[0].label)).toBe('文件');
});

test('the language follows the system', async ({ launchDesktop }) => {
  const { page } = await launchDesktop({ isBare: true, locale: 'zh-CN' });
  await expect(page.getByRole('heading', { name: '欢迎使用 Cairn' })).toBeVisible();
});

test('the page has no Node, cannot navigate, and opens only web and mail links outside', async ({
  launchDesktop,
}) => {
  const { app, page } = await launchDesktop();
  await expect(partsOf(page).message).toBeVisible();
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
  });

  const url = page.url();
  const globals = await page.evaluate(() => {
    location.href = 'file:///etc/hostname';
    for (const link of ['file:///etc/hostname', 'smb://example.test/share', 'https://example.test/'])
      window.open(link);
    return [typeof globalThis.require, typeof globalThis.process, Object.keys(globalThis.cairnPort)];
  });

  expect(globals).toEqual(['undefined', 'undefined', ['send', 'listen']]);
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual(['https://example.test/']);
  expect(
    await app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().map((window) => window.webContents.getURL()),
    ),
  ).toEqual([url]);
});

test('Open Folder starts a session in the folder chosen in the system dialog', async ({
  launchDesktop,
  display,
  scratch,
}) => {
  const { app, page } = await launchDesktop({ env: { HOME: scratch.project } });
  await expect(partsOf(page).message).toBeVisible();
  await clickMenu(app, 'choose-folder');

  await expect(async () => {
    const dialog = display.findDialog('^Choose a folder$');
    if (dialog) {
      // Alt+Home goes to the home folder, and the Open button is in the bottom corner.
      display.xdotool('windowfocus', '--sync', dialog.id, 'key', 'alt+Home');
      display.xdotool(
        'sleep',
        0.3,
        'mousemove',
        dialog.x + dialog.width - 40,
        dialog.y + dialog.height - 22,
        'click',
        1,
      );
    }
    await expect(page.getByTitle(scratch.project)).toBeVisible({ timeout: 2000 });
  }).toPass({ timeout: 30_000 });
});

test('a version 1 desktop store opens whole, and a damaged one is set aside', async ({
  launchDesktop,
  scratch,
}) => {
  writeFiles(scratch.home, {
    'desktop.json': readFileSync(join(import.meta.dirname, '../fixtures/v1/desktop.json')),
  });
  const first = await launchDesktop();
  await expect(first.page.getByRole('textbox', { name: '消息' })).toBeVisible();
  await expect(first.page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await first.page.getByRole('button', { name: '设置', exact: true }).click();
  await first.page.getByRole('tab', { name: '远程' }).click();
  await expect(first.page.getByRole('tabpanel')).toContainText('127.0.0.1:7434');
  await first.app.close();
  expect(JSON.parse(readFileSync(join(scratch.home, 'desktop.json'), 'utf8'))).toMatchObject({
    window: { width: 1100, height: 720 },
    sharing: { port: 7500, names: ['cairn.example'] },
    keys: { 'openai@https://api.openai.com': 'djEwc2VhbGVk' },
  });

  writeFiles(scratch.home, { 'desktop.json': '{"keys": {' });
  await expect(partsOf((await launchDesktop()).page).message).toBeVisible();
  expect(readFileSync(join(scratch.home, 'desktop.json.damaged'), 'utf8')).toBe('{"keys": {');
});

test('a command with a very long word still fits on the screen', async ({
  launchDesktop,
  display,
  model,
}) => {
  model.play(run(`node ${'QUJD'.repeat(110)}; true`));
  await partsOf((await launchDesktop()).page).send('Go');

  expect((await display.waitForDialog()).width).toBeLessThan(960);
});

test('a running turn keeps the computer awake, and eight sessions stream at once', async ({
  launchDesktop,
  model,
}) => {
  const { opened: hold, open: release } = latch();
  model.play(...Array.from({ length: 8 }, () => ({ text: 'Streaming.', hold })));
  const { app, page } = await launchDesktop();
  const { send, chat, button } = partsOf(page);

  // Electron numbers its blockers from 0.
  const isAwake = () => app.evaluate(({ powerSaveBlocker }) => powerSaveBlocker.isStarted(0));
  expect(await isAwake()).toBe(false);

  for (let count = 1; count <= 8; count++) {
    await button('New session').click();
    await expect(page.getByRole('heading', { name: 'What shall we work on?' })).toBeVisible();
    await send(`Task ${count}`);
    await expect(chat).toContainText('Streaming.');
  }
  expect(await isAwake()).toBe(true);

  release();
  await expect.poll(isAwake).toBe(false);
});

test("requests go through Chromium's proxy settings, and a turn waits out a lost network", async ({
  launchDesktop,
  model,
}) => {
  const { opened: hold, open: release } = latch();
  model.play({ text: 'Looking.', calls: [{ name: 'list_directory' }], hold }, { text: 'Back again.' });
  const { app, page } = await launchDesktop({ env: { CAIRN_BASE_URL: 'http://models.invalid/v1' } });
  const { send, chat } = partsOf(page);

  // The scripted server also answers as a proxy. A proxy that is not there is a network that has gone.
  const useProxy = (proxyRules) =>
    app.evaluate(({ session }, rules) => session.defaultSession.setProxy({ proxyRules: rules }), proxyRules);
  await useProxy(model.origin);
  await send('Go');
  await expect(chat).toContainText('Looking.');

  await useProxy(`http://127.0.0.1:${await freePort()}`);
  release();
  await expect(page.getByRole('timer')).toContainText('Waiting for the network');

  await useProxy(model.origin);
  await expect(chat).toContainText('Back again.');
  expect(model.requests.map(({ headers }) => headers.host)).toEqual(['models.invalid', 'models.invalid']);
});

for (const protocol of sized(['openai', 'anthropic'], PROTOCOLS)) {
  test(`the desktop app retries a cut stream and a rate limit, and reports a redirect, over ${protocol}`, async ({
    launchDesktop,
    model,
  }) => {
    const moved = { status: 307, headers: { location: `${model.origin}/elsewhere` } };
    const limited = { status: 429, headers: { 'retry-after': '0' } };
    model.play({ text: 'Lost.', fault: 'reset' }, limited, { reasoning: 'Hm.', text: 'Arrived.' }, moved);
    const { page } = await launchDesktop({ env: model.env(protocol) });
    const { send, chat } = partsOf(page);

    await send('Go');
    await expect(chat).toContainText('Arrived.');
    await expect(chat).not.toContainText('Lost.');

    await send('Again');
    await expect(page.getByRole('alert')).toContainText(/Check the .*base URL/);
    expect(model.paths).not.toContain('/elsewhere');
  });
}
