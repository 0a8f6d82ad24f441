import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { byFirstMessage } from '../support/subagents';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const agent = (description: string, prompt: string, subagent_type?: string) => ({
  name: 'agent',
  args: { description, prompt, subagent_type },
});
const question = {
  question: 'Which fixes shall I keep?',
  options: ['Rounding', 'Discounts'],
  multiple: true,
};

test('subagents show live, ask under their parent, and a question is answered on its card', async ({
  launchBrowser,
  model,
  scratch,
}, testInfo) => {
  const script = byFirstMessage({
    Review: [
      {
        calls: [
          agent('Map the code', 'List every file.', 'explore'),
          agent('Leave a mark', 'Create the file.'),
        ],
      },
      { calls: [{ name: 'ask_user', args: question }] },
    ],
    List: [
      { calls: [{ name: 'glob', args: { pattern: '**/*' } }] },
      { text: 'The cart is in `src`.', fault: 'stall' },
    ],
    Create: [{ calls: [{ name: 'bash', args: { command: 'touch mark' } }] }],
  });
  model.play(...Array.from({ length: 7 }, () => script));
  const { page } = await launchBrowser();
  const { send, chat, button, card, trajectory, sessions, chooseFolder } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Review the shop');
  await expect(card).toContainText('Asked by the subagent “Leave a mark”');
  await expect(sessions).toHaveText([/Needs approval/]);

  await chat.getByRole('button', { name: /Map the code/ }).click();
  await expect(chat).toContainText('The cart is in src.');
  await page.screenshot({ path: testInfo.outputPath('subagents.png') });
  await trajectory.getByRole('button', { name: /glob/ }).click();
  await expect(trajectory).toContainText('package.json');

  await button('Allow once').click();
  await button('Stop this subagent').click();
  await expect(sessions).toHaveText([/Has a question/]);
  expect(existsSync(join(scratch.project, 'mark'))).toBe(true);

  await page.getByRole('checkbox', { name: 'Discounts' }).check();
  await page.getByRole('textbox', { name: 'Or answer in your own words' }).fill('With tests');
  await page.screenshot({ path: testInfo.outputPath('question.png') });
  await button('Answer').click();
  await expect(chat).toContainText('Done.');
  expect(model.requests.at(-1).results.at(-1)).toContain('chose: Discounts\nThe user wrote: With tests');
});
