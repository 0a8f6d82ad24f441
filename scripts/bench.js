import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fail, ROOT, run } from './commands.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';

const PEERS = ['@mariozechner/pi-coding-agent@0.73.1', '@openai/codex@0.177.3'];

if (process.platform !== 'linux')
  fail('This benchmark reads /proc and uses a network namespace, so it needs Linux.');

await installIfNeeded();
await buildIfNeeded();

const peers = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'cairn', 'peers');
if (!['pi', 'codex'].every((name) => existsSync(join(peers, 'node_modules', '.bin', name)))) {
  console.error(`Installing the peers in ${peers}…`);
  mkdirSync(peers, { recursive: true });
  if ((await run('npm', ['install', '--prefix', peers, '--no-audit', '--no-fund', ...PEERS])) !== 0)
    fail('The peers could not be installed. Fix what npm reports above, then try again.');
}

// With only loopback there, no agent can call home or wait for a network.
const namespace = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
if (spawnSync('unshare', [...namespace, 'ip', 'link', 'set', 'lo', 'up']).status !== 0)
  fail('The benchmark needs "unshare" and "ip" on PATH, and leave to make a network namespace.');

const vitest = [
  join(ROOT, 'node_modules', 'vitest', 'vitest.mjs'),
  'run',
  '-c',
  'test/bench/vitest.config.ts',
];
process.exitCode = await run(
  'unshare',
  [
    ...namespace,
    'sh',
    '-c',
    'ip link set lo up && exec "$@"',
    'sh',
    process.execPath,
    ...vitest,
    'peers',
    ...process.argv.slice(2),
  ],
  { env: { ...process.env, CAIRN_PEERS: join(peers, 'node_modules', '.bin') } },
);
