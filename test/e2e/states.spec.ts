import { callWrite } from '../support/cli';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('a queue, an attached file, a search, a fork and a schedule each say how things stand', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play(
    { text: 'Half', fault: 'stall' },
    callWrite('note.txt'),
    { text: 'The **zebra** budget is fine.' },
    { text: 'Second answer.' },
    { text: 'Third.' },
    callWrite('later.txt'),
  );
  const { page } = await launchBrowser();
  const { send, chat, button, message, sessions, chooseFolder, card } = partsOf(page);
  const queue = page.getByRole('list', { name: 'Queued messages' });

  await chooseFolder(scratch.project);
  await page
    .locator('.composer input[type=file]')
    .setInputFiles({ name: 'Q3 report.pdf', mimeType: 'application/pdf', buffer: Buffer.from('%PDF') });
  await expect(page.getByText('Q3 report.pdf')).toBeVisible();
  await send('Read it');
  await expect(chat.getByText('Half')).toBeVisible();
  await expect(sessions).toContainText(['Read it [Q3 report.pdf]']);
  await expect(page.getByRole('main')).not.toContainText('attachments');

  await message.fill('And then this');
  await message.press('Enter');
  await expect(queue).toContainText('Queued');
  await button('Stop').click();
  await expect(queue).toContainText('Waits for you to send it');
  await button('Continue').click();
  await card.getByRole('button', { name: 'Allow once' }).click();
  await expect(chat.getByText('Second answer.')).toBeVisible();

  await page.keyboard.press('Control+f');
  await page.getByRole('search').getByLabel('Find in this session').fill('zebra budget');
  await expect(page.getByRole('search')).toContainText('1 of 1');
  await page.keyboard.press('Escape');

  await button('More for this turn').last().click();
  await page.getByRole('menuitem', { name: 'Fork from here' }).click();
  await expect(sessions).toHaveCount(2);
  await expect(message).toHaveValue('And then this');
  await button('Rewind to here').first().click();
  await expect(page.getByRole('dialog')).toContainText('stayed with the first session');
  await button('Open the first session').click();
  await expect(chat.getByText('Second answer.')).toBeVisible();

  // The file goes with the edited message as it did with the first.
  await button('More for this turn').first().click();
  await page.getByRole('menuitem', { name: 'Edit and resend' }).click();
  await expect(page.getByLabel('Edited text')).toHaveValue('Read it');
  await page.getByLabel('Edited text').fill('Read it again');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('button').last().click();
  await expect(chat.getByText('Third.')).toBeVisible();
  expect(model.requests.at(-1).text).toMatch(/Read it again.*attachments.*Q3 report\.pdf/);

  await button('Automations').click();
  await button('New schedule').click();
  await page.getByLabel('Prompt', { exact: true }).fill('Write later');
  await button('Create').click();
  await button('Run now').click();
  await expect(page.getByRole('article', { name: 'Write later' })).toContainText('Waiting for your answer');
});
