import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../config/home';
import { givenVariables } from '../../config/other-agents/choices';
import { childEnvironment } from '../../workspace/child-environment';
import { withoutSecrets } from '../../config/secret-variables';
import type { CommandEffect } from '../../permissions/effects';
import type { Session } from '../../session/session';
import { CommandOutput } from './command-output';
import { runCommand, type CommandOptions } from './run-command';
import type { Variables } from './snapshot';
import { runChild } from '../../workspace/child-process';
import type { Listeners } from '../../workspace/listeners';
import { loginPath, needsLoginPath } from '../../workspace/login-path';
import { Reaper } from '../../workspace/reaper';
import { findShell, type Shell } from '../../workspace/shell';
import { ToolError, type ToolContext } from '../tool';
import { Job, type JobIdentity } from './job';
import { ShellState } from './shell-state';

/** In one session: a few servers and watchers, but not a model that starts one at every step. */
export const MAX_RUNNING_TASKS = 8;

/** Older tasks that have ended are forgotten, with the output that they hold in memory. */
const MAX_ENDED_TASKS = 20;
export const MAX_ENDED_IN_ALL = 50;

/** A program that opens an editor or asks for a login would wait for ever. */
const NOBODY_THERE = {
  GIT_EDITOR: `echo "[There is no editor, so git's prepared text is used as it is]" >&2; :`,
  EDITOR: 'false',
  VISUAL: 'false',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  PIP_NO_INPUT: '1',
  DEBIAN_FRONTEND: 'noninteractive',
};

const VERSION_TIMEOUT_MS = 2000;

/** Each shell is asked once. */
const versions = new Map<string, Promise<string> | string>();

/** A program that is started with no shell. Its job's `line` is only what is shown. */
type Direct = NonNullable<CommandOptions['direct']> & Pick<CommandOptions, 'onOutput'>;

interface Events {
  /** A command has started or ended. */
  changed: [sessionId: string];
  printed: [sessionId: string];
}

/** Every session's shell in one engine: what carries over, and the commands and tasks that run. */
export class Shells extends EventEmitter<Events> {
  readonly shell: Shell;

  private readonly states = new WeakMap<Session, ShellState>();
  private readonly jobs = new Map<string, Job[]>();
  /** The tasks that have ended, oldest first, each with its session's id. */
  private readonly ended = new Map<Job, string>();
  private readonly reaper: Reaper;
  private readonly closing = new AbortController();
  private path: Promise<string> | undefined;

  constructor(
    env: Environment,
    private readonly usesLoginPath = needsLoginPath(env),
  ) {
    super();
    this.setMaxListeners(0);
    this.shell = findShell(env);
    this.reaper = new Reaper(this.shell.kind === 'git-bash' ? this.shell.program : undefined);
  }

  get dialect(): CommandEffect['dialect'] {
    return this.shell.kind === 'bash' || this.shell.kind === 'git-bash' ? 'bash' : 'other';
  }

  /** Such as `3.2`, which macOS has and which lacks much. It is empty for a shell that is not bash. */
  version(): Promise<string> | string {
    const ask = async (): Promise<string> => {
      let printed = '';
      const options = {
        cwd: tmpdir(),
        env: {},
        signal: new AbortController().signal,
        timeoutMs: VERSION_TIMEOUT_MS,
      };
      await runChild(this.shell.program, ['--version'], {
        ...options,
        onOutput: (text) => (printed += text),
      });
      return /\d+\.\d+/.exec(printed)?.[0] ?? '';
    };
    const known = versions.get(this.shell.program) ?? (this.dialect === 'bash' ? ask().catch(() => '') : '');
    versions.set(this.shell.program, known);
    return known;
  }

  /** How many tasks are running, in all sessions. */
  get taskCount(): number {
    return [...this.jobs.values()].flat().filter(isRunningTask).length;
  }

  /** Reads a session's state afresh, since another process may have run its last turn. */
  async load(session: Session, workspace: string): Promise<void> {
    const state = await ShellState.load(session.folder);
    await state.enter(workspace);
    this.states.set(session, state);
  }

  /** Where a session's next command starts. */
  folderOf(session: Session, workspace: string): string {
    return this.states.get(session)?.folderIn(workspace) ?? workspace;
  }

  /** The variables that a session's commands have set. */
  variablesOf(session: Session, isConfined: boolean): Variables {
    return this.states.get(session)?.variablesFor((text) => text, isConfined ? [] : undefined) ?? {};
  }

  stateOf(session: Session): ShellState {
    const state = this.states.get(session);
    if (!state) throw new Error("A session's shell is used before its turn has begun");
    return state;
  }

  /** Sets variables for a session's later commands, in the sandbox and outside it. Call it during a turn. */
  setVariables(
    session: Session,
    variables: Variables,
    hideKeys: (text: string) => string,
    isConfined: boolean,
  ): Promise<void> {
    return this.stateOf(session).setVariables(variables, isConfined, hideKeys);
  }

  /** A child's environment, with the PATH of the user's terminal where the app was started without one. */
  async withLoginPath(env: Environment): Promise<Environment> {
    if (!this.usesLoginPath) return env;
    return { ...env, PATH: await (this.path ??= loginPath(env, this.closing.signal)) };
  }

  /** The machine's open ports, by whether these sessions' commands hold them. */
  async ports(sessionIds: string[]): Promise<Listeners> {
    const { findListeners } = await import('../../workspace/listeners');
    return findListeners(sessionIds.map((id) => this.reaper.markerOf(id)));
  }

  /** The ports that one task listens on, in the sandbox or outside. */
  async portsOf(sessionId: string, { identity }: Job): Promise<number[]> {
    const { findListeners } = await import('../../workspace/listeners');
    return (await findListeners([this.reaper.markerOf(sessionId, identity.id)], 'in their network')).own;
  }

  tasks(sessionId: string): Job[] {
    return this.jobsOf(sessionId).filter((job) => job.identity.isTask);
  }

  /** A task or a running command, by its id or its origin. */
  find(sessionId: string, name: string): Job | undefined {
    return this.jobsOf(sessionId).find(({ identity }) => identity.id === name || identity.origin === name);
  }

  /**
   * Starts a command in `cwd`, or else where the shell is. One that `isFresh` gets none of the variables that earlier
   * commands have set. It does not heed the turn's signal: the caller stops it.
   */
  start(
    { cwd, isFresh, ...wanted }: Omit<JobIdentity, 'id' | 'origin'> & { cwd?: string; isFresh?: boolean },
    context: ToolContext,
    direct?: Direct,
  ): Job {
    const { session, ids, workspace, confine, hideKeys } = context;
    this.closing.signal.throwIfAborted();
    if (wanted.isTask && this.jobsOf(session.id).filter(isRunningTask).length >= MAX_RUNNING_TASKS)
      throw new ToolError(`${MAX_RUNNING_TASKS} tasks are already running. End one with task_stop first.`);

    // Not a counter, which after a restart would reuse the names of files and tasks that the log mentions.
    const id = randomBytes(4).toString('hex');
    const state = this.stateOf(session);
    const { outputFolder } = session;
    const output = new CommandOutput(join(outputFolder, `${id}.txt`), context.outputLimit, hideKeys);

    const job: Job = new Job(
      { ...wanted, id, origin: `${ids.step}/${ids.call}` },
      output,
      async (signal, onOutput) => {
        const { extensions, keys } = context.settings;
        const given = childEnvironment(givenVariables(extensions), keys);
        // A plugin's script notes this, so that its hooks can tell their own session by `session_id`.
        const own = { CLAUDE_CODE_SESSION_ID: session.root.id };
        const env = { ...(await this.withLoginPath(context.env)), ...given, ...own, ...NOBODY_THERE };
        const listed = confine && context.settings.config.permissions.variables;
        const end = await runCommand({
          shell: this.shell,
          ...(await this.inOwnSyntax(wanted.line)),
          cwd: cwd ?? state.folderIn(workspace),
          variables: isFresh ? {} : state.variablesFor(hideKeys, listed),
          env: { ...(listed ? withoutSecrets(env, listed) : env), ...this.reaper.mark(session.id, id) },
          exchangeFolder: join(session.folder, 'commands', id),
          outputFolder,
          confine,
          signal,
          timeoutMs: wanted.timeoutMs,
          direct,
          onLaunch: () => (job.isLaunched = true),
          onOutput(text, stream) {
            direct?.onOutput(text, stream);
            return onOutput(text);
          },
        });

        // A daemon that a command has started on purpose stays, unless the command was cut short.
        // Git Bash's `&` jobs are in no process group that has ended with it.
        const leftJobs = this.shell.kind === 'git-bash' && end.changes?.hadJobs;
        if (signal.aborted || end.timedOut || leftJobs) await this.reaper.reap(session.id, id);
        return end;
      },
    );

    this.track(session.id, job);
    return job;
  }

  /** Ends all that a session has started, and resolves when it has gone. */
  async end(sessionId: string): Promise<void> {
    await Promise.all(this.jobsOf(sessionId).map((job) => job.stop()));
    await this.reaper.reap(sessionId);
    for (const job of this.jobsOf(sessionId)) this.ended.delete(job);
    this.setJobs(sessionId, []);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.jobs.values()].flat().map((job) => job.stop()));
    await this.reaper.close();
  }

  private async inOwnSyntax(line: string): Promise<Pick<CommandOptions, 'line' | 'pieces'>> {
    if (!line.includes('<<') || !(await this.version()).startsWith('3.')) return { line };
    return (await import('./old-bash')).forOldBash(line);
  }

  private track(sessionId: string, job: Job): void {
    this.setJobs(sessionId, [...this.jobsOf(sessionId), job]);
    job.on('changed', () => this.emit('printed', sessionId));

    void job.ended.then(() => {
      if (!job.identity.isTask) return this.forget(sessionId, job);

      this.ended.set(job, sessionId);
      const all = [...this.ended];
      const own = all.filter(([, id]) => id === sessionId);
      const [oldest] = [...own.slice(0, -MAX_ENDED_TASKS), ...all.slice(0, -MAX_ENDED_IN_ALL)];
      if (oldest) this.forget(oldest[1], oldest[0]);
      this.emit('changed', sessionId);
    });
  }

  private forget(sessionId: string, job: Job): void {
    this.ended.delete(job);
    this.setJobs(
      sessionId,
      this.jobsOf(sessionId).filter((other) => other !== job),
    );
  }

  private jobsOf(sessionId: string): Job[] {
    return this.jobs.get(sessionId) ?? [];
  }

  private setJobs(sessionId: string, jobs: Job[]): void {
    if (jobs.length > 0) this.jobs.set(sessionId, jobs);
    else this.jobs.delete(sessionId);
    this.emit('changed', sessionId);
  }
}

function isRunningTask({ identity, status }: Job): boolean {
  return identity.isTask && status === 'running';
}
