import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { confinementOf } from '../../../core/permissions/confinement';
import { matchesHost } from '../../../core/permissions/rules';
import { runChild } from '../../../core/workspace/child-process';
import { Sandbox, type Confine, type Confinement } from '../../../core/sandbox/sandbox';
import { makeScratch } from '../../support/scratch';

interface RunOptions {
  workspace?: string;
  /** The hosts that the policy allows. */
  allowed?: string[];
  folders?: Parameters<Confine>[1];
  sessionId?: string;
  input?: string;
  signal?: AbortSignal;
}

/** A sandbox around a scratch project, with a scratch home, in which every name leads to loopback. */
export function makeBox(files: Record<string, string> = {}, variables = {}, address = '127.0.0.1') {
  const scratch = makeScratch(files);
  const user = join(scratch.root, 'user');
  for (const folder of [user, scratch.home]) mkdirSync(folder);

  const env = { PATH: process.env.PATH, HOME: user, ...variables };
  const sandbox = new Sandbox(env, { resolve: async () => (address ? [address] : []) });
  onTestFinished(() => sandbox.close().finally(scratch.remove));

  const toolchains = [{ path: join(user, '.gitconfig'), real: join(user, '.gitconfig') }];
  const confinementFor = ({
    workspace = scratch.project,
    allowed = [],
    sessionId = 'one',
  }: RunOptions): Confinement => ({
    ...confinementOf({
      allow: [],
      ask: [],
      deny: [],
      network: [],
      notSecret: [],
      links: [],
      folders: [],
      readable: [],
      gitHelpers: [],
      mode: 'auto',
      isSandboxed: true,
      keepsHistory: true,
      workspace,
      project: workspace,
      home: scratch.home,
      userHome: user,
      toolchains,
    }),
    sessionId,
    opensRepository: () => true,
    allowsHost: async (host) => allowed.some((pattern) => matchesHost(pattern, host)),
  });

  const run = async (script: string, options: RunOptions = {}) => {
    const { workspace = scratch.project, folders = {} } = options;
    const launch = { program: 'bash', args: ['-c', script], cwd: workspace, env };
    const confined = await sandbox.confine(confinementFor(options), launch, folders);

    let output = '';
    const { code } = await runChild(confined.program, confined.args, {
      ...confined,
      input: options.input,
      signal: options.signal ?? new AbortController().signal,
      timeoutMs: 25_000,
      onOutput: (text) => (output += text),
    });
    return { code, output, refused: await confined.release() };
  };

  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: scratch.project, env, encoding: 'utf8' });
  const startRepository = () => {
    git('config', '--global', 'user.name', 'Tester');
    git('config', '--global', 'user.email', 'tester@example.test');
    git('init', '-q', '-b', 'main');
    git('add', '-A');
    git('commit', '-qm', 'First');
  };
  return { ...scratch, env, user, sandbox, confinementFor, run, git, startRepository };
}

export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, port: (server.address() as { port: number }).port };
}
