import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import type { IsChangeable, Program } from '../../agent/programs/program';
import type { Plugin } from '../../config/declarations';
import type { Environment } from '../../config/home';
import { errorText, UserError } from '../../errors/user-error';
import { foldersAbove } from '../../files/real-path';
import { MEGABYTE } from '../../files/text-file';
import { parseJson } from '../../model/json';
import type { StartedChild } from '../../workspace/child-process';
import { StderrTail } from '../../workspace/stderr-tail';
import { withDeadline } from '../../workspace/deadline';
import type { Pooled } from '../../workspace/process-pool';
// oxlint-disable-next-line import/default -- `?raw` gives the file's text
import program from './worker-program.js?raw';

const MEMORY_MEGABYTES = 512;
const MAX_ANSWER_MEGABYTES = 32;

/** How long code gets to heed its signal. */
const GRACE_MS = 500;

const answerSchema = z.object({
  id: z.number(),
  value: z.unknown().optional(),
  error: z.string().optional(),
});

export interface WorkerRequest {
  method: 'describe' | 'run' | 'route';
  input?: unknown;
  workspace?: string;
}

/** How to start a worker, and the mark that its answers will begin with. */
export function workerProgram(
  plugin: Plugin,
  main: string,
  { cwd, env: inherited }: { cwd: string; env: Environment },
): Program & { mark: string } {
  const mark = randomUUID();
  const flags = [`--max-old-space-size=${MEMORY_MEGABYTES}`, '--no-warnings', '--input-type=module'];
  const given = [pathToFileURL(main).href, mark, String(MEMORY_MEGABYTES)];
  const env = { ...inherited, NODE_OPTIONS: undefined, ELECTRON_RUN_AS_NODE: '1' };
  const args = [...flags, '--experimental-loader', loaderFor(plugin.root), '--eval', program, ...given];
  const launch = { program: process.execPath, args, cwd, env };

  // Imports are found from the plugin's own folder upwards, so a project's plugin can load the project's code.
  const importsChangeable = async (isChangeable: IsChangeable): Promise<boolean> =>
    (await Promise.all([main, ...foldersAbove(main)].map(isChangeable))).includes(true);

  return {
    mark,
    id: `plugin:${plugin.name}`,
    line: main,
    launch,
    words: [main, ...(plugin.owner === 'project' ? foldersAbove(main) : [])],
    harmless: async (isChangeable) => ((await importsChangeable(isChangeable)) ? undefined : launch),
    readable: [plugin.root, dirname(process.execPath)],
  };
}

/**
 * One plugin's code, in a process of its own. A thread would share our descriptors, could take us down as it ran
 * out of memory, could not be ended inside a system call, and would leave behind the programs that it started.
 */
export class PluginWorker implements Pooled {
  hasEnded = false;
  /** Resolves once every request that was given up has ended, in one way or the other. */
  settled: Promise<void> = Promise.resolve();

  private readonly stderrTail: StderrTail;
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private lastId = 0;
  private line = '';

  constructor(
    readonly plugin: Plugin,
    readonly cwd: string,
    readonly mark: string,
    private readonly child: StartedChild,
  ) {
    const { stdout, stderr } = this.child.process;
    stdout?.setEncoding('utf8').on('data', (text: string) => this.read(text));
    this.stderrTail = new StderrTail(stderr);
    this.child.exited.then(
      ({ code, signal }) => this.fail(this.crash(signal ?? `exit code ${code}`)),
      (error: unknown) => this.fail(this.crash(errorText(error))),
    );
  }

  /** Code that outlasts its time or its signal is told to stop, and then ended. */
  ask(request: WorkerRequest, seconds: number, signal?: AbortSignal): Promise<unknown> {
    const { name } = this.plugin;
    const late = (): Error => new UserError('plugin.timedOut', { name, seconds });
    if (this.hasEnded) return Promise.reject(new UserError('plugin.ended', { name }));

    return withDeadline(seconds * 1000, late, signal, (over) => {
      const id = ++this.lastId;
      over.addEventListener('abort', () => this.abort(id));
      this.send({ id, ...request });
      return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    });
  }

  async stop(): Promise<void> {
    this.fail(new UserError('plugin.ended', { name: this.plugin.name }));
    await this.child.stop();
  }

  private abort(id: number): void {
    if (!this.waiting.has(id)) return;

    this.send({ id, method: 'abort' });
    const timer = setTimeout(() => void this.stop(), GRACE_MS);
    const ended = new Promise((resolve) => this.waiting.set(id, { resolve, reject: resolve }));
    this.settled = Promise.all([this.settled, ended.then(() => clearTimeout(timer))]).then(() => {});
  }

  private send(message: object): void {
    this.child.process.stdin?.write(`${JSON.stringify(message)}\n`);
  }

  private read(text: string): void {
    const [first = '', ...others] = text.split('\n');
    this.line += first;
    if (this.line.length > MAX_ANSWER_MEGABYTES * MEGABYTE) this.dropLine();

    for (const next of others) {
      if (this.line.startsWith(this.mark)) this.receive(this.line.slice(this.mark.length));
      this.line = next;
    }
  }

  /** What is too long fails the call if it is an answer, and is otherwise only something that the code printed. */
  private dropLine(): void {
    if (this.line.startsWith(this.mark)) {
      this.fail(
        new UserError('plugin.answerTooLarge', { name: this.plugin.name, limit: MAX_ANSWER_MEGABYTES }),
      );
      void this.stop();
    }
    this.line = '';
  }

  private receive(json: string): void {
    const answer = answerSchema.safeParse(parseJson(json)).data;
    if (!answer) return;

    const asker = this.waiting.get(answer.id);
    this.waiting.delete(answer.id);
    if (answer.error === undefined) asker?.resolve(answer.value);
    else asker?.reject(new UserError('text.plain', { text: answer.error }));
  }

  private fail(error: Error): void {
    this.hasEnded = true;
    for (const asker of this.waiting.values()) asker.reject(error);
    this.waiting.clear();
  }

  private crash(how: string): UserError {
    const { name } = this.plugin;
    if (/(heap|Buffers) out of memory|OOM error/.test(this.stderrTail.text))
      return new UserError('plugin.outOfMemory', { name, limit: MEMORY_MEGABYTES });

    return new UserError('plugin.crashed', { name, detail: this.stderrTail.summary(how) });
  }
}

/** Makes a plugin's own `.js` files ES modules, whatever `package.json` happens to lie above them. */
function loaderFor(root: string): string {
  const source = `export async function resolve(specifier, context, next) {
    const found = await next(specifier, context);
    const root = ${JSON.stringify(`${pathToFileURL(root).href}/`)};
    const isOwn = found.url.startsWith(root) && !found.url.slice(root.length).includes('node_modules/');
    return isOwn && /\\.js$/i.test(found.url) ? { ...found, format: 'module' } : found;
  }`;
  return `data:text/javascript,${encodeURIComponent(source)}`;
}
