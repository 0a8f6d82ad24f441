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

/** How git says that its store lacks something. */
const MISSES_OBJECT =
  /\b(fatal|error): .*(unable to read|could not read|(bad|invalid|missing|valid) (\w+ )?object|bad file)/i;

/** `git branch -d` rewrites the config even if that says nothing of the branch. */
const CONFIG_KEPT = /update of config-file failed/i;
const BRANCH_DELETED =
  "[The branch is deleted. Git's config is read-only in the sandbox, and that error needs no action.]";

const WAY_OUT = 'outside_sandbox: true asks the user to run it outside.';

/** A command ends so when the next in its pipe has read enough, as `head` has. */
const BROKEN_PIPE = 141;

/** The shell does not count these among its jobs. */
const DETACHES = /(?<![&>|])&\s*(\)|disown\b)|sh -c .*[ )]&\s*['"]/;

const MAKES_DAEMON = /\b(setsid |set -m\b)/;

const JOBS_ENDED =
  '[What it left running with & has ended with it. To keep a program running, start it without & and with run_in_background.]';

/** One command, from its start to its end. `changed` fires when it prints and when it ends. */
export class Job extends EventEmitter<{ changed: [] }> {
  status: JobStatus = 'running';
  isLaunched = false;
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

  /** The code of an earlier command in the last pipe, if only that one failed. */
  get pipeCode(): number | undefined {
    const codes = this.status === 'ok' ? this.end?.changes?.pipe : undefined;
    return codes?.slice(0, -1).findLast((code) => code !== 0 && code !== BROKEN_PIPE);
  }

  /** What the model should know of how it ended, a line each. */
  get notes(): string[] {
    const { end, status, identity, pipeCode } = this;
    if (!end) return status === 'error' ? [`[It could not be started: ${this.startFailure}]`] : [];

    return [
      ...(status === 'error'
        ? [describeExit(end, identity.timeoutMs), ...sandboxNotes(end, this.output.tail)]
        : []),
      ...historyNotes(end, this.output.tail, status === 'error'),
      ...(end.sandbox && status === 'ok' && CONFIG_KEPT.test(this.output.tail) ? [BRANCH_DELETED] : []),
      ...(pipeCode ? [`[An earlier command in the pipe exited with ${pipeCode}]`] : []),
      ...(status !== 'stopped' && endedJobs(end, identity.line) ? [JOBS_ENDED] : []),
      ...(end.sandbox?.setAside ?? []).map(
        (path) =>
          `[A sandboxed command may not create git's or an agent's settings, so one was moved to ${path}]`,
      ),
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

function endedJobs({ timedOut, changes, sandbox }: CommandEnd, line: string): boolean {
  // A daemon lives on, except in the sandbox.
  if (timedOut || MAKES_DAEMON.test(line)) return !timedOut && sandbox !== undefined;
  return changes?.hadJobs === true || DETACHES.test(line);
}

function describeExit({ code, signal, timedOut }: CommandEnd, timeoutMs: number | undefined): string {
  if (timedOut)
    return `[Timed out after ${timeoutMs} ms. Pass a longer timeout, or run_in_background. If it waits for a person, neither helps: give it its answers as flags.]`;
  return signal ? `[Ended by ${signal}]` : `[Exit code ${code}]`;
}

/** Enough to act on, however many a command has tried. */
const MAX_HOSTS_NAMED = 5;

function historyNotes({ sandbox }: CommandEnd, printed: string, hasFailed: boolean): string[] {
  const path = sandbox?.heldByGit;
  if (!path || !(MISSES_OBJECT.test(printed) || (hasFailed && /\b(git|vcs|scm)\b/i.test(printed)))) return [];

  const cause = path.endsWith('.git')
    ? `Cairn could not finish checking ${path} for secrets`
    : `Git holds ${path}, which is secret or under a Read rule`;
  return [
    `[${cause}, so other programs cannot read committed files in the sandbox. Run git in a command of its own. If a script needs them: ${WAY_OUT}]`,
  ];
}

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
