import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { errorText } from '../errors/user-error';
import { MEGABYTE } from '../files/text-file';

const STACK_BYTES = MEGABYTE / 4;

/** QuickJS counts only the stack that is in its own memory, and uses several times as much of the thread's. */
const THREAD_STACK_MB = 16;

interface Script {
  /** The body of a function. */
  code: string;
  parameters: string;
  /** The source of a function that takes that one and the input, calls it, and returns JSON. */
  caller: string;
  /** As JSON. */
  input: string;
  seconds: number;
}

type Answer = { json: string } | { error: string } | { isTooLarge: true } | { isLate: true };

/** Runs JavaScript in QuickJS on a thread of its own, one piece at a time and each in a fresh interpreter. */
export class CodeSandbox {
  private worker: Worker | undefined;

  constructor(private readonly limits: { memoryBytes: number; resultLength: number }) {}

  async run(script: Script, stop: AbortSignal): Promise<Answer> {
    const worker = this.worker ?? (await this.start(stop));
    const late = AbortSignal.timeout(script.seconds * 1000);
    try {
      // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread has no origin
      worker.postMessage(script);
      const [answer] = await once(worker, 'message', { signal: AbortSignal.any([stop, late]) });
      return answer as Answer;
    } catch (error) {
      await this.close();
      stop.throwIfAborted();
      return late.aborted ? { isLate: true } : { error: errorText(error) };
    }
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    await worker?.terminate();
  }

  /** Both go to the thread as text, because an old Electron cannot start one from a file in the packed app. */
  private async start(signal: AbortSignal): Promise<Worker> {
    const [program, quickjs] = await Promise.all([
      import('./code-worker.js?raw'),
      import('@jitl/quickjs-singlefile-cjs-release-sync?raw'),
    ]);
    signal.throwIfAborted();

    this.worker = new Worker(program.default, {
      eval: true,
      env: {},
      execArgv: [],
      workerData: { quickjs: quickjs.default, stackBytes: STACK_BYTES, ...this.limits },
      resourceLimits: { stackSizeMb: THREAD_STACK_MB },
    });
    const { worker } = this;
    // An error reaches whoever waits for an answer. One that comes as it is ended must not end the process.
    worker.on('error', () => {});
    await once(worker, 'message', { signal });
    return worker;
  }
}
