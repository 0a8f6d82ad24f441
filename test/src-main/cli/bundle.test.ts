import { cpSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/commands.js';
import { setUpCli, startProcess } from '../../support/cli';
import { writeFiles } from '../../support/scratch';

test('a search finds ripgrep in an install that links only direct dependencies', async () => {
  const { root, project, env, server } = await setUpCli({
    files: { 'a.txt': 'needle\n' },
    replies: [{ calls: [{ name: 'grep', args: { pattern: 'needle' } }] }, { text: 'Done.' }],
  });
  const installed = join(root, 'installed');
  const ripgrep = 'node_modules/@vscode/ripgrep';
  cpSync(join(ROOT, 'out/cli'), join(installed, 'out/cli'), { recursive: true });
  mkdirSync(join(installed, 'node_modules/@vscode'), { recursive: true });
  symlinkSync(join(ROOT, ripgrep), join(installed, ripgrep), 'junction');

  const args = [join(installed, 'out/cli/cairn.js'), 'run', 'Find it'];
  const options = { cwd: project, env: { ...env, ...server.env(), NODE_PATH: '' } };
  const { child, ended } = startProcess(process.execPath, args, options);
  child.stdin.end();

  expect(await ended).toMatchObject({ code: 0 });
  expect(server.requests[1].body.messages.at(-1).content).toContain('a.txt:1:needle');
});

test('a command whose work can never end does not exit as a success', async () => {
  const { cairn, root } = await setUpCli();
  writeFiles(root, { 'stall.cjs': "require('node:fs/promises').readdir = () => new Promise(() => {});" });

  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(root, 'stall.cjs'))}` };
  expect(await cairn(['workflow', 'list'], { env })).toMatchObject({ code: 1, stdout: '', stderr: '' });
});

test('what every run loads holds no heavy library, such as the parser for bash', () => {
  const folder = join(ROOT, 'out/cli');
  const chunks = readdirSync(folder).filter((name) => /^(main|run)-[\w-]{8}\.js$/.test(name));
  const bytes = chunks.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

  expect(bytes).toBeGreaterThan(500_000);
  expect(bytes).toBeLessThan(1_500_000);
});

test('a run loads one HTTP client, and not Node’s own beside it', async () => {
  const { cairn, root } = await setUpCli({ replies: [{ text: 'Hello.' }] });
  writeFiles(root, { 'list.cjs': "process.on('exit', () => console.error(process.moduleLoadList.join()));" });

  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(root, 'list.cjs'))}` };
  const { stdout, stderr } = await cairn(['run', 'Hi'], { env });
  expect(stdout).toContain('Hello.');
  expect(stderr).toContain('NativeModule http');
  expect(stderr).not.toContain('undici');
});
