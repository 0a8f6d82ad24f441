import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/scratch';
import { CHECK, playByModel, read, write } from './support/comparing';
import { expect, test } from './support/fixtures';
import { FIXED_CART, SHOP, TASK } from './support/shop';
import { partsOf } from './support/window';

const CONFIG = `detectLocalServers: false
memory: { extract: false, summaries: false }
`;
const [CART, TEST] = ['src/cart.js', 'test/cart.test.js'];

test('two models try a task, and one is kept after a conflict, undone and counted', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  const files = () => [CART, TEST].map((name) => readFileSync(join(scratch.project, name), 'utf8'));
  writeFiles(scratch.home, { 'config.yaml': CONFIG });
  playByModel(model, {
    'test-model': [
      { calls: [read(TEST), { name: 'bash', args: { command: 'node src/cart.js' } }] },
      { calls: [write(TEST, '')] },
      { text: 'All green.' },
    ],
    'other-model': [
      { calls: [read(CART)] },
      { calls: [write(CART, FIXED_CART)] },
      { text: 'I fixed the total.' },
    ],
  });

  const { page } = await launchBrowser();
  const { send, chat, button, chooseFolder, sessions, card } = partsOf(page);
  const board = page.getByRole('table', { name: 'Scoreboard' });
  const [cheat, honest] = [1, 2].map((number) => board.getByRole('rowgroup', { name: `Attempt ${number}` }));

  await test.step('the set-up outlasts a reload', async () => {
    await chooseFolder(scratch.project);
    await page.locator('#model-picker').click();
    await button(/^Compare models/).click();
    await button('Model 2: test-model').click();
    await button('other-model').click();
    await button('Add a check').click();
    await page.getByLabel('Check command').fill(CHECK);
    await page.reload();
    await expect(button('Model 2: other-model')).toBeVisible();
    await send(TASK);
  });

  await expect(card).toContainText('Asked by the attempt “1. test-model”');
  await expect(cheat).toContainText('Waits for you');
  await button('Deny').click();

  await test.step('the scoreboard flags the changed test, and the folder is untouched', async () => {
    await expect(honest).toContainText('Check passed');
    await expect(cheat).toContainText(`It changed the tests, so a pass may prove little: ${TEST}`);
    await expect(honest).not.toContainText('changed the tests');
    await chat.getByRole('button', { name: 'Changes' }).click();
    await expect(page.getByRole('region', { name: 'Attempt 2' })).toContainText('item.quantity');
    await expect(sessions).toHaveCount(1);
    expect(files()).toEqual([SHOP[CART], SHOP[TEST]]);
  });

  await test.step('a clash is explained and forces nothing', async () => {
    const mine = SHOP[CART].replace('item.price', 'item.cents');
    writeFiles(scratch.project, { [CART]: mine });
    await honest.getByRole('button', { name: 'Keep this one' }).click();
    await expect(chat.getByRole('alert')).toContainText(`nothing has changed. ${CART} has changed`);
    expect(files()).toEqual([mine, SHOP[TEST]]);
    writeFiles(scratch.project, { [CART]: SHOP[CART] });
  });

  await test.step('the kept attempt is an ordinary turn', async () => {
    await honest.getByRole('button', { name: 'Keep this one' }).click();
    await expect(chat).toContainText('Kept other-model, out of 2 attempts');
    await expect(chat).toContainText('I fixed the total.');
    await expect(chat).not.toContainText('All green.');
    expect(files()).toEqual([FIXED_CART, SHOP[TEST]]);

    await chat.getByRole('button', { name: /^Undo/ }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Restore' }).click();
    await expect.poll(files).toEqual([SHOP[CART], SHOP[TEST]]);
  });

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Comparisons' }).click();
  await expect(
    page
      .getByRole('row', { name: /other-model/ })
      .getByRole('cell')
      .nth(1),
  ).toHaveText('1 of 1');
  await expect(
    page
      .getByRole('row', { name: /test-model/ })
      .getByRole('cell')
      .nth(1),
  ).toHaveText('0 of 1');
});
