import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Environment } from '../config/home';
import { windowsProgram } from './find-program';
import { spawnWindowsSweep } from './windows-sweep';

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

/**
 * The same for Git Bash. Each program that it starts replaces a copy of the shell, so Windows knows no living parent for
 * it, and `taskkill /T` on the shell misses it. But its `/proc` lists them all, native ones too, with their environments
 * and their ids in Windows. What a native program has started is found by `/T`, or by the sweep for Windows.
 */
const GIT_BASH_SWEEP = `
PATH=/usr/bin:/bin
read -r marker || exit
read -r _
for _ in 1 2 3 4 5 6 7 8; do
  set --
  for file in $(grep -lsF -e "$marker" /proc/[0-9]*/environ); do
    read -r id _ <"\${file%environ}winpid" && set -- "$@" /pid "$id"
  done
  [ $# != 0 ] || exit 0
  "$CAIRN_TASKKILL" "$@" /T /F
done`;

/** Reading a frozen process's environment can block. The sweep then goes on, and Stop no longer waits for it. */
const MAX_SWEEP_MS = 10_000;

const SWEEP_PATH = '/usr/bin:/bin:/run/current-system/sw/bin';

/**
 * Ends processes that have left their process group, as daemons do, by a marker that they inherit.
 * A watcher outside this process does the same when we die.
 */
export class Reaper {
  /** The name is this engine's own, so a Cairn that runs inside another leaves the outer marker in place. */
  private readonly variable = `CAIRN_OWNER_${randomBytes(8).toString('hex')}`;
  private releaseWatcher: (() => Promise<void>) | undefined;

  constructor(
    private readonly gitBash?: string,
    private readonly platform = process.platform,
  ) {}

  /** What to add to a child's environment. `owner` goes from the general to the particular. */
  mark(...owner: string[]): Environment {
    this.releaseWatcher ??= this.startSweeps(`${this.variable}=`);
    return { [this.variable]: labelOf(owner) };
  }

  /** The text that is in the environment of whatever was marked with an owner that starts like this one. */
  markerOf(...owner: string[]): string {
    return `${this.variable}=${labelOf(owner)}`;
  }

  /** Ends whatever was marked with an owner that starts like this one. */
  async reap(...owner: string[]): Promise<void> {
    if (this.releaseWatcher) await this.startSweeps(this.markerOf(...owner))();
  }

  async close(): Promise<void> {
    await this.releaseWatcher?.();
    this.releaseWatcher = undefined;
  }

  /** Git Bash's own programs may keep their environment where Windows does not see it, so each kind has a sweep. */
  private startSweeps(marker: string): () => Promise<void> {
    if (this.platform !== 'win32') return startSweep(marker, this.gitBash);

    const sweeps = [startWindowsSweep(marker), ...(this.gitBash ? [startSweep(marker, this.gitBash)] : [])];
    return async () => {
      await Promise.all(sweeps.map((sweep) => sweep()));
    };
  }
}

export function taskkillProgram(): string {
  return windowsProgram('taskkill', { SystemRoot: process.env.SystemRoot });
}

/** Git Bash would take `/pid` for a path, and rewrite it. */
function taskkillFromGitBash(): Environment {
  return { CAIRN_TASKKILL: taskkillProgram().replaceAll('\\', '/'), MSYS2_ARG_CONV_EXCL: '*' };
}

function labelOf(owner: string[]): string {
  return owner.map((part) => `${part}.`).join('');
}

/** The sweep happens when the returned function is called, or when this process dies. */
export function startSweep(marker: string, gitBash?: string): () => Promise<void> {
  const child = spawn(gitBash ?? '/bin/sh', ['-c', gitBash ? GIT_BASH_SWEEP : SWEEP], {
    cwd: '/',
    env: { LC_ALL: 'C', ...(gitBash ? taskkillFromGitBash() : { PATH: SWEEP_PATH }) },
    stdio: ['pipe', 'ignore', 'ignore'],
    // On Windows, each program that a detached one starts would open a console.
    detached: !gitBash,
    windowsHide: true,
  });
  return hold(child, `${marker}\n`);
}

/** As `startSweep`, for Windows' own programs. */
export function startWindowsSweep(marker: string): () => Promise<void> {
  try {
    return hold(spawnWindowsSweep(marker), '');
  } catch {
    // `spawn` throws where a policy forbids cmd.exe. Commands must still run there, and Stop still ends their tree.
    return async () => {};
  }
}

function hold(child: ChildProcess, input: string): () => Promise<void> {
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));

  // If somebody has killed the script, there is nobody to write to.
  child.stdin?.on('error', () => {}).write(input);
  child.unref();

  return async () => {
    child.ref();
    child.stdin?.end();
    await Promise.race([ended, delay(MAX_SWEEP_MS, undefined, { ref: false })]);
  };
}
