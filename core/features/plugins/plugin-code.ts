import { z } from 'zod';
import { detailed, type Phrase } from '../../../resources/translations';
import { hint } from '../../../resources/translations/hints';
import { siteOf, withSandboxHint } from '../../agent/programs/placement';
import type { ProgramGate } from '../../agent/programs/program-gate';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Plugin } from '../../config/declarations';
import type { Environment } from '../../config/home';
import { isActive } from '../../config/plugins/find-plugins';
import { codeStampOf, pluginDigest } from '../../config/plugins/plugin-files';
import { settingFault } from '../../errors/input-faults';
import { problemOf, UserError } from '../../errors/user-error';
import { isInside } from '../../files/real-path';
import { ProcessPool } from '../../workspace/process-pool';
import { PluginWorker, workerProgram, type WorkerRequest } from './plugin-worker';

const IDLE_MS = 5 * 60_000;
const LOAD_SECONDS = 10;
const MAX_TOOLS = 200;

const toolSchema = z.object({
  name: z.string().regex(/^[\w-]{1,64}$/, hint('toolName')),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()).default({}),
  timeoutSeconds: z.number().positive().max(3600).default(120),
  run: z.literal('function', hint('function')),
});
export type ToolDescription = z.infer<typeof toolSchema>;

const exportsSchema = z.object({
  tools: z.array(z.looseObject({ name: z.string() })),
  routes: z.boolean(),
});

/** What a plugin's code turned out to hold. */
export interface Exports {
  tools: ToolDescription[];
  routes: boolean;
  /** What is wrong with the tools that were left out, or why nothing loaded. */
  problems: Phrase[];
}

/** A plugin that has code, and how to run it. */
export interface Launch {
  plugin: Plugin;
  main: string;
  cwd: string;
  settings: WorkspaceSettings;
  environment(): Promise<Environment>;
  signal?: AbortSignal;
}

/** Runs plugins' code: a worker for each plugin and folder, which is replaced when the code changes. */
export class PluginCode {
  private readonly workers = new ProcessPool<PluginWorker>(IDLE_MS);
  private readonly described = new WeakMap<PluginWorker, Exports>();
  private readonly seen = new Map<string, { stamp: string; exports: Exports }>();

  constructor(
    private readonly programs: ProgramGate,
    private readonly onChange: () => void,
  ) {}

  /** What the code held, if it has been loaded since it last changed. It starts nothing. */
  async known(plugin: Plugin, main: string): Promise<Exports | undefined> {
    const seen = this.seen.get(main);
    const stamp = seen && (await codeStampOf(plugin, main).catch(() => undefined));
    return seen?.stamp === stamp ? seen?.exports : undefined;
  }

  load(launch: Launch): Promise<Exports> {
    return this.withWorker(launch, async (_, exports) => exports);
  }

  ask(launch: Launch, request: WorkerRequest, seconds: number): Promise<unknown> {
    return this.withWorker(launch, (worker) => worker.ask(request, seconds, launch.signal));
  }

  stop({ path }: Plugin): Promise<void> {
    return this.workers.stopWhere(({ plugin }) => plugin.path === path);
  }

  stopThoseOf(folder: string): Promise<void> {
    return this.workers.stopWhere(
      ({ plugin }) => plugin.owner === 'project' && isInside(folder, plugin.path),
    );
  }

  /** Ends the code that was running for a workspace, and has since been disabled, removed or lost its trust. */
  retireUnwanted({ workspace, extensions }: WorkspaceSettings): void {
    this.workers.retireWhere(({ plugin, cwd }) => {
      const now = extensions.plugins.find(({ path }) => path === plugin.path);
      return now ? !isActive(now) : cwd === workspace;
    });
  }

  close(): Promise<void> {
    return this.workers.close();
  }

  private async withWorker<T>(
    launch: Launch,
    work: (worker: PluginWorker, exports: Exports) => Promise<T>,
  ): Promise<T> {
    const { plugin, main, cwd, settings, signal } = launch;

    // The folder was trusted as the turn began, and the turn itself may have changed the plugin since.
    if (plugin.owner === 'project' && (await pluginDigest(plugin)) !== plugin.digest)
      throw new UserError('plugin.changed', { name: plugin.name }, 'folder');

    const [stamp, env] = await Promise.all([codeStampOf(plugin, main), launch.environment()]);
    const program = workerProgram(plugin, main, { cwd, env });
    const placement = await this.programs.place(program, { settings, signal });

    const start = async (): Promise<PluginWorker> => {
      const stop = (): Promise<void> => this.workers.stopWhere(({ mark }) => mark === program.mark);
      return new PluginWorker(plugin, cwd, program.mark, await this.programs.start(placement, stop));
    };

    return this.workers.use(
      JSON.stringify([main, cwd]),
      `${siteOf(placement)} ${stamp}`,
      start,
      async (worker) => {
        try {
          return await work(
            worker,
            this.described.get(worker) ?? (await this.describe(worker, launch, stamp)),
          );
        } catch (error) {
          if (!(error instanceof UserError) || placement.where !== 'sandbox') throw error;
          throw UserError.of({
            ...error.problem,
            message: withSandboxHint(error.problem.message, placement),
          });
        } finally {
          // Or the next call would go to a worker that is about to be ended.
          await worker.settled;
        }
      },
    );
  }

  private async describe(worker: PluginWorker, { main, signal }: Launch, stamp: string): Promise<Exports> {
    const remember = (exports: Exports): void => {
      this.seen.set(main, { stamp, exports });
      this.onChange();
    };

    try {
      const exports = exportsOf(
        worker.plugin,
        await worker.ask({ method: 'describe' }, LOAD_SECONDS, signal),
      );
      this.described.set(worker, exports);
      remember(exports);
      return exports;
    } catch (error) {
      if (!signal?.aborted) remember({ tools: [], routes: false, problems: [problemOf(error).message] });
      throw error;
    }
  }
}

function exportsOf({ name }: Plugin, answer: unknown): Exports {
  const { tools: given, routes } = exportsSchema.parse(answer);
  if (given.length > MAX_TOOLS)
    throw new UserError('plugin.tooManyTools', { name, limit: MAX_TOOLS }, 'settings');
  if (given.length === 0 && !routes) throw new UserError('plugin.exportsNothing', { name }, 'settings');
  const exports: Exports = { tools: [], routes, problems: [] };

  for (const tool of given) {
    const { data, error } = toolSchema.safeParse(tool);
    if (data) exports.tools.push(data);
    else
      exports.problems.push(detailed('plugin.badTool', [settingFault(error.issues[0])], { tool: tool.name }));
  }
  return exports;
}
