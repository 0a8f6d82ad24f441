import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { missingPrograms } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const call = (name: string, args: object) => ({ calls: [{ name, args }] });
const run = (command: string) => call('bash', { command });
const FINISHED = { text: 'Finished.' };

test('a command is shown whole and in parts, and its rules can be edited and removed', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  const command = 'ls src && mkdir made && touch made/a';
  model.play(run(command), run('touch made/b'), FINISHED);
  const { page } = await launchBrowser();
  const { chooseFolder, send, card, chat, button } = partsOf(page);
  const rules = card.getByRole('textbox', { name: /^Rule/ });

  await chooseFolder(scratch.project);
  await send('Go');
  await expect(card.locator('pre')).toHaveText(command);
  await expect(card.getByRole('list', { name: 'Parts of this command' }).getByRole('listitem')).toHaveText([
    /^Allowedls src\S/,
    /^Asksmkdir made\S/,
    /^Askstouch made\/a\S/,
  ]);

  await button('Always allow').click();
  await expect(rules).toHaveCount(2);
  await button('Remove rule 1').click();
  await expect(rules).toHaveValue(/^Bash\(touch/);
  await button('Allow for this session').click();
  await expect(card).toContainText('does not cover this call');

  await button('Always allow').click();
  await button('Always allow').click();
  await rules.last().fill('Bash(touch *)');
  await button('Allow for this session').click();
  await expect(chat).toContainText('Finished.');
  expect(existsSync(join(scratch.project, 'made/b'))).toBe(true);
});

test('a rule shows the past calls that it would have let through, as it is typed', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play(run('touch first'), run('mkdir second'), FINISHED, run('touch third'));
  const { page } = await launchBrowser();
  const { chooseFolder, send, card, chat, button } = partsOf(page);
  const past = card.getByRole('region', { name: 'Past calls' });
  await page.setViewportSize({ width: 960, height: 640 });

  await chooseFolder(scratch.project);
  await send('Go');
  for (const command of ['touch first', 'mkdir second']) {
    await expect(card).toContainText(command);
    await button('Allow once').click();
  }
  await expect(chat).toContainText('Finished.');
  await send('Again');
  await button('Always allow').click();
  const rule = card.getByRole('textbox', { name: 'Rule 1' });

  await rule.fill('Bash(touch *)');
  await expect(past).toContainText('touch first');
  await expect(past).not.toContainText('mkdir second');
  await expect(button('Allow for this session')).toBeInViewport({ ratio: 1 });

  await rule.fill('Bash(make *)');
  await expect(past).toContainText('would have let none through');

  await rule.fill('Bash(touch');
  await expect(past).toContainText('“Bash(touch” is not a rule');
  await expect(button('Always allow in this folder')).toBeDisabled();

  await rule.fill('');
  await expect(past).toContainText('Type a rule');
  await expect(button('Allow for this session')).toBeDisabled();
});

test('a batch move is told in plain words, and a long one is allowed only from the card', async ({
  launchDesktop,
  display,
  model,
  scratch,
}) => {
  const names = Array.from({ length: 12 }, (_, index) => `photo-${index}.jpg`);
  writeFiles(scratch.project, Object.fromEntries(names.map((name) => [name, name])));
  model.play(
    call('move_files', { moves: names.map((name) => ({ from: name, to: `photos/${name}` })) }),
    FINISHED,
  );
  const { page } = await launchDesktop();
  const { chooseFolder, send, card, chat, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Tidy up');
  await display.clickDialogButton(2, 3);

  await expect(card.getByRole('heading')).toHaveText('Move these items?');
  await expect(card.getByRole('listitem')).toHaveText(names.map((name) => `Move ${name} to photos/${name}`));
  await card.getByText('Full paths').click();
  await expect(card.getByText(join(scratch.project, 'photos/photo-11.jpg'))).toBeVisible();

  await button('Allow once').click();
  await expect(chat).toContainText('Finished.');
  expect(readFileSync(join(scratch.project, 'photos/photo-11.jpg'), 'utf8')).toBe('photo-11.jpg');
});

test('a git command that discards work names the files at risk', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@a.test', ...args], {
      cwd: scratch.project,
    });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Start');
  writeFiles(scratch.project, { 'src/cart.js': 'unsaved work\n' });
  model.play(run('git reset --hard'), FINISHED);
  const { page } = await launchBrowser();
  const { chooseFolder, send, card, chat, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Start again');
  await expect(card.getByRole('list', { name: 'What would happen' })).toHaveText('At risk: src/cart.js');
  await expect(button('Always allow')).toHaveCount(0);

  await button('Deny').click();
  await expect(chat).toContainText('Finished.');
  expect(readFileSync(join(scratch.project, 'src/cart.js'), 'utf8')).toBe('unsaved work\n');
});

test('a plan skips the dialog, can be sent back, and is carried out in the chosen mode', async ({
  launchDesktop,
  display,
  model,
  scratch,
}) => {
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: plan\n' });
  model.play(
    call('submit_plan', { plan: '## Rewrite\n\n1. Delete **all**\u202E\n2. <img src=x>' }),
    call('submit_plan', { plan: '## Add a note' }),
    call('write_file', { file_path: 'note.txt', content: 'Hi\n' }),
    FINISHED,
  );
  const { page } = await launchDesktop();
  const { chooseFolder, send, card, chat, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Plan it');
  await expect(card.getByRole('heading')).toHaveText(['Go ahead with this plan?', 'Rewrite']);
  await expect(card.getByRole('listitem')).toHaveText(['Delete all\\u{202E}', '<img src=x>']);
  expect(display.findDialog()).toBeUndefined();

  await card.getByRole('textbox').fill('Something smaller');
  await button('Send back').click();
  await expect(card).toContainText('Add a note');
  expect(model.requests.at(-1).results.at(-1)).toContain('Something smaller');
  await expect(button('Mode: Plan')).toBeVisible();

  await expect(card.getByLabel('Carry it out in')).toHaveValue('normal');
  await card.getByLabel('Carry it out in').selectOption('edits');
  await button('Accept plan').click();
  await expect(chat).toContainText('Finished.');
  await expect(button('Mode: Edits')).toBeVisible();
  expect(readFileSync(join(scratch.project, 'note.txt'), 'utf8')).toBe('Hi\n');
});

for (const [mode, reply, yes] of [
  ['normal', run('touch ran'), 'Allow once'],
  ['plan', call('submit_plan', { plan: 'Do it.' }), 'Accept plan'],
] as const) {
  test(`a card in ${mode} mode leaves the focus and the draft alone, and cannot be accepted at once`, async ({
    launchBrowser,
    model,
    scratch,
  }) => {
    writeFiles(scratch.home, { 'config.yaml': `detectLocalServers: false\npermissions:\n  mode: ${mode}\n` });
    let release;
    model.play({ ...reply, text: 'One moment.', hold: new Promise((resolve) => (release = resolve)) });
    const { page } = await launchBrowser();
    const { send, chat, card, message, button } = partsOf(page);

    await send('Go');
    await expect(chat).toContainText('One moment.');
    await message.fill('half a');
    await page.evaluate(() => {
      const note = () =>
        (globalThis.wasDisabled ??= document.querySelector('.review .button-primary')?.matches(':disabled'));
      new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
    });
    release();

    await expect(button(yes)).toBeEnabled();
    await page.keyboard.type(' thought\n');
    await expect(message).toBeFocused();
    await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('half a thought');
    await expect(card).toBeVisible();
    expect(await page.evaluate(() => globalThis.wasDisabled)).toBe(true);
  });
}

test('auto mode says that the sandbox is active, and a new host is asked about', async ({
  launchBrowser,
  model,
  scratch,
}, testInfo) => {
  const missing = missingPrograms('bwrap', 'socat');
  testInfo.skip(Boolean(missing), missing);

  // The host does not exist: this proxy answers for it.
  const proxy = createServer((_, response) => response.end('from the host')).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const env = {
    http_proxy: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    no_proxy: '127.0.0.1',
  };

  try {
    model.play(run('curl -s http://files.example.invalid/'), FINISHED);
    const { page } = await launchBrowser({ env });
    const { chooseFolder, send, card, chat, button } = partsOf(page);

    await chooseFolder(scratch.project);
    await expect(page.getByText(/sandbox/i)).toHaveCount(0);
    await button('Mode: Normal').click();
    await page.getByRole('menuitemradio', { name: /^Auto/ }).click();
    await expect(page.getByText('Sandbox active')).toBeVisible();

    await send('Fetch it');
    await expect(card.getByRole('heading')).toHaveText('Connect to this host?');
    await expect(card.locator('pre')).toHaveText('files.example.invalid');
    await button('Always allow').click();
    await expect(card.getByRole('textbox', { name: 'Rule 1' })).toHaveValue(
      'WebFetch(domain:files.example.invalid)',
    );
    await button('Allow for this session').click();

    await expect(chat).toContainText('Finished.');
    expect(model.requests.at(-1).results.at(-1)).toContain('from the host');
  } finally {
    proxy.close();
  }
});

test('with no sandbox, auto mode and settings say why', async ({ launchBrowser, scratch }, testInfo) => {
  testInfo.skip(process.platform !== 'linux', 'Only on Linux is the sandbox looked for on the PATH.');
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: auto\n' });
  const { page } = await launchBrowser({ env: { PATH: scratch.root } });
  const why = /No sandbox, so Auto acts as Edits\. The sandbox needs bwrap/;

  await expect(page.getByText(why)).toBeVisible();
  await partsOf(page).button('Settings').click();
  await page.getByRole('tab', { name: 'Permissions' }).click();
  await expect(page.getByRole('dialog')).toContainText(why);
});
