import type { Services } from '../agent/services';
import type { MemoryStore } from '../features/memory';
import type { Schedules } from '../features/schedules';
import type { UserTerminals } from '../features/terminal';

/** For the few queries and slash commands that also report on a feature. */
export type ViewServices = Services & {
  memories: MemoryStore;
  schedules: Schedules;
  terminals: UserTerminals;
};
