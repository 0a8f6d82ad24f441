import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fail, ROOT, run } from './commands.js';
import { hasPeers, PEERS } from './peers.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';

if (process.platform !== 'linux')
  fail('This benchmark reads /proc and uses a network namespace, so it needs Linux.');

await installIfNeeded();
await buildIfNeeded();

const peers = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'cairn', 'peers');
if (!hasPeers(peers)) {
  console.error(`Installing the peers in ${peers}…`);
  mkdirSync(peers, { recursive: true });
  const pinned = PEERS.map(({ name, version }) => `${name}@${version}`);
  if ((await run('npm', ['install', '--prefix', peers, '--no-audit', '--no-fund', ...pinned])) !== 0)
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
