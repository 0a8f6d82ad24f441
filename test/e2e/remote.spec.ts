import { existsSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { latch } from '../support/latch';
import { callWrite } from '../support/cli';
import { walkThrough } from '../support/front-end-journey';
import { freePort } from '../support/free-port';
import { writeFiles } from '../support/scratch';
import { expect, INSECURE_NAME, test } from './support/fixtures';
import { clickMenu } from './support/menu';
import { remotePartsOf } from './support/remote';
import { partsOf } from './support/window';

test('a phone walks the journey on the desktop app’s server over plain http, beside the native dialog', async ({
  launchDesktop,
  openOnPhone,
  display,
  model,
  scratch,
}) => {
  const port = await freePort();
  const sharing = { isOn: false, isOnNetwork: false, port, names: [] };
  writeFiles(scratch.home, { 'desktop.json': JSON.stringify({ version: 1, sharing }) });

  const { page } = await launchDesktop();
  const desk = { ...partsOf(page), ...remotePartsOf(page) };
  await desk.openRemoteSettings();
  await desk.shares.click();
  await desk.names.fill(INSECURE_NAME);
  await desk.button('Apply').click();
  await expect(desk.link).toHaveValue(/^https:\/\/desk\.test\/\?token=[\w-]{43}$/);
  await expect(page.getByRole('img', { name: 'The link as a QR code' })).toBeVisible();

  const link = `http://${INSECURE_NAME}:${port}/${new URL(await desk.link.inputValue()).search}`;
  await desk.button('Close').click();

  let screen = await openOnPhone(link);
  let phone = partsOf(screen);
  expect(await screen.evaluate(() => isSecureContext)).toBe(false);
  await phone.chooseFolder(scratch.project);

  await walkThrough(
    {
      async send(text) {
        await phone.message.fill(text);
        await phone.button('Send').tap();
      },
      async answer(file, decision) {
        await expect(phone.card).toContainText(file);
        if (decision === 'deny') await desk.open('Write two notes');
        await display.waitForDialog();

        // The phone's denial closes the dialog, and the dialog's approval closes the phone's card.
        if (decision === 'allow') await display.clickDialogButton(1, 4);
        else {
          const { id } = display.findDialog();
          await phone.card.getByRole('button', { name: 'Deny' }).tap();
          await expect.poll(() => display.findDialog()?.id).not.toBe(id);
        }
        await expect(phone.card.filter({ hasText: file })).toBeHidden();
      },
      sees: (text) => expect(phone.chat).toContainText(text),
      stop: () => phone.button('Stop').tap(),
      async resume() {
        await screen.close();
        phone = partsOf((screen = await openOnPhone(link)));
      },
    },
    { server: model, ...scratch },
  );
  await expect(desk.chat).toContainText('Picked up again.');

  await phone.button('Copy').last().tap();
  await phone.message.focus();
  await screen.keyboard.press('ControlOrMeta+V');
  await expect(phone.message).toHaveValue('Picked up again.');

  await phone.button('Show or hide the sessions').tap();
  await phone.button('Settings').tap();
  await expect(screen.getByRole('tab', { name: 'Appearance' })).toBeAttached();
  await expect(screen.getByRole('tab', { name: 'Remote' })).toHaveCount(0);
  await screen.keyboard.press('Escape');

  await desk.openRemoteSettings();
  await desk.button('Make a new link').click();
  await expect(screen.getByRole('alert')).toContainText('lacks a valid token');
});

test('the desktop app walks the journey on a daemon with native dialogs, while its own session waits', async ({
  launchDesktop,
  launchDaemon,
  display,
  model,
  scratch,
}) => {
  const home = join(scratch.root, 'daemon-home');
  writeFiles(home, { 'config.yaml': 'detectLocalServers: false\n' });
  const served = {
    port: await freePort(),
    env: { CAIRN_HOME: home, CAIRN_SERVE_TOKEN: 'a-token-that-lasts-0123456789abcdef' },
  };
  const host = `127.0.0.1:${served.port}`;

  let [{ app, page }, daemon] = await Promise.all([launchDesktop(), launchDaemon(served)]);
  let desk = { ...partsOf(page), ...remotePartsOf(page) };

  await desk.openRemoteSettings();
  await desk.connect(daemon.url.replace('127.0.0.1', '0.0.0.0'));
  await expect(page.getByRole('tabpanel').getByRole('note')).toContainText('would not be encrypted');
  await desk.connect(`${daemon.url}x`);
  await expect(page.getByRole('alert')).toContainText(`${host} refused the token`);
  await desk.connect(daemon.url);
  await expect(desk.bar).toContainText(`On ${host}${hostname()}`);

  await desk.button('Choose a folder').click();
  await expect(page.getByRole('textbox', { name: 'Folder path' })).toBeVisible();
  await expect(page.getByRole('button', { name: /^Browse/ })).toHaveCount(0);
  await page.keyboard.press('Escape');
  await desk.chooseFolder(scratch.project);

  await walkThrough(
    {
      send: (text) => desk.send(text),
      async answer(file, decision) {
        await expect(desk.card).toContainText(file);
        await display.clickDialogButton(decision === 'allow' ? 1 : 0, 4);
      },
      sees: (text) => expect(desk.chat).toContainText(text),
      stop: () => desk.button('Stop').click(),

      // Both ends restart, and the app comes up first.
      async resume() {
        await Promise.all([app.close(), daemon.stop()]);
        ({ app, page } = await launchDesktop());
        desk = { ...partsOf(page), ...remotePartsOf(page) };
        await expect(desk.bar).toContainText(`${host} cannot be reached (nothing answers at that address)`);
        daemon = await launchDaemon(served);
        await expect(desk.chat).toContainText('One note is saved.');
      },
    },
    { server: model, home, project: scratch.project },
  );

  // A bare display has no notification service and no dock, so the test listens where they would.
  const system = await app.evaluateHandle((electron) => {
    const seen = { titles: [], badge: 0 };
    electron.Notification.isSupported = () => true;
    electron.Notification.prototype.show = function () {
      seen.titles.push(this.title);
    };
    electron.app.setBadgeCount = (count) => Boolean((seen.badge = count));
    return seen;
  });

  // Each machine asks while the window is on the other.
  const [there, here] = [latch(), latch()];
  model.play(
    { ...callWrite('there.txt'), hold: there.opened },
    { ...callWrite('here.txt'), hold: here.opened },
  );
  await desk.send('Write there');
  await expect.poll(() => model.requests.length).toBe(6);
  await desk.button('Back to this computer').click();
  await expect(desk.bar).toContainText('On this computer');
  await desk.chooseFolder(scratch.project);
  await desk.send('Write here');
  await expect.poll(() => model.requests.length).toBe(7);

  there.open();
  await desk.button(`1 session waits on ${host}`).click();
  model.play({ text: 'Denied there.' }, { text: 'Written here.' });
  await display.waitForDialog();
  here.open();
  await expect
    .poll(() => system.jsonValue())
    .toEqual({ badge: 2, titles: [`${host}: Write two notes`, 'Write here'] });
  await display.clickDialogButton(0, 4);
  await expect(desk.chat).toContainText('Denied there.');

  // The menu and the theme are this computer's.
  await clickMenu(app, 'settings');
  await page.getByRole('tab', { name: 'Appearance' }).click();
  await page.getByLabel('Theme').selectOption('dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  expect(readFileSync(join(scratch.home, 'desktop.json'), 'utf8')).toContain('"dark"');
  await desk.button('Close').click();

  await desk.button('1 session waits on this computer').click();
  await display.clickDialogButton(1, 4);
  await expect(desk.chat).toContainText('Written here.');
  expect(['there.txt', 'here.txt'].map((name) => existsSync(join(scratch.project, name)))).toEqual([
    false,
    true,
  ]);

  await desk.openRemoteSettings();
  await desk.button('Forget').click();
  await expect(desk.bar).toBeHidden();
  expect(readFileSync(join(scratch.home, 'keys.json'), 'utf8')).not.toContain(served.env.CAIRN_SERVE_TOKEN);
});
