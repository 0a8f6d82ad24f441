import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAEMON, isAlive } from '../support/processes';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const run = (command: string) => ({ calls: [{ name: 'bash', args: { command } }] });
const start = (command: string) => ({
  calls: [{ name: 'bash', args: { command, run_in_background: true } }],
});

test.beforeEach(({ scratch }) => {
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n' });
});

test('a running card shows its output, and a task runs on until its own button stops it', async ({
  launchBrowser,
  model,
}, testInfo) => {
  model.play(
    start('echo "No such script"; exit 2'),
    start('seq -f "GET /items/%g 200" 30; sleep 60'),
    run('seq -f "test %g passed" 40; sleep 60'),
  );
  const { page } = await launchBrowser();
  const { send, chat, button } = partsOf(page);
  const tasks = page.getByRole('region', { name: 'Tasks' });

  await send('Start the server and run the tests');
  await expect(chat).toContainText('test 40 passed');
  await expect(tasks).toContainText('GET /items/30 200');
  await expect(tasks).toContainText('Exit code 2');
  await page.screenshot({ path: testInfo.outputPath('live.png') });

  await button('Stop').click();
  await expect(button('Continue')).toBeVisible();
  await expect(chat).toContainText('test 40 passed');
  await expect(tasks).toContainText('1 running');

  await tasks.getByRole('button', { name: /^Stop seq/ }).click();
  await expect(tasks).toContainText('Stopped');
  await expect(tasks).not.toContainText('running');
});

test('neither a task nor a daemon outlives kill -9 of the app', async ({ launchBrowser, model, scratch }) => {
  const file = join(scratch.root, 'pids');
  const detach = process.platform === 'linux' ? 'setsid sleep 60 & echo $!' : DAEMON;
  model.play(start(`{ ${detach}; echo $$; } >${file}; echo $((6 * 7))up; sleep 60`), { text: 'Started.' });
  const { page, stop } = await launchBrowser();

  await partsOf(page).send('Start');
  await expect(page.getByRole('region', { name: 'Tasks' })).toContainText('42up');
  const pids = readFileSync(file, 'utf8').trim().split('\n');
  expect(pids.map(isAlive)).toEqual([true, true]);

  await stop('SIGKILL');
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
});

test('with its window closed, the desktop app stays until its last task has ended', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const [go, done] = [join(scratch.root, 'go'), join(scratch.root, 'done')];
  model.play(start(`until [ -e ${go} ]; do sleep 0.05; done; touch ${done}`), { text: 'Started.' });
  const { app, page } = await launchDesktop();
  const { send, chat, button } = partsOf(page);

  await send('Start');
  await expect(chat).toContainText('Started.');
  await expect(button('Stop')).toBeHidden();

  const closed = app.waitForEvent('close');
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await expect.poll(() => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)).toBe(0);

  writeFiles(scratch.root, { go: '' });
  await closed;
  expect(existsSync(done)).toBe(true);
});
