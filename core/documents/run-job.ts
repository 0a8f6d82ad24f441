import { fork, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { clip } from '../workspace/bounded-text';
import { DocumentError } from './document-error';
import type { JOBS } from './worker/jobs';
import type { Answer } from './worker/worker';

/** This file is two folders below the root, in the source and in both bundles. */
const WORKER = join(import.meta.dirname, '../../out/documents/worker.cjs');

const TIME_LIMIT_SECONDS = 120;
const MAX_HEAP_MEGABYTES = 2048;
/** The heap's limit does not cover WebAssembly, whose memory comes in pages of 64 KB. */
const MAX_WASM_MEGABYTES = 1024;
const MAX_WORKERS = 2;
const IDLE_MS = 60_000;

/** Node aborts when it is out of memory. On Windows that is this exit code, and elsewhere a signal. */
const ABORTED = 134;

type Jobs = typeof JOBS;

const inTurn = pLimit(MAX_WORKERS);
const idle = new Map<ChildProcess, NodeJS.Timeout>();

/** Parses or writes a document in a process of its own, so that no file can hold up or crash the engine. */
export async function runJob<Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const answer = await inTurn(async () => {
    signal?.throwIfAborted();
    const worker = takeWorker();
    const given = await ask(worker, { name, input }, signal).catch((error: unknown) => {
      worker.kill('SIGKILL');
      throw error;
    });
    // A fault may have left a WebAssembly library in any state.
    if ('fault' in given) worker.kill('SIGKILL');
    else putBack(worker);
    return given;
  });

  if ('value' in answer) return answer.value as Awaited<ReturnType<Jobs[Name]>>;
  if ('refusal' in answer) throw new DocumentError(answer.refusal);
  throw new DocumentError(`could not be processed (${clip(answer.fault, 200)}). It may be damaged.`);
}

function ask(worker: ChildProcess, job: object, signal: AbortSignal | undefined): Promise<Answer> {
  let stopWatching = (): void => {};

  return new Promise<Answer>((resolve, reject) => {
    const tooMuch = (what: string): void =>
      reject(new DocumentError(`${what}. Ask for a smaller part of it, or ask the user to split it.`));
    const onExit = (code: number | null): void => {
      if (code === null || code === ABORTED)
        tooMuch(`stopped its reader, which has ${MAX_HEAP_MEGABYTES} MB of memory`);
      else
        reject(
          new DocumentError(
            `could not be opened, because Cairn's reader of documents failed with code ${code}.`,
          ),
        );
    };
    const onAbort = (): void => reject(signal?.reason as Error);

    // The timer also keeps this process alive, which a worker does not.
    const timer = setTimeout(() => tooMuch(`took over ${TIME_LIMIT_SECONDS} s`), TIME_LIMIT_SECONDS * 1000);
    worker.on('message', resolve).on('exit', onExit).on('error', reject);
    signal?.addEventListener('abort', onAbort);

    stopWatching = () => {
      clearTimeout(timer);
      worker.off('message', resolve).off('exit', onExit).off('error', reject);
      signal?.removeEventListener('abort', onAbort);
    };
    worker.send(job);
  }).finally(() => stopWatching());
}

function takeWorker(): ChildProcess {
  for (const [worker, timer] of idle) {
    idle.delete(worker);
    clearTimeout(timer);
    if (worker.connected) return worker;
  }

  // It gets none of the user's variables, and so no key.
  const worker = fork(WORKER, {
    env: { SystemRoot: process.env.SystemRoot, TZ: process.env.TZ, ELECTRON_RUN_AS_NODE: '1' },
    cwd: '/',
    execArgv: [
      `--max-old-space-size=${MAX_HEAP_MEGABYTES}`,
      `--wasm-max-mem-pages=${MAX_WASM_MEGABYTES * 16}`,
    ],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  worker.on('error', () => worker.kill('SIGKILL')).unref();
  worker.channel?.unref();
  return worker;
}

function putBack(worker: ChildProcess): void {
  const end = (): void => {
    idle.delete(worker);
    worker.kill('SIGKILL');
  };
  idle.set(worker, setTimeout(end, IDLE_MS).unref());
}
