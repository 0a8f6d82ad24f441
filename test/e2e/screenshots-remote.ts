import { join } from 'node:path';
import { freePort } from '../support/free-port';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';
import { remotePartsOf } from './support/remote';
import { partsOf } from './support/window';

test('remote control, on the desktop and on a phone', async ({
  launchDesktop,
  launchDaemon,
  openOnPhone,
  model,
  scratch,
}) => {
  const sharing = { isOn: true, isOnNetwork: false, port: await freePort(), names: [] };
  writeFiles(scratch.home, { 'desktop.json': JSON.stringify({ version: 1, sharing }) });
  const { app, page } = await launchDesktop();
  const desk = { ...partsOf(page), ...remotePartsOf(page) };
  const shoot = cameraFor(app, page, 'en');

  await desk.openRemoteSettings();
  const link = await desk.link.inputValue();
  await desk.names.fill('cairn.example.com');
  await desk.button('Apply').click();
  await expect.soft(desk.link).toHaveValue(/^https/, { timeout: 3000 });
  await shoot('remote');

  const screen = await openOnPhone(link);
  const phone = partsOf(screen);
  const shootPhone = async (name: string) => {
    for (const colorScheme of ['light', 'dark'] as const) {
      await screen.emulateMedia({ colorScheme });
      await screen.screenshot({
        path: join(process.env.CAIRN_SCREENSHOTS, `phone-${name}-${colorScheme}.png`),
      });
    }
  };
  await phone.chooseFolder(scratch.project);
  await shootPhone('new');

  model.play(
    { calls: [{ name: 'read_file', args: { file_path: 'AGENTS.md' } }] },
    {
      text: 'Prices are in **cents**, so I will build first and then run the tests.',
      calls: [{ name: 'bash', args: { command: 'npm run build && npm test -- --reporter=verbose' } }],
    },
  );
  await phone.send('Why does the checkout test fail?');
  await expect(phone.button('Allow once')).toBeEnabled();
  await shootPhone('approval');
  await phone.button('Show or hide the sessions').tap();
  await shootPhone('sidebar');
  await phone.button('Settings').tap();
  await shootPhone('settings');

  const daemon = await launchDaemon({ env: { CAIRN_HOME: join(scratch.root, 'daemon-home') } });
  await desk.connect(daemon.url);
  await expect(desk.button('1 session waits on this computer')).toBeVisible();
  await expect(desk.message).toBeVisible();
  await shoot('on-daemon');

  await daemon.stop();
  await expect(desk.bar).toContainText('cannot be reached');
  await shoot('daemon-lost');
  await desk.button('Back to this computer').click();
  await page.getByRole('button', { name: /^Go to/ }).click();
  await expect(desk.button('Forget')).toBeVisible();
  await shoot('daemon-unreached');
});
