import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { barChart, bash, DIAGRAMS, MATHS, write } from './support/rich-reply';
import { partsOf } from './support/window';

test('a reply draws maths, diagrams and images, links its files, and ends in a card', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const requests: string[] = [];
  const listener = createServer((request, response) => response.end(void requests.push(request.url)));
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;

  const script = `top.document.title='taken';fetch('${origin}/script')`;
  const hostile = [
    `\`\`\`svg\n<svg viewBox="0 0 90 9" onload="${script}"><script>${script}</script><image href="${origin}/image"/><style>@import url(${origin}/style);</style></svg>\n\`\`\``,
    `\`\`\`mermaid\n%%{init: {"securityLevel": "loose"}}%%\nflowchart LR\n  A["<img src='${origin}/label'>"]\n  click A href "${origin}/click"\n\`\`\``,
    `![remote](${origin}/remote.png) ![outside](../outside.png) $\\includegraphics{${origin}/tex.png}$`,
  ].join('\n\n');

  writeFiles(scratch.root, { 'outside.png': await barChart() });
  writeFiles(scratch.project, { 'chart.png': await barChart(), 'menu.html': '<h1>Menu</h1>' });
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n' });

  const links = 'See [the notes](notes.md), src/cart.js:2, menu.html and `missing.js`. ![Sales](chart.png)';
  const text = [DIAGRAMS, hostile, links, MATHS].join('\n\n');
  model.play(
    { calls: [write('notes.md', 'Fresh bread\n'), bash('node --check src/cart.js')] },
    { text, frameDelayMs: 2 },
  );

  const { app, page } = await launchDesktop();
  const { send, chat, button, chooseFolder } = partsOf(page);
  const card = chat.getByRole('region', { name: 'What turn 1 changed' });
  const clipboard = () =>
    app.evaluate((electron) => [electron.clipboard.readText(), electron.clipboard.readHTML()]);

  await chooseFolder(scratch.project);
  await send('Show me');
  await expect(card).toContainText(/1 file changed.*notes.md\+1 −0Donenode --check src\/cart.jsexit 0/);

  await test.step('what is right is drawn, and what is wrong shows its source', async () => {
    await expect(chat.locator('.katex')).toHaveCount(5);
    await expect(chat).toContainText(/costs \$5 and \$10.*\$\\frac\{1\}\{\\oops\}\$/s);
    await expect(chat.getByRole('img', { name: 'Diagram' })).toHaveCount(4);
    await expect(chat).toContainText('mermaid · could not be drawn');
    await expect(chat.getByRole('img', { name: 'Sales' })).toHaveJSProperty('naturalWidth', 450);

    await button('Show the source').first().click();
    await expect(chat).toContainText('B -->|yes| C[Bake]');
  });

  await test.step('nothing hostile has run or loaded', async () => {
    await expect(chat.getByRole('link', { name: 'remote' })).toBeVisible();
    await expect(chat.getByRole('img', { name: /remote|outside/ })).toHaveCount(0);
    await expect(page).toHaveTitle('Cairn');
    expect(requests).toEqual([]);
  });

  await test.step('Copy, a selection and Find take the TeX', async () => {
    await chat.locator('.reply-actions').getByRole('button', { name: 'Copy' }).click();
    await expect.poll(clipboard).toEqual([text, expect.stringMatching(/\$a\*b\*c\$.*☑ .*Derive/s)]);

    await chat.locator('p', { hasText: 'The area is' }).selectText();
    await page.keyboard.press('Control+c');
    await expect.poll(async () => (await clipboard())[0]).toContain(MATHS.slice(0, 50));

    await page.keyboard.press('Control+f');
    await page.keyboard.type('sqrt');
    const marked = () => page.evaluate(() => [...(CSS.highlights.get('current') ?? [])].map(String).join());
    await expect.poll(marked).toContain('∞');
    await page.keyboard.press('Escape');
  });

  await test.step('only a real file is a link, and it opens in the workbench', async () => {
    await expect(chat.getByRole('link', { name: 'src/cart.js:2' })).toBeVisible();
    await expect(chat.getByRole('link', { name: 'missing.js' })).toHaveCount(0);
    await chat.getByRole('link', { name: 'the notes' }).click();
    await expect(page.getByRole('tabpanel', { name: 'Files' })).toContainText('Fresh bread');
    await chat.getByRole('link', { name: 'menu.html' }).click();
    const preview = page.getByRole('tabpanel', { name: 'Preview' });
    await expect(preview).toContainText('menu.html');
    await chat.getByRole('link', { name: 'remote' }).click();
    await expect(preview).toContainText(origin.replace('http://', ''));
  });

  await test.step('the card leads to the review, and undoes the turn', async () => {
    await button('Review turn 1').click();
    await expect(page.getByRole('region', { name: 'Changes' })).toContainText(/Turn 1.*notes.md/s);

    await button('Undo turn 1').click();
    await button('Restore').click();
    await expect(card).toContainText(/Undone.*Stale/);
    await expect(chat.getByRole('link', { name: 'the notes' })).toHaveCount(0);
    expect(existsSync(join(scratch.project, 'notes.md'))).toBe(false);
  });
  listener.close();
});
