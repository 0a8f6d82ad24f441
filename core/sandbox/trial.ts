import { randomUUID } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { phrase, type Phrase } from '../../resources/translations';
import { errorText, UserError } from '../errors/user-error';
import { runChild } from '../workspace/child-process';
import type { Launcher } from './launcher';
import type { Confinement, SandboxStatus } from './sandbox';

const TIMEOUT_MS = 10_000;

/** Writes in its folder, then tries to in one that it may only read. */
const SCRIPT = 'echo > written && { (echo > "$1/written") 2>/dev/null; true; }';

/** How bubblewrap and nsenter say that the kernel, AppArmor or a container refused them. */
const NAMESPACE_REFUSAL = /namespace|uid map|RTM_NEWADDR|Operation not permitted/i;

/** Runs one command through the whole arrangement, and looks at what it managed. */
export async function trySandbox(start: () => Promise<Launcher>): Promise<SandboxStatus> {
  try {
    await runTrial(await start());
    return { isAvailable: true };
  } catch (error) {
    return { isAvailable: false, reason: reasonFor(error) };
  }
}

async function runTrial(launcher: Launcher): Promise<void> {
  const folder = await launcher.makeFolder();
  const [workspace, outside] = [join(folder, 'inside'), join(folder, 'outside')];
  await Promise.all([mkdir(workspace), mkdir(outside)]);

  const confinement: Confinement = {
    sessionId: randomUUID(),
    workspace,
    home: join(folder, 'home'),
    project: workspace,
    fingerprint: '',
    isHidden: () => false,
    mayBeHidden: () => false,
    isInstalled: () => false,
    suspects: { fingerprint: '', in: () => () => false },
    isProtected: () => false,
    isControl: () => false,
    allowsHost: async () => false,
  };
  const launch = { program: '/bin/sh', args: ['-c', SCRIPT, 'sh', outside], cwd: workspace, env: {} };
  const confined = await launcher.confine(confinement, launch, { readable: [outside] });

  let output = '';
  const { code } = await runChild(confined.program, confined.args, {
    cwd: confined.cwd,
    env: confined.env,
    signal: new AbortController().signal,
    timeoutMs: TIMEOUT_MS,
    onOutput: (text) => (output += text),
  }).finally(() => confined.release());

  if ((await readdir(outside)).length > 0) throw new UserError('sandbox.leaks');
  if (code !== 0 || (await readdir(workspace)).length === 0) {
    throw new Error(output.trim() || 'a trial command did not finish');
  }
}

function reasonFor(error: unknown): Phrase {
  if (error instanceof UserError) return error.problem.message;

  const detail = errorText(error);
  return phrase(NAMESPACE_REFUSAL.test(detail) ? 'sandbox.noNamespaces' : 'sandbox.failed', { detail });
}
