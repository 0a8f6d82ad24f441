import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const REVIEW = {
  title: 'Indentation rules',
  summary: 'Tabs were chosen.',
  away: 'You chose tabs. Next, reformat the cart.',
  memories: [{ name: 'tabs', type: 'user', description: 'Indents with <b>tabs</b>', content: 'Use tabs.' }],
};

test('a session is titled and learnt from, its memory is edited, and coming back shows where it stands', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  model.play({ text: 'I will.' });
  model.playInBackground({ text: JSON.stringify(REVIEW) });
  const { page } = await launchBrowser();
  const { send, button, sessions } = partsOf(page);
  const dialog = page.getByRole('dialog');
  const openMemory = async () => {
    await button('Settings').click();
    await page.getByRole('tab', { name: 'Memory' }).click();
  };

  await openMemory();
  await expect(dialog).toContainText('No memories yet');
  await page.keyboard.press('Escape');
  await send('Always indent with tabs');
  await expect(sessions).toContainText(['Indentation rules']);
  const learnt = page.getByRole('region', { name: 'Remembered for chats with no folder: tabs' });
  await expect(learnt).toContainText('Indents with <b>tabs</b>Use tabs.Undo');

  await openMemory();
  await dialog.getByRole('button', { name: 'Indents with <b>tabs</b>' }).click();
  const text = dialog.getByRole('textbox', { name: 'Text' });
  await text.fill('The password is hunter2');
  await button('Save').click();
  await expect(dialog.getByRole('alert')).toContainText('a password or a key');
  await text.fill('Use tabs, four wide.');
  await button('Save').click();
  await expect(text).toBeHidden();

  await button('Delete tabs').click();
  await expect(dialog).toContainText('No memories yet');
  await button('Restore').first().click();
  await expect(button('Delete tabs')).toBeVisible();
  expect(readFileSync(join(scratch.home, 'memory/no-folder/tabs.md'), 'utf8')).toContain('four wide');

  const learns = dialog.getByRole('checkbox', { name: 'Learn from sessions' });
  await learns.click();
  await expect(learns).not.toBeChecked();
  expect(readFileSync(join(scratch.home, 'config.yaml'), 'utf8')).toMatch(/# Mine[^]*extract: false/);

  const away = page.getByRole('region', { name: 'Where you left off' });
  await page.keyboard.press('Escape');
  await expect(away).toBeHidden();
  await page.clock.setFixedTime(Date.now() + 6 * 60_000);
  await page.reload();
  await expect(away).toContainText(REVIEW.away);
  await away.getByRole('button', { name: 'Close' }).click();
  await expect(away).toBeHidden();

  await expect(learnt).toContainText('Changed since');
  model.play(
    { calls: [{ name: 'memory_save', args: { name: 'tabs', content: 'Use spaces.' } }] },
    { text: 'Done.' },
  );
  await send('Spaces now');
  const updated = page.getByRole('region', { name: 'Updated a memory for chats with no folder: tabs' });
  await updated.getByRole('button', { name: 'Undo' }).click();
  await expect(updated).toContainText('Undone');
  expect(readFileSync(join(scratch.home, 'memory/no-folder/tabs.md'), 'utf8')).toContain('four wide');
});
