import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Environment } from '../config/home';

/**
 * Reads a marker, waits for its input to close, and kills every process that has the marker in its
 * environment. It goes round again for what was forked meanwhile. The marker comes through the input,
 * so that the script cannot find itself.
 */
const SWEEP = `
read -r marker || exit
read -r _
marked() {
  if [ -r /proc/self/environ ]; then
    grep -lsF -e "$marker" /proc/[0-9]*/environ | cut -d/ -f3
  else
    ps -axEww -o pid= -o command= | while read -r pid rest; do
      case $rest in *"$marker"*) echo "$pid" ;; esac
    done
  fi
}
for _ in 1 2 3 4 5 6 7 8; do
  pids=$(marked)
  [ -n "$pids" ] || exit 0
  kill -9 $pids
done`;

const SWEEP_PATH = '/usr/bin:/bin:/run/current-system/sw/bin';

/**
 * Ends processes that have left their process group, as daemons do, by a marker that they inherit.
 * A watcher outside this process does the same when we die. Windows has no way to find them.
 */
export class Reaper {
  /** The name is this engine's own, so a Cairn that runs inside another leaves the outer marker in place. */
  private readonly variable = `CAIRN_OWNER_${randomBytes(8).toString('hex')}`;
  private releaseWatcher: (() => Promise<void>) | undefined;

  /** What to add to a child's environment. `owner` goes from the general to the particular. */
  mark(...owner: string[]): Environment {
    if (process.platform === 'win32') return {};

    this.releaseWatcher ??= startSweep(`${this.variable}=`);
    return { [this.variable]: labelOf(owner) };
  }

  /** The text that is in the environment of whatever was marked with an owner that starts like this one. */
  markerOf(...owner: string[]): string {
    return `${this.variable}=${labelOf(owner)}`;
  }

  /** Ends whatever was marked with an owner that starts like this one. */
  async reap(...owner: string[]): Promise<void> {
    if (this.releaseWatcher) await startSweep(this.markerOf(...owner))();
  }

  async close(): Promise<void> {
    await this.releaseWatcher?.();
    this.releaseWatcher = undefined;
  }
}

function labelOf(owner: string[]): string {
  return owner.map((part) => `${part}.`).join('');
}

/** The sweep happens when the returned function is called, or when this process dies. */
function startSweep(marker: string): () => Promise<void> {
  const child = spawn('/bin/sh', ['-c', SWEEP], {
    cwd: '/',
    env: { PATH: SWEEP_PATH, LC_ALL: 'C' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));

  // If somebody has killed the script, there is nobody to write to.
  child.stdin.on('error', () => {}).write(`${marker}\n`);
  child.unref();

  return async () => {
    child.ref();
    child.stdin.end();
    await ended;
  };
}
