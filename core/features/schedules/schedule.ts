import { z } from 'zod';
import { modelChoiceSchema, modeSchema } from '../../config/schema';
import { phraseSchema } from '../../errors/user-error';
import { goalRequestSchema } from '../../session/goal-parts';
import { clip, oneLine } from '../../workspace/bounded-text';

const NAME_LENGTH = 60;

const moment = z.iso.datetime();

/** A time as somebody asks for it: exactly one of `in`, `at` and `cron`. */
export const timingSchema = z.object({
  in: z.string().optional().describe('Once, after a delay such as 90s, 10m, 2h or 1d'),
  at: z.string().optional().describe('Once, at an ISO time such as 2030-05-01T09:00, or at the next HH:MM'),
  cron: z.string().optional().describe('Again and again, by a cron line such as "0 9 * * 1-5"'),
  timeZone: z.string().optional().describe("An IANA name, such as Asia/Shanghai. By default, the computer's"),
});
export type Timing = z.infer<typeof timingSchema>;

/** A schedule as somebody asks for it: a timing, and either `prompt` or `workflow`. */
export const draftSchema = timingSchema.extend({
  title: z.string().optional().describe('By default, the start of the prompt'),
  prompt: z
    .string()
    .optional()
    .describe('The first message of each run, which knows nothing of earlier ones'),
  workflow: z.string().optional().describe('The name of a workflow, in place of a prompt'),
  inputs: z.record(z.string(), z.unknown()).optional().describe("The workflow's inputs"),
  goal: goalRequestSchema.nullable().optional().describe('For each run of a prompt. `null` takes it away'),
  folder: z.string().nullable().optional(),
  mode: modeSchema.optional(),
  model: modelChoiceSchema.nullable().optional(),
});
export type Draft = z.infer<typeof draftSchema>;

/** A delay is stored as the time at which it ends. */
const whenSchema = z.union([
  z.object({ at: moment, timeZone: z.string() }),
  z.object({ cron: z.string(), timeZone: z.string() }),
]);
export type When = z.infer<typeof whenSchema>;

const actionSchema = z.union([
  z.object({ prompt: z.string() }),
  z.object({ workflow: z.string(), inputs: z.record(z.string(), z.unknown()) }),
]);
export type Action = z.infer<typeof actionSchema>;

const runSchema = z.object({
  id: z.string(),
  startedAt: moment,
  /** A run that somebody started by hand has none. */
  dueAt: moment.optional(),
  status: z.enum(['running', 'finished', 'failed', 'stopped', 'interrupted', 'skipped']),
  /** One that never began has none. */
  session: z.string().optional(),
  problem: phraseSchema.optional(),
  /** How many of its calls were denied, if any. A run can finish without having done its work. */
  denied: z.int().optional(),
});
export type Run = z.infer<typeof runSchema>;

export const scheduleSchema = z.object({
  /** It names a lock file, so nothing else may pass for one. */
  id: z.string().regex(/^[\da-f]{8}$/),
  /** Empty unless somebody has given one. */
  title: z.string(),
  when: whenSchema,
  action: actionSchema,
  goal: goalRequestSchema.strip().optional(),
  folder: z.string().nullable(),
  mode: modeSchema,
  model: modelChoiceSchema.nullable(),
  isPaused: z.boolean(),
  /** `null` once it has nothing more to do. Moving this on is what claims a run. */
  nextAt: moment.nullable(),
  /** What the clock said when `nextAt` was worked out, by which a clock that has been set back is noticed. */
  plannedAt: moment,
  /** Why a host has left a run that is due. */
  waitsFor: phraseSchema.optional(),
  /** Newest first. */
  history: z.array(runSchema),
});
export type Schedule = z.infer<typeof scheduleSchema>;

/** What a draft comes to, once it has been checked. */
export type Plan = Pick<Schedule, 'title' | 'when' | 'action' | 'goal' | 'folder' | 'mode' | 'model'>;

const wordsSchema = z.object({ en: z.string(), zh: z.string() });
export type Words = z.infer<typeof wordsSchema>;

/** A schedule as it is listed. */
export const entrySchema = scheduleSchema
  .omit({ plannedAt: true, nextAt: true })
  .extend({ name: z.string(), words: wordsSchema, nextRuns: z.array(moment) });
export type ScheduleEntry = z.infer<typeof entrySchema>;

/** What it is called: its title, or else the start of what it does. */
export function nameOf({ title, action }: Plan): string {
  return title || clip(oneLine('prompt' in action ? action.prompt : action.workflow), NAME_LENGTH);
}

export function isoOf(time: number): string {
  return new Date(time).toISOString();
}
