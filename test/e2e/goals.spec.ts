import { DONE, PROJECT, runs } from '../support/goal-project';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('a goal is set in the composer, and its card starts with the test that was deleted', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  writeFiles(scratch.project, { ...PROJECT, Makefile: 'test:\n\tsh check.sh\n' });
  writeFiles(scratch.home, {
    'config.yaml': 'memory: { extract: false, summaries: false }\npermissions: { mode: bypass }\n',
  });
  model.play(DONE, runs('rm tests/answer.sh'), DONE);

  const { page } = await launchDesktop();
  const { button, chooseFolder, send, chat, message } = partsOf(page);
  const bar = page.getByRole('region', { name: 'Goal', exact: true });
  const command = page.getByLabel('Check command');
  await chooseFolder(scratch.project);

  await message.fill('/goal set up the build');
  await message.press('Enter');
  await expect(page.getByRole('alert')).toContainText('reads as a sentence');
  await expect(button('Open settings')).toBeHidden();
  await message.fill('');
  await expect(page.getByRole('alert')).toBeHidden();

  await button('Set a goal').click();
  await expect(page.getByRole('dialog')).toContainText('By setting this command you approve it');
  await button('Use make test').click();
  await expect(command).toHaveValue('make test');
  await command.fill('sh check.sh &');
  await command.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Take the & away');
  await command.fill('sh check.sh');
  await command.press('Enter');
  await expect(bar).toContainText('sh check.sh');

  await send('Fix the answer');
  await expect(chat.locator('.turn-card')).toContainText(
    /^The tests or the check changed.*tests\/answer.sh.*grep -q 42.*Goal met.*Round 1Failed.*Round 2Passed/s,
  );
  await expect(bar).toBeHidden();
});
