import { makeRepository } from '../support/git';
import { latch } from '../support/latch';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf, typeInto } from './support/window';

const CONFIG = `detectLocalServers: false
permissions: { mode: bypass }
models: { test-model: { price: { input: 300000, output: 15 } } }
`;

const WRITE = { calls: [{ name: 'write_file', args: { file_path: 'list.txt', content: 'tea\n' } }] };

test('in a browser an edit is never out of storage, and Stop stays in reach on a phone', async ({
  launchBrowser,
  openOnPhone,
  scratch,
  model,
}) => {
  writeFiles(scratch.home, { 'config.yaml': CONFIG });
  writeFiles(scratch.project, { '.env': 'TOKEN=1\n' });
  makeRepository(scratch.project);
  const held = latch();
  model.play(WRITE, { text: 'Listed.', hold: held.opened });
  const { page, url } = await launchBrowser();
  const { chooseFolder, send, chat, button, showPane } = partsOf(page);
  await chooseFolder(scratch.project);
  await send('Make a list');
  await expect(chat).toContainText('Listed.');

  await test.step('Stop is inside the message box, and typing does not change its height', async () => {
    const phone = await openOnPhone(url);
    await phone.getByRole('button', { name: 'Show or hide the sessions' }).tap();
    await partsOf(phone).open('Make a list');
    await showPane('Files');

    for (const screen of [phone, page]) {
      const { message, button: buttonOf } = partsOf(screen);
      await expect(buttonOf('Stop')).toBeInViewport({ ratio: 1 });
      const box = await screen.locator('.composer').boundingBox();
      const stop = await buttonOf('Stop').boundingBox();
      expect(stop.x + stop.width).toBeLessThan(box.x + box.width);

      await message.fill('And jam');
      expect(await screen.locator('.composer').boundingBox()).toEqual(box);
    }
    held.open();
    await expect(button('Stop')).toBeHidden();
  });

  await test.step('a page that ends after any one write of an edit still has a draft', async () => {
    await typeInto(page, 'list.txt', 'rice');
    await page.evaluate(() => {
      // oxlint-disable-next-line typescript/unbound-method -- it is applied to the database below
      const { transaction } = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (...args) {
        IDBDatabase.prototype.transaction = () => {
          throw new Error('The page has ended');
        };
        const last = transaction.apply(this, args);
        last.addEventListener('complete', () => location.reload());
        return last;
      };
    });
    await Promise.all([page.waitForEvent('load'), page.keyboard.insertText('s')]);
    await expect(page.getByRole('textbox', { name: 'list.txt' })).toContainText('rices');
  });

  await test.step('a commit names it, and once it is saved Undo needs a tick', async () => {
    model.play({ text: 'Add a list' });
    await button('Branch: main').click();
    await button('Commit…').click();
    await expect(page.getByRole('note')).toContainText('not saved: list.txt');
    await button('Show').click();
    await button('Save').click();
    await expect(button('Save')).toBeHidden();

    await button(/^Undo/).click();
    await expect(page.getByRole('checkbox', { name: 'list.txt' })).toBeVisible();
    await expect(button('Restore')).toBeDisabled();
    await page.getByRole('checkbox', { name: 'list.txt' }).check();
    await expect(button('Restore')).toBeEnabled();
    await button('Cancel').click();
  });

  await test.step('the browser asks before it loses an edit to a file of keys', async () => {
    const editor = await typeInto(page, '.env', 'KEY=2');
    const asking = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    await (await asking).dismiss();
    await expect(editor).toContainText('KEY=2');
  });
});
