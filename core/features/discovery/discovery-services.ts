import type { Services } from '../../agent/services';
import type { WorktreeServices } from '../worktrees';

export type DiscoveryServices = WorktreeServices &
  Pick<Services, 'clock' | 'settings' | 'planEvents' | 'openModel'>;

/** How long the user has not touched the computer, in a host that can tell. */
export type UserIdleMs = () => number;
