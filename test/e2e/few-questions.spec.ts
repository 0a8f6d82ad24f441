import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../support/free-port';
import { missingPrograms } from '../support/programs';
import { readEvents } from '../support/read-events';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { clickMenu } from './support/menu';
import { partsOf } from './support/window';

const write = (file_path: string, content: string) => ({ name: 'write_file', args: { file_path, content } });
const run = (command: string, more = {}) => ({ calls: [{ name: 'bash', args: { command, ...more } }] });

const codeChange = (name: string) => [
  {
    calls: [
      write(`src/${name}.js`, `export const ${name} = 1;\n`),
      write(
        `test/${name}.test.js`,
        `import { ${name} } from '../src/${name}.js';\nconsole.log('passed', ${name});\n`,
      ),
      write(`docs/${name}.md`, `# ${name}\n`),
      {
        name: 'edit_file',
        args: { file_path: 'AGENTS.md', old_string: 'cents.', new_string: `cents. See ${name}.` },
      },
    ],
  },
  run(`node test/${name}.test.js`, { description: 'Run the new test' }),
  run(`git add -A && git commit -m "Add ${name}"`),
  { text: `Added ${name}.` },
];

const webPage = (name: string, port: number) => [
  {
    calls: [
      write(`${name}.html`, `<h1>Our ${name}</h1>`),
      write(
        `${name}.cjs`,
        `require('http').createServer((_, response) => response.end(require('fs').readFileSync('${name}.html')))
  .listen(${port}, '127.0.0.1');\n`,
      ),
    ],
  },
  run(`node ${name}.cjs`, { run_in_background: true }),
  run(`curl -s --retry 20 --retry-connrefused --retry-delay 1 http://127.0.0.1:${port}/`),
  { calls: [{ name: 'web_fetch', args: { url: `http://127.0.0.1:${port}/` } }] },
  { text: `Added ${name}.` },
];

test('a code change and a web page each cost one question in a new folder, and none in its next session', async ({
  launchDesktop,
  display,
  model,
  scratch,
}, testInfo) => {
  const missing = missingPrograms('bwrap', 'socat');
  testInfo.skip(Boolean(missing), missing);
  // Four whole tasks.
  test.slow();

  const git = (...args: string[]) => execFileSync('git', args, { cwd: scratch.project, encoding: 'utf8' });
  git('init', '-q');
  git('config', 'user.name', 'A');
  git('config', 'user.email', 'a@a.test');
  git('add', '.');
  git('commit', '-qm', 'Start');
  const site = join(scratch.root, 'site');
  writeFiles(site, { 'notes.txt': 'A bakery\n' });

  const { app, page } = await launchDesktop();
  const { chooseFolder, send, chat, button } = partsOf(page);

  /** Gives a task in a new session. A second question would keep it from finishing. */
  const work = async (name: string, replies, isFirst: boolean) => {
    model.play(...replies);
    await expect(button(isFirst ? 'Mode: Normal' : 'Mode: Auto')).toBeVisible();
    await send(`Add ${name}`);
    if (isFirst) await display.clickDialogButton(2, 4);
    await expect(chat).toContainText(`Added ${name}.`, { timeout: 45_000 });
    await clickMenu(app, 'new-session');
    await expect(chat).toBeHidden();
  };

  await chooseFolder(scratch.project);
  await work('tax', codeChange('tax'), true);
  await work('tip', codeChange('tip'), false);
  expect(git('log', '--format=%s', '--shortstat', '-2')).toMatch(/Add tip\s+4 files[^]+Add tax\s+4 files/);

  await page.getByTitle(scratch.project).last().click();
  await page.getByRole('textbox', { name: 'Folder path' }).fill(site);
  await button('Use').click();
  for (const name of ['menu', 'prices']) {
    await work(name, webPage(name, await freePort()), name === 'menu');
    expect(model.requests.at(-1).results.at(-1)).toContain(`Our ${name}`);
  }

  const logs = readdirSync(join(scratch.home, 'sessions')).map((id) =>
    join(scratch.home, 'sessions', id, 'log.jsonl'),
  );
  const events = logs.filter(existsSync).flatMap((log) => readEvents(log));
  expect(events.filter(({ type, outcome }) => type === 'call.finished' && outcome !== 'ok')).toEqual([]);

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Permissions' }).click();
  const folders = page.getByRole('list', { name: 'Folders that Cairn may work in' }).getByRole('listitem');
  await folders.filter({ hasText: site }).getByRole('button', { name: 'Take back' }).click();
  await expect(folders).toHaveText([new RegExp(scratch.project)]);
  await page.keyboard.press('Escape');
  await expect(button('Mode: Normal')).toBeVisible();
});

test('a double click on Deny in the dialog denies one request', async ({ launchDesktop, display, model }) => {
  model.play({ calls: ['a', 'b'].flatMap((name) => run(`touch ${name}`).calls) }, { text: 'Finished.' });
  const { page } = await launchDesktop();
  const { send, chat } = partsOf(page);

  await send('Go');
  await display.clickDialogButton(0, 4, 2);
  await display.clickDialogButton(1, 4);
  await expect(chat).toContainText('Finished.');
  expect(model.requests.at(-1).results.map((result) => result.startsWith('Denied'))).toEqual([true, false]);
});

test('on a phone, a second tap does not deny the next request, which shows its expiry and every rule', async ({
  launchDaemon,
  openOnPhone,
  model,
  scratch,
}) => {
  const command =
    'mkdir out && touch out/a && node test/a-very-long-name-for-a-test-of-the-cart.js && make all';
  model.play({ calls: [...run('touch first').calls, ...run(command).calls] });
  const page = await openOnPhone((await launchDaemon()).url);
  const { chooseFolder, message, card, button } = partsOf(page);

  await chooseFolder(scratch.project);
  await message.fill('Go');
  await button('Send').tap();
  await expect(card).toContainText('touch first');
  await page.evaluate(() => {
    const secondTap = new MutationObserver(() => {
      if (!document.querySelector('.review')?.textContent.includes('mkdir')) return;
      secondTap.disconnect();
      document.querySelector<HTMLElement>('.review-buttons > button').click();
    });
    secondTap.observe(document.body, { childList: true, subtree: true });
  });
  await button('Deny').tap();

  await expect(card).toContainText('mkdir out');
  await expect(button('Deny')).toBeEnabled();
  await expect(card).toContainText(/This times out at \d+:\d\d/);

  await button('Always allow').tap();
  await expect(card.getByRole('region', { name: 'Past calls' })).toContainText('past call');
  const rules = await card.getByRole('textbox', { name: /^Rule/ }).all();
  expect(rules).toHaveLength(4);
  await expect(button('Always allow in this folder')).toBeInViewport({ ratio: 1 });
  for (const rule of rules) {
    await expect(rule).toBeInViewport({ ratio: 1 });
    expect(await rule.evaluate((field) => field.scrollHeight - field.clientHeight)).toBe(0);
  }
});
