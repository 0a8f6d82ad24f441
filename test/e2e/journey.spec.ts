import { expect, test } from './support/fixtures';
import { cartIn, expectFinishedJourney, expectOutcomeOnDisk } from './support/journey';
import { fixTheCart, SHOP, TASK } from './support/shop';
import { partsOf } from './support/window';

// The desktop app makes this journey in package.spec.ts, from its packed archive.
test('the browser fixes a failing test through cairn serve, and has it all after a restart', async ({
  launchBrowser,
  scratch,
  model,
}) => {
  model.play(...fixTheCart());
  const { page, stop } = await launchBrowser();
  const { chooseFolder, send, todos, card, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await send(TASK);

  await expect(card).toContainText('item.price * item.quantity');
  await expect(todos).toContainText('1/3');
  expect(cartIn(scratch.project)).toBe(SHOP['src/cart.js']);
  await button('Allow once').click();

  await expect(card).toContainText('node test/cart.test.js');
  await button('Allow once').click();

  await expect(card).toContainText('rm debug');
  await button('Deny').click();

  await button('Good answer').click();
  await expectFinishedJourney(page);
  expectOutcomeOnDisk(scratch, model);

  await stop();
  await expect(page.getByRole('alert')).toContainText('The connection to Cairn is lost');

  const restarted = (await launchBrowser()).page;
  await partsOf(restarted).open(TASK);
  await expectFinishedJourney(restarted);
});
