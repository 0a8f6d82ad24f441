import { mkdir, rm, writeFile } from 'node:fs/promises';
import { errorText } from '../../errors/user-error';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../files/private-modes';
import { runChild, type ChildExit, type ChildOptions } from '../../workspace/child-process';
import type { Confine, Launch } from '../../sandbox/sandbox';
import { withoutSandboxVariables } from '../../sandbox/variables';
import type { Shell } from '../../workspace/shell';
import { scriptFor, type ScriptParts } from './script';
import { readChanges, type ShellChanges } from './snapshot';

export interface CommandOptions extends ScriptParts, Omit<ChildOptions, 'input'> {
  shell: Shell;
  outputFolder: string;
  confine?: Confine;
  /** Called once the sandbox, if there is one, is ready and the program starts. */
  onLaunch?: () => void;
  /** Runs in place of the shell, and so with none of its variables. */
  direct?: Pick<Launch, 'program' | 'args' | 'cwd'>;
}

export interface CommandEnd extends ChildExit {
  changes?: ShellChanges;
  /** Set if it ran in the sandbox. */
  sandbox?: { refusedHosts: string[]; setAside: string[]; heldByGit?: string };
}

/** The sandbox could not be set up, so the command did not run. */
export class SandboxFailure extends Error {}

/** Runs one command line. `exchangeFolder` is made for it alone, and removed afterwards. */
export async function runCommand(options: CommandOptions): Promise<CommandEnd> {
  const { exchangeFolder, outputFolder } = options;
  for (const folder of [exchangeFolder, outputFolder])
    await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });

  try {
    const end = await runLaunch(options);
    return { ...end, changes: await readChanges(exchangeFolder) };
  } finally {
    // What a command has made impossible to remove must not cost its result.
    await rm(exchangeFolder, { recursive: true, force: true }).catch(() => {});
  }
}

async function shellLaunch(options: CommandOptions): Promise<Launch> {
  const { shell, cwd, confine } = options;

  // A TMPDIR or a proxy that the session carries would lead nowhere in the sandbox.
  const variables = confine ? withoutSandboxVariables(options.variables) : options.variables;
  const script = scriptFor(shell, { ...options, variables });
  await writeFile(script.path, script.text, { flag: 'wx', mode: PRIVATE_FILE });

  return { program: shell.program, args: script.args, cwd, env: { ...options.env, ...script.env } };
}

async function runLaunch(options: CommandOptions): Promise<CommandEnd> {
  const { direct, env, confine, exchangeFolder, outputFolder, signal, timeoutMs, onOutput } = options;

  const plain = direct ? { ...direct, env } : await shellLaunch(options);
  const confined = await confine?.(plain, { writable: [exchangeFolder], readable: [outputFolder] }).catch(
    (cause: unknown) => {
      throw new SandboxFailure(errorText(cause), { cause });
    },
  );
  const { program, args, ...settings } = confined ?? plain;

  options.onLaunch?.();

  let exit: ChildExit;
  let refusedHosts: string[] | undefined;
  try {
    exit = await runChild(program, args, {
      cwd: settings.cwd,
      env: settings.env,
      signal,
      timeoutMs,
      onOutput,
    });
  } finally {
    refusedHosts = await confined?.release();
  }
  const { setAside = [], heldByGit } = confined ?? {};
  return { ...exit, sandbox: refusedHosts && { refusedHosts, setAside, heldByGit } };
}
