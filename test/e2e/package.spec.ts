import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../support/free-port';
import { missingPrograms } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { startSite } from '../support/web-site';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('npm run package makes an app whose archive starts, searches, browses, runs a plugin and code, serves its page and answers outside the checkout', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const missing = missingPrograms('chromium');
  test.skip(Boolean(missing), missing);
  test.setTimeout(300_000);

  const output = join(scratch.root, 'release');
  const cwd = join(import.meta.dirname, '../..');
  execFileSync('npm', ['run', 'package', '--', `--config.directories.output=${output}`], {
    cwd,
    stdio: 'pipe',
  });

  const folder = join(
    output,
    readdirSync(output).find((name) => name.endsWith('-unpacked')),
  );
  expect(existsSync(join(folder, 'cairn'))).toBe(true);

  const sharing = { isOn: true, isOnNetwork: false, port: await freePort(), names: [] };
  writeFiles(scratch.home, {
    'desktop.json': JSON.stringify({ version: 1, sharing }),
    'config.yaml': 'detectLocalServers: false\npermissions:\n  allow: [plugin__hello__*]\n',
    'workflows/sum.yaml': `nodes:
      sum: { type: code, with: { code: 'return { n: 6 * 7 }', outputs: { n: number } } }
      answer: { type: output, from: { value: sum.n } }`,
    'plugins/hello.js': `export default { tools: { greet: { description: 'Greet.', run: () => 'Hello.' } } };`,
  });
  const site = await startSite({ '/': '<h1>Shop</h1>' });
  const calls = [
    { name: 'grep', args: { pattern: 'Prices' } },
    { name: 'plugin__hello__greet' },
    { name: 'browser', args: { action: 'open', url: site.origin } },
    { name: 'run_workflow', args: { name: 'sum' } },
  ];
  model.play({ calls }, { text: 'Packed and working.' });
  const { page } = await launchDesktop({ appPath: join(folder, 'resources/app.asar') });
  const { chooseFolder, send, chat } = partsOf(page);

  await chooseFolder(scratch.project);
  await send('Search');
  await expect(chat).toContainText('Packed and working.');
  expect(page.url()).toContain(`${folder}/resources/app.asar/`);
  expect(model.requests.at(-1).results).toEqual([
    'AGENTS.md:1:Prices are in cents.',
    'Hello.',
    expect.stringContaining('heading "Shop"'),
    '42',
  ]);
  site.close();

  const served = `http://127.0.0.1:${sharing.port}/`;
  const [script] = /assets\/[^"]+\.js/.exec(await (await fetch(served)).text());
  expect(await (await fetch(served + script)).text()).toContain('Back to this computer');
});
