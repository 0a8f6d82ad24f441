// The GitHub workflow runs this file on macOS and Windows too, so it cannot use `display`.
import { join } from 'node:path';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('the dialog for a folder opens at home, and then where the last one was chosen', async ({
  launchDesktop,
  scratch,
}) => {
  const { app, page } = await launchDesktop();
  const opened = await app.evaluateHandle(({ dialog }, folder) => {
    const paths: string[] = [];
    dialog.showOpenDialog = async (...args: any[]) => {
      paths.push(args.at(-1).defaultPath);
      return { canceled: false, filePaths: [folder] };
    };
    return paths;
  }, scratch.project);

  await partsOf(page).button('Choose a folder').click();
  await page.getByText('Browse…').click();
  await page.getByTitle(scratch.project).click();
  await page.getByText('Browse…').click();

  // Only on Linux does Electron take the home from the environment.
  const home =
    process.platform === 'linux'
      ? scratch.userHome
      : await app.evaluate((electron) => electron.app.getPath('home'));
  await expect.poll(() => opened.jsonValue()).toEqual([home, scratch.root]);
});

test('an approval whose notification is refused calls with the icon, and the dialog for an export has a path', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  writeFiles(scratch.home, {
    'desktop.json': JSON.stringify({ version: 1, preferences: { approvals: 'card' } }),
  });
  model.play({ calls: [{ name: 'bash', args: { command: 'node --eval 1' } }] });
  const { app, page } = await launchDesktop();
  const { chooseFolder, send, card, button, sessions } = partsOf(page);

  const system = await app.evaluateHandle(({ app: { dock }, BrowserWindow, dialog, Notification }) => {
    const seen = { notifications: [], calls: [], savePaths: [] };
    const [window] = BrowserWindow.getAllWindows();
    window.isFocused = () => false;

    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      seen.notifications.push(this);
    };
    const [icon, method] = dock ? [dock, 'bounce'] : [window, 'flashFrame'];
    const call = icon[method].bind(icon);
    icon[method] = (how) => {
      seen.calls.push(how);
      return call(how);
    };

    dialog.showSaveDialog = async (...args: any[]) => {
      seen.savePaths.push(args.at(-1).defaultPath);
      return { canceled: true, filePath: '' };
    };
    return seen;
  });

  await chooseFolder(scratch.project);
  await send('Run it');
  await expect(card).toBeVisible();
  await expect
    .poll(() => system.evaluate(({ notifications }) => notifications.map(({ body }) => body)))
    .toEqual([expect.stringMatching(/approval/)]);

  // Windows lights the taskbar for every notification, so only what follows the refusal counts.
  const calls = await system.evaluate((seen) => {
    seen.calls = [];
    seen.notifications[0].emit('failed', {}, 'The app is not signed');
    return seen.calls;
  });
  expect(calls).toEqual([process.platform === 'darwin' ? 'critical' : true]);

  await button('Stop').click();
  await expect(card).toBeHidden();
  await sessions.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Export as HTML' }).click();
  const downloads = await app.evaluate((electron) => electron.app.getPath('downloads'));
  await expect
    .poll(() => system.evaluate(({ savePaths }) => savePaths))
    .toEqual([join(downloads, 'Run it.html')]);
});
