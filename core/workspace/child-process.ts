import { spawn, type ChildProcess } from 'node:child_process';
import type { Environment } from '../config/home';

export interface ChildOptions {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  timeoutMs: number;
  /** All that the program reads from stdin. Without it, it has none. */
  input?: string;
  onOutput: (text: string, stream: 'stdout' | 'stderr') => void;
}

export interface ChildExit {
  /** `null` when a signal ended it. */
  code: number | null;
  signal: string | null;
  timedOut: boolean;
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

/** Runs a program. It, and whatever it started, is gone when this resolves. */
export function runChild(program: string, args: string[], options: ChildOptions): Promise<ChildExit> {
  const { cwd, env, signal, timeoutMs, input, onOutput } = options;
  const stdin = input === undefined ? 'ignore' : 'pipe';
  signal.throwIfAborted();

  const child =
    process.platform === 'win32'
      ? spawn(program, args, { cwd, env, stdio: [stdin, 'pipe', 'pipe'], windowsHide: true })
      : spawn('/bin/sh', ['-c', TETHER, 'sh', program, ...args], {
          cwd,
          env,
          stdio: [stdin, 'pipe', 'pipe', 'pipe'],
          detached: true,
        });

  // A program need not read its input.
  child.stdin?.on('error', () => {}).end(input);
  child.stdout?.setEncoding('utf8').on('data', (text: string) => onOutput(text, 'stdout'));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => onOutput(text, 'stderr'));

  return new Promise((resolve, reject) => {
    const timers: NodeJS.Timeout[] = [];
    let timedOut = false;

    const stop = (): void => {
      killTree(child, 'SIGTERM');
      timers.push(setTimeout(() => killTree(child, 'SIGKILL'), GRACE_MS));
    };
    const expire = (): void => {
      timedOut = true;
      stop();
    };
    const release = (): void => {
      for (const timer of timers) clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      for (const stream of child.stdio) stream?.destroy();
    };

    timers.push(setTimeout(expire, timeoutMs));
    signal.addEventListener('abort', stop, { once: true });

    child.once('error', (error) => {
      release();
      reject(error);
    });
    child.once('exit', (code, endedBy) => {
      const finish = (): void => {
        release();
        resolve({ code, signal: endedBy, timedOut });
      };
      if (process.platform !== 'win32') killTree(child, 'SIGKILL');
      child.once('close', finish);
      timers.push(setTimeout(() => setImmediate(finish), DRAIN_MS));
    });
  });
}

function killTree({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;

  if (process.platform === 'win32') {
    spawn('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true, stdio: 'ignore' });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already gone, which is what we wanted.
  }
}
