import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sayIn } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';

test('room is made in Settings, each time after a question', async ({ launchDesktop, scratch }) => {
  const trash = join(scratch.home, 'trash');
  writeFiles(scratch.home, {
    'history/clones/unused': Buffer.alloc(30 * 1024 ** 2),
    'trash/20260101-0123456789/log.jsonl': '',
    'trash/memory/user/1700000000000-abcd-tabs.md': 'Tabs',
    // Electron takes a file of this name for a folder.
    'trash/files/2026-01-01/a/app.asar': 'x',
    'trash/files/2026-01-01/b/notes.txt': 'x'.repeat(2048),
  });

  const { page } = await launchDesktop();
  const say = sayIn('en');
  const dialog = page.getByRole('dialog');
  const button = (key) => page.getByRole('button', { name: say(key), exact: true });
  const budget = dialog.getByRole('textbox', { name: say('storage.budget') });
  const config = () => readFileSync(join(scratch.home, 'config.yaml'), 'utf8');

  await button('settings.title').click();
  await page.getByRole('tab', { name: say('settings.storage') }).click();
  await expect(dialog).toContainText(say('storage.ofBudget', { size: '30 MB', budget: '10 GB' }));

  await budget.fill('lots');
  await budget.press('Enter');
  await expect(dialog.getByRole('alert')).toHaveText(say('storage.badBudget', { min: 0.01, max: 100_000 }));
  await expect(dialog.getByRole('alert')).toBeInViewport({ ratio: 0.9 });

  await budget.fill('0.02');
  await budget.press('Enter');
  await expect(button('action.cancel')).toBeFocused();
  expect(config()).not.toContain('fileHistoryMegabytes');
  await button('storage.budget.lower').click();
  await expect(dialog).toContainText('20.5 MB');
  expect(config()).toMatch(/^# Mine\n[^]*fileHistoryMegabytes: 20.48\n/);

  await button('storage.clear.ask').click();
  await button('storage.clear').click();
  await expect(dialog).toContainText(say('storage.clear.done'));
  await expect(dialog).not.toContainText('30 MB');

  await button('storage.empty.ask').click();
  await expect(dialog.getByRole('note')).toContainText(say('storage.count.files', { count: 2 }));
  await page.keyboard.press('Enter');
  await expect(button('storage.empty.ask')).toBeFocused();
  expect(readdirSync(trash)).toHaveLength(3);

  await button('storage.empty.ask').click();
  await button('storage.empty').click();
  await expect(dialog).toContainText(say('storage.trash.none'));
  expect(readdirSync(trash)).toEqual([]);
});
