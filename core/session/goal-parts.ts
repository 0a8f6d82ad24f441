import { z } from 'zod';
import { phraseSchema } from '../errors/user-error';
import { fileDiffSchema } from '../workspace/file-diff';

/** A goal's events, and the values that they carry. They are stored, so add optional fields, and never change these. */

const limits = {
  maxRounds: z.int().min(1).max(1000).describe('How many times the check may fail'),
  maxMinutes: z.number().positive().max(30_000).describe('Of work, without waits for approval'),
  maxCost: z.number().positive().describe('In US dollars'),
  checkMinutes: z.number().positive().max(30_000).describe('For one run of the command'),
};

/** It has either a `command` or `criteria`. */
export const goalSchema = z.object({
  command: z.string().optional().describe('The goal is met when this exits with 0'),
  criteria: z.string().optional().describe("In place of a command. The verdict is a model's opinion"),
  ...limits,
});
export type Goal = z.infer<typeof goalSchema>;

/** A goal as somebody asks for it. A limit that is left out has its default. */
export const goalRequestSchema = goalSchema.partial().strict();
export type GoalRequest = z.infer<typeof goalRequestSchema>;

export const findingSchema = z.object({ criterion: z.string(), isMet: z.boolean(), evidence: z.string() });

/** One run of the check, with the address of its call. */
export const roundSchema = z.object({
  step: z.int(),
  call: z.string(),
  passed: z.boolean(),
  exitCode: z.int().optional(),
  durationMs: z.number(),
  /** Why the check gave no verdict on the work, as after a denial or a timeout. */
  obstacle: phraseSchema.optional(),
  /** What the reviewing model thinks of each criterion. */
  findings: z.array(findingSchema).optional(),
  /** Digests of the failure, and of the folder after the check. */
  failure: z.string().optional(),
  files: z.string().optional(),
  /** Set if no file had changed since the round before, and it failed in the same way. */
  isIdle: z.boolean().optional(),
});
export type Round = z.infer<typeof roundSchema>;

const testChangeSchema = z.object({
  /** From the session's folder, with `/` between its parts. */
  path: z.string(),
  /** `input` is any other file that the command names. */
  role: z.enum(['test', 'config', 'script', 'input']),
  change: z.enum(['changed', 'deleted', 'moved', 'added']),
  to: z.string().optional(),
  /** Unset for a test that is only new, unless it can keep others from running. */
  isAlarming: z.boolean(),
  diff: fileDiffSchema.optional(),
});
export type TestChange = z.infer<typeof testChangeSchema>;

export const testChangesSchema = z.object({
  changes: z.array(testChangeSchema),
  /** How many more there are than are listed. */
  omitted: z.int(),
  /** Set if not every file could be compared, so that a change may have been missed. */
  isPartial: z.boolean(),
});
export type TestChanges = z.infer<typeof testChangesSchema>;

const ofGoal = { turn: z.int(), id: z.string() };

export const goalEvents = [
  /** The user has set a goal for work in `folder`, in or after `turn`. It replaces any other. */
  z.object({ type: z.literal('goal.set'), ...ofGoal, goal: goalSchema, folder: z.string().nullable() }),
  z.object({ type: z.literal('goal.checked'), ...ofGoal, round: roundSchema }),
  /** How the tests and the check's script now differ from when the goal was set. */
  z.object({ type: z.literal('goal.compared'), ...ofGoal, ...testChangesSchema.shape }),
  /** It has stopped unmet. The next turn resumes it, with as much of each limit again. */
  z.object({ type: z.literal('goal.paused'), ...ofGoal, reason: phraseSchema }),
  z.object({ type: z.literal('goal.resumed'), ...ofGoal }),
  /** It belongs to no turn, so that no rewind brings the goal back. */
  z.object({ type: z.literal('goal.cleared'), id: z.string() }),
] as const;
