import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const PATCH = `*** Begin Patch
*** Update File: cart.js
-let sum = 1;
+let sum = 0;
*** Add File: NOTES.md
+The total starts at zero.
*** Delete File: debug.log
*** End Patch`;

const CHECKS = [
  ['Fix the total', 'sh test.sh', 'cd . && sh test.sh | tail -3'],
  ['Pass the linter', 'sh lint.sh', 'sh lint.sh | tail -3'],
  ['Build the site', 'sh build.sh', 'sh build.sh || true'],
  ['Check the types', 'npx tsc'],
  ['Write the notes'],
];

/** Photographs a patch of several files, and a todo for each kind of evidence. */
test('a patch and its checks', async ({ launchDesktop, display, scratch, model }) => {
  test.setTimeout(150_000);
  const scripts = { 'test.sh': 'true', 'lint.sh': 'exit 2', 'build.sh': 'exit 1' };
  writeFiles(scratch.project, { 'cart.js': 'let sum = 1;\n', 'debug.log': 'old\n', ...scripts });
  writeFiles(scratch.home, {
    'config.yaml': 'detectLocalServers: false\npermissions:\n  allow: [Bash]\n',
  });

  const commands = CHECKS.flatMap(([, , command]) => (command ? { name: 'bash', args: { command } } : []));
  const todos = CHECKS.map(([content, verified_by]) => ({ content, status: 'completed', verified_by }));
  model.play(
    { calls: [{ name: 'apply_patch', args: { input: PATCH } }] },
    { calls: [...commands, { name: 'todo_set', args: { todos } }] },
    { text: 'The total is fixed. The linter still fails.' },
  );

  const { app, page } = await launchDesktop();
  const { chooseFolder, send, card, button, chat } = partsOf(page);
  const shoot = cameraFor(app, page, 'en');
  await chooseFolder(scratch.project);
  await send('Fix the cart');

  await display.waitForDialog();
  await display.clickDialogButton(3, 4);
  await expect(card).toContainText('NOTES.md');
  await shoot('patch-approval');
  await button('Allow once').click();
  await expect(chat).toContainText('The linter still fails');
  await shoot('patch-and-todos');
});
