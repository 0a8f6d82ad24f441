import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { parse } from 'yaml';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { clickMenu } from './support/menu';
import { editorOn } from './support/workflow-editor';

async function chooseFolder(page: Page, folder: string) {
  await page.locator('.automations-intro').getByRole('button', { name: 'Choose a folder' }).click();
  await page.getByRole('dialog').getByRole('textbox').fill(folder);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'This project' })).toBeVisible();
}

test('a workflow with a loop is built by dragging, runs, and writes its files', async ({
  launchDesktop,
  scratch,
}) => {
  writeFiles(scratch.project, { 'notes/a.txt': 'one', 'notes/b c.txt': 'two' });
  const { app, page } = await launchDesktop();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1440, 900));
  const { button, node, form, flaws, run, drag, point, connect, select } = editorOn(page);
  const palette = page.getByRole('region', { name: 'Nodes to add' });
  const offered = (name: string) => palette.getByRole('button', { name, exact: true });

  await clickMenu(app, 'workflows');
  await clickMenu(app, 'toggle-sidebar');
  await chooseFolder(page, scratch.project);
  await button('New workflow').click();
  await page.getByLabel('Name').fill('stamp');
  await page.keyboard.press('Enter');

  await drag(offered('Search files'), await point(130, 50));
  await form.getByLabel('Pattern', { exact: true }).fill('notes/*.txt');
  await drag(offered('Loop'), await point(170, 250));
  await drag(offered('Code'), await point(300, 340));
  await form.getByLabel('JavaScript').fill('return { result: `${value}.done` };');
  await form.getByRole('group', { name: 'Inputs' }).getByRole('button', { name: 'Add' }).click();
  await form.getByRole('group', { name: 'Outputs' }).getByRole('button', { name: 'Add' }).click();

  // The tool is dropped outside the loop, and then carried into it once the loop is wide enough.
  await palette.getByRole('searchbox').fill('write file');
  await drag(offered('write_file'), await point(700, 50));
  await form.getByLabel('content', { exact: true }).fill('<b>seen</b>');
  await drag(node('loop').locator('.flow-loop-resize'), await point(820, 500));
  await drag(node('write_file').locator('.flow-node-head'), await point(570, 340));

  await expect(flaws).toContainText('Fix 3 problems to run');
  await expect(button('Run')).toBeDisabled();
  await connect('search.files', 'loop.items');
  await connect('loop.item', 'code.value');
  await connect('code.result', 'write_file.file_path');
  await connect('write_file.text', 'loop.result');
  await expect(flaws).toBeHidden();

  await button('Run').click();
  await page.getByRole('button', { name: /^Mode/ }).click();
  await page.getByRole('menuitemradio', { name: /^Edits/ }).click();
  await page.getByRole('button', { name: 'Save and start' }).click();
  await expect(run.getByRole('status')).toContainText('Done');

  for (const name of ['a.txt.done', 'b c.txt.done'])
    expect(readFileSync(join(scratch.project, 'notes', name), 'utf8')).toBe('<b>seen</b>');
  const at = [expect.any(Number), expect.any(Number)];
  expect(parse(readFileSync(join(scratch.project, '.cairn/workflows/stamp.yaml'), 'utf8'))).toEqual({
    version: 1,
    nodes: {
      search: { type: 'search', with: { pattern: 'notes/*.txt' }, at },
      loop: {
        type: 'loop',
        from: { items: 'search.files', result: 'write_file.text' },
        at,
        size: at,
        nodes: {
          code: {
            type: 'code',
            with: {
              code: 'return { result: `${value}.done` };',
              inputs: { value: 'text' },
              outputs: { result: 'text' },
            },
            from: { value: 'loop.item' },
            at,
          },
          write_file: {
            type: 'tool',
            tool: 'write_file',
            with: { content: '<b>seen</b>' },
            from: { file_path: 'code.result' },
            at,
          },
        },
      },
    },
  });

  await expect(node('loop')).toContainText('2/2');
  await select('write_file');
  await form.getByLabel('Round', { exact: true }).selectOption({ label: 'Round 1: Done' });
  await expect(form.getByRole('region', { name: 'Values in this run' })).toContainText(/a\.txt\.done/);
  await expect(form.getByRole('definition').filter({ hasText: '<b>seen</b>' })).toBeVisible();

  await select('loop');
  await page.keyboard.press('ControlOrMeta+c');
  await page.keyboard.press('ControlOrMeta+v');
  await expect(form.getByLabel('Name').first()).toHaveValue('loop2');
  await expect(form.getByLabel('In loop')).toHaveValue('');
});

const GREET = `# Written by hand, with no positions.
nodes:
  who: {type: input}
  mark: {type: tool, tool: write_file, with: {file_path: mark.txt}, from: {content: who.value}}
  shout:
    type: code
    with: {code: 'throw new Error("not yet")', inputs: {name: text}, outputs: {loud: text, size: number}}
    from: {name: who.value, when: mark.text}
  said: {type: output, from: {value: shout.loud}}
`;

test('edits are marked, undone, copied and kept, and a failed run is fixed and resumed', async ({
  launchBrowser,
  scratch,
}) => {
  const file = join(scratch.project, '.cairn/workflows/greet.yaml');
  writeFiles(scratch.project, {
    '.cairn/workflows/greet.yaml': GREET,
    '.cairn/workflows/broken.yaml': 'nodes: [',
  });
  const { page } = await launchBrowser();
  const { button, canvas, node, port, edge, form, flaws, run, drag, connect, select } = editorOn(page);
  const press = (keys: string) => page.keyboard.press(keys.replace('Mod', 'ControlOrMeta'));
  const card = (name: string) => page.getByRole('article', { name, exact: true });
  const showLibrary = async () => {
    await page.getByRole('button', { name: 'Automations' }).click();
    await page.getByRole('tab', { name: 'Workflows' }).click();
    await chooseFolder(page, scratch.project);
  };
  await showLibrary();

  await test.step('a broken file shows its error, and is deleted and brought back', async () => {
    await expect(card('broken').getByRole('alert')).toContainText('broken.yaml');
    await card('broken').getByRole('button', { name: 'More' }).click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await expect(card('broken')).toBeHidden();
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(card('broken')).toBeVisible();
    await card('greet').getByRole('button', { name: 'Open' }).click();
  });

  await test.step('a mismatch and a cycle are marked, and undone', async () => {
    await connect('shout.size', 'mark.file_path');
    await expect(flaws).toContainText('“file_path” takes text, and is given number.');
    await expect(flaws).toContainText('This node waits for itself.');
    await expect(edge('shout.size', 'mark.file_path')).toHaveClass(/is-flawed/);
    await expect(button('Run')).toBeDisabled();
    await press('Mod+z');
    await expect(flaws).toBeHidden();
    await press('Mod+Shift+z');
    await expect(flaws).toBeVisible();
    await press('Mod+z');
    await expect(flaws).toBeHidden();

    await drag(
      edge('shout.loud', 'said.value').locator('.react-flow__edgeupdater-source'),
      port('shout.size', 'source'),
    );
    await expect(edge('shout.size', 'said.value')).toBeAttached();
    await expect(edge('shout.loud', 'said.value')).not.toBeAttached();
    await press('Mod+z');
    await expect(page.getByText('Unsaved')).toBeHidden();
  });

  await test.step('copies get fresh names and their own edges', async () => {
    await press('Mod+a');
    await press('Mod+c');
    await press('Mod+v');
    await expect(edge('who2.value', 'shout2.name')).toBeAttached();
    await press('Mod+x');
    await expect(canvas.locator('.react-flow__node')).toHaveCount(4);
  });

  await test.step('a rename rewires, and is still there when the page is loaded again', async () => {
    await button('Tidy').click();
    await select('who');
    await form.getByLabel('Name').fill('person');
    await press('Enter');
    await page.reload();
    await expect(edge('person.value', 'shout.name')).toBeAttached();
    await page.locator('.flow-toolbar-title').getByRole('button').click();
    await expect(card('greet')).toContainText('Unsaved');
    await card('greet').getByRole('button', { name: 'Open' }).click();
    await expect(edge('person.value', 'shout.name')).toBeAttached();
    await press('Mod+s');
    await expect(page.getByText('Unsaved')).toBeHidden();
    expect(readFileSync(file, 'utf8')).toMatch(/^# Written by hand[^]*content: person\.value/);
  });

  await test.step('the run asks here, fails, and goes on without writing again', async () => {
    await button('Run').click();
    await page.getByRole('dialog').getByLabel('person').fill('Ada');
    await page.getByRole('button', { name: 'Start' }).click();
    await expect(node('mark').getByRole('img', { name: 'Waiting for you' })).toBeVisible();
    await button('Allow once').click();
    await expect(node('shout').getByRole('img', { name: 'Failed' })).toBeVisible();
    rmSync(join(scratch.project, 'mark.txt'));

    await run.getByRole('button', { name: 'shout' }).click();
    await expect(form.getByRole('alert')).toContainText('not yet');
    await form.getByLabel('JavaScript').fill('return { loud: name.toUpperCase(), size: 1 };');
    await button('Resume').click();
    await expect(run.getByRole('definition')).toHaveText('ADA');
    expect(existsSync(join(scratch.project, 'mark.txt'))).toBe(false);
  });

  await test.step('typing is one step, and a file that has changed is not overwritten', async () => {
    await form.getByLabel('Label').pressSequentially('Loud');
    await press('Mod+z');
    await expect(form.getByLabel('Label')).toHaveValue('');
    await press('Mod+y');

    appendFileSync(file, 'title: Theirs\n');
    await press('Mod+s');
    await expect(page.getByRole('alert')).toContainText('has changed since it was opened');
    await button('Load the file').click();
    await expect(page.getByRole('heading', { name: 'Theirs' })).toBeVisible();
  });

  await test.step("the run's answer is in its session, which does not offer to regenerate it", async () => {
    await run.getByRole('button', { name: /session/i }).click();
    await expect(button('Good answer')).toBeVisible();
    await expect(page.getByRole('button', { name: /^Regenerate/ })).toHaveCount(0);
  });

  await test.step('a draft of version 1 opens whole, and is saved as a copy', async () => {
    const stored = readFileSync(join(import.meta.dirname, '../fixtures/v1/workflow-drafts.json'), 'utf8');
    const [[key, draft]] = Object.entries<any>(JSON.parse(stored));
    await page.evaluate(([name, json]) => localStorage.setItem(name, json), [key, JSON.stringify(draft)]);
    await page.getByRole('button', { name: 'Automations' }).click();
    await page.getByRole('tab', { name: 'Workflows' }).click();
    await page.locator('.flow-toolbar-title').getByRole('button').click();

    await card('old').getByRole('button', { name: 'Open' }).click();
    await expect(edge('who.value', 'said.value')).toBeAttached();
    await button('More').click();
    await page.getByRole('menuitem', { name: 'Save a copy' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
    await expect(page.locator('.flow-toolbar-title')).toContainText('old-copy');
    expect(parse(readFileSync(join(scratch.home, 'workflows/old-copy.yaml'), 'utf8'))).toEqual(
      draft.workflow,
    );
  });
});

const ESSAY = `nodes:
  title: {type: input, with: {default: Draft}}
  log: {type: tool, tool: write_file, with: {file_path: log.txt, content: started}}
  read: {type: tool, tool: read_file, with: {file_path: essay.md}}
  copy: {type: tool, tool: write_file, with: {file_path: copy.md}, from: {content: read.text}}
  check: {type: program, with: {program: grep, args: [-q, The end, essay.md]}, from: {when: copy.text}}
  save:
    type: tool
    tool: write_file
    with: {file_path: essay.md, content: '{{heading}}: {{text}}'}
    from: {heading: title.value, text: read.text, when: check.ok}
`;

test('Resume keeps the repair of an essay, and asks before it repeats a write', async ({
  launchBrowser,
  scratch,
}) => {
  writeFiles(scratch.project, { '.cairn/workflows/essay.yaml': ESSAY, 'essay.md': 'Unfinished' });
  const textOf = (name: string) => readFileSync(join(scratch.project, name), 'utf8');
  const { page } = await launchBrowser();
  const { button, node, run, select } = editorOn(page);
  await page.getByRole('button', { name: 'Automations' }).click();
  await page.getByRole('tab', { name: 'Workflows' }).click();
  await chooseFolder(page, scratch.project);

  await page.getByRole('article', { name: 'essay' }).getByRole('button', { name: 'Run' }).click();
  await page.getByRole('button', { name: /^Mode/ }).click();
  await page.getByRole('menuitemradio', { name: /^Edits/ }).click();
  await page.getByRole('button', { name: 'Start' }).click();
  await expect(run.getByRole('status')).toContainText('Failed');

  writeFiles(scratch.project, { 'essay.md': 'Repaired. The end' });
  await button('Change inputs').click();
  await page.getByRole('dialog').getByLabel('title').fill('Final');
  await page.getByRole('button', { name: 'Resume with these' }).click();
  await expect(page.getByText('The node “copy” has run already.')).toBeVisible();
  expect(textOf('copy.md')).toBe('Unfinished');
  await page.getByRole('radio', { name: 'Run it again' }).check();
  await button('Answer').click();

  await expect(run.getByRole('status')).toContainText('Done');
  expect([textOf('essay.md'), textOf('copy.md')]).toEqual(['Final: Repaired. The end', 'Repaired. The end']);
  await expect(node('log')).toContainText('Reused');
  await expect(node('read')).not.toContainText('Reused');

  rmSync(join(scratch.project, 'log.txt'));
  await select('log');
  await button('Run from here').click();
  await expect(node('save')).toContainText('Reused');
  await expect.poll(() => existsSync(join(scratch.project, 'log.txt'))).toBe(true);
  expect(textOf('essay.md')).toBe('Final: Repaired. The end');
});
