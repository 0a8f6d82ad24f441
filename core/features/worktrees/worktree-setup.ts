import { phrase } from '../../../resources/translations';
import { wordsIn } from '../../agent/programs/program';
import { refusalOf, withSandboxHint } from '../../agent/programs/placement';
import { isInside } from '../../files/real-path';
import { hideKeys } from '../../model/providers';
import { childEnvironment } from '../../workspace/child-environment';
import { findShell } from '../../workspace/shell';
import { notify, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import type { worktreesSurface } from './views';
import type { WorktreeServices } from './worktrees';

const TIMEOUT_MINUTES = 15;

/** The end of the output, where a failure says why. */
const KEPT_OUTPUT = 4000;
const SHOWN_OUTPUT = 600;

/** Runs `worktree.setup` in a new worktree: before the first step, or never. */
export function worktrees(
  services: WorktreeServices,
): Feature & { surface(): Promise<ReturnType<typeof worktreesSurface>> } {
  const { home, projects } = services;

  return {
    stage: 'setUp',
    surface: async () => (await import('./views')).worktreesSurface(services),

    async beforeStep(turn, taken) {
      const worktree =
        taken === 0 && isInside(home, turn.workspace) ? await projects.worktreeAt(turn.workspace) : undefined;
      if (!worktree || worktree.isSetUp) return undefined;

      const command = turn.config.worktree.setup;
      if (command) await setUp(turn, command, worktree.project, services);
      await projects.setWorktree(turn.workspace, { ...worktree, isSetUp: true });
      return undefined;
    },
  };
}

async function setUp(
  turn: Turn,
  command: string,
  project: string,
  services: WorktreeServices,
): Promise<void> {
  const { workspace: cwd, keys, signal } = turn;
  const { programs } = services;
  const shell = findShell(services.env);
  const env = { ...childEnvironment(services.env, keys), CAIRN_PROJECT: project };
  const launch = { program: shell.program, args: [...shell.args, command], cwd, env };

  const wanted = {
    id: 'worktree:setup',
    line: hideKeys(command, keys),
    launch,
    words: wordsIn(command, env),
  };
  const placement = await programs.place(wanted, { settings: turn, signal, isBeforeCalls: true });
  if (placement.where === 'unapproved') return notify(turn, 'warning', refusalOf(wanted).problem.message);

  notify(turn, 'info', phrase('worktree.settingUp', { command }));
  let printed = '';
  const exit = await programs.run(placement, {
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

  notify(turn, 'warning', withSandboxHint(message, placement));
  turn.session.log.append({
    type: 'context.note',
    turn: turn.number,
    topic: 'worktree',
    text: `This folder is a new git worktree, and its set-up command failed: ${command}\n${output}`,
  });
}
