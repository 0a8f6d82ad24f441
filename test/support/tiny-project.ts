import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/commands.js';
import { startProcess } from './cli';
import { makeScratch, writeFiles } from './scratch';

const BUILDER = `
  const fs = require('node:fs');
  for (const name of ['main', 'preload', 'renderer', 'cli', 'documents']) fs.mkdirSync('out/' + name, { recursive: true });
  fs.writeFileSync('out/cli/cairn.js', 'console.log("cairn", ...process.argv.slice(2))');`;

const builder = (name: string) => ({
  [`tools/${name}/package.json`]: JSON.stringify({ name, version: '1.0.0', bin: 'build.cjs' }),
  [`tools/${name}/build.cjs`]: BUILDER,
});

/** The real scripts and the real npm, in a tiny project whose dependencies are local folders. */
export function makeProject() {
  const devDependencies = { vite: 'file:tools/vite', 'electron-vite': 'file:tools/electron-vite' };
  const { project, env, remove } = makeScratch({
    'package.json': JSON.stringify({
      type: 'module',
      scripts: { start: 'node scripts/start.js', prepare: 'node scripts/npm-prepare.js' },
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
    base,
    start: (more = {}) =>
      startProcess(process.execPath, ['scripts/start.js'], { cwd: project, env: { ...base, ...more } }).ended,
    putElectron: (script: string) => {
      writeFiles(dist, { electron: `#!/bin/sh\n${script}\n` });
      chmodSync(join(dist, 'electron'), 0o755);
    },
  };
}
