import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { ROOT } from '../../scripts/commands.js';
import { runInProcess } from './cli-in-process';
import { startModelServer, type ModelServerOptions } from './model-server';
import { makeScratch, writeFiles } from './scratch';

const CLI = join(ROOT, 'out', 'cli', 'cairn.js');

interface Setup extends ModelServerOptions {
  files?: Record<string, string | Uint8Array>;
  /** The text of the user's config file. */
  config?: string;
  /** Leaves out the variables that point Cairn at the scripted server. */
  isBare?: boolean;
  /** An installed `cairn`, to run in place of the checkout's. */
  program?: string;
}

interface Launch {
  /** What is piped in. With `null`, the pipe stays open. */
  stdin?: string | Uint8Array | null;
  env?: Record<string, string>;
  cwd?: string;
  /** A shell script that starts the command as `"$@"`. */
  shell?: string;
  /** Runs in a pseudo-terminal, whose whole screen then arrives as stdout. */
  inTerminal?: boolean;
}

export function until<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: 20_000, interval: 20 });
}

/** Starts a process that ends with the test at the latest. */
export function startProcess(program: string, args: string[], options: object) {
  const child = spawn(program, args, options);
  const seen = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (seen.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (seen.stderr += text));

  // A process may end without reading all that it was given.
  child.stdin.on('error', () => {});

  const ended = once(child, 'close').then(([code]) => ({ code, ...seen }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });

  let answered = 0;
  const reply = async (question: string, keys: string) => {
    await until(() => expect(seen.stdout.slice(answered)).toContain(question));
    answered = seen.stdout.length;
    child.stdin.write(keys);
  };
  return { child, seen, ended, reply };
}

/** The built command line on a scratch home and project, talking to the scripted server. */
export async function setUpCli({ files, config, isBare, program, ...script }: Setup = {}) {
  if (!existsSync(CLI)) throw new Error('The command line is not built. Run "npm run build".');

  const scratch = makeScratch(files);
  if (config) writeFiles(scratch.home, { 'config.yaml': config });
  const server = await startModelServer(script);

  onTestFinished(async () => {
    await server.close();
    scratch.remove();
    expect(server.refusals).toEqual([]);
  });

  const usualEnv = { ...scratch.env, LC_MESSAGES: '', ...(isBare ? {} : server.env()) };
  const start = (args: string[], launch: Launch = {}) => {
    const { inTerminal, shell, cwd = scratch.project, stdin = inTerminal ? null : '' } = launch;
    const env = { ...usualEnv, ...launch.env };

    let command = program ? [program, ...args] : [process.execPath, CLI, ...args];
    if (shell) command = ['sh', '-c', shell, 'sh', ...command];
    if (inTerminal) command = ['script', '-qefc', `exec ${command.map(quoted).join(' ')}`, '/dev/null'];

    const started = startProcess(command[0], command.slice(1), { cwd, env });
    if (stdin !== null) started.child.stdin.end(stdin);
    return started;
  };
  const cairn = (args: string[], launch?: Launch) => start(args, launch).ended;
  const quickly = (args: string[], { cwd = scratch.project, env }: Pick<Launch, 'cwd' | 'env'> = {}) =>
    runInProcess(args, cwd, { ...usualEnv, ...env });

  return {
    ...scratch,
    server,
    start,
    cairn,
    /** As `cairn`, in the test's own process, for a step that is not about the process. */
    quickly,
    sessions: async () => JSON.parse((await quickly(['sessions', 'list', '--json'])).stdout),
    logPath: (id: string) => join(scratch.home, 'sessions', id, 'log.jsonl'),
    has: (name: string) => existsSync(join(scratch.project, name)),
    read: (name: string) => readFileSync(join(scratch.project, name), 'utf8'),
    /** The paths, from the home, of the files there that hold this text. */
    filesHolding: (text: string) =>
      readdirSync(scratch.home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((path) => readFileSync(path, 'utf8').includes(text))
        .map((path) => path.slice(scratch.home.length + 1)),
  };
}

function quoted(word: string) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

export function jsonLines(stdout: string) {
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export function callBash(command: string) {
  return { calls: [{ name: 'bash', args: { command } }] };
}

export function callWrite(file_path: string, content = 'new\n') {
  return { calls: [{ name: 'write_file', args: { file_path, content } }] };
}

export { freePort } from './free-port';
