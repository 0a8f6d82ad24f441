import { dirname, resolve } from 'node:path';
import { withoutChangeable, type Program } from '../../agent/programs/program';
import { ruleToFree } from '../../agent/programs/program-question';
import { gitHelpersAt, helperName } from '../../config/git-helpers';
import type { Environment } from '../../config/home';
import { UserError } from '../../errors/user-error';
import type { Launch } from '../../sandbox/sandbox';
import { clip } from '../../workspace/bounded-text';
import { runChild } from '../../workspace/child-process';
import { HELD_BACK, holdBackHelpers, WITHOUT_HELPERS } from '../../workspace/git';

/** Checking out a large repository takes minutes. */
const TIMEOUT_MS = 600_000;
const MAX_ERROR = 600;

/** Set when Cairn was started from a hook, and they would turn git to another repository. */
const ELSEWHERE = { GIT_DIR: undefined, GIT_WORK_TREE: undefined };

/** Git in one folder. */
export interface Git {
  folder: string;
  /** Gives what it printed, or throws what it complained of. */
  run(...args: string[]): Promise<string>;
  /** For a question that git answers by failing. */
  ask(...args: string[]): Promise<string | undefined>;
  /** For a command that lists paths. */
  list(name: string, ...args: string[]): Promise<string[]>;
  /** The same git, with other options for its commands. */
  with(options: GitOptions): Git;
}

interface GitOptions {
  /** A file to use in place of the index. */
  index?: string;
  input?: string;
  /** An exit code that is an answer, and not a failure. */
  alsoAccept?: number;
}

const GIT_PROGRAM = 'git:helpers';

/** Git as the program gate sees it. It must write the repository, so it stays outside the sandbox, without its helpers. */
export function gitProgram(cwd: string, env: Environment): Program {
  const launch = { program: 'git', args: [], cwd, env };

  const harmless: Program['harmless'] = async (isChangeable) => {
    const options = {
      cwd,
      env: await withoutChangeable(env, isChangeable),
      signal: new AbortController().signal,
    };
    return { ...launch, args: await holdBackHelpers(options) };
  };
  return { id: GIT_PROGRAM, line: 'git', launch, words: ['git'], harmless };
}

/** The only way to git for worktrees. It throws while the repository names a program that is not in `trusted`. */
export async function openGit(launch: Launch, trusted: string[]): Promise<Git> {
  const waiting = (await gitHelpersAt(launch.cwd)).filter((helper) => !trusted.includes(helper));
  if (waiting.length > 0)
    throw new UserError('worktree.untrusted', { names: [...new Set(waiting.map(helperName))].join(', ') });
  return gitWith(launch, {});
}

function gitWith(launch: Launch, options: GitOptions): Git {
  const { cwd: folder, env } = launch;

  const run = async (...args: string[]): Promise<string> => {
    const printed = { stdout: '', stderr: '' };
    const { code } = await runChild('git', [...WITHOUT_HELPERS, ...launch.args, ...args], {
      cwd: folder,
      // A folder that has lost its `.git` must not pass for part of a repository around it.
      env: { ...env, ...ELSEWHERE, GIT_CEILING_DIRECTORIES: dirname(folder), GIT_INDEX_FILE: options.index },
      input: options.input,
      signal: new AbortController().signal,
      timeoutMs: TIMEOUT_MS,
      onOutput: (text, stream) => (printed[stream] += text),
    });
    if (printed.stderr.includes(HELD_BACK))
      throw new UserError('worktree.helperHeldBack', { rule: ruleToFree(GIT_PROGRAM) }, 'settings');
    if (code === 0 || code === options.alsoAccept) return printed.stdout.replace(/\n$/, '');

    const detail = clip((printed.stderr || printed.stdout).trim(), MAX_ERROR);
    throw new UserError('worktree.gitFailed', { name: args[0] ?? '', detail });
  };

  return {
    folder,
    run,
    ask: (...args) => run(...args).catch(() => undefined),
    list: async (name, ...args) => (await run(name, '-z', ...args)).split('\0').filter(Boolean),
    with: (more) => gitWith(launch, { ...options, ...more }),
  };
}

/** Where git keeps one of its own files, such as `index`, which a worktree may or may not share with its project. */
export async function gitPath(git: Git, name: string): Promise<string> {
  return resolve(git.folder, await git.run('rev-parse', '--git-path', name));
}
