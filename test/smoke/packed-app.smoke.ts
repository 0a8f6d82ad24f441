import { spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from '../e2e/support/fixtures';
import { expectFuses, expectWorkingApp, withPackedApp } from '../e2e/support/packed-app';
import { startFeed } from '../e2e/support/release-feed';
import { partsOf } from '../e2e/support/window';
import { writeFiles } from '../support/scratch';

const { CAIRN_PACKED_APP } = process.env;
if (!CAIRN_PACKED_APP) throw new Error('Set CAIRN_PACKED_APP to the program of a packed or installed app.');
const program = resolve(CAIRN_PACKED_APP);

test('the program has its fuses', () => expectFuses(program));

test('it runs a command, a search, a plugin, code and a browser, and serves its page', ({ scratch, model }) =>
  expectWorkingApp({ program, scratch, model }));

const isWindows = process.platform === 'win32';
const NO_UPDATES = JSON.stringify({
  version: 1,
  checksForUpdates: false,
  preferences: { approvals: 'card' },
});
const UNASKED = 'detectLocalServers: false\npermissions:\n  mode: bypass\n';

/** A path as the shell writes it: in Git Bash, `/c/shop`. */
const inShell = (path: string) =>
  isWindows ? path.replaceAll('\\', '/').replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`) : path;

test('the shell takes a commit message with an apostrophe, and agrees with the tools and the rules on paths', async ({
  scratch,
  model,
}) => {
  const [shared, denied] = ['shared.txt', 'denied.txt'].map((name) => inShell(join(scratch.project, name)));
  const temporary = `/tmp/cairn-smoke-${process.pid}.txt`;
  writeFiles(scratch.project, { 'denied.txt': 'not for the model' });
  writeFiles(scratch.home, {
    'config.yaml': `${UNASKED}  deny: ['Read(/${denied})']\n`,
    'desktop.json': NO_UPDATES,
  });

  const bash = (command: string) => ({ name: 'bash', args: { command } });
  const calls = [
    bash(`echo "$(cat <<'EOF'\nDon't round\nEOF\n)"`),
    { name: 'write_file', args: { file_path: shared, content: 'one ' } },
    { name: 'write_file', args: { file_path: temporary, content: 'two' } },
    bash(`cat shared.txt ${temporary} && rm ${temporary}`),
    { name: 'read_file', args: { file_path: denied } },
    bash(`cat ${denied}`),
    bash('echo "${BASH_VERSINFO[0]}"'),
  ];
  model.play({ calls }, { text: 'Done.' });

  await withPackedApp({ program, scratch, model }, async (page) => {
    const { chooseFolder, send, chat } = partsOf(page);
    await chooseFolder(scratch.project);
    await send('Try the shell');
    await expect(chat).toContainText('Done.');
  });
  const [message, , , both, readRefusal, catRefusal, version] = model.requests.at(-1).results;
  expect([message, both]).toEqual(["Don't round", 'one two']);
  expect([readRefusal, catRefusal]).toEqual([
    expect.stringMatching(/denied by|deny|rule/i),
    expect.stringMatching(/denied by|deny|rule/i),
  ]);

  // The workflow has one Mac with Homebrew's bash, and one with only the system's.
  if (process.env.CAIRN_EXPECTED_BASH) expect(version).toBe(process.env.CAIRN_EXPECTED_BASH);
});

test("Stop ends a dev server, a pipeline and what a launcher has left behind, and no program of the user's", async ({
  scratch,
  model,
}) => {
  writeFiles(scratch.project, {
    'package.json': JSON.stringify({ scripts: { dev: 'node stay.cjs dev' } }),
    'stay.cjs': `require('fs').writeFileSync(process.argv[2] + '.pid', String(process.pid)); setTimeout(() => {}, 170_000);`,
    'launch.cjs': `require('child_process').spawn(process.execPath, ['stay.cjs', 'orphan'], { detached: true, stdio: 'ignore' }).unref();`,
  });
  writeFiles(scratch.home, { 'config.yaml': UNASKED, 'desktop.json': NO_UPDATES });
  const command = 'node launch.cjs && env node stay.cjs first | npm run dev | cat';
  model.play({ calls: [{ name: 'bash', args: { command } }] });

  const names = ['first', 'dev', 'orphan', 'users-own'];
  const running = () =>
    names.filter((name) => {
      try {
        const pid = Number(readFileSync(join(scratch.project, `${name}.pid`), 'utf8'));
        return pid > 0 && process.kill(pid, 0);
      } catch {
        return false;
      }
    });

  await withPackedApp({ program, scratch, model }, async (page) => {
    const { chooseFolder, send, button } = partsOf(page);
    await chooseFolder(scratch.project);
    await send('Start the server');
    const usersOwn = spawn(process.execPath, ['stay.cjs', 'users-own'], { cwd: scratch.project });

    try {
      await expect.poll(running).toEqual(names);
      await button('Stop').click();
      await expect(button('Stop')).toBeHidden();
      await expect.poll(running).toEqual(['users-own']);
    } finally {
      usersOwn.kill();
    }
  });
});

// Claude Code writes `C:/…`, or `c:/…` where an editor has started it.
for (const spell of isWindows ? ['toUpperCase', 'toLowerCase'] : ['toUpperCase'])
  test(`it finds the servers that Claude Code has for a folder (${spell})`, async ({ scratch, model }) => {
    const key = scratch.project.replaceAll('\\', '/').replace(/^\w:/, (drive) => drive[spell]());
    const mcpServers = { 'from-claude': { command: 'node', args: ['--version'] } };
    writeFiles(scratch.userHome, { '.claude.json': JSON.stringify({ projects: { [key]: { mcpServers } } }) });
    writeFiles(scratch.home, { 'desktop.json': NO_UPDATES });

    await withPackedApp({ program, scratch, model, env: { USERPROFILE: scratch.userHome } }, async (page) => {
      const { chooseFolder, button } = partsOf(page);
      await chooseFolder(scratch.project);
      await button('Settings').click();
      await page.getByRole('tab', { name: /MCP/ }).click();
      await expect(page.getByRole('dialog', { name: 'Settings' })).toContainText('from-claude');
    });
  });

test('on macOS a screenshot is taken, or the user is told how to allow it', async ({ scratch, model }) => {
  test.skip(process.platform !== 'darwin');
  writeFiles(scratch.home, { 'config.yaml': UNASKED, 'desktop.json': NO_UPDATES });
  model.play({ calls: [{ name: 'screenshot' }] }, { text: 'Done.' });

  await withPackedApp({ program, scratch, model }, async (page) => {
    const { send, chat, card } = partsOf(page);
    await send('Look at my screen');
    const allow = card.getByRole('button', { name: /^Allow/ }).first();
    await expect(allow.or(chat.getByText('Done.'))).toBeVisible();
    if (await allow.isVisible()) await allow.click();
    await expect(chat).toContainText('Done.');
  });
  expect(model.requests.at(-1).results[0]).toMatch(/The screen is attached|Screen Recording/);
});

// It is the last, since on macOS the change breaks the app's seal until it is undone.
test('it finds a newer release in its feed', async ({ scratch, model }) => {
  const file = join(
    dirname(program),
    process.platform === 'darwin' ? '../Resources' : 'resources',
    'app-update.yml',
  );
  test.skip(!existsSync(file) && !process.env.CI, 'This build names no feed.');

  const [feed, original] = [await startFeed('99.0.0'), readFileSync(file, 'utf8')];
  writeFileSync(file, original.replace(/^url: .*/m, `url: ${feed.url}`));

  await withPackedApp({ program, scratch, model }, async (page) => {
    // Nobody asks: the app looks by itself.
    await partsOf(page).button('Update available').click({ timeout: 90_000 });
    await expect(page.getByRole('dialog', { name: 'Settings' })).toContainText(
      'Version 99.0.0 is available.',
    );
  }).finally(() => {
    writeFileSync(file, original);
    feed.close();
  });
});
