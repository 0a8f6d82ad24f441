import { expect, type Page } from '@playwright/test';

/** The page that the preview shows: today's, or with `0` the first of two. */
export function previewedIn(page: Page, stage = -1) {
  return page
    .locator('.preview-screen > iframe')
    .nth(stage)
    .contentFrame()
    .locator('iframe')
    .last()
    .contentFrame();
}

/** An old Chromium, as in Electron 25, asks before it shows a session's pages, and loads none until then. */
export async function allowPreview(page: Page) {
  const version = await page.evaluate(() => Number(/Chrome\/(\d+)/.exec(navigator.userAgent)[1]));
  if (version >= 152) return;

  const question = page.locator('.preview-trouble').getByRole('button');
  await expect(question).toBeVisible();
  await expect(page.locator('.preview iframe')).toHaveCount(0);
  await question.click();
}

export const BAKERY = {
  'index.html': `<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width"><title>Bakery</title>
<link rel="stylesheet" href="/style.css">
<h1>Millstone Bakery</h1>
<p>Baked before dawn, ready by seven. <a href="about.html">About us</a></p>
<ul><li>Sourdough <b>$8</b><li>Rye with caraway <b>$7</b><li>Cardamom bun <b>$4</b></ul>
<button class="order">Order now</button>
<script type="module" src="/order.js"></script>`,
  'style.css': `body { margin: 0; padding: 32px; min-height: 200vh; background: #fbf6ee; color: #3b2a1a; font: 16px/1.5 Georgia, serif }
ul { padding: 0; max-width: 420px } li { display: flex; justify-content: space-between; padding: 8px 0; border-bottom: 1px solid #e4d7c3 }
.order { padding: 10px 22px; border: 0; border-radius: 6px; background: rgb(122, 74, 33); color: #fff; font: inherit }`,
  'order.js': `localStorage.visits = Number(localStorage.visits ?? 0) + 1;
document.querySelector('.order').addEventListener('click', () => basket.add('bread'));`,
  'about.html': '<!doctype html><title>About</title><h1>Since 1987</h1>',
};
