import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/commands.js';
import { freePort, startProcess } from '../support/cli';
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

/** One server on loopback is the mirror, and another the proxy, which leads only there. */
async function startMirror() {
  const zip = zipSync({
    electron: [strToU8('#!/bin/sh\necho opened'), { os: 3, attrs: 0o100755 * 2 ** 16 }],
  });
  const mirror = createServer((_, response) => response.end(zip));
  const portOf = (server: typeof mirror) => (server.address() as AddressInfo).port;

  const tunnels: string[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(portOf(mirror), '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  for (const server of [mirror, proxy]) {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
  }

  const sum = createHash('sha256').update(zip).digest('hex');
  return { sum, tunnels, host: `127.0.0.1:${portOf(mirror)}`, proxy: `127.0.0.1:${portOf(proxy)}` };
}

test.runIf(process.platform === 'linux')(
  "Electron's own installer goes through the proxy of the environment or of npm, and a failure names the remedies",
  async () => {
    const { start, project, base } = makeProject();
    const { sum, tunnels, host, proxy } = await startMirror();
    await start();

    const download = async (env: object, npmrc = '') => {
      const folder = join(project, 'node_modules/electron');
      for (const each of [folder, join(project, 'cache')]) rmSync(each, { recursive: true, force: true });
      writeFiles(folder, {
        'install.js': readFileSync(join(ROOT, 'node_modules/electron/install.js')),
        'package.json': '{ "version": "1.0.0" }',
        'checksums.json': JSON.stringify({ [`electron-v1.0.0-linux-${process.arch}.zip`]: sum }),
      });
      writeFiles(project, { '.npmrc': npmrc });

      const settings = {
        ...Object.fromEntries(
          Object.entries(base).filter(([name]) => !/proxy|^npm_config_(local_)?prefix/i.test(name)),
        ),
        npm_config_userconfig: join(project, 'none'),
        NODE_PATH: join(ROOT, 'node_modules'),
        ELECTRON_OVERRIDE_DIST_PATH: '',
        ELECTRON_MIRROR: `http://${host}/`,
        electron_config_cache: join(project, 'cache'),
        ...env,
      };
      const [program, args] = npmrc ? ['npm', ['start', '-s']] : [process.execPath, ['scripts/start.js']];
      const ended = await startProcess(program, args, { cwd: project, env: settings }).ended;
      return { ...ended, tunnels: tunnels.splice(0) };
    };

    const proxied = { stdout: 'opened\n', tunnels: [host] };
    expect(await download({ HTTPS_PROXY: proxy })).toMatchObject(proxied);
    expect(await download({}, `https-proxy=http://${proxy}`)).toMatchObject(proxied);
    expect(await download({ HTTPS_PROXY: proxy, NO_PROXY: '127.0.0.1' })).toMatchObject({
      ...proxied,
      tunnels: [],
    });
    expect(await download({ ELECTRON_MIRROR: `http://127.0.0.1:${await freePort()}/` })).toMatchObject({
      stdout: 'cairn serve\n',
      stderr: expect.stringMatching(/HTTPS_PROXY.*ELECTRON_MIRROR/),
    });
  },
);
