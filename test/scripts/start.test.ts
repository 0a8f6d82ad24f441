import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../support/tiny-project';

test('it installs and builds the first time, and after that only what has changed', async () => {
  const { start, project } = makeProject();
  const steps = async () => (await start()).stderr.match(/^(Installing|Building)/gm) ?? [];
  const touch = (name: string) => utimesSync(join(project, name), new Date(), new Date());

  expect(await steps()).toEqual(['Installing', 'Building']);
  expect(await steps()).toEqual([]);
  touch('core/a.ts');
  expect(await steps()).toEqual(['Building']);
  rmSync(join(project, 'out/renderer'), { recursive: true });
  expect(await steps()).toEqual(['Building']);
  touch('package-lock.json');
  expect(await steps()).toEqual(['Installing', 'Building']);
  expect(readFileSync(join(project, 'package-lock.json'), 'utf8')).toBe('{}');
});

test('it opens Electron as an app, and without its sandbox only as root', async () => {
  const { start, putElectron } = makeProject();
  putElectron('echo "electron $* [$ELECTRON_RUN_AS_NODE]"');
  const flag = process.getuid() === 0 ? ' --no-sandbox' : '';

  expect(await start({ ELECTRON_RUN_AS_NODE: '1' })).toMatchObject({
    code: 0,
    stdout: `electron .${flag} []\n`,
  });
});

test('with no Electron, or one that cannot open, it says so and serves the app', async () => {
  const { start, putElectron } = makeProject();
  const served = (reason: string) => ({
    code: 0,
    stdout: 'cairn serve\n',
    stderr: expect.stringContaining(reason),
  });

  expect(await start()).toEqual(served('no Electron binary'));
  putElectron('exit 127');
  expect(await start()).toEqual(served('could not open a window'));
});

test.runIf(process.platform === 'linux')('with no display it does not try Electron', async () => {
  const { start, putElectron, project } = makeProject();
  putElectron('touch opened');

  expect(await start({ DISPLAY: '' })).toMatchObject({
    stdout: 'cairn serve\n',
    stderr: expect.stringContaining('no display'),
  });
  expect(existsSync(join(project, 'opened'))).toBe(false);
});

test('where Chromium cannot start its sandbox, it gives the command that mends that, and serves the app', async () => {
  const { start, putElectron, project } = makeProject();
  putElectron(
    'echo "$*" >>tries; echo "The SUID sandbox helper binary was found, but is not configured correctly." >&2; exit 133',
  );

  const helper = `'${project}/dist/chrome-sandbox'`;
  expect(await start()).toMatchObject({
    stdout: 'cairn serve\n',
    stderr: expect.stringContaining(`sudo chown root:root ${helper} && sudo chmod 4755 ${helper}`),
  });
  expect(readFileSync(join(project, 'tries'), 'utf8').trim().split('\n')).toHaveLength(1);
});
