import type { Services } from '../agent/services';
import type { Comparisons } from '../features/compare';
import type { MemoryStore } from '../features/memory';
import type { Schedules } from '../features/schedules';
import type { UserTerminals } from '../features/terminal';

/** For the few queries and slash commands that also report on a feature. */
export type ViewServices = Services & {
  comparisons: Comparisons;
  memories: MemoryStore;
  schedules: Schedules;
  terminals: UserTerminals;
};
