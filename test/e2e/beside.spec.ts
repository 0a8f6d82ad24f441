import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { latch } from '../support/latch';
import { expect, test } from './support/fixtures';
import { clickMenu } from './support/menu';
import { partsOf } from './support/window';

test('beside a running turn, a side question is answered and a second window takes over', async ({
  launchDesktop,
  display,
  model,
  scratch,
}) => {
  const step = latch();
  model.play(
    {
      text: 'About to make it.',
      calls: [{ name: 'bash', args: { command: 'touch made' } }],
      hold: step.opened,
    },
    { text: 'It makes **one** file.' },
    { text: 'Made it.' },
  );
  const { app, page } = await launchDesktop();
  const first = partsOf(page);
  const panelIn = (window: typeof page) => window.getByRole('region', { name: 'Side question' });

  // The title of the window that each dialog is raised on.
  await app.evaluate(({ dialog }) => {
    const show = dialog.showMessageBox.bind(dialog);
    globalThis.raisedOn = [];
    dialog.showMessageBox = ((window, options) => {
      globalThis.raisedOn.push(window.getTitle());
      return show(window, options);
    }) as typeof show;
  });

  await first.chooseFolder(scratch.project);
  await first.send('Make a file');
  await expect(first.chat).toContainText('About to make it.');
  await first.message.fill('/btw what will it do?');
  await first.message.press('Enter');
  await expect(panelIn(page).locator('strong')).toHaveText('one');
  await expect(first.message).toBeFocused();
  await expect(first.chat).not.toContainText('what will it do');

  await first.button('More for this session').click();
  const [other] = await Promise.all([
    app.waitForEvent('window'),
    page.getByRole('menuitem', { name: 'Open in a new window' }).click(),
  ]);
  const second = partsOf(other);
  await expect(second.chat).toContainText('About to make it.');

  // A draft is one text, whichever window adds to it.
  await first.message.fill('Mine');
  await expect(second.message).toHaveValue('Mine');
  await panelIn(other).getByRole('button', { name: 'Put in the message box' }).click();
  await expect(first.message).toHaveValue('Mine\n\nIt makes **one** file.');

  // The menu acts on the newer window, which changes neither what the first shows nor what it restores.
  const restored = () => page.evaluate(() => localStorage.getItem('cairn'));
  const before = await restored();
  await clickMenu(app, 'new-session');
  await expect(second.chat).toBeHidden();
  await clickMenu(app, 'toggle-sidebar');
  await second.open('Make a file');
  await expect(panelIn(other)).toContainText('what will it do?');
  await expect(first.chat).toBeVisible();
  expect(await restored()).toBe(before);

  // Both show the session, and one asks. When that one closes, the other asks, and the turn goes on.
  step.open();
  await display.waitForDialog();
  const raisedOn = () => app.evaluate(() => globalThis.raisedOn as string[]);
  const [asker, ...more] = await raisedOn();
  expect(more).toEqual([]);

  const isOnFirst = asker === 'Cairn';
  await app.evaluate(
    ({ BrowserWindow }, isFirst) =>
      BrowserWindow.getAllWindows()
        .find((each) => each.webContents.getURL().includes('session=') !== isFirst)
        .close(),
    isOnFirst,
  );
  await expect.poll(raisedOn).toHaveLength(2);
  await display.clickDialogButton(1, 4);

  await expect((isOnFirst ? second : first).chat).toContainText('Made it.');
  expect(existsSync(join(scratch.project, 'made'))).toBe(true);
  expect(model.requests[2].text).not.toContain('what will it do');
});
