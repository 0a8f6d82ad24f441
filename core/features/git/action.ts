import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { StringKey } from '../../../resources/translations';
import type { Placement } from '../../agent/programs/placement';
import { wordsIn, type Program } from '../../agent/programs/program';
import { ruleToFree } from '../../agent/programs/program-question';
import type { Services } from '../../agent/services';
import { settingsAt, type WorkspaceSettings } from '../../agent/workspace-settings';
import { gitHelpersAt, gitOperationAt, helperName } from '../../config/git-helpers';
import { UserError } from '../../errors/user-error';
import { maskTokens } from '../../permissions/mask-secrets';
import type { Launch } from '../../sandbox/sandbox';
import { recordLate } from '../../session/late-events';
import type { Session } from '../../session/session';
import { PlainLines } from '../../tools/shell/plain-lines';
import { childEnvironment } from '../../workspace/child-environment';
import { runChild } from '../../workspace/child-process';
import { HELD_BACK, WITHOUT_HELPERS } from '../../workspace/git';
import { gitProgram, isBusy } from '../worktrees';
import { ELSEWHERE, type Repository, type Setting } from './repository';

/** For git, gh or a hook. The user can cancel sooner. */
export const TIMEOUT_MINUTES = 10;

/** The end of what a program prints says why it failed. */
const SHOWN_OUTPUT = 1200;
const KEPT_OUTPUT = 4_000_000;

/** Nothing may wait for a password, and failures are told apart by their English. */
const NOBODY_THERE = {
  GIT_ASKPASS: '',
  GIT_EDITOR: ':',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_FORCE_TTY: undefined,
  CLICOLOR_FORCE: undefined,
  LANGUAGE: 'en',
};

/** Settings that name a program for signing, logging in or connecting. */
const TOOL = /(program|command|helper|askpass|pack|proxy)$/;

export interface Printed {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** The first pattern that a program's complaint matches gives the words for it. */
export type Faults = [pattern: RegExp, key: StringKey][];

const USUAL_FAULTS: Faults = [[/\.lock': File exists/, 'git.locked']];

interface RunOptions {
  input?: string;
  /** A file to use in place of the index. */
  index?: string;
  faults?: Faults;
  /** Set where stopping halfway would do harm, so that Cancel has no effect. */
  isFinal?: boolean;
}

/** One click of the user's. Git runs outside the sandbox, and so without hooks or anything else that the agent could have written. */
export class Action {
  private constructor(
    readonly services: Services,
    readonly session: Session,
    readonly repository: Repository,
    readonly settings: WorkspaceSettings,
    readonly gitSettings: Setting[],
    readonly signal: AbortSignal,
    public launch: Launch,
  ) {}

  static async begin(
    services: Services,
    session: Session,
    repository: Repository,
    signal: AbortSignal,
  ): Promise<Action> {
    const { top, folder } = repository;
    const settings = await settingsAt(services, folder, session.id);
    const waiting = (await gitHelpersAt(top)).filter((helper) => !settings.gitHelpers.includes(helper));
    if (waiting.length > 0)
      throw new UserError('worktree.untrusted', { names: [...new Set(waiting.map(helperName))].join(', ') });

    const own = await services.shells.withLoginPath(childEnvironment(services.env, settings.keys));
    const program = gitProgram(top, { ...own, ...ELSEWHERE, ...NOBODY_THERE });
    const action = new Action(
      services,
      session,
      repository,
      settings,
      await repository.settings(),
      signal,
      program.launch,
    );
    action.launch = (await action.place(program)).launch;
    return action;
  }

  /** Where a program runs. The agent may have changed any part of the repository, and the sandbox opens only the session's. */
  async place(program: Program): Promise<Placement> {
    const { services, repository, settings, session, signal } = this;
    const isBeforeCalls = !(await isBusy(services, repository.top));
    const whole =
      repository.top === repository.folder
        ? settings
        : await settingsAt(services, repository.top, session.id);

    const placement = await services.programs.place(program, { settings: whole, signal, isBeforeCalls });
    if (placement.where !== 'sandbox' || whole === settings) return placement;
    return { ...(await services.programs.place(program, { settings, isBeforeCalls })), where: 'sandbox' };
  }

  /** Throws if the agent could have written a program that git's settings name, those settings, or one of `others`. */
  async refuseChangedTools(others: string[] = []): Promise<void> {
    const { top } = this.repository;
    const namesFile = (word: string): boolean => isFile(resolve(top, word));
    const tools = this.gitSettings.filter(({ name }) => TOOL.test(name));
    const words = [
      ...tools.flatMap(({ value }) => wordsIn(value.replace(/^!/, ''), this.launch.env).filter(namesFile)),
      ...this.gitSettings
        .filter(({ name }) => TOOL.test(name) || /^(remote|url|protocol)\./.test(name))
        .map(({ origin }) => origin),
      ...others,
    ];

    const program = gitProgram(top, this.launch.env);
    let changed: string | undefined;
    await this.place({
      ...program,
      words: [...program.words, ...words],
      harmless: async (_, named) => ((changed = named[0]), program.launch),
    });
    if (changed)
      throw new UserError('git.changedTool', { path: changed, rule: ruleToFree(program.id) }, 'settings');
  }

  async refuseIfUnfinished(): Promise<void> {
    const operation = await gitOperationAt(this.repository.top);
    if (operation) throw new UserError('git.unfinished', { operation });
    if (await this.repository.ask('ls-files', '--unmerged')) throw new UserError('git.conflicts');
  }

  /** Gives what git printed, or throws in plain words. */
  async git(args: string[], { faults = [], ...options }: RunOptions = {}): Promise<string> {
    const printed = await this.run(
      'git',
      [...WITHOUT_HELPERS, ...this.launch.args, '--literal-pathspecs', ...args],
      options,
    );
    if (printed.stderr.includes(HELD_BACK))
      throw new UserError('worktree.helperHeldBack', { rule: ruleToFree('git:helpers') }, 'settings');
    if (printed.code === 0) return printed.stdout;
    throw this.failure(printed, [...faults, ...USUAL_FAULTS], `git ${args[0]}`);
  }

  async run(
    program: string,
    args: string[],
    { input, index, isFinal }: RunOptions = {},
    more = {},
  ): Promise<Printed> {
    const printed = { stdout: '', stderr: '' };
    const { code, timedOut } = await runChild(program, args, {
      cwd: this.repository.top,
      env: { ...this.launch.env, ...more, GIT_INDEX_FILE: index },
      input,
      signal: isFinal ? new AbortController().signal : this.signal,
      timeoutMs: TIMEOUT_MINUTES * 60_000,
      onOutput(text, stream) {
        printed[stream] += text;
        if (printed[stream].length > 2 * KEPT_OUTPUT) printed[stream] = printed[stream].slice(-KEPT_OUTPUT);
      },
    });
    if (code !== 0) this.signal.throwIfAborted();
    if (timedOut) throw new UserError('git.timedOut', { count: TIMEOUT_MINUTES });
    return { ...printed, code };
  }

  failure({ stdout, stderr }: Printed, faults: Faults, name: string): UserError {
    const [, key = 'git.failed'] = faults.find(([pattern]) => pattern.test(stderr + stdout)) ?? [];
    const files = [...stderr.matchAll(/^\t(.+)/gm)].map(([, file]) => file);
    const said = stderr.replace(/^hint:.*\n/gm, '').replace(/^(fatal|error): /gm, '') || stdout;
    return new UserError(key, { name, output: this.plain(said), files: this.plain(files.join(', ')) });
  }

  /** The end of a program's output, without control codes or keys. */
  plain(text: string, length = SHOWN_OUTPUT): string {
    const lines = new PlainLines((line) => line);
    const end = text.slice(-4 * length);
    return maskTokens(lines.add(end) + lines.end(), this.settings.keys)
      .trim()
      .slice(-length)
      .toWellFormed();
  }

  /** The agent reads this with its next request. */
  tell(text: string): Promise<void> {
    return recordLate(this.session, {
      type: 'user.acted',
      turn: this.session.state.turn,
      text,
      ignorable: true,
    });
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
