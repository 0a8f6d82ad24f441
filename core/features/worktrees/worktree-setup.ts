import { phrase } from '../../../resources/translations';
import type { Environment } from '../../config/home';
import { isInside } from '../../files/real-path';
import { hideKeys } from '../../model/providers';
import { childEnvironment } from '../../workspace/child-environment';
import { runChild } from '../../workspace/child-process';
import { findShell } from '../../workspace/shell';
import { notify, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import type { worktreesSurface } from './views';
import type { WorktreeServices } from './worktrees';

const TIMEOUT_MINUTES = 15;

/** The end of the output, where a failure says why. */
const KEPT_OUTPUT = 4000;
const SHOWN_OUTPUT = 600;

/**
 * Runs `worktree.setup` in a new worktree. It is not sandboxed, so it runs before the first step or never:
 * later, the scripts that it calls could be the model's.
 */
export function worktrees(
  services: WorktreeServices,
): Feature & { surface(): Promise<ReturnType<typeof worktreesSurface>> } {
  const { home, projects, env } = services;

  return {
    stage: 'setUp',
    surface: async () => (await import('./views')).worktreesSurface(services),

    async beforeStep(turn, taken) {
      const worktree =
        taken === 0 && isInside(home, turn.workspace) ? await projects.worktreeAt(turn.workspace) : undefined;
      if (!worktree || worktree.isSetUp) return undefined;

      const command = turn.config.worktree.setup;
      if (command) await setUp(turn, command, { ...env, CAIRN_PROJECT: worktree.project });
      await projects.setWorktree(turn.workspace, { ...worktree, isSetUp: true });
      return undefined;
    },
  };
}

async function setUp(turn: Turn, command: string, env: Environment): Promise<void> {
  const { workspace, keys, signal } = turn;
  const { program, args } = findShell(env);
  let printed = '';

  notify(turn, 'info', phrase('worktree.settingUp', { command }));
  const exit = await runChild(program, [...args, command], {
    cwd: workspace,
    env: childEnvironment(env, keys),
    signal,
    timeoutMs: TIMEOUT_MINUTES * 60_000,
    onOutput: (text) => (printed = (printed + text).slice(-KEPT_OUTPUT)),
  });
  signal.throwIfAborted();
  if (exit.code === 0) return;

  const output = hideKeys(printed, keys).trim().slice(-SHOWN_OUTPUT).toWellFormed();
  const message = exit.timedOut
    ? phrase('worktree.setupTimedOut', { command, count: TIMEOUT_MINUTES, output })
    : phrase('worktree.setupFailed', { command, code: exit.code ?? exit.signal ?? '', output });

  notify(turn, 'warning', message);
  turn.session.log.append({
    type: 'context.note',
    turn: turn.number,
    topic: 'worktree',
    text: `This folder is a new git worktree, and its set-up command failed: ${command}\n${output}`,
  });
}
