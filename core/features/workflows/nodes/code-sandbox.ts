import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { errorText, UserError } from '../../../errors/user-error';
import { MEGABYTE } from '../../../files/text-file';
import { MAX_VALUE_BYTES, tooLarge, type Values } from '../values';

const LIMITS = { memoryBytes: 128 * MEGABYTE, stackBytes: MEGABYTE / 4, resultLength: MAX_VALUE_BYTES };

/** QuickJS counts only the stack that is in its own memory, and uses several times as much of the thread's. */
const THREAD_STACK_MB = 16;

type Answer = { json: string } | { error: string } | { isTooLarge: true };

/** Runs JavaScript in QuickJS on a thread of its own, one piece at a time and each in a fresh interpreter. */
export class CodeSandbox {
  private worker: Worker | undefined;

  /** Gives what the code returns, as JSON. */
  async run(
    { code, inputs, seconds }: { code: string; inputs: Values; seconds: number },
    stop: AbortSignal,
  ): Promise<string> {
    // The code starts on the first line, so that an error's line is the user's.
    const given = `JSON.parse(${JSON.stringify(JSON.stringify(inputs))})`;
    const source = `JSON.stringify((({${Object.keys(inputs).join()}}) => {${code}\n})(${given})) ?? 'null'`;

    const worker = this.worker ?? (await this.start(stop));
    const late = AbortSignal.timeout(seconds * 1000);
    let answer: Answer;
    try {
      // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread has no origin
      worker.postMessage(source);
      [answer] = (await once(worker, 'message', { signal: AbortSignal.any([stop, late]) })) as [Answer];
    } catch (error) {
      await this.close();
      stop.throwIfAborted();
      if (late.aborted) throw new UserError('node.timedOut', { seconds });
      answer = { error: errorText(error) };
    }

    if ('json' in answer) return answer.json;
    throw 'error' in answer ? new UserError('node.codeThrew', { detail: answer.error }) : tooLarge();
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
      workerData: { quickjs: quickjs.default, ...LIMITS },
      resourceLimits: { stackSizeMb: THREAD_STACK_MB },
    });
    const { worker } = this;
    // An error reaches whoever waits for an answer. One that comes as it is ended must not end the process.
    worker.on('error', () => {});
    await once(worker, 'message', { signal });
    return worker;
  }
}
