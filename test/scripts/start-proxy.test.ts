// The GitHub workflow runs this file on macOS and Windows too.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/commands.js';
import { freePort, startProcess } from '../support/cli';
import { writeFiles } from '../support/scratch';
import { makeProject } from '../support/tiny-project';

const { platform, arch } = process;

/** An Electron that only says `opened`. Windows starts no script, so there it is Node, which runs the project's `index.js`. */
function zipElectron() {
  if (platform === 'win32') return zipSync({ 'electron.exe': readFileSync(process.execPath) }, { level: 0 });

  const name = platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron';
  return zipSync({ [name]: [strToU8('#!/bin/sh\necho opened'), { os: 3, attrs: 0o100755 * 2 ** 16 }] });
}

/** One server on loopback is the mirror, and another the proxy, which leads only there. */
async function startMirror() {
  const zip = zipElectron();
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

test("Electron's own installer goes through the proxy of the environment or of npm, and a failure names the remedies", async () => {
  const { start, project, base } = makeProject();
  const { sum, tunnels, host, proxy } = await startMirror();
  await start();

  const download = async (env: object, npmrc = '') => {
    const folder = join(project, 'node_modules/electron');
    for (const each of [folder, join(project, 'cache')]) rmSync(each, { recursive: true, force: true });
    writeFiles(folder, {
      'install.js': readFileSync(join(ROOT, 'node_modules/electron/install.js')),
      'package.json': '{ "version": "1.0.0" }',
      'checksums.json': JSON.stringify({ [`electron-v1.0.0-${platform}-${arch}.zip`]: sum }),
    });
    writeFiles(project, { '.npmrc': npmrc, 'index.js': 'console.log("opened")' });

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
    // On Windows only a shell can start npm.
    const [program, args] = npmrc ? ['npm start -s', []] : [process.execPath, ['scripts/start.js']];
    const ended = await startProcess(program, args, { cwd: project, env: settings, shell: Boolean(npmrc) })
      .ended;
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
});
