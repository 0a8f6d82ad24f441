import type { EventEmitter } from 'node:events';
import type { Config, ModelChoice } from '../../config/schema';
import type { Clock } from '../automation';
import type { WorkflowServices } from '../workflows';

/** What schedules need of the engine. */
export interface ScheduleServices extends WorkflowServices {
  clock: Clock;
  settings: EventEmitter<{ changed: [] }>;
  planEvents: EventEmitter<{ changed: [] }>;
  openModel(config: Config, choice: ModelChoice | null): Promise<unknown>;
}
