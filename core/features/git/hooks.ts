import { join, resolve } from 'node:path';
import { phrase } from '../../../resources/translations';
import { withSandboxHint } from '../../agent/programs/placement';
import type { Program } from '../../agent/programs/program';
import { userHomeOf } from '../../config/home';
import { UserError } from '../../errors/user-error';
import { foldersOfGit, readPlainFile } from '../../sandbox/git-layout';
import { firstProgram } from '../../workspace/find-program';
import { TIMEOUT_MINUTES, type Action } from './action';
import { valueIn } from './repository';

const KEPT_OUTPUT = 20_000;

/** The hook as Git LFS installs it. It takes no code from the folder, and a push without it would lack the large files. */
const LFS_HOOK =
  /^#!\/bin\/sh\ncommand -v git-lfs >\/dev\/null 2>&1 \|\| \{ (echo|printf) >&2 ("[^"`$]*" ?)+; exit 2; \}\ngit lfs [a-z-]+ "\$@"\n?$/;

interface HookCall {
  args?: string[];
  input?: string;
  index?: string;
  /** Cairn's own folders that it must reach in the sandbox. */
  readable?: string[];
  writable?: string[];
}

/**
 * Runs one of git's hooks as git would, if the repository has it. A hook can run any of the folder's code, so it goes
 * where the program gate puts every other: into the sandbox, once the agent has changed the folder without asking.
 */
export async function runHook(action: Action, name: string, call: HookCall = {}): Promise<void> {
  const { repository, gitSettings, services, signal } = action;
  const { args = [], input, index, readable, writable } = call;
  const chosen = valueIn(gitSettings, 'core.hookspath')?.replace(/^~(?=\/)/, () => userHomeOf(services.env));
  const folder = chosen ?? join((await foldersOfGit(join(repository.top, '.git'))).commonDir, 'hooks');
  const path = await firstProgram([resolve(repository.top, folder, name)]);
  if (!path) return;

  // Only a shell reads a script's first line on Windows.
  const start =
    process.platform === 'win32'
      ? { program: services.shells.shell.program, args: ['-c', 'exec "$0" "$@"', path, ...args] }
      : { program: path, args };
  const launch = { ...start, cwd: repository.top, env: { ...action.launch.env, GIT_INDEX_FILE: index } };
  const program: Program = {
    id: 'git:hooks',
    line: path,
    launch,
    words: [path],
    readable,
    writable,
    harmless: async (_, named) =>
      named.length === 0 && LFS_HOOK.test(String(await readPlainFile(path))) ? launch : undefined,
  };

  const placement = await action.place(program);
  if (placement.where === 'unapproved') throw new UserError('git.hookRefused', { name });

  let printed = '';
  const outdated = new AbortController();
  const { code } = await services.programs.run(
    placement,
    {
      input,
      signal: AbortSignal.any([signal, outdated.signal]),
      timeoutMs: TIMEOUT_MINUTES * 60_000,
      onOutput: (text) => (printed = (printed + text).slice(-KEPT_OUTPUT)),
    },
    () => outdated.abort(),
  );
  signal.throwIfAborted();
  if (code === 0) return;

  const message = withSandboxHint(
    phrase('git.hookFailed', { name, output: action.plain(printed) }),
    placement,
  );
  throw UserError.of({ message, remedy: 'retry' });
}
