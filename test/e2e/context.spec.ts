import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('the meter warns and breaks the context down, and compacting marks the spot and keeps the chat', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  writeFiles(scratch.home, { 'config.yaml': 'contextWindow: 20000' });
  let release: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  model.play(
    { text: `A long story. ${'And then more happened. '.repeat(400)}` },
    { text: 'A short one.', usage: { input: 14_400 } },
    { text: 'Another.', usage: { input: 14_500 } },
    { text: 'Three **stories** were told.', hold: held },
  );
  const { page } = await launchDesktop();
  const { send, chat, button } = partsOf(page);

  for (const [text, answer] of [
    ['Tell a story', 'A long story.'],
    ['Shorter', 'A short one.'],
    ['Again', 'Another.'],
  ]) {
    await send(text);
    await expect(chat).toContainText(answer);
  }
  await expect(chat).toContainText('The context is 72% full');

  await button('Context: 73%').click();
  await expect(page.getByRole('dialog', { name: 'Context' })).toContainText(
    /of 20,000 tokens.*Tool descriptions.*Messages.*Free/,
  );
  await button('Compact now').click();
  await expect(chat).toContainText('Making room in the context');
  release();

  await button(/Earlier messages summarised/).click();
  await expect(chat.locator('strong')).toHaveText('stories');
  await expect(chat).toContainText('A long story.');
  await expect(button(/Context: [12]\d%/)).toBeVisible();
});

test('a message typed during a turn is queued, can be edited, and can steer', async ({
  launchBrowser,
  model,
}) => {
  let release: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  model.play(
    { text: 'Counting.', calls: [{ name: 'list_directory' }], hold: held },
    { text: 'In euros.' },
    { text: 'Thanked.' },
  );
  const { page } = await launchBrowser();
  const { send, chat, button, message } = partsOf(page);
  const queue = page.getByRole('list', { name: 'Queued messages' }).getByRole('listitem');
  const type = async (text: string, keys: string) => {
    await message.fill(text);
    await message.press(keys);
    await expect(message).toHaveValue('');
  };

  await send('Add it up');
  await expect(chat).toContainText('Counting.');
  await type('Thnaks', 'Enter');
  await type('Use euros', 'Control+Enter');
  await expect(queue).toHaveText([/Thnaks.*Queued/, /Use euros.*At the next step/]);

  await button('Edit the queued message').first().click();
  await page.getByRole('textbox', { name: 'Edit the queued message' }).fill('Thanks');

  // The second edit opens before the first is saved, and keeps the keyboard.
  await button('Edit the queued message').evaluate((second: HTMLElement) => {
    document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    second.click();
  });
  await expect(queue.first()).toHaveText(/Thanks.*Queued/);
  await page.evaluate(() => new Promise(requestAnimationFrame));

  // An edit that is still open when its message is taken is not lost.
  await page.keyboard.type(', please');
  release();

  await expect(chat).toContainText(/Use euros.*In euros\..*Thanks.*Thanked\./);
  await expect(queue).toHaveCount(0);
  await expect(message).toHaveValue('Use euros, please');
});
