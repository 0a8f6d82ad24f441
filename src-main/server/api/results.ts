import { z } from 'zod';
import { formSchema } from '../../../core/agent/question-form';
import { MODES, modelChoiceSchema, PROTOCOLS } from '../../../core/config/schema';
import { phraseSchema, problemSchema } from '../../../core/errors/user-error';
import { goalReportSchema } from '../../../core/features/goals';
import { toolSpecSchema } from '../../../core/model/protocol';
import { usageSchema } from '../../../core/model/usage';
import { goalRequestSchema } from '../../../core/session/goal-parts';
import { cardSchema, queuedSchema, todoSchema, turnEndSchema } from '../../../core/session/event-parts';
import { attemptChangesSchema } from '../../../core/session/compare-parts';
import { fileDiffSchema } from '../../../core/workspace/file-diff';

/** What the API promises of each result. The compiler holds the commands to these, and they may give more. */

export const created = z.object({ id: z.string() });

export const sessionEntry = created.extend({
  title: z.string(),
  workspace: z.string().nullable(),
  updatedAt: z.iso.datetime(),
  status: z.enum(['idle', 'running', 'waiting', 'paused', 'failed']),
});

export const session = sessionEntry.extend({
  mode: z.enum(MODES),
  model: modelChoiceSchema.nullable(),
  turn: z.int(),
  seq: z.int().describe('The number of its latest event'),
  ended: turnEndSchema.nullable().describe('How the latest turn ended'),
  answer: z.string().nullable().describe("The latest turn's, once it is answered"),
  spend: z.object({ requests: z.int(), usage: usageSchema, cost: z.number(), unpriced: z.int() }),
  todos: z.array(todoSchema),
  queue: z.array(queuedSchema),
  goal: goalReportSchema.nullable().describe('Its latest goal'),
});

export const delivery = z.union([
  z.object({ turn: z.int().describe('The turn that the message started') }),
  z.object({ queued: z.string().describe('Its id, which the event that takes it from the queue repeats') }),
]);

const files = z.object({ count: z.int(), names: z.array(z.string()) });
export const rewound = z.object({ kept: files, failed: files });

export const comparison = z.object({
  attempts: z.array(
    z.object({
      session: z.string(),
      provider: z.string(),
      model: z.string(),
      status: z.string(),
      answer: z.string(),
      steps: z.int(),
      durationMs: z.number(),
      spend: z.object({ cost: z.number(), unpriced: z.int() }),
      check: z.object({ isPassed: z.boolean(), exitCode: z.int().optional(), output: z.string() }).nullable(),
      changes: attemptChangesSchema.nullable(),
    }),
  ),
});

export const kept = z.discriminatedUnion('outcome', [
  z.object({
    outcome: z.literal('kept'),
    fileCount: z.int(),
    merged: z.array(z.string()),
    notBrought: attemptChangesSchema.shape.notBrought,
  }),
  z.object({ outcome: z.literal('conflict'), files: z.array(z.string()) }),
]);

const shownCall = z.object({
  card: cardSchema,
  detail: z.string().describe('The whole command, the real paths, or else the arguments'),
  reason: phraseSchema,
  diff: fileDiffSchema.nullable(),
});

export const approval = created.extend({
  sessionId: z.string(),
  subagent: z.string().optional(),
  ...shownCall.shape,
  edits: z.array(shownCall).optional().describe("A step's edits, where one answer settles several"),
  rules: z.array(z.string()).describe('Rules that would cover this call from now on'),
  folderMode: z
    .enum(['edits', 'auto'])
    .optional()
    .describe('The mode that the answer work-in-folder chooses'),
  expiresAt: z.number().optional().describe('When it is denied unanswered, in milliseconds since 1970'),
});

export const question = created.extend({
  sessionId: z.string(),
  text: z.string(),
  options: z.array(z.string()),
  allowsSeveral: z.boolean(),
  form: formSchema.optional(),
});

export const config = z.object({
  path: z.string(),
  problem: problemSchema.nullable().describe('Why the config cannot be read. The rest is then defaults'),
  model: z.string().nullable(),
  mode: z.enum(MODES),
  maxSteps: z.int(),
  maxCost: z.number().nullable(),
  providers: z.array(
    z.object({ name: z.string(), baseUrl: z.string(), protocol: z.enum(PROTOCOLS), hasKey: z.boolean() }),
  ),
});

export const models = z.object({
  provider: z.string(),
  models: z.array(z.string()),
  problem: problemSchema.nullable(),
});

export const tools = z.object({
  tools: z.array(toolSpecSchema),
  prefixes: z.array(z.string()).describe('Of the tools that come from servers, which start on first use'),
});

export const extension = z.object({
  name: z.string(),
  status: z.string(),
  description: z.string().optional(),
  detail: phraseSchema.optional(),
  provides: z.array(z.string()).optional(),
});

export const memory = z.object({
  place: z.string(),
  name: z.string(),
  type: z.string(),
  description: z.string(),
  changedAt: z.number(),
});

export const slashOutcome = z.object({
  said: z.string().optional(),
  report: z.object({ title: z.string() }).optional(),
  open: z.string().nullable().optional().describe('The session to go to'),
  goal: goalRequestSchema.optional().describe('With no session: the goal to set before that message'),
  send: z.string().optional().describe('A message that the client is to send'),
  sideQuestion: z.string().optional().describe('The id of a side question that is being answered'),
});

export const sideAnswer = z.object({
  answer: z.string().describe('Markdown'),
  isShortened: z.boolean().optional().describe('Whether the model had only a shortened transcript'),
});

export const health = z.object({ status: z.literal('ok'), version: z.string(), running: z.int() });

export const workflow = z.object({
  name: z.string(),
  owner: z.enum(['project', 'user', 'built-in']),
  path: z.string().nullable(),
  title: z.string().optional(),
  description: z.string().optional(),
  problem: problemSchema.optional().describe('Why its file cannot be read'),
});

export const workflowRun = z.object({
  status: z.enum(['running', 'asking', 'done', 'failed', 'stopped']),
  nodes: z.record(
    z.string(),
    z.object({ status: z.string(), done: z.int(), reused: z.int(), total: z.int().optional() }),
  ),
  inputs: z.record(z.string(), z.unknown()),
  outputs: z.record(z.string(), z.string()).describe("Cut short. The session's answer has them whole"),
  error: phraseSchema.optional(),
});
