import { EventEmitter } from 'node:events';
import { errorText } from '../../errors/user-error';
import type { CommandOutput } from './command-output';
import { SandboxFailure, type CommandEnd } from './run-command';

export type JobStatus = 'running' | 'ok' | 'error' | 'stopped';

export interface JobIdentity {
  id: string;
  /** The step and call that started it, as `STEP/CALL`. */
  origin: string;
  line: string;
  /** A task runs in the background, and outlives its turn. */
  isTask: boolean;
  timeoutMs: number | undefined;
}

/** How a sandbox's refusals look to the program that meets them. */
const LOOKS_BLOCKED =
  /read-only file system|permission denied|operation not permitted|resource busy|network is unreachable|\b(EROFS|EACCES|EPERM|EBUSY|ENETUNREACH)\b/i;

const WAY_OUT = 'outside_sandbox: true asks the user to run it outside.';

/** One command, from its start to its end. `changed` fires when it prints and when it ends. */
export class Job extends EventEmitter<{ changed: [] }> {
  status: JobStatus = 'running';
  /** Unset while it runs, and if it never started. */
  end: CommandEnd | undefined;
  /** Never rejects. */
  readonly ended: Promise<void>;

  private readonly stopper = new AbortController();
  /** Why it never began. */
  startFailure: string | undefined;

  constructor(
    readonly identity: JobIdentity,
    readonly output: CommandOutput,
    run: (signal: AbortSignal, onOutput: (text: string) => unknown) => Promise<CommandEnd>,
  ) {
    super();
    this.ended = this.follow(run(this.stopper.signal, (text) => this.print(text)));
  }

  /** What the model should know of how it went wrong, a line each. */
  get failureNotes(): string[] {
    const moved = (this.end?.sandbox?.setAside ?? []).map(
      (path) =>
        `[A sandboxed command may not create git's or an agent's settings, so one was moved to ${path}]`,
    );
    if (this.status !== 'error') return moved;
    if (!this.end) return [`[It could not be started: ${this.startFailure}]`];
    return [
      describeExit(this.end, this.identity.timeoutMs),
      ...sandboxNotes(this.end, this.output.tail),
      ...moved,
    ];
  }

  /** Resolves when it has gone. */
  stop(): Promise<void> {
    this.stopper.abort();
    return this.ended;
  }

  private print(text: string): unknown {
    const busy = this.output.add(text);
    this.emit('changed');
    return busy;
  }

  private async follow(running: Promise<CommandEnd>): Promise<void> {
    try {
      this.end = await running;
    } catch (error) {
      this.startFailure = errorText(error);
      if (error instanceof SandboxFailure) this.startFailure += ` (in the sandbox). ${WAY_OUT}`;
    }
    await this.output.close();

    if (this.stopper.signal.aborted) this.status = 'stopped';
    else this.status = this.end?.code === 0 && !this.end.timedOut ? 'ok' : 'error';
    this.emit('changed');
  }
}

function describeExit({ code, signal, timedOut }: CommandEnd, timeoutMs: number | undefined): string {
  if (timedOut) return `[Timed out after ${timeoutMs} ms. Pass a longer timeout, or run_in_background.]`;
  return signal ? `[Ended by ${signal}]` : `[Exit code ${code}]`;
}

/** Enough to act on, however many a command has tried. */
const MAX_HOSTS_NAMED = 5;

function sandboxNotes({ sandbox }: CommandEnd, printed: string): string[] {
  if (!sandbox) return [];

  const hosts = sandbox.refusedHosts.slice(0, MAX_HOSTS_NAMED).join(', ');

  // A hidden folder looks empty and the machine's own servers look down, so any failure may be the sandbox's.
  if (!hosts && !LOOKS_BLOCKED.test(printed))
    return [
      `[It ran in the sandbox, which hides secrets and other folders. Only if that is the cause: ${WAY_OUT}]`,
    ];

  const refusal = hosts && ` It refused ${hosts}.`;
  return [`[The sandbox may have blocked this.${refusal} ${WAY_OUT}]`];
}
