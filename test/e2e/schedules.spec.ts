import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { callWrite } from '../support/cli';
import { expect, test } from './support/fixtures';
import { clickMenu } from './support/menu';

test('a schedule is made, run, paused and deleted, and keeps the app in the tray until its last run', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  model.play(callWrite('note.txt'), { text: 'All is quiet.' }, { text: 'Still quiet.' });
  const { app, page } = await launchDesktop();
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const card = page.getByRole('article', { name: 'Check the shop' });

  await button('Automations').click();
  await button('New schedule').click();
  await page.getByLabel('Prompt', { exact: true }).fill('Check the shop');
  await page.getByLabel('When').selectOption('Every weekday');
  await expect(page.locator('.schedule-preview')).toContainText('At 09:00, Monday through Friday');
  await button('Choose a folder').click();
  await page.getByLabel('Folder path').fill(scratch.project);
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Folder path')).toBeHidden();
  await button('Create').click();

  // Five minutes pass at once, and nobody answers.
  await app.evaluate(({ Notification }) => {
    const { setTimeout: wait } = globalThis;
    globalThis.setTimeout = ((run, ms, ...rest) => wait(run, ms === 300_000 ? 1 : ms, ...rest)) as any;
    Notification.isSupported = () => true;
    Notification.prototype.show = function show() {
      (globalThis.shown ??= []).push(this.body);
    };
  });
  await button('Run now').click();
  await expect(card).toContainText('Finished · 1 call was denied');
  expect(await app.evaluate(() => globalThis.shown)).toEqual([
    'Waiting for your approval',
    'Finished, but what it asked for got no answer in time and was denied',
  ]);
  await button('Open session').click();
  await expect(page.getByRole('main')).toContainText('All is quiet.');

  await page.locator('#message').fill('/schedules ');
  await page.keyboard.press('Enter');
  await button('Pause').click();
  await expect(card).toContainText('Paused');
  await button('Delete').click();
  await button('Undo').click();
  await button('Resume').click();
  await button('Edit').click();
  await page.getByLabel('When').selectOption('Once, after a delay');
  await page.getByLabel('Delay', { exact: true }).fill('1 hour');
  await button('Save').click();
  await expect(card).toContainText('Once, at');

  // Neither the tray nor a dialog's text can be read from outside, so the calls that set them are noted.
  await app.evaluate(({ BrowserWindow, Tray, dialog }) => {
    const said = ((globalThis as any).said = []);
    Tray.prototype.setToolTip = (text) => void said.push(text);
    dialog.showMessageBox = (async ({ detail }) => (said.push(detail), { response: 0 })) as any;
    BrowserWindow.getAllWindows()[0].close();
  });
  const said = () => app.evaluate(() => (globalThis as any).said.at(-1));
  await expect.poll(said).toBe('Cairn stays open to run your automations');
  await clickMenu(app, 'quit');
  await expect.poll(said).toContain('No automation runs while Cairn is closed');

  // The computer wakes two hours later. With nothing left to run, the app then leaves.
  const exited = once(app.process(), 'exit');
  await app.evaluate(({ powerMonitor }) => {
    const { now } = Date;
    Date.now = () => now() + 2 * 3_600_000;
    powerMonitor.emit('resume');
  });
  await exited;

  const { schedules } = JSON.parse(readFileSync(join(scratch.home, 'schedules/schedules.json'), 'utf8'));
  expect(schedules).toMatchObject([
    { folder: scratch.project, history: [{ status: 'finished' }, { status: 'finished' }] },
  ]);
});
