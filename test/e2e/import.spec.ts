import { otherAgentsHome } from '../support/other-agents';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('the first screen offers another agent’s work, which can then be read', async ({
  launchBrowser,
  scratch,
}) => {
  writeFiles(scratch.userHome, otherAgentsHome(scratch.project));
  const { page } = await launchBrowser({ isBare: true });
  const { button, chat } = partsOf(page);

  await expect(page.getByRole('complementary', { name: 'Import' })).toContainText('2 sessions to import');
  await button('Review…').click();
  const claude = page.getByRole('list', { name: 'Claude Code' });
  await expect(claude).toContainText(/Works already.*release-notes.*Will not work as written.*TeammateIdle/);

  await claude.getByRole('button', { name: 'Import' }).click();
  await expect(page.getByText('Imported 1 session.')).toBeVisible();
  await expect(claude).toContainText('1 already imported');

  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Fix the order total' }).first().click();
  await expect(chat).toContainText(
    /The total is wrong.*npm test.*It is added now.*Imported from Claude Code/s,
  );

  await chat.getByText('The total is wrong').hover();
  await chat.locator('.user-message .message-actions').getByRole('button').last().click();
  await page.getByRole('menuitem', { name: 'Regenerate the answer' }).click();
  await expect(page.getByRole('dialog')).toContainText('Those changes stay.');
});
