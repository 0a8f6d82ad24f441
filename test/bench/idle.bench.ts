import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { ROOT } from '../../scripts/commands.js';
import { expect, test } from '../e2e/support/fixtures';
import { findProgram } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { median, report } from './figures';
import { cpuMsOf, mebibytesOf } from './process-tree';

const ROUNDS = Number(process.env.CAIRN_BENCH_ROUNDS ?? 11);
const SETTLE_MS = 3000;
const IDLE_MS = 20_000;

/** The least that an Electron app with a box to type in can be. */
const EMPTY_APP = {
  'package.json': JSON.stringify({ name: 'empty', version: '1.0.0', main: 'main.cjs' }),
  'index.html':
    '<textarea autofocus></textarea><script>requestAnimationFrame(() => performance.mark("composer"))</script>',
  'main.cjs': `const { app, BrowserWindow } = require('electron');
    app.setPath('userData', process.env.CAIRN_HOME + '/window');
    app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 820 }).loadFile(__dirname + '/index.html'));`,
};

const USABLE_AT = 'performance.timeOrigin + performance.getEntriesByName("composer")[0].startTime';

async function evaluate(debuggerHost: string, expression: string) {
  const targets = await (await fetch(`http://${debuggerHost}/json`)).json();
  const socket = new WebSocket(targets.find(({ type }) => type === 'page').webSocketDebuggerUrl);
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } }));

  const [answer] = await once(socket, 'message');
  socket.close();
  return JSON.parse(answer).result.result.value;
}

test('launching and idling, beside an empty Electron window', async ({ scratch, model, display }) => {
  writeFiles(join(scratch.root, 'empty'), EMPTY_APP);
  const apps = {
    Cairn: [ROOT, scratch.home],
    empty: [join(scratch.root, 'empty'), join(scratch.root, 'empty-home')],
  };

  /** No debugger is attached until all has been measured: one would slow both alike, and so flatter the ratio. */
  const measure = async ([app, home]: string[], idleMs: number) => {
    const flags = ['--disable-gpu', '--password-store=basic', '--remote-debugging-port=0'];
    const env = {
      ...scratch.env,
      ...model.env(),
      CAIRN_HOME: home,
      DISPLAY: display.name,
      WAYLAND_DISPLAY: '',
    };
    const launchedAt = Date.now();
    const child = spawn(
      findProgram('electron'),
      [app, ...flags, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])],
      { env, stdio: ['ignore', 'ignore', 'pipe'] },
    );
    let said = '';
    child.stderr.on('data', (text) => (said += text));

    try {
      await delay(SETTLE_MS + idleMs / 4);
      const cpuBefore = cpuMsOf(child.pid);
      await delay(idleMs);
      const [cpu, memory] = [cpuMsOf(child.pid) - cpuBefore, mebibytesOf(child.pid, 'smaps_rollup', 'Pss')];

      const usableAt = await evaluate(/ws:\/\/([^/]+)/.exec(said)[1], USABLE_AT);
      expect(usableAt).toBeGreaterThan(launchedAt);
      return { launch: usableAt - launchedAt, memory, cpu: (100 * cpu) / idleMs };
    } finally {
      child.kill();
      await once(child, 'exit');
    }
  };

  // The first round makes each app's profile, and is the one that idles.
  const runs = { Cairn: [], empty: [] };
  for (let round = 0; round <= ROUNDS; round++)
    for (const [name, app] of Object.entries(apps))
      runs[name].push(await measure(app, round === 0 && ROUNDS > 3 ? IDLE_MS : 0));

  for (const [title, key] of [
    ['Launch to a usable composer, ms', 'launch'],
    ['Memory, MiB', 'memory'],
  ]) {
    const [Cairn, empty] = Object.values(runs).map((each) => median(each.slice(1).map((run) => run[key])));
    report(title, { Cairn, empty, ratio: Cairn / empty });
  }
  report('Idle CPU, % of a core', { Cairn: runs.Cairn[0].cpu, empty: runs.empty[0].cpu });
});
