import type { EventEmitter } from 'node:events';
import type { Feature } from '../../agent/feature';
import type { PlaceSources } from '../../agent/place';
import type { TurnRunner } from '../../agent/turn-runner';
import type { Config, ModelChoice } from '../../config/schema';
import type { SessionStore } from '../../session/session-store';
import type { Clock } from '../clock';

/** What schedules need of the engine. */
export interface ScheduleServices extends PlaceSources {
  clock: Clock;
  features: Feature[];
  sessions: SessionStore;
  turns: TurnRunner;
  settings: EventEmitter<{ changed: [] }>;
  planEvents: EventEmitter<{ changed: [] }>;
  openModel(config: Config, choice: ModelChoice | null): Promise<unknown>;
}
