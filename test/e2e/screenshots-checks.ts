import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';

const PATCH = `*** Begin Patch
*** Update File: cart.js
-let sum = 1;
+let sum = 0;
*** Update File: tax.js
*** Move to: lib/tax.js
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
for (const language of ['en', 'zh'] as const)
  test(`a patch and its checks in ${language}`, async ({ launchDesktop, display, scratch, model }) => {
    test.setTimeout(150_000);
    const scripts = { 'test.sh': 'true', 'lint.sh': 'exit 2', 'build.sh': 'exit 1' };
    writeFiles(scratch.project, {
      'cart.js': 'let sum = 1;\n',
      'tax.js': '',
      'debug.log': 'old\n',
      ...scripts,
    });
    writeFiles(scratch.home, {
      'config.yaml': 'detectLocalServers: false\npermissions:\n  allow: [Bash]\n',
      'desktop.json': JSON.stringify({ version: 1, preferences: { language } }),
    });

    const commands = CHECKS.flatMap(([, , command]) => (command ? { name: 'bash', args: { command } } : []));
    const todos = CHECKS.map(([content, verified_by]) => ({ content, status: 'completed', verified_by }));
    model.play(
      { calls: [{ name: 'apply_patch', args: { input: PATCH } }] },
      { calls: [...commands, { name: 'todo_set', args: { todos } }] },
      { text: 'The total is fixed. The linter still fails.' },
    );

    const { app, page } = await launchDesktop();
    const t = (key) => translate(language, phrase(key));
    const button = (key) => page.getByRole('button', { name: t(key), exact: true });
    const shoot = cameraFor(app, page, language);
    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await button('folder.use').click();
    await expect(page.getByTitle(scratch.project)).toBeVisible();
    await page.locator('#message').fill('Fix the cart');
    await button('action.send').click();

    const { id } = await display.waitForDialog();
    const file = join(process.env.CAIRN_SCREENSHOTS, `patch-dialog-${language}.png`);
    // Pixels give no signal that they have been painted.
    await page.waitForTimeout(500);
    execFileSync('import', ['-display', display.name, '-window', `${id}`, file]);

    await display.clickDialogButton(3, 4);
    await expect(button('approval.once')).toBeVisible();
    await shoot('patch-approval');
    await button('approval.once').click();
    await expect(page.getByText('The linter still fails').first()).toBeVisible();
    await shoot('patch-and-todos');
  });
