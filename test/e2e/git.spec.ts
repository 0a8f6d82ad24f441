import { rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installGh } from '../support/fake-gh';
import { git, makeRepository } from '../support/git';
import { latch } from '../support/latch';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('in a browser, a new branch gets a commit and a pull request, whose failures go to the agent', async ({
  launchBrowser,
  scratch: { root, project },
  model,
}) => {
  makeRepository(project);
  git(root, 'init', '--bare', 'remote.git');
  git(project, 'remote', 'add', 'origin', join(root, 'remote.git'));
  git(project, 'push', 'origin', 'main');
  const gh = installGh(join(root, 'bin'));
  writeFiles(project, { '.env': 'TOKEN=1\n', 'later.txt': 'later\n' });

  const { page } = await launchBrowser({
    env: { SHELL: '/bin/bash', PATH: join(root, 'bin') + delimiter + process.env.PATH },
  });
  const { chooseFolder, message, chat, button } = partsOf(page);
  const subject = page.getByRole('textbox', { name: 'Commit message' });

  await chooseFolder(project);
  await message.fill('!echo "// Counted" >> src/cart.js');
  await message.press('Enter');
  await expect(chat).toContainText('exit 0');
  await button('Branch: main').click();
  await page.getByRole('textbox', { name: 'Find or create a branch' }).fill('fix cart');
  await button('Create fix-cart').click();

  const late = latch();
  model.play({ text: 'A late draft', hold: late.opened });
  await button('Branch: fix-cart').click();
  await button('Commit…').click();
  await expect(page.getByRole('checkbox', { name: 'Commit .env' })).not.toBeChecked();
  await page.getByRole('checkbox', { name: 'Commit later.txt' }).uncheck();
  await page.getByRole('button', { name: /^Modified/ }).click();
  await expect(page.locator('.line-added')).toContainText('// Counted');

  await expect.poll(() => model.requests.length).toBe(1);
  await subject.fill('Count each item');
  late.open();
  await expect(subject).toHaveAttribute('placeholder', 'Commit message');
  await button('Commit 1 file').click();
  await expect(page.getByText('Committed as')).toBeVisible();
  expect(git(project, 'show', '--name-only', '--format=%s')).toBe('Count each item\n\nsrc/cart.js');
  await expect(page.getByRole('checkbox', { name: 'Commit later.txt' })).not.toBeChecked();

  const merging = join(project, '.git/MERGE_HEAD');
  writeFileSync(merging, git(project, 'rev-parse', 'main'));
  await expect(page.getByText('A merge is in progress')).toBeVisible();
  await expect(subject).toBeHidden();
  rmSync(merging);
  await expect(subject).toBeVisible();

  await button('Push').click();
  await expect(page.getByText('Every commit is on origin.')).toBeVisible();
  await button('Open a pull request…').click();
  await button('Open the pull request').click();
  await expect(page.getByRole('list', { name: 'Checks' })).toContainText('CI / test');
  expect(gh.created()).toContain('Count each item');

  model.play({ text: 'I will fix the count.' });
  await button('Fix the failures').click();
  await expect(chat).toContainText('I will fix the count.');
  expect(JSON.stringify(model.requests[1].body)).toContain('expected 5, got 3');
});
