import { siteOf, type Placement } from '../../agent/programs/placement';
import type { ProgramGate } from '../../agent/programs/program-gate';
import { unlessAborted } from '../../errors/unless-aborted';
import type { UserError } from '../../errors/user-error';
import { ProcessPool } from '../../workspace/process-pool';
import { LanguageServer } from './language-server';
import type { Launch } from './launch';

const IDLE_MS = 10 * 60_000;

/** A server that has failed this often, with no longer a pause between, is left alone for as long. */
const MAX_FAILURES = 3;
const REST_MS = 60_000;

/** A server, and where it may run now. */
export interface Placed {
  launch: Launch;
  placement: Placement;
}

/** One server of each name for each folder, shared by its sessions. One that has crashed starts again when it is wanted. */
export class RunningServers {
  private readonly pool: ProcessPool<LanguageServer>;
  private readonly failures = new Map<string, { error: UserError; count: number; time: number }>();

  constructor(
    private readonly programs: ProgramGate,
    private readonly onChange: () => void,
    idleMs = IDLE_MS,
  ) {
    this.pool = new ProcessPool(idleMs);
  }

  running(launch: Launch): LanguageServer | undefined {
    const server = this.pool.running(keyOf(launch));
    return server?.launch.version === launch.version ? server : undefined;
  }

  lastFailure({ version }: Launch): UserError | undefined {
    return this.failures.get(version)?.error;
  }

  /** The caller must have leave to start it. */
  async use<T>(
    { launch, placement }: Placed,
    signal: AbortSignal,
    work: (server: LanguageServer) => Promise<T>,
  ): Promise<T> {
    const failure = this.failures.get(launch.version);
    if (failure && failure.count >= MAX_FAILURES && Date.now() - failure.time < REST_MS) throw failure.error;

    const protocol = await import('vscode-languageserver-protocol/node');
    const start = async (): Promise<LanguageServer> => {
      const child = await this.programs.start(placement, () => this.reset(launch));
      const server = new LanguageServer(launch, placement, child, protocol, (error) =>
        this.noteEnd(launch, error),
      );
      server.ready.then(this.onChange, () => {});
      return server;
    };

    return this.pool.use(keyOf(launch), `${siteOf(placement)} ${launch.version}`, start, async (server) => {
      await unlessAborted(server.ready, signal);
      return unlessAborted(work(server), signal);
    });
  }

  /** Stops it, and forgets how it has failed. */
  async reset({ version }: Launch): Promise<void> {
    this.failures.delete(version);
    await this.pool.stopWhere(({ launch }) => launch.version === version);
  }

  /** Ends a folder's servers but for those named. */
  keepOnly(workspace: string, names: string[]): void {
    this.pool.retireWhere(({ launch }) => launch.workspace === workspace && !names.includes(launch.name));
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private noteEnd({ version }: Launch, error: UserError | undefined): void {
    const { count = 0, time = 0 } = this.failures.get(version) ?? {};
    const now = Date.now();

    if (error) this.failures.set(version, { error, count: now - time < REST_MS ? count + 1 : 1, time: now });
    else this.failures.delete(version);
    this.onChange();
  }
}

function keyOf({ workspace, name }: Launch): string {
  return JSON.stringify([workspace, name]);
}
