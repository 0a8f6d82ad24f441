import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../e2e/support/fixtures';
import { partsOf } from '../e2e/support/window';
import { claude, CLAUDE_WORK, claudeLog, codex, codexLog, jsonLines, START } from '../support/other-agents';
import { writeFiles } from '../support/scratch';
import { stallMeter } from './main-stalls';

const SESSIONS = 2000;
const OUTPUT = 'GET /orders/1234 answered 200 in 12 ms\n'.repeat(500);

test('importing many sessions, and a very large one', async ({ launchDesktop, scratch }) => {
  const { project, userHome } = scratch;
  const work = [
    ...CLAUDE_WORK,
    claude.user('More'),
    claude.call('m', 'log', 'Bash', {}),
    claude.result('log', OUTPUT),
    claude.text('Done'),
  ];
  for (let index = 0; index < SESSIONS; index++)
    writeFiles(userHome, { [claude.path(`${index}`)]: claudeLog(project, work, START + index * 60_000) });

  // About 300 MB.
  const turn = jsonLines([
    codex.user('Read'),
    codex.call('a', 'shell', {}),
    codex.result('a', OUTPUT),
    codex.text('Read.'),
  ]);
  writeFiles(userHome, { [codex.path('large')]: codexLog({ cwd: project }, []) });
  for (let index = 0; index < 150; index++)
    appendFileSync(join(userHome, codex.path('large')), turn.repeat(100));

  const { app, page } = await launchDesktop();
  const { button } = partsOf(page);
  const measure = await stallMeter(app, page);
  const importFrom = async (name: string, outcome: string) => {
    await page.getByRole('list', { name }).getByRole('button', { name: 'Import' }).click();
    await page.getByText(outcome).waitFor({ timeout: 400_000 });
  };

  await button('Settings').click();
  await measure('finding 2,001 sessions', async () => {
    await page.getByRole('tab', { name: 'Import' }).click();
    await page.getByText(`${SESSIONS} new`).waitFor();
  });
  await measure('importing 2,000 sessions', () =>
    importFrom('Claude Code', `Imported ${SESSIONS} sessions.`),
  );
  await measure('importing a session of 300 MB', () => importFrom('Codex', 'Imported 1 session.'));

  await page.keyboard.press('Escape');
  await measure('opening one of them from the sidebar', async () => {
    await page.locator('.session-open').nth(3).click();
    await expect(page.locator('.import-mark')).toBeVisible();
  });
});
