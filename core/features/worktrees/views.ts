import { z } from 'zod';
import {
  isBusy,
  isRepository,
  mergeWorktree,
  removeWorktree,
  worktreeStanding,
  type WorktreeServices,
} from './worktrees';
import type { Worktree } from '../../config/projects';
import { command, withServices, type View } from '../../mirror/protocol';
import { liveView, onChange } from '../../session/live-view';

export interface WorktreeRow extends Worktree {
  path: string;
}

const atPath = z.object({ path: z.string() });

/** Every worktree that Cairn has made, also those whose sessions have been deleted. This runs no git. */
function worktreesView({
  projects,
  settings,
}: WorktreeServices): Promise<View<{ worktrees: WorktreeRow[] }>> {
  const read = async (): Promise<{ worktrees: WorktreeRow[] }> => ({
    worktrees: Object.entries(await projects.all()).flatMap(([path, { worktree }]) =>
      worktree ? [{ ...worktree, path }] : [],
    ),
  });
  return liveView(read, (refresh) => onChange([settings], refresh));
}

/** Whether a new session in a folder could have a worktree, and has reason to. The key is the folder's path. */
function repositoryView(
  services: WorktreeServices,
  folder: string,
): Promise<View<{ isRepository: boolean; isBusy: boolean }>> {
  return liveView(
    async () => ({ isRepository: await isRepository(folder), isBusy: await isBusy(services, folder) }),
    (refresh) => onChange([services.turns], refresh),
  );
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function worktreesSurface(services: WorktreeServices) {
  const commands = {
    'worktree.standing': command(atPath, ({ path }) => worktreeStanding(services, path)),

    'worktree.merge': command(atPath.extend({ into: z.string() }), ({ path, into }) =>
      mergeWorktree(services, path, into),
    ),

    'worktree.remove': command(
      atPath.extend({ evenIfUnmerged: z.boolean().optional() }),
      async ({ path, evenIfUnmerged }) => {
        const kept = await removeWorktree(services, path, evenIfUnmerged);
        services.settings.emit('changed');
        return kept;
      },
    ),
  };
  return {
    views: withServices(services, { worktrees: worktreesView, repository: repositoryView }),
    commands,
  };
}
