import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const run = (command: string) => ({ calls: [{ name: 'bash', args: { command } }] });

async function openPermissions(page) {
  await partsOf(page).button('Settings').click();
  await page.getByRole('tab', { name: 'Permissions' }).click();
  return page.getByRole('dialog');
}

test("a session's grant can be edited and revoked in the middle of a turn", async ({
  launchBrowser,
  model,
  scratch,
}) => {
  const releases = [];
  const later = (command: string) => ({
    ...run(command),
    text: `Next: ${command}`,
    hold: new Promise((resolve) => releases.push(resolve)),
  });
  model.play(run('touch first'), later('mkdir second'), later('mkdir third'));
  const { page } = await launchBrowser();
  const { chooseFolder, send, card, chat, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Go');
  await button('Always allow').click();
  await button('Allow for this session').click();
  await expect(chat).toContainText('Next: mkdir second');

  const grants = (await openPermissions(page)).getByRole('list', { name: 'Allowed in the open session' });
  await grants.getByRole('button', { name: 'Edit' }).click();
  await expect(grants.getByRole('region', { name: 'Past calls' })).toContainText('touch first');
  await grants.getByRole('textbox').fill('Bash(mkdir *)');
  await button('Save').click();
  await expect(grants.getByRole('listitem')).toHaveText(['Bash(mkdir *)EditRevoke']);

  releases[0]();
  await expect.poll(() => existsSync(join(scratch.project, 'second'))).toBe(true);

  await button('Revoke').click();
  await expect(grants).toContainText('Nothing has been allowed');
  await page.keyboard.press('Escape');
  releases[1]();
  await expect(card).toContainText('mkdir third');
});

test("a folder's grant can be edited, but not into something that is no rule", async ({
  launchBrowser,
  scratch,
}) => {
  const folders = { [scratch.project]: { grants: ['Bash(make *)', 'Edit(/src/**)'] } };
  writeFiles(scratch.home, { 'projects.json': JSON.stringify({ version: 1, folders }) });
  const { page } = await launchBrowser();
  const { button } = partsOf(page);

  const grants = (await openPermissions(page)).getByRole('list', { name: 'Always allowed' });
  await button('Edit').first().click();
  await grants.getByRole('textbox').fill('make test');
  await expect(grants).toContainText('“make test” is not a rule');
  await expect(button('Save')).toBeDisabled();

  await grants.getByRole('textbox').fill('Bash(make test)');
  await button('Save').click();
  await expect(grants.getByRole('textbox')).toBeHidden();
  await expect(grants.getByRole('listitem')).toContainText(['Bash(make test)', 'Edit(/src/**)']);
  expect(JSON.parse(readFileSync(join(scratch.home, 'projects.json'), 'utf8')).folders).toEqual({
    [scratch.project]: { grants: ['Bash(make test)', 'Edit(/src/**)'] },
  });
});

test('allowed hosts are kept in the config file, and the audit log is named', async ({
  launchBrowser,
  scratch,
}) => {
  const { page } = await launchBrowser();
  const { button } = partsOf(page);
  const config = () => readFileSync(join(scratch.home, 'config.yaml'), 'utf8');

  const dialog = await openPermissions(page);
  await expect(dialog).toContainText(join(scratch.home, 'audit.jsonl'));

  await dialog.getByLabel('Host to allow').fill('my site');
  await button('Add').click();
  await expect(dialog.getByRole('alert')).toContainText('is not a host name');

  await dialog.getByLabel('Host to allow').fill(' *.Example.test ');
  await dialog.getByLabel('Host to allow').press('Enter');
  await expect(button('Remove *.example.test')).toBeVisible();
  expect(config()).toMatch(/^# Mine\n[^]*network:\n +- "\*\.example\.test"/);

  await button('Remove *.example.test').click();
  await expect.poll(config).not.toContain('example.test');
});
