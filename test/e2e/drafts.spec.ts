import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { parse } from 'yaml';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

/** Gives a function that keeps the matching requests from the engine, until the function that it gives is called. */
async function slowEngine(page: Page) {
  let held: { pattern: RegExp; sends: (() => void)[] } | undefined;

  await page.routeWebSocket(/mirror/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((frame) => {
      if (held?.pattern.test(String(frame))) held.sends.push(() => server.send(frame));
      else server.send(frame);
    });
  });
  await page.reload();

  return (pattern: RegExp) => {
    const sends = [];
    held = { pattern, sends };
    return async () => {
      await expect.poll(() => sends.length).toBeGreaterThan(0);
      held = undefined;
      for (const send of sends) send();
    };
  };
}

async function attach(page: Page, name: string) {
  const file = { name, mimeType: 'text/plain', buffer: Buffer.from('A plan') };
  await page.locator('.composer input[type=file]').setInputFiles(file);
  await expect(partsOf(page).button(`Remove ${name}`)).toBeVisible();
}

test('work that ends late leaves the view and the keyboard where the user has put them', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play(
    { text: 'First answer.' },
    { text: 'Second answer.' },
    { text: 'Third answer.' },
    { text: 'Fourth answer.' },
  );
  const { page } = await launchBrowser();
  const hold = await slowEngine(page);
  const { send, chat, message, sessions, open, button } = partsOf(page);
  const title = page.getByRole('heading', { level: 1 });
  const toast = (text: string) => page.locator('.toast').filter({ hasText: text });

  await test.step('what is typed while a session starts goes along to it', async () => {
    const start = hold(/session\.start/);
    await send('First task');
    await page.keyboard.type('one ');
    await message.evaluate((box) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File(['Late'], 'late.txt'));
      box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    });
    await expect(button('Remove late.txt')).toBeVisible();
    await start();
    await expect(chat).toContainText('First answer.');
    await button('Remove late.txt').click();
    await message.focus();
    await page.keyboard.type('two');
    await expect(message).toHaveValue('one two');
  });

  await test.step('a slow start does not take the user out of another session', async () => {
    await button('New session').click();
    const start = hold(/session\.start/);
    await send('Second task');
    await open('First task');
    await page.keyboard.type(' three');
    await start();
    await expect(toast('Your new session has started')).toBeVisible();
    await expect.poll(() => model.requests.length).toBe(2);
    await page.keyboard.type(' four');
    await page.keyboard.press('Enter');
    await expect(chat).toContainText(/First answer.*one two three four.*Third answer/);
  });

  await test.step('a quick double click renames, and what is typed before a box appears goes into it', async () => {
    let load = hold(/"kind":"session"/);
    await sessions.filter({ hasText: 'Second task' }).getByRole('button').first().dblclick();
    await page.keyboard.type('Ren');
    await load();
    await expect(chat).toContainText('Second answer.');
    await page.keyboard.type('amed');
    await page.keyboard.press('Enter');
    await expect(title).toHaveText('Renamed');
    await expect(message).toHaveValue('');

    load = hold(/"kind":"session"/);
    await open('First task');
    await page.keyboard.type('ear');
    await load();
    await expect(message).toBeFocused();
    await page.keyboard.type('ly');
    await expect(message).toHaveValue('early');
  });

  await test.step('so does a word that an input method is still composing as the box appears', async () => {
    const input = await page.context().newCDPSession(page);
    const compose = (text: string) =>
      input.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });

    const load = hold(/"kind":"session"/);
    await open('Renamed');
    await compose('ni');
    await page.keyboard.insertText('你');
    await compose('ha');
    await load();
    await expect(chat).toContainText('Second answer.');
    await compose('hao');
    await page.keyboard.insertText('好');
    await page.keyboard.type('!');
    await expect(message).toHaveValue('你好!');
    await expect(message).toBeFocused();
  });

  await test.step("a rewind's late preview opens from its notice", async () => {
    const find = hold(/rewind\.latest/);
    await send('/rewind ');
    await open('First task');
    await expect(title).toHaveText('First task');
    await find();
    await toast('needs your choice').getByRole('button', { name: 'Show' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
    await expect(title).toHaveText('Renamed');
  });

  await test.step('what is typed while an edit is resent goes to the message box', async () => {
    await page.locator('.user-message').hover();
    await button('More for this turn').click();
    await page.getByRole('menuitem', { name: /Edit/ }).click();
    await page.getByLabel('Edited text').fill('Again');
    const preview = hold(/rewind\.preview/);
    await page.keyboard.press('Enter');
    await page.keyboard.type('later');
    await preview();
    await expect(chat).toContainText(/Again.*Fourth answer/);
    await expect(message).toHaveValue('later');
  });

  await test.step("a slow command's page waits behind a notice", async () => {
    const run = hold(/slash\.run/);
    await send('/schedules ');
    await page.keyboard.type('more');
    await run();
    await expect(message).toHaveValue('more');
    await expect(message).toBeFocused();
    await toast('/schedules is ready').getByRole('button', { name: 'Show' }).click();
    await expect(title).toHaveText('Automations');
  });

  await test.step('a schedule that is saved late keeps what was changed meanwhile', async () => {
    await button('New schedule').click();
    await page.getByLabel('Prompt', { exact: true }).fill('Water the ferns');
    await button('Create').click();
    await button('Edit').click();
    await page.getByLabel('Prompt', { exact: true }).fill('Water the palms');
    const save = hold(/schedule\.update/);
    await button('Save').click();

    const path = join(scratch.home, 'schedules/schedules.json');
    const stored = JSON.parse(readFileSync(path, 'utf8'));
    Object.assign(stored.schedules[0], { title: 'Plants', mode: 'plan' });
    stored.schedules[0].when.cron = '30 7 * * 1-5';
    writeFileSync(path, JSON.stringify(stored));
    await expect(page.getByLabel('When')).toHaveValue('weekdays');
    await save();
    await expect(button('Edit')).toBeVisible();
    expect(JSON.parse(readFileSync(path, 'utf8')).schedules).toMatchObject([
      { title: 'Plants', mode: 'plan', action: { prompt: 'Water the palms' } },
    ]);
  });
});

test('what is typed outlasts other pages and a reload, and no key is stored', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  const config = join(scratch.home, 'config.yaml');
  writeFiles(scratch.home, {
    'memory/user/editor.md': '---\nname: editor\ndescription: Likes Vim\ntype: user\n---\nUses Vim.\n',
    'workflows/greet.yaml':
      'version: 1\nnodes:\n  who: { type: input }\n  token: { type: input }\n  said: { type: output, from: { value: who.value } }\n',
  });
  model.play({ calls: [{ name: 'ask_user', args: { question: 'Which colour?' } }] });
  const { page, url } = await launchBrowser();
  const { send, message, open, button } = partsOf(page);
  const field = (label: string) => page.getByLabel(label, { exact: true });
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  const stored = () =>
    page.evaluate(() => JSON.stringify([localStorage, sessionStorage].map(Object.entries)));
  const answer = page.locator('.question input');

  await send('Paint it');
  await answer.fill('Dark gr');

  await test.step('two tabs share their attachments', async () => {
    const other = await page.context().newPage();
    await other.goto(url);
    await expect(partsOf(other).chat).toContainText('Paint it');
    await attach(page, 'plan.txt');
    await expect(partsOf(other).button('Remove plan.txt')).toBeVisible();
    await attach(other, 'sketch.txt');
    await expect(button('Remove sketch.txt')).toBeVisible();
    await other.close();
  });

  await button('Automations').click();
  await button('New schedule').click();
  await field('Prompt').fill('Water the');
  await tab('Workflows');
  await page.getByRole('article', { name: 'greet' }).getByRole('button', { name: 'Run' }).click();
  await field('who').fill('Ada');
  await field('token').fill('hush-input');
  await page.keyboard.press('Escape');

  await button('Settings').click();
  await button('Add a provider').click();
  await field('Base URL').fill('http://127.0.0.1:9/v1');
  await field('API key').fill('hush-key');
  await tab('MCP servers');
  await field('Add a server').fill('{ "env": { "A": "hush-env" } }');
  await tab('Memory');
  await button(/Likes Vim/).click();
  await page.locator('.memory-editor textarea').fill('Uses Emacs.');
  await tab('Models');
  await expect(field('API key')).toHaveValue('hush-key');
  await tab('Routing');
  await field('Seconds of rest').fill('77');
  expect(await stored()).not.toContain('hush');

  appendFileSync(config, 'routing:\n  breaker:\n    failures: 9\n');
  await page.reload();

  await test.step('settings keep only what was changed', async () => {
    await expect(field('Seconds of rest')).toHaveValue('77');
    await expect(field('Rest a provider after this many failures')).toHaveValue('9');
    await page.getByRole('dialog').getByRole('button', { name: 'Save', exact: true }).click();
    await expect(button('Saved')).toBeVisible();
    expect(parse(readFileSync(config, 'utf8')).routing.breaker).toEqual({ failures: 9, restSeconds: 77 });

    await tab('Models');
    await expect(field('Base URL')).toHaveValue('http://127.0.0.1:9/v1');
    await button('Cancel').click();
    await tab('Memory');
    await expect(page.locator('.memory-editor textarea')).toHaveValue('Uses Emacs.');
    await button('Delete editor').click();
    await expect.poll(stored).not.toMatch(/restSeconds|127\.0\.0\.1|Emacs/);
    await page.keyboard.press('Escape');
  });

  await test.step('automations', async () => {
    await page.locator('.flow-editor').getByRole('button', { name: 'Run', exact: true }).click();
    await expect(field('who')).toHaveValue('Ada');
    await page.keyboard.press('Escape');
    await tab('Schedules');
    await expect(field('Prompt')).toHaveValue('Water the');
  });

  await test.step('a session, also when the store is full', async () => {
    await open('Paint it');
    await expect(answer).toHaveValue('Dark gr');
    await expect(button('Remove plan.txt')).toBeVisible();
    await button('Stop').click();
    await page.locator('.user-message').hover();
    await button('More for this turn').click();
    await page.getByRole('menuitem', { name: /Edit/ }).click();
    await field('Edited text').fill('Paint it twice');
    await page.reload();
    await expect(field('Edited text')).toHaveValue('Paint it twice');
    expect(await stored()).not.toContain('Dark gr');

    await page.evaluate(() => {
      for (let size = 2 ** 22; size >= 1; size >>= 1)
        try {
          localStorage.setItem('filler', (localStorage.getItem('filler') ?? '') + 'x'.repeat(size));
        } catch {
          // The next piece is smaller.
        }
    });
    await message.fill('No room for this');
    await button('New session').click();
    await open('Paint it');
    await expect(message).toHaveValue('No room for this');
    expect(await stored()).not.toContain('No room');
  });
});
