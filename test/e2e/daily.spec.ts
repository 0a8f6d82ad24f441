import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import type { NewEvent } from '../../core/session/events';
import { encodeEvent, HEADER } from '../../core/session/log-format';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

function logOf(title: string, workspace: string | null, answers: string[]) {
  const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };
  const events = answers.flatMap((text, index): NewEvent[] => {
    const [turn, step] = [index + 1, index + 1];
    return [
      { type: 'turn.started', turn, text: `Question ${turn}` },
      {
        type: 'step.replied',
        turn,
        step,
        blocks: [{ type: 'text', text }],
        stop: { reason: 'done', raw: 'stop' },
        usage,
      },
      { type: 'turn.ended', turn, outcome: 'answered' },
    ];
  });
  events.unshift({ type: 'session.changed', title, workspace });
  return HEADER + events.map((event, index) => encodeEvent(event, index + 1, 1735732800000)).join('');
}

const marked = (page: Page) => page.evaluate(() => [...(CSS.highlights.get('current') ?? [])].map(String));

test('the composer mentions files, takes dropped ones, runs commands and recalls prompts', async ({
  launchBrowser,
  model,
  scratch,
}) => {
  writeFiles(scratch.project, { 'docs/季度 报告.md': 'Up.' });
  model.play({ text: 'Compared.' }, { text: 'Again.' });
  const { page } = await launchBrowser();
  const { message, chat, button, chooseFolder, sessions } = partsOf(page);
  const options = page.getByRole('listbox').getByRole('option');
  const prompts = readFileSync(join(import.meta.dirname, '../fixtures/v1/prompts.json'), 'utf8');
  await page.evaluate((stored) => localStorage.setItem('cairn-prompts', stored), prompts);
  await chooseFolder(scratch.project);

  await message.fill('比较@季报');
  await expect(options).toHaveText([/季度 报告\.md/]);
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(message).toHaveValue('比较@季报');
  await message.press('Enter');
  await page.locator('input[type=file]').setInputFiles(join(scratch.project, 'src/cart.js'));
  await expect(message).toHaveValue('比较@"docs/季度 报告.md" @src/cart.js ');

  await message.evaluate((box) => {
    const holding = (name: string) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['tea,3'], name));
      return transfer;
    };
    document.body.dispatchEvent(
      new DragEvent('drop', { dataTransfer: holding('dropped.csv'), bubbles: true }),
    );
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData: holding('pasted.csv'), bubbles: true }));
  });
  await expect(button(/^Remove (dropped|pasted)\.csv/)).toHaveCount(2);
  await message.press('Enter');
  await expect(chat).toContainText('Compared.');
  const stored = JSON.stringify(model.requests[0].body.messages).match(/(?<=@)[^@]*?\.csv/g);
  expect(stored.map((path) => readFileSync(path, 'utf8'))).toEqual(['tea,3', 'tea,3']);

  await message.fill('/');
  await expect(options.filter({ hasText: '/compact [what to keep]' })).toHaveCount(1);
  await page.keyboard.type('mode');
  await page.keyboard.press('Tab');
  await page.keyboard.type('pl\n');
  await expect(button('Mode: Plan')).toBeVisible();
  await page.keyboard.type('/mode wild\n');
  await expect(page.getByText('/mode takes: plan')).toBeVisible();
  await message.fill('/rename 对比');
  await page.keyboard.press('Enter');
  await expect(sessions).toContainText(['对比']);
  await page.keyboard.type('/model\n');
  await button('other-model').click();
  await expect(button('Model: other-model')).toBeFocused();

  const download = page.waitForEvent('download');
  await message.fill('/export markdown');
  await page.keyboard.press('Enter');
  expect(readFileSync(await (await download).path(), 'utf8')).toMatch(/^# 对比[^]*Compared\./);

  await page.keyboard.type('/new\n');
  await expect(chat).toHaveCount(0);
  await message.fill('My draft');
  await page.reload();
  const after = async (keys: string[], text: string | RegExp) => {
    for (const key of keys) await message.press(key);
    await expect(message).toHaveValue(text);
  };
  await after(['Home', 'ArrowUp'], /^比较/);
  await after(['ArrowUp'], 'A prompt from version 1');
  await after(['ArrowDown', 'ArrowDown'], 'My draft');
  await after(['Home', 'ArrowUp', 'ArrowUp', '!'], 'A prompt from version 1!');
  await after(['Home', 'ArrowUp'], 'My draft');
});

test('sessions are grouped, filed, searched and exported', async ({ launchDesktop, model, scratch }) => {
  const answers = Array.from({ length: 150 }, (_, index) => `Answer ${index + 1}.`);
  answers[9] = 'The **Pool** of 数据库连接 was too small.';
  answers[148] = 'A larger pool.';
  writeFiles(scratch.home, {
    'sessions/long/log.jsonl': logOf('Slow checkout', scratch.project, answers),
    'sessions/short/log.jsonl': logOf('Holiday ideas', null, ['Lisbon.']),
  });
  let release: () => void;
  model.play({ text: 'Porto.', hold: new Promise<void>((resolve) => (release = resolve)) });
  const { app, page } = await launchDesktop();
  const { sessions, chat, button, open, send } = partsOf(page);
  const groups = page.getByRole('navigation').getByRole('heading');
  const unread = page.getByRole('img', { name: 'Unread' });
  const choose = async (title: string, name: string) => {
    await sessions.filter({ hasText: title }).click({ button: 'right' });
    await page.getByRole('menuitem', { name, exact: true }).click();
  };

  await open('Holiday ideas');
  await send('Another?');
  await expect(chat).toContainText('Porto.');
  await expect(groups).toHaveText(['No folder', 'project']);
  await button('New session').click();
  await expect(unread).toHaveCount(0);
  release();
  await expect(unread).toHaveCount(1);
  await open('Holiday ideas');
  await expect(chat).toContainText('Porto.');

  await choose('Slow checkout', 'Pin');
  await expect(groups).toHaveText(['Pinned', 'No folder']);
  await choose('Slow checkout', 'Archive');
  await expect(groups).toHaveText(['No folder', 'Archived · 1']);

  await page.keyboard.press('Control+Shift+F');
  await page.getByRole('searchbox', { name: 'Search sessions' }).fill('连接 pool');
  await button(/连接 was too small/).click();
  await expect(chat.getByText('was too small')).toBeInViewport();
  await expect(chat).not.toContainText('Answer 50.');
  await button('Close the search').click();
  await expect(sessions).toContainText(['Holiday ideas']);
  await expect(unread).toHaveCount(0);

  await page.keyboard.press('Control+F');
  await page.keyboard.type('POOL');
  await expect(page.getByRole('search')).toContainText('1 of 2');
  await expect(chat.getByText('A larger pool')).toBeInViewport();
  await page.keyboard.press('Enter');
  await expect(chat.getByText('was too small')).toBeInViewport();
  expect(await marked(page)).toEqual(['Pool']);
  await page.keyboard.press('Escape');
  await expect.poll(() => marked(page)).toEqual([]);

  await button('Archived · 1').click();
  await choose('Slow checkout', 'Restore from the archive');
  await expect(groups).toHaveText(['No folder', 'project']);

  // The system's dialog is answered in the user's place.
  const filePath = join(scratch.root, 'saved.html');
  await app.evaluate(({ dialog }, path) => {
    dialog.showSaveDialog = () => Promise.resolve({ canceled: false, filePath: path });
  }, filePath);
  await choose('Slow checkout', 'Export as HTML');
  await expect(page.getByText(`Saved to ${filePath}`)).toBeVisible();
  expect(readFileSync(filePath, 'utf8')).toMatch(/<strong>Pool<\/strong>[^]*Answer 150\./);
});
