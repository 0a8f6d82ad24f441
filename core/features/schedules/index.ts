export type { ScheduleBook } from './schedule-book';
export { type Draft, type Run, type ScheduleEntry, type Timing, entrySchema } from './schedule';
export { Schedules } from './schedules';
export { wallText } from './wall-time';
