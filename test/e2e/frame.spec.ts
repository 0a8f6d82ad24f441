import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { latch } from '../support/latch';
import { git, makeRepository } from '../support/git';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { clickMenu } from './support/menu';
import { partsOf } from './support/window';

const write = (file_path: string) => ({ name: 'write_file', args: { file_path, content: 'new\n' } });

test('a step is traced to its request and its approval, and the palette, shortcuts and tips work in a browser', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play(
    { calls: [{ name: 'grep', args: { pattern: 'quantity' } }, write('note.txt')] },
    { text: 'Noted.' },
  );
  const { page } = await launchBrowser();
  const { send, button, chat, trajectory, chooseFolder, message } = partsOf(page);
  const detail = page.getByRole('region', { name: 'Selected step' });
  const tip = page.getByRole('note', { name: 'Tip' });

  await expect(tip).toContainText('Ctrl+K finds');
  await chooseFolder(scratch.project);
  await send('Leave a note');
  await button('Allow once').click();
  await expect(chat).toContainText('Noted.');

  await test.step('trajectory', async () => {
    for (const phase of ['Model wait', 'Generation', 'Approval wait', 'Tool'])
      await expect(trajectory.getByTitle(new RegExp(`${phase} \\d`)).first()).toBeVisible();

    await trajectory.getByRole('searchbox').fill('CART.TEST');
    await expect(trajectory.getByRole('listitem')).toHaveText([/grep.*cart\.test\.js/]);
    await trajectory.getByRole('searchbox').press('Escape');
    await trajectory.getByRole('combobox').selectOption('Approvals');
    await expect(trajectory.getByRole('listitem')).toHaveText([/write_file/]);
    await trajectory.getByRole('button', { name: /write_file/ }).click();
    await expect(detail).toContainText(/PromptLeave a noteApprovalAllowed by you/);

    await button('Show request').click();
    await expect(page.getByRole('dialog')).toContainText('Identical to what was sent');
    await page.getByRole('dialog').getByRole('button', { name: 'Copy' }).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(model.requests[0].text);
    await page.keyboard.press('Escape');
  });

  await test.step('palette', async () => {
    await page.keyboard.press('Control+k');
    await page.keyboard.type('new sess');
    await page.keyboard.press('Enter');
    await expect(tip).toContainText('a worktree');
    await expect(message).toBeFocused();
    await button('Dismiss this tip').click();
    await expect(tip).toBeHidden();

    await page.keyboard.press('Control+k');
    await page.keyboard.type('note leave');
    await expect(page.getByRole('dialog').getByRole('option')).toHaveText([/Leave a note/]);
    await page.keyboard.press('Enter');
    await expect(chat).toContainText('Noted.');
  });

  await test.step('shortcuts, text size and tips', async () => {
    await page.keyboard.press('Control+Shift+O');
    await button('Turn off tips').click();
    await expect(tip).toBeHidden();
    await page.keyboard.press('Control+/');
    await expect(page.getByRole('dialog', { name: 'Keyboard Shortcuts' })).toContainText(
      'New SessionCtrlShiftO',
    );
    await page.keyboard.press('Escape');
    await expect(message).toBeFocused();

    await page.keyboard.press('Control+Shift+Period');
    await expect(page.locator('body')).toHaveCSS('font-size', '14.3px');
    await page.reload();
    await expect(page.locator('body')).toHaveCSS('font-size', '14.3px');
    await expect(message).toBeVisible();
    await expect(tip).toBeHidden();
  });
});

test('a worktree is offered beside a busy session, shows its conflict, and is merged and removed', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  const { project, home } = scratch;
  const { opened: hold, open: release } = latch();
  makeRepository(project);
  writeFiles(home, {
    'config.yaml': 'permissions:\n  mode: edits\nworktree:\n  setup: echo offline; exit 1\n',
  });
  model.play({ text: 'Busy.', hold }, { calls: [write('note.txt')] }, { text: 'Noted.' });

  const { page } = await launchBrowser();
  const { send, button, chat, chooseFolder, sessions, message } = partsOf(page);
  await chooseFolder(project);
  await send('Take your time');
  await expect(chat).toContainText('Busy.');

  await page.keyboard.press('Control+Shift+O');
  await button('Use a worktree').click();
  await send('Leave a note');
  await expect(chat).toContainText(/set-up command failed.*offline.*Noted\./);
  release();
  await expect(sessions.filter({ hasText: 'Running' })).toHaveCount(0);

  writeFiles(project, { 'note.txt': 'mine\n' });
  git(project, 'add', '--all');
  git(project, 'commit', '--message', 'Mine');
  await button('Worktree').click();
  await button('Merge into main').click();
  await expect(page.getByRole('dialog')).toContainText(/both sides changed.*note\.txt/);
  await button('Ask the agent to resolve').click();
  await expect(message).toHaveValue(/^Merge main into this branch/);

  git(project, 'revert', '--no-edit', 'HEAD');
  await button('Worktree').click();
  await button('Merge into main').click();
  await expect(button('Remove worktree')).toBeEnabled();
  await page.keyboard.press('Escape');

  const worktree = git(project, 'worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm)[1];
  writeFiles(worktree, { 'draft.txt': 'draft\n' });
  await button('Worktree').click();
  await button('Remove…').click();
  await button('Remove anyway').click();
  await expect(button('Worktree')).toBeHidden();
  const trashed = /in the trash: (.*\.removed)/.exec(await page.locator('.toast').innerText())[1];
  expect(readFileSync(join(trashed, 'project/draft.txt'), 'utf8')).toBe('draft\n');
  expect(readFileSync(join(project, 'note.txt'), 'utf8')).toBe('new\n');
});

test('the desktop app has context menus, calls for attention, and warns before it quits', async ({
  launchDesktop,
  model,
  display,
}) => {
  const { opened: hold, open: release } = latch();
  const question = { name: 'ask_user', args: { question: 'Which?', options: ['One', 'Two'] } };
  model.play({ text: 'See [the docs](https://example.com/docs).', calls: [question], hold });
  const { app, page } = await launchDesktop();
  const { send, chat, message, open, button } = partsOf(page);

  // A bare display has no notification service and no dock, so the test listens where they would.
  const system = await app.evaluateHandle((electron) => {
    const seen = { notifications: [], badge: 0, menu: [] };
    electron.Notification.isSupported = () => true;
    electron.Notification.prototype.show = function () {
      seen.notifications.push(this);
    };
    electron.Menu.prototype.popup = function () {
      seen.menu = this.items;
    };
    electron.app.setBadgeCount = (count) => Boolean((seen.badge = count));
    electron.BrowserWindow.getAllWindows()[0].isFocused = () => true;
    return seen;
  });
  const menu = () => system.evaluate((seen) => seen.menu.map(({ label }) => label));
  const attention = () =>
    system.evaluate(({ badge, notifications }) => [badge, ...notifications.map(({ body }) => body)]);

  await send('Look it up');
  await chat.getByRole('link').click({ button: 'right' });
  await expect.poll(menu).toEqual(['Open Link', 'Copy Link']);
  await system.evaluate((seen) => seen.menu[1].click());
  expect(await app.evaluate(({ clipboard }) => clipboard.readText())).toBe('https://example.com/docs');
  await message.click({ button: 'right' });
  await expect.poll(menu).toEqual(['Cut', 'Copy', 'Paste', 'Select All']);

  await page.keyboard.press('Control+n');
  await expect(chat).toBeHidden();
  await clickMenu(app, 'quit');
  await display.pressInDialog('Escape');
  release();
  await expect.poll(attention).toEqual([1, expect.stringMatching(/answer/)]);

  const last = latch();
  model.play({ text: 'Found.', hold: last.opened }, { text: 'Never ends.', fault: 'stall' });
  await system.evaluate((seen) => seen.notifications[0].emit('click'));
  await button('You decide').click();
  await expect(chat).toContainText('Found.');
  await clickMenu(app, 'new-session');
  await expect(chat).toBeHidden();
  last.open();
  await expect.poll(attention).toEqual([1, expect.any(String), 'Finished']);
  await open('Look it up');
  await expect.poll(attention).toEqual([0, expect.any(String), 'Finished']);

  await send('Go on');
  await expect(chat).toContainText('Never ends.');
  const exited = once(app.process(), 'exit');
  await clickMenu(app, 'quit');
  await display.clickDialogButton(1, 2);
  await exited;
});
