import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { FIXED_CART, TASK } from './shop';
import { partsOf } from './window';

export const cartIn = (project: string) => readFileSync(join(project, 'src/cart.js'), 'utf8');

/** Everything that the journey must leave on screen, before and after a restart. */
export async function expectFinishedJourney(page) {
  const { chat, todos, trajectory, sessions, button } = partsOf(page);

  await expect(chat.getByText('The test passes now.')).toBeVisible();
  await expect(chat.getByText(TASK)).toBeVisible();
  await expect(chat.getByRole('button', { name: 'Read 2 files, searched 1 time' })).toBeVisible();
  await expect(chat.getByRole('button', { name: /Edit src\/cart\.js \+1 −1/ })).toBeVisible();
  await expect(chat.getByRole('button', { name: /rm debug.*Denied/ })).toBeVisible();
  await expect(chat.locator('.markdown .token').first()).toBeVisible();
  await expect(button('Good answer')).toHaveAttribute('aria-pressed', 'true');

  await expect(todos).toContainText('3/3');
  await expect(todos.getByRole('listitem')).toHaveText([
    'Read the cart and its test',
    'Fix the total',
    'Run the test',
  ]);

  await expect(trajectory.getByRole('listitem')).toHaveText([
    /^DoneStep 1.*\d/,
    /^Donetodo_set/,
    /^Doneread_file test\/cart\.test\.js\d+ ms/,
    /^Doneread_file src\/cart\.js/,
    /^Donegrep quantity/,
    /^DoneStep 2/,
    /^Donetodo_set/,
    /^Doneedit_file src\/cart\.js/,
    /^DoneStep 3/,
    /^Donetodo_set/,
    /^Donebash node test\/cart\.test\.js\d/,
    /^DoneStep 4/,
    /^Donetodo_set/,
    /^Deniedbash rm debug\.log/,
    /^DoneStep 5/,
  ]);

  await trajectory.getByRole('button', { name: /node test/ }).click();
  const detail = page.getByRole('region', { name: 'Selected step' });
  await expect(detail).toContainText('"command": "node test/cart.test.js"');
  await expect(detail).toContainText('1 test passed');

  await expect(sessions).toHaveCount(1);
  await expect(sessions).toContainText([TASK]);
}

export function expectOutcomeOnDisk({ project }, model) {
  expect(cartIn(project)).toBe(FIXED_CART);
  expect(existsSync(join(project, 'debug.log'))).toBe(true);
  expect(model.requests[0].body.messages[0].content).toContain('Prices are in cents.');
  expect(model.requests.at(-1).results).toContain('1 test passed');
  expect(model.requests.at(-1).results.at(-1)).toMatch(/^Denied\. The user denied it\./);
}
