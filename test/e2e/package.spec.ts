import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createPackage } from '@electron/asar';
import { ROOT } from '../../scripts/commands.js';
import { missingPrograms } from '../support/programs';
import { expect, test } from './support/fixtures';
import { cartIn, expectFinishedJourney, expectOutcomeOnDisk } from './support/journey';
import { expectFuses, expectWorkingApp } from './support/packed-app';
import { fixTheCart, SHOP, TASK } from './support/shop';
import { partsOf } from './support/window';

let output: string;
let folder: string;

// One worker takes both tests, in order, so that the app is packed once.
test.describe.configure({ mode: 'default' });

test.beforeAll(() => {
  const missing = missingPrograms('electron', 'Xvfb', 'xdotool');
  test.skip(Boolean(missing), missing);
  test.setTimeout(300_000);

  output = mkdtempSync(join(tmpdir(), 'cairn packed '));
  execFileSync('npm', ['run', 'package', '--', `--config.directories.output=${output}`], {
    cwd: ROOT,
    stdio: 'pipe',
  });
  folder = join(
    output,
    readdirSync(output).find((name) => name.endsWith('-unpacked')),
  );
});

test.afterAll(() => output && rmSync(output, { recursive: true, force: true }));

test('from its archive outside the checkout, the desktop app fixes a failing test through native approvals, and has it all after a restart', async ({
  launchDesktop,
  display,
  scratch,
  model,
}) => {
  const appPath = join(folder, 'resources/app.asar');
  model.play(...fixTheCart());
  const { app, page } = await launchDesktop({ appPath });
  expect(decodeURI(page.url())).toContain(`${appPath}/`);
  const { chooseFolder, send, todos, sessions, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await send(TASK);

  await display.waitForDialog();
  await expect(todos).toContainText('1/3');
  await expect(sessions).toContainText(['Needs approval']);
  expect(cartIn(scratch.project)).toBe(SHOP['src/cart.js']);
  await display.clickDialogButton(1, 4);

  await expect(page.getByRole('status').filter({ hasText: 'node test/cart.test.js' })).toBeVisible();
  await display.clickDialogButton(1, 4);

  await expect(page.getByRole('status').filter({ hasText: 'rm debug' })).toBeVisible();
  await display.pressInDialog('Escape');

  await button('Good answer').click();
  await expectFinishedJourney(page);
  expectOutcomeOnDisk(scratch, model);

  await app.close();
  await expectFinishedJourney((await launchDesktop({ appPath })).page);
});

test('the fused program runs a command, a search, a plugin, code, a browser and a terminal, and serves its page', async ({
  display,
  scratch,
  model,
}) => {
  const missing = missingPrograms('chromium');
  test.skip(Boolean(missing), missing);

  const program = join(folder, 'cairn');
  await expectFuses(program);

  const args = await behindOldLauncher(join(folder, 'resources'));
  const env = { DISPLAY: display.name, WAYLAND_DISPLAY: '' };
  await expectWorkingApp({ program, args, env, scratch, model });
});

/**
 * Electron 25 needs its launcher's polyfills, and once fused it starts only `app.asar`. So the launcher takes that
 * place, and is given the app as its argument. Current Electron has no launcher, and is left as it was packed.
 */
async function behindOldLauncher(resources: string) {
  if (!existsSync(join(resources, 'app/launch.cjs'))) return [];

  const moved = join(resources, 'cairn');
  mkdirSync(moved);
  for (const name of ['app.asar', 'app.asar.unpacked']) renameSync(join(resources, name), join(moved, name));
  await createPackage(join(resources, 'app'), join(resources, 'app.asar'));
  return [join(moved, 'app.asar')];
}
