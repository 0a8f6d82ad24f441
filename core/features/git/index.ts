import { EventEmitter } from 'node:events';
import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import { perTurn } from '../../agent/turn';
import { gitBranchAt } from '../../config/git-helpers';
import { UserError } from '../../errors/user-error';
import type { SideRequests } from '../memory';
import type { GitServices, gitSurface } from './views';

export type { GitScope } from './changes';
export type { GitChanges, GitFile } from './live';
export type { PullRequest } from './pull-request';

/** The user's own git: the branch, commits, pushes and pull requests. The agent only hears of them. */
export function git(
  services: Services,
  side: SideRequests,
): Feature & { surface(): Promise<ReturnType<typeof gitSurface>> } {
  const own: Omit<GitServices, keyof Services> = {
    side,
    acted: new EventEmitter<{ changed: [] }>().setMaxListeners(0),
    running: new Map(),
  };
  // Within a turn, a change of branch is the agent's own.
  const branchOf = perTurn(async ({ folder }) => (folder ? gitBranchAt(folder) : undefined));

  return {
    surface: async () => (await import('./views')).gitSurface({ ...services, ...own }),

    /** This also covers a switch in a terminal, or in another session. */
    async notes(turn): Promise<Record<string, string>> {
      const branch = await branchOf(turn);
      return branch ? { branch: `Git has checked out: ${branch}` } : {};
    },

    async close() {
      const running = [...own.running.values()];
      for (const { stop } of running) stop.abort(new UserError('error.closing'));
      await Promise.allSettled(running.map(({ done }) => done));
    },
  };
}
