import { z } from 'zod';
import { effortSchema, modelChoiceSchema, modeSchema } from '../config/schema';
import { phraseSchema, problemSchema } from '../errors/user-error';
import { imageSchema } from '../model/protocol';

/** The values that events carry. They are stored, so add optional fields, and never change these. */

export const callOutcomeSchema = z.enum(['ok', 'error', 'denied', 'stopped', 'not-started', 'unknown']);
export type CallOutcome = z.infer<typeof callOutcomeSchema>;

/** The real run of the command that verified a todo. `seq` is that of its result. */
const evidenceSchema = z.object({
  command: z.string(),
  seq: z.int(),
  step: z.int(),
  call: z.string(),
  outcome: callOutcomeSchema,
  exitCode: z.int().optional(),
  /** The status of a stage that failed in a pipeline that ended well. */
  pipeCode: z.int().optional(),
  /** Set where the line ends well whatever the check does, as with `|| true`. */
  isMasked: z.boolean().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const todoSchema = z.object({
  content: z.string().trim().min(1).max(1000),
  status: z.enum(['pending', 'in_progress', 'completed']),
  evidence: evidenceSchema.optional(),
  /** Set where the model named a check that the log does not have. */
  isCheckMissing: z.boolean().optional(),
});
export type Todo = z.infer<typeof todoSchema>;

export const settingsSchema = z.object({
  title: z.string(),
  /** With no folder, a session works in a scratch workspace of its own. */
  workspace: z.string().nullable(),
  /** The real paths of extra folders, with the same permissions as the workspace. */
  folders: z.array(z.string()),
  mode: modeSchema,
  /** With no model or no effort, a session follows the config. */
  model: modelChoiceSchema.nullable(),
  effort: effortSchema.nullable(),
});
export type SessionSettings = z.infer<typeof settingsSchema>;

export const cardSchema = z.object({
  /** The real tool, also when the model went through `use_tool`. */
  tool: z.string(),
  label: phraseSchema,
  subject: z.string(),
  view: z.enum(['terminal', 'diff', 'file', 'list', 'text', 'plan']),
  /** What the call does, if `view` does not imply it. */
  deed: z.enum(['move', 'delete', 'fetch', 'think']).optional(),
  /** What the model says that the call is for. It is shown beside the subject, and never in its place. */
  purpose: z.string().optional(),
});

/** How a call is shown. Tools describe their own, so that no view knows a tool by name. */
export type Card = z.infer<typeof cardSchema>;

export const turnEndSchema = z.object({
  outcome: z.enum(['answered', 'stopped', 'limit', 'failed', 'interrupted']),
  /** Why it ended, for every outcome but `answered`. */
  problem: problemSchema.optional(),
  /** The answer as JSON text, where the caller gave a schema for it. */
  output: z.string().optional(),
});
export type TurnEnd = z.infer<typeof turnEndSchema>;

export const ratingSchema = z.enum(['up', 'down']).nullable();
export type Rating = z.infer<typeof ratingSchema>;

/** How many tokens each part of a request takes, and how many the model has room for if that is known. */
export const contextUseSchema = z.object({
  window: z.number().optional(),
  system: z.number(),
  tools: z.number(),
  messages: z.number(),
  results: z.number(),
});
export type ContextUse = z.infer<typeof contextUseSchema>;

export const said = { text: z.string(), images: z.array(imageSchema).optional() };

/** With `steers`, it goes to the model at the next step, and does not wait for the turn to end. */
export const queuedSchema = z.object({ id: z.string(), ...said, steers: z.boolean() });
export type QueuedMessage = z.infer<typeof queuedSchema>;

/** Who let a call run. For the user, `reason` is why they were asked. */
export const permitSchema = z.object({
  by: z.enum(['user', 'rule', 'mode', 'hook']),
  mode: modeSchema,
  reason: phraseSchema,
});
export type Permit = z.infer<typeof permitSchema>;

/** How far a running call has got. Without a `total`, `done` only shows that it moves. */
export const progressSchema = z.object({
  done: z.number(),
  total: z.number().optional(),
  message: z.string().optional(),
  /** The message in a form that can be translated, where the words are our own. */
  phrase: phraseSchema.optional(),
  /** A milestone stays in the call's history. Any other report replaces the previous one. */
  isMilestone: z.boolean().optional(),
});
export type Progress = z.infer<typeof progressSchema>;

/** The agents whose sessions can be imported. */
export const OTHER_AGENTS = ['claude', 'codex'] as const;
export type OtherAgent = (typeof OTHER_AGENTS)[number];

/** Ends an import, and tells the next where to go on: after `count` items of the original, which have this `digest`. */
export const importEndSchema = z.object({
  from: z.enum(OTHER_AGENTS),
  /** The original's folder, if it was not there any more. */
  goneFolder: z.string().optional(),
  count: z.int(),
  digest: z.string(),
  /** The calls whose results may still come, each with the other agent's `id`. */
  unanswered: z.array(z.object({ id: z.string(), call: z.string(), step: z.int(), time: z.number() })),
});

/** What a workflow's node keeps for a later turn. */
export const keptSchema = z.object({
  digest: z.string(),
  values: z.record(z.string(), z.unknown()),
  /** A digest of what it waited for. */
  basis: z.string().optional(),
  /** Its tool or type, and a digest of its settings, by which it is found after a rename. */
  kind: z.string().optional(),
  setup: z.string().optional(),
  /** Set if it had no side effect. */
  isRead: z.boolean().optional(),
  /** The files that it may have read, those that it wrote, and from when until when. */
  reads: z.array(z.string()).optional(),
  writes: z.array(z.string()).optional(),
  ran: z.tuple([z.number(), z.number()]).optional(),
});
