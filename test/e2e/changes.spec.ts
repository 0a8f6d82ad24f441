import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const LIST = Array.from({ length: 30 }, (_, index) => `const item${index + 1} = ${index + 1};\n`).join('');
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const CONFIG = 'detectLocalServers: false\npermissions:\n  mode: bypass\n';

const run = (command: string) => ({ name: 'bash', args: { command } });
const write = (file_path: string, content: string) => ({ name: 'write_file', args: { file_path, content } });
const edit = (from: string, to: string) => ({
  name: 'edit_file',
  args: { file_path: 'list.js', old_string: from, new_string: to },
});

test('changes are traced, opened, reverted and commented on, and evidence goes stale', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const [list, opened] = [join(scratch.project, 'list.js'), join(scratch.root, 'opened')];
  const editor = ['/bin/sh', '-c', `echo "$0" >${opened}`, '{file}:{line}'];
  writeFiles(scratch.project, { 'list.js': LIST });
  writeFiles(scratch.home, { 'config.yaml': `${CONFIG}editor: ${JSON.stringify(editor)}\n` });

  const todos = [{ content: 'Renumber', status: 'completed', verified_by: 'node list.js' }];
  const calls = [
    { name: 'read_file', args: { file_path: 'list.js' } },
    edit('= 2;', '= 200;'),
    edit('= 28;', '= 2800;'),
    run('mkdir docs && echo notes >docs/notes.md'),
    run('node list.js'),
    { name: 'todo_set', args: { todos } },
  ];
  model.play({ calls }, { text: 'Renumbered.' });

  const { page } = await launchDesktop();
  const { send, chat, button, chooseFolder, todos: plan, trajectory, open } = partsOf(page);
  const changes = page.getByRole('region', { name: 'Changes' });
  const tab = page.getByRole('tab', { name: 'Changes' });
  const wide = page.getByRole('dialog', { name: 'list.js' });

  await chooseFolder(scratch.project);
  await send('Renumber');
  await tab.click();
  await expect(chat).toContainText('Renumbered.');
  await expect(changes.getByRole('listitem')).toHaveText([/notes.md.*\+1 −0/, /list.js.*\+2 −2/]);
  await expect(chat.getByRole('button', { name: /^Added notes.md/ })).toBeVisible();
  await expect(plan.getByRole('listitem').getByRole('button')).toHaveText(/node list.jsexit 0$/);

  await test.step('a line leads to its call', async () => {
    await changes.getByRole('button', { name: /^Modified list.js/ }).click();
    await changes.getByRole('button', { name: /= 2800/ }).click();
    await expect(trajectory.getByRole('button', { pressed: true })).toBeFocused();
    await expect(trajectory).toContainText(/PromptRenumberApprovalAllowed by Bypass mode.*= 2800;/s);
    await tab.click();
  });

  await test.step('the editor opens at the first change', async () => {
    await changes.getByRole('button', { name: 'Open in editor' }).click();
    await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toBe(`${list}:2\n`);
  });

  await test.step('a hunk is reverted, and brought back', async () => {
    await button('Wide view of list.js').click();
    await wide.getByRole('button', { name: 'Revert hunk' }).first().click();
    await expect(wide).not.toContainText('= 200;');
    expect(readFileSync(list, 'utf8')).toBe(LIST.replace('= 28;', '= 2800;'));

    await wide.getByRole('button', { name: 'Undo' }).click();
    await expect(wide).toContainText('= 200;');
    await page.keyboard.press('Escape');
    await expect(plan).toContainText('Stale');
  });

  await test.step("the user's own line is not the agent's, and is not reverted unasked", async () => {
    const mine = `${readFileSync(list, 'utf8')}// mine\n`;
    writeFiles(scratch.project, { 'list.js': mine });
    await changes.getByRole('button', { name: /mine/ }).click();
    await expect(changes).toContainText('You or someone else did.');

    await button('Revert file').click();
    await expect(button('Cancel')).toBeFocused();
    expect(readFileSync(list, 'utf8')).toBe(mine);
    await button('Revert anyway').click();
    await expect(changes.getByRole('listitem')).toHaveCount(1);
    expect(readFileSync(list, 'utf8')).toBe(LIST);

    await button('Undo').click();
    await expect(changes).toContainText('// mine');
  });

  await test.step('comments outlast another session, and wait for a running turn', async () => {
    for (const [name, text] of [
      ['Comment on line 2', 'Too large'],
      ['Comment on removed line 28', 'Keep this'],
    ]) {
      await button(name).click();
      await page.keyboard.type(`${text}\n`);
    }
    await button('New session').click();
    await open('Renumber');
    await tab.click();

    let release: () => void;
    const hold = new Promise<void>((resolve) => (release = resolve));
    model.play({ text: 'Busy.', hold }, { text: 'Addressed.' });
    await send('Meanwhile');
    await button('Queue 2 comments').click();
    await expect(page.getByRole('list', { name: 'Comments' })).toBeHidden();
    release();

    await expect(chat).toContainText('Addressed.');
    await expect(chat).toContainText(
      'list.js:2 > const item2 = 200; Too large list.js, removed line 28 > const item28 = 28; Keep this',
    );
  });
});

test('a session is rewound, put back, resent, regenerated and forked', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  const read = (name) =>
    existsSync(join(scratch.project, name)) && readFileSync(join(scratch.project, name), 'utf8');
  writeFiles(scratch.home, { 'config.yaml': CONFIG });
  model.play(
    { text: 'First answer.' },
    { calls: [write('report.md', 'report'), run('echo agent | tee debug.log >AGENTS.md')] },
    { text: 'Second answer.' },
  );

  const { page } = await launchBrowser();
  const { send, chat, button, chooseFolder, message, sessions } = partsOf(page);
  const dialog = page.getByRole('dialog');
  const fromMenu = async (name: string) => {
    await expect(button('More for this turn')).toHaveCount(2);
    await button('More for this turn').last().click();
    await page.getByRole('menuitem', { name }).click();
  };

  await chooseFolder(scratch.project);
  await send('One');
  await expect(button('Rewind to here')).toHaveCount(1);
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'dot.png', mimeType: 'image/png', buffer: Buffer.from(PIXEL, 'base64') });
  await expect(button('Remove dot.png')).toBeVisible();
  await send('Two');
  await expect(chat).toContainText('Second answer.');

  await test.step('a browser downloads what was made', async () => {
    await chat.getByRole('button', { name: /^Added report.md/ }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('tabpanel', { name: 'Files' }).getByRole('button', { name: 'Download' }).click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toBe('report');
  });

  await test.step('a rewind overwrites only what is chosen, and can be undone', async () => {
    writeFiles(scratch.project, { 'debug.log': 'mine', 'AGENTS.md': 'mine' });
    const hits = page.getByRole('region', { name: 'Search results' });
    await page.keyboard.press('Control+Shift+F');
    await page.keyboard.type('Second answer');
    await expect(hits).toContainText('1 session');
    await page.keyboard.press('Control+k');
    await page.keyboard.type('rewind\n');
    await expect(dialog.getByRole('region', { name: 'Will be removed' })).toContainText('report.md');
    await expect(dialog.getByRole('region', { name: /cannot be undone/ })).toContainText('echo agent');
    await expect(dialog.getByRole('checkbox', { checked: false })).toHaveCount(3);
    await dialog.getByRole('checkbox', { name: 'debug.log' }).check();
    await button('Rewind').click();

    await expect(message).toHaveValue('Two');
    await expect(button('Remove dot.png')).toBeVisible();
    await expect(chat).not.toContainText('Second answer.');
    expect(['report.md', 'debug.log', 'AGENTS.md'].map(read)).toEqual([false, 'total was 250\n', 'mine']);

    await expect(hits).toContainText('No matches');
    await button('Close the search').click();

    await button('Undo rewind').click();
    await expect(chat).toContainText('Second answer.');
    await expect(message).toHaveValue('');
    expect(['report.md', 'debug.log'].map(read)).toEqual(['report', 'mine']);
  });

  await test.step('an edit that discards changes is previewed, and keeps its image', async () => {
    model.play({ text: 'Third answer.' });
    await fromMenu('Edit and resend');
    await page.getByRole('textbox', { name: 'Edited text' }).fill('Two, but better');
    await page.keyboard.press('Enter');
    await dialog.getByRole('button', { name: 'Resend' }).click();

    await expect(chat).toContainText('Third answer.');
    await expect(chat).toContainText('Two, but better');
    await expect(chat).not.toContainText('Second answer.');
    await expect(chat.getByRole('img', { name: 'dot.png' })).toBeVisible();
    expect(read('report.md')).toBe(false);
  });

  await test.step('with no files at stake, regenerating and forking ask nothing', async () => {
    model.play({ text: 'Fourth answer.' });
    await button('Regenerate the answer').click();
    await expect(chat).toContainText('Fourth answer.');
    await expect(chat).not.toContainText('Third answer.');

    await expect(chat).toContainText('2 / 2');
    await button('Previous answer').click();
    await expect(chat.getByText('Third answer.')).toBeVisible();
    await expect(chat.getByText('Fourth answer.')).toBeHidden();
    model.play({ text: 'Fifth answer.' });
    await send('Three');
    await expect(chat.getByText('Fifth answer.')).toBeVisible();
    await expect(chat).toContainText('1 / 2');
    expect(model.requests.at(-1).text.match(/(Third|Fourth) answer/g)).toEqual(['Third answer']);

    await button('Next answer').click();
    await button('Go on with this one').click();
    await expect(chat).not.toContainText('Fifth answer.');

    await fromMenu('Fork from here');
    await expect(sessions).toHaveCount(2);
    await expect(message).toHaveValue('Two, but better');
    await expect(chat).toContainText('First answer.');
    await expect(chat).not.toContainText('Fourth answer.');
  });
});

test('a comment that is not sent yet outlasts a reload', async ({ launchBrowser, model, scratch }) => {
  writeFiles(scratch.home, { 'config.yaml': CONFIG });
  model.play({ calls: [write('list.js', LIST)] }, { text: 'Written.' });

  const { page } = await launchBrowser();
  const { send, button } = partsOf(page);
  const tab = page.getByRole('tab', { name: 'Changes' });

  await send('Write it');
  await tab.click();
  await page
    .getByRole('region', { name: 'Changes' })
    .getByRole('button', { name: /^Added list.js/ })
    .click();
  await button('Comment on line 2').first().click();
  await page.keyboard.type('Too large\n');

  await page.reload();
  await tab.click();
  await expect(page.getByRole('list', { name: 'Comments' })).toContainText('Too large');
});

test('a move goes back, a partial rewind is finished, and an expired turn says so', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const read = (name: string) => readFileSync(join(scratch.project, name), 'utf8');
  // Electron's own `fs` would take the last for a folder.
  writeFiles(scratch.project, { 'a.jpg': 'a', 'b.jpg': 'b', notes: 'one', 'app.asar': 'archive' });
  writeFiles(scratch.home, { 'config.yaml': CONFIG });
  model.play(
    { calls: [run('mkdir 2024 && mv *.jpg 2024/'), run('echo two >notes; rm app.asar')] },
    { text: 'Sorted.' },
    { calls: [run('rm notes')] },
    { text: 'Removed.' },
  );

  const { page } = await launchDesktop();
  const { send, chat, button, chooseFolder } = partsOf(page);
  const changes = page.getByRole('region', { name: 'Changes' });

  await chooseFolder(scratch.project);
  await send('Sort');
  await expect(chat).toContainText('Sorted.');
  await page.getByRole('tab', { name: 'Changes' }).click();
  await changes.getByRole('button', { name: /^Moved a.jpg/ }).click();
  await expect(changes).toContainText('Moved from a.jpg');
  await button('Move back').click();
  await expect(changes).toContainText('Reverted in');
  expect(read('a.jpg')).toBe('a');

  writeFiles(scratch.project, { notes: 'mine' });
  await button('Rewind to here').click();
  await expect(page.getByRole('region', { name: 'Will be moved back' })).toContainText('2024/b.jpg → b.jpg');
  await button('Rewind').click();
  await button('Restore the rest').click();
  await page.getByRole('checkbox', { name: 'notes' }).check();
  await button('Restore').click();
  await expect(button('Restore the rest')).toBeHidden();
  expect(['b.jpg', 'notes', 'app.asar'].map(read)).toEqual(['b', 'one', 'archive']);

  await send('Remove the notes');
  await expect(chat).toContainText('Removed.');
  await button('Settings').click();
  await page.getByRole('tab', { name: 'Storage' }).click();
  await button('Clear…').click();
  await page.getByRole('button', { name: /^Clear (file )?history/ }).click();
  await expect(page.locator('.changes')).toContainText('have expired');
  await page.keyboard.press('Escape');

  await button('Rewind to here').click();
  await expect(page.getByRole('dialog')).toContainText('Only the conversation can go back');
  await expect(page.getByRole('radio', { name: 'Conversation only' })).toBeChecked();
});
