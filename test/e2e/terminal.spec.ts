import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('a !command starts a session, and its terminal takes keys, survives a reload, is quoted and warns of quitting', async ({
  launchDesktop,
  scratch,
  model,
}) => {
  const { app, page } = await launchDesktop({ env: { SHELL: '/bin/bash', LANG: 'C.UTF-8' } });
  const { chooseFolder, message, chat, button } = partsOf(page);
  const { keyboard } = page;
  const screen = page.locator('.xterm-rows');
  const input = page.getByRole('textbox', { name: /^Terminal/ });

  await chooseFolder(scratch.project);
  await message.fill('!ls; (exit 3)');
  await keyboard.press('Enter');
  await expect(chat.getByRole('figure')).toContainText(/exit 3[^]*src/);

  // The app's own shortcuts are the shell's here: Ctrl+B goes back, Ctrl+K cuts and Ctrl+J sends.
  await keyboard.press('Control+`');
  await expect(input).toBeFocused();
  await keyboard.type(`printf '\\e[38;2;0;90;200m%s\\e[m\\n' $((6*7))`);
  await keyboard.insertText('个x');
  for (const key of ['Control+b', 'Control+k', 'Control+j']) await keyboard.press(key);
  await expect(
    screen
      .locator('div', { hasText: /^42个$/ })
      .locator('span')
      .first(),
  ).toHaveCSS('color', 'rgb(0, 90, 200)');

  await page.reload();
  await expect(screen).toContainText('42个');

  // A quote turns what was a command into a message.
  await message.fill('!touch never');
  await button('Quote the screen').click();
  await expect(message).toHaveValue(/^!touch never\n\n> Terminal\n[^]*> 42个/);
  model.play({ text: 'I see.' });
  await message.press('Enter');
  await expect(chat).toContainText('I see.');
  expect(existsSync(join(scratch.project, 'never'))).toBe(false);

  await app.evaluate(({ clipboard }) => clipboard.writeText('sleep 60'));
  await keyboard.press('Control+`');
  await expect(input).toBeFocused();
  await keyboard.press('Control+v');
  await expect(screen).toContainText('sleep 60');
  await keyboard.press('Enter');
  await expect(page.locator('.terminal-place')).toContainText('sleep');

  const warning = await app.evaluate(
    ({ dialog, Menu }) =>
      new Promise((resolve) => {
        dialog.showMessageBox = async (...args) => (resolve(args.at(-1).detail), { response: 0 }) as any;
        Menu.getApplicationMenu().getMenuItemById('quit').click();
      }),
  );
  expect(warning).toBe('The program in 1 terminal will be stopped.');

  await keyboard.press('Control+c');
  await expect(page.locator('.terminal-place')).toContainText('bash');
  await keyboard.type('exit\n');
  await button('Start a new shell').click();
  await expect(screen).not.toContainText('42个');
  await expect(input).toBeFocused();
  await keyboard.press('Control+`');
  await expect(message).toBeFocused();
});
