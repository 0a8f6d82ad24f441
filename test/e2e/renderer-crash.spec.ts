import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('a crash of the page during a run loses neither the reply, nor the draft, nor a pending approval', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  writeFiles(scratch.home, {
    'desktop.json': JSON.stringify({ version: 1, preferences: { approvals: 'card' } }),
  });
  model.play(
    { text: 'About to make it.', calls: [{ name: 'bash', args: { command: 'touch made' } }] },
    { text: 'Made it.' },
  );
  const { app, page } = await launchDesktop();
  const { send, card, message, chooseFolder } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Make a file');
  await expect(card).toContainText('touch made');
  await message.fill('half a thought');

  // Playwright gives up on a page that has crashed, so from here the window is driven from the main process.
  const inPage = (script: string) =>
    app.evaluate(
      ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(code),
      script,
    );
  await app.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const reloaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await reloaded;
  });

  await expect
    .poll(() => inPage('document.body.innerText'))
    .toMatch(/About to make it\.[^]*Run this command\?[^]*touch made/);
  expect(await inPage('document.getElementById("message").value')).toBe('half a thought');

  await expect.poll(() => inPage('document.querySelector(".review .button-primary").disabled')).toBe(false);
  await inPage('document.querySelector(".review .button-primary").click()');
  await expect.poll(() => inPage('document.body.innerText')).toContain('Made it.');
  expect(existsSync(join(scratch.project, 'made'))).toBe(true);
});
