import { existsSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { latch } from '../support/latch';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { buildWithFeed, NEW_PROGRAM, startFeed } from './support/release-feed';
import { remotePartsOf } from './support/remote';
import { partsOf, typeInto } from './support/window';

test('the app installs a newer release when told to, and no older, damaged or unwanted one', async ({
  launchDesktop,
  scratch,
  model,
}) => {
  const feed = await startFeed('1.1.0');
  const { image, ...build } = buildWithFeed(scratch.root, feed.url);
  const { app, page } = await launchDesktop(build);
  const { button, send, chat, chooseFolder } = partsOf(page);
  const settings = page.getByRole('dialog', { name: 'Settings' });
  const isOn = settings.getByRole('checkbox', { name: 'Check for updates' });

  const answer = latch();
  model.play({ text: 'Finished.', hold: answer.opened });
  writeFiles(scratch.project, { '.env': 'TOKEN=1\n' });
  await chooseFolder(scratch.project);
  await send('Take your time');
  await expect(chat).toContainText('Finished.');

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Updates' }).click();
  await expect(settings).toContainText('Cairn 1.2.0');
  await button('Check now').click();
  await expect(settings).toContainText('This is the latest version.');
  expect(feed.requests[0].headers['x-user-staging-id']).toBe('none');

  feed.isDown = true;
  await button('Check now').click();
  await expect(settings).toContainText('The list of releases could not be read.');

  await isOn.click();
  await expect(button('Check now')).toBeDisabled();
  Object.assign(feed, { isDown: false, version: '1.10.0', program: 'spoilt', requests: [] });
  expect(await askToCheck(page)).toMatchObject({ id: 1_000_000 });
  expect(feed.requests).toEqual([]);
  expect(JSON.parse(readFileSync(join(scratch.home, 'desktop.json'), 'utf8')).checksForUpdates).toBe(false);

  await isOn.click();
  await expect(settings).toContainText('Version 1.10.0 is available.');
  expect(feed.requests).toHaveLength(1);
  await button('Download').click();
  await expect(settings).toContainText('not the file that was published');
  expect(readdirSync(join(scratch.root, 'cache/updates/pending'))).toEqual([]);

  Object.assign(feed, { program: NEW_PROGRAM, stalls: true, requests: [] });
  await button('Download').click();
  await expect.poll(() => feed.requests).toHaveLength(2);
  await button('Cancel').click();
  feed.stalls = false;
  await button('Download').click();
  await button('Restart and install').click();
  await expect(settings).toContainText('still working');

  await page.keyboard.press('Escape');
  answer.open();
  await expect(button('Stop')).toBeHidden();
  expect(readFileSync(image, 'utf8')).toBe('old');

  // Only the page holds this edit, and both a restart and another machine would end the page.
  await typeInto(page, '.env', 'KEY=2');
  await button('Update available').click();
  await button('Restart and install').click();
  await expect(settings).toContainText('Save or discard your edits to .env first');
  await page.getByRole('tab', { name: 'Remote' }).click();
  await remotePartsOf(page).connect(`${feed.url}?token=none`);
  await expect(settings).toContainText('Save or discard your edits to .env first');
  await page.keyboard.press('Escape');
  await button('Save').click();
  await expect.poll(() => readFileSync(join(scratch.project, '.env'), 'utf8')).toBe('TOKEN=1\nKEY=2');

  await button('Update available').click();
  const download = join(scratch.root, 'cache/updates/pending/Cairn-1.10.0.AppImage');
  for (const spoil of [() => rmSync(download), () => truncateSync(download, 5)]) {
    spoil();
    await button('Restart and install').click();
    await expect(settings).toContainText('deleted or changed');
    expect(readFileSync(image, 'utf8')).toBe('old');
    await button('Download').click();
    await expect(settings).toContainText('ready to install');
  }

  await Promise.all([app.waitForEvent('close'), button('Restart and install').click()]);
  expect(readFileSync(image, 'utf8')).toBe(NEW_PROGRAM);
  const started = `${image}.started`;
  await expect.poll(() => existsSync(started) && readFileSync(started, 'utf8')).toBe('alone\n');
  feed.close();
});

/** The check that the app's timer also makes, for which the page has no button while the switch is off. */
function askToCheck(page) {
  return page.evaluate(
    () =>
      new Promise((resolve) => {
        const { cairnPort } = window as any;
        cairnPort.listen((message) => message.id === 1_000_000 && resolve(message));
        cairnPort.send({ type: 'call', id: 1_000_000, name: 'updates.check', args: {} });
      }),
  );
}
