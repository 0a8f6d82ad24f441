import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chinesePdf } from '../support/documents';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { clickMenu } from './support/menu';
import { partsOf, typeInto } from './support/window';

const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="top.document.title='ran'"/>`;
const LIST = 'tea\r\njam\nrye\r\noats\nfigs\r\nsalt\n';

const edit = (old_string: string, new_string: string) => ({
  calls: [{ name: 'edit_file', args: { file_path: 'docs/list.txt', old_string, new_string } }],
});

test('files are found, viewed, quoted, edited and compared with an earlier turn', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const list = () => readFileSync(join(scratch.project, 'docs/list.txt'), 'utf8');
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n' });
  writeFiles(scratch.project, {
    'docs/list.txt': LIST,
    'sales.csv': 'Sales\n\nItem;Price\nTea;1,50\nJam;2,25\n',
    'report.pdf': chinesePdf('季度报告', '第二页'),
    'logo.svg': SVG,
    '.env': 'TOKEN=1\n',
  });
  model.play(edit('tea', 'chai'), { text: 'First.' }, edit('chai', 'mate'), { text: 'Second.' });

  const { app, page } = await launchDesktop();
  const { send, chat, button, chooseFolder, showPane, message } = partsOf(page);
  const files = page.getByRole('region', { name: 'Files', exact: true });
  const editor = files.getByRole('region', { name: 'Now' }).getByRole('textbox', { name: 'docs/list.txt' });
  const goTo = async (name: string) => {
    await page.keyboard.press('Control+p');
    await page.getByRole('combobox', { name: 'Type part of a file’s name' }).fill(name);
    await page.keyboard.press('Enter');
  };
  const expectQuote = async (text: string) => {
    await button('Quote in message').click();
    await expect(message).toHaveValue(`${text}\n\n`);
    await expect(message).toBeFocused();
    await message.fill('');
  };

  await chooseFolder(scratch.project);
  await send('Rename the tea');
  await expect(chat).toContainText('First.');
  await showPane('Files');

  await test.step('the tree marks changes, follows the disk and obeys the keyboard', async () => {
    await expect(files.getByRole('treeitem', { name: 'docs Has changes from this session' })).toBeVisible();
    await files.getByRole('tree').press('ArrowRight');
    await expect(files.getByRole('treeitem', { name: 'list.txt Changed in this session' })).toBeVisible();
    writeFiles(scratch.project, { 'docs/new.md': '# Notes\n' });
    await expect(files.getByRole('treeitem', { name: 'new.md' })).toBeVisible();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(editor).toContainText('chai');
  });

  await test.step('an edit survives a reload, and is combined with a newer version', async () => {
    await editor.press('Control+End');
    await page.keyboard.insertText('rice');
    await expect(button('Save')).toBeEnabled();
    await send('Rename it again');
    await expect(chat).toContainText('Second.');
    await page.reload();

    await expect(files).toContainText('This file has changed since you began to edit it.');
    await expect(button('Save')).toBeDisabled();
    await button('Combine both').click();
    await expect(editor).toHaveText(/^mate.*rice$/);
    await editor.press('Control+s');
    await expect(button('Save')).toBeHidden();
    expect(list()).toBe(`${LIST.replace('tea', 'mate')}rice`);
  });

  await test.step('lines are quoted, and an earlier version stands beside them', async () => {
    await goTo('list:2');
    await expect(page.getByRole('dialog')).toBeHidden();
    await editor.press('Shift+ArrowDown');
    await editor.press('Shift+End');
    await expectQuote('> docs/list.txt, lines 2–3\n> jam\n> rye');

    await button('Show as it was after a turn').click();
    await page.getByRole('menuitemradio', { name: /After turn 1/ }).click();
    await expect(files.getByRole('region', { name: 'After turn 1' }).getByRole('textbox')).toHaveText(
      /^chai/,
    );
    await expect(editor).toHaveText(/^mate/);
  });

  await test.step('cells and the text of a PDF are quoted, and an SVG is only a picture', async () => {
    await goTo('sales');
    await files.getByRole('gridcell', { name: 'Tea' }).click();
    await files.getByRole('gridcell', { name: '2,25' }).click({ modifiers: ['Shift'] });
    await expectQuote('> sales.csv, cells A4:B5\n> Tea\t1,50\n> Jam\t2,25');

    await goTo('report');
    await files.getByText('季度报告').selectText();
    await expectQuote('> report.pdf, page 1\n> 季度报告');

    await goTo('logo');
    await expect(files).toContainText('40 × 30');
    expect(await page.title()).toBe('Cairn');
  });

  await test.step('the app prints a PDF itself, in a window that is gone afterwards', async () => {
    const call = (name: string, args = {}) => ({
      calls: [{ name, args: { file_path: 'made.pdf', ...args } }],
    });
    const content = '# 年度总结\n\n| Item | Sum |\n|-|-|\n| Tea | 3 |\n\n![](logo.svg)';
    model.play(call('write_file', { content }), call('read_file'), { text: 'Printed.' });
    await send('Make a PDF');
    await expect(chat).toContainText('Printed.');

    expect(model.requests.at(-1).results.at(-1)).toMatch(/2\|年度总结\n.*\| Tea \| 3 \|\n.*1 \/ 1/s);
    expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)).toBe(1);
  });

  await test.step('the app asks before it loses an edit to a file of keys', async () => {
    const keys = await typeInto(page, '.env', 'KEY=2');

    await app.evaluate(({ dialog }) => {
      Object.assign(globalThis, { asked: [], response: 0 });
      dialog.showMessageBox = (async (_, { detail }) => {
        globalThis.asked.push(detail);
        return { response: globalThis.response };
      }) as any;
    });
    // The host takes the page's messages in order, so it knows of the edit once this has an answer.
    await typeInto(page, '.env', '3');

    await clickMenu(app, 'reload');
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
    await clickMenu(app, 'quit');
    await expect
      .poll(() => app.evaluate(() => globalThis.asked))
      .toEqual(Array(3).fill(expect.stringContaining('Your edits to .env would be lost')));
    await expect(keys).toContainText('KEY=23');

    await app.evaluate(() => (globalThis.response = 1));
    await clickMenu(app, 'reload');
    await expect(keys).toHaveText('TOKEN=1');

    // A quit that asks nobody, as at the end of this test, must not be held up by an edit.
    await app.evaluate(() => (globalThis.response = 0));
    await typeInto(page, '.env', 'KEY=4');
  });
});
