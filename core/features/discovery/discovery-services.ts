import type { EventEmitter } from 'node:events';
import type { WorktreeServices } from '../worktrees';
import type { Config, ModelChoice } from '../../config/schema';
import type { Clock } from '../automation';

/** What discovery needs of the engine. */
export interface DiscoveryServices extends WorktreeServices {
  clock: Clock;
  settings: EventEmitter<{ changed: [] }>;
  planEvents: EventEmitter<{ changed: [] }>;
  openModel(config: Config, choice: ModelChoice | null): Promise<unknown>;
}

/** How long the user has not touched the computer, in a host that can tell. */
export type UserIdleMs = () => number;
