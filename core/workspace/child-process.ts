import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import crossSpawn from 'cross-spawn';
import type { Environment } from '../config/home';
import { windowsProgram } from './find-program';
import { startSweep, startWindowsSweep, taskkillProgram } from './reaper';

export interface ChildOptions {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  /** Without it, the program runs until it ends or is stopped. */
  timeoutMs?: number;
  /** All that the program reads from stdin. Without it, it has none. */
  input?: string;
  /** `latin1` keeps every byte of the output, for a caller that knows better how to decode it. */
  encoding?: 'latin1';
  /** If this gives a promise, the stream is not read until it settles, and so the program waits. */
  onOutput: (text: string, stream: 'stdout' | 'stderr') => unknown;
}

export interface ChildExit {
  /** `null` when a signal ended it. */
  code: number | null;
  signal: string | null;
  timedOut: boolean;
}

export interface StartedChild {
  process: ChildProcess;
  /** Resolves when it, and whatever it started in its process group, is gone. It never rejects. */
  stop(): Promise<void>;
  /** Rejects if it could not be started. Except on Windows, a missing program exits with 127 instead. */
  exited: Promise<ChildExit>;
}

/** How long a process gets to clean up between TERM and KILL. */
const GRACE_MS = 500;

/** A grandchild can hold the pipes open for ever, so after the exit we read only this much longer. */
const DRAIN_MS = 100;

/**
 * Leaves a watcher in the child's process group that kills the group when descriptor 3 closes.
 * The system closes it when we die, so no child outlives us, even after `kill -9`.
 */
const TETHER = `(trap '' TERM; read _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-`;

/** Git's shells. WSL's `bash.exe` lies in the system's folder. */
const GIT_BASH = /[/\\]bin[/\\](ba)?sh\.exe$/i;

/** Runs a program. It, and whatever it started in its process group, is gone when this resolves. */
export function runChild(
  program: string,
  args: string[],
  options: ChildOptions,
  platform = process.platform,
): Promise<ChildExit> {
  const { signal, timeoutMs, input } = options;
  signal.throwIfAborted();

  const path = platform === 'win32' ? windowsProgram(program, options.env) : program;
  // Only cmd.exe runs a batch file, and cross-spawn quotes each argument so that it stays data there.
  const spawnOnWindows = /\.(cmd|bat)$/i.test(path) ? crossSpawn : spawn;
  const stdin = input === undefined ? 'ignore' : 'pipe';
  const child = launch(path, args, options, stdin, platform, spawnOnWindows);
  child.process.stdin?.end(input);
  readOutput(child.process, 'stdout', options);
  readOutput(child.process, 'stderr', options);

  let timedOut = false;
  const stop = (): void => void child.stop();
  const expire = (): void => {
    timedOut = true;
    stop();
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
  signal.addEventListener('abort', stop, { once: true });

  return child.exited
    .then((exit) => ({ ...exit, timedOut }))
    .finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
    });
}

/** Starts a program that stays, such as a server. The caller must read its stdout and its stderr. */
export function startChild(
  program: string,
  args: string[],
  options: Pick<ChildOptions, 'cwd' | 'env'>,
  platform = process.platform,
): StartedChild {
  // On Windows `npx` and its like are scripts, which Node will not start by itself.
  const path = platform === 'win32' ? windowsProgram(program, options.env) : program;
  return launch(path, args, options, 'pipe', platform, crossSpawn);
}

function launch(
  program: string,
  args: string[],
  { cwd, env }: Pick<ChildOptions, 'cwd' | 'env'>,
  stdin: 'ignore' | 'pipe',
  platform: NodeJS.Platform,
  spawnOnWindows: (program: string, args: string[], options: SpawnOptions) => ChildProcess,
): StartedChild {
  // Windows loses track of a process whose parent has exited, so that is found by a variable which it inherits.
  const marker = platform === 'win32' && `CAIRN_CHILD_${randomBytes(8).toString('hex')}`;
  let swept: Promise<void> | undefined;

  const child =
    platform === 'win32'
      ? spawnOnWindows(program, args, {
          cwd,
          env: marker ? { ...env, [marker]: '1' } : env,
          stdio: [stdin, 'pipe', 'pipe'],
          windowsHide: true,
        })
      : spawn('/bin/sh', ['-c', TETHER, 'sh', program, ...args], {
          cwd,
          env,
          stdio: [stdin, 'pipe', 'pipe', 'pipe'],
          detached: true,
        });

  // A program need not read its input.
  child.stdin?.on('error', () => {});

  const timers: NodeJS.Timeout[] = [];
  let hasEnded = false;
  let wasStopped = false;

  const release = (): void => {
    hasEnded = true;
    for (const timer of timers) clearTimeout(timer);
    for (const stream of child.stdio) stream?.destroy();
  };

  const exited = new Promise<ChildExit>((resolve, reject) => {
    child.once('error', (error) => {
      release();
      reject(error);
    });
    child.once('exit', (code, signal) => {
      const finish = (): void => {
        // Something still holds the output. Only that is worth PowerShell's slow start, and nobody waits for it.
        const isHeld = child.stdio.slice(1).some((stream) => stream && !stream.destroyed);
        if (marker && wasStopped && isHeld) void startWindowsSweep(`${marker}=`)();
        release();
        void Promise.resolve(swept).then(() => resolve({ code, signal, timedOut: false }));
      };
      hasEnded = true;
      if (platform !== 'win32') killTree(child, 'SIGKILL', platform);
      child.once('close', finish);
      timers.push(setTimeout(() => setImmediate(finish), DRAIN_MS));
    });
  });
  const gone = exited.then(
    () => {},
    () => {},
  );

  const stop = (): Promise<void> => {
    // Once it has ended, its id may belong to another process.
    if (hasEnded) return gone;

    wasStopped = true;
    if (marker && GIT_BASH.test(program)) swept ??= startSweep(`${marker}=`, program)();
    killTree(child, 'SIGTERM', platform);
    timers.push(setTimeout(() => killTree(child, 'SIGKILL', platform), GRACE_MS));
    return gone;
  };

  return { process: child, stop, exited };
}

function readOutput(
  child: ChildProcess,
  name: 'stdout' | 'stderr',
  { onOutput, encoding }: ChildOptions,
): void {
  const stream = child[name];
  if (!stream) return;

  const resume = (): void => void stream.resume();
  let hasExited = false;

  // What is left in the pipe at the exit is little, and there is only a moment to read it.
  child.once('exit', () => {
    hasExited = true;
    resume();
  });

  stream.setEncoding(encoding ?? 'utf8').on('data', (text: string) => {
    const busy = onOutput(text, name);
    if (hasExited || !(busy instanceof Promise)) return;

    stream.pause();
    busy.then(resume, resume);
  });
}

function killTree(child: ChildProcess, signal: NodeJS.Signals, platform: NodeJS.Platform): void {
  const { pid } = child;
  if (pid === undefined) return;

  if (platform === 'win32') {
    spawn(taskkillProgram(), ['/pid', String(pid), '/T', '/F'], { windowsHide: true, stdio: 'ignore' }).on(
      'error',
      () => child.kill(),
    );
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already gone, which is what we wanted.
  }
}
