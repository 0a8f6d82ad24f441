import { chmodSync, cpSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/commands.js';
import { startProcess } from '../support/cli';
import { makeScratch, writeFiles } from '../support/scratch';

const BUILDER = `
  const fs = require('node:fs');
  for (const name of ['main', 'preload', 'renderer', 'cli', 'documents']) fs.mkdirSync('out/' + name, { recursive: true });
  fs.writeFileSync('out/cli/cairn.js', 'console.log("cairn", ...process.argv.slice(2))');`;

const builder = (name: string) => ({
  [`tools/${name}/package.json`]: JSON.stringify({ name, version: '1.0.0', bin: 'build.cjs' }),
  [`tools/${name}/build.cjs`]: BUILDER,
});

/** The real scripts and the real npm, in a tiny project whose dependencies are local folders. */
function makeProject() {
  const devDependencies = { vite: 'file:tools/vite', 'electron-vite': 'file:tools/electron-vite' };
  const { project, env, remove } = makeScratch({
    'package.json': JSON.stringify({
      type: 'module',
      scripts: { prepare: 'node scripts/npm-prepare.js' },
      devDependencies,
    }),
    'package-lock.json': '{}',
    'core/a.ts': '',
    ...builder('vite'),
    ...builder('electron-vite'),
  });
  onTestFinished(remove);
  cpSync(join(ROOT, 'scripts'), join(project, 'scripts'), { recursive: true });

  const dist = join(project, 'dist');
  const base = {
    ...env,
    DISPLAY: ':9',
    WAYLAND_DISPLAY: '',
    ELECTRON_OVERRIDE_DIST_PATH: dist,
    npm_config_offline: 'true',
  };

  return {
    project,
    start: (more = {}) =>
      startProcess(process.execPath, ['scripts/start.js'], { cwd: project, env: { ...base, ...more } }).ended,
    putElectron: (script: string) => {
      writeFiles(dist, { electron: `#!/bin/sh\n${script}\n` });
      chmodSync(join(dist, 'electron'), 0o755);
    },
  };
}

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
