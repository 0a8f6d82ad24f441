import { z } from 'zod';
import type { ApprovalRequest } from '../../../core/permissions/approval-broker';
import { MAX_RULES } from '../../../core/permissions/verdict';
import type { Waiting } from '../../../core/view-models/waiting';

/** Far more than a dialog has room for, so what is cut here can be allowed only from the card, which has it whole. */
const MAX_TEXT = 2000;
const MAX_LINES = 20;
const MAX_NAME = 200;
const MAX_WAITING = 200;

const cut = (length: number): z.ZodType<string> => z.string().transform((text) => text.slice(0, length));
const first = <T>(count: number, item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess((list) => (Array.isArray(list) ? list.slice(0, count) : list), z.array(item));

const id = z.string().max(MAX_NAME);
const phraseSchema = z.object({
  key: id,
  values: z
    .record(id, z.union([cut(MAX_TEXT), z.number()]))
    .refine((values) => Object.keys(values).length <= MAX_LINES)
    .optional(),
});

const shownSchema = z.object({
  card: z.object({
    tool: cut(MAX_NAME),
    label: phraseSchema,
    subject: cut(MAX_TEXT),
    purpose: cut(MAX_NAME).optional(),
    view: z.enum(['terminal', 'diff', 'file', 'list', 'text', 'plan']).catch('text'),
  }),
  detail: cut(MAX_TEXT),
  reason: phraseSchema,
  // A dialog gives only the size of a change.
  diff: z
    .object({ added: z.number(), removed: z.number(), omitted: z.number() })
    .transform((size) => ({ ...size, hunks: [] }))
    .nullable(),
  summary: first(MAX_LINES, phraseSchema),
});

/** What a dialog needs of a request. */
const requestSchema: z.ZodType<ApprovalRequest> = shownSchema
  .extend({
    id,
    sessionId: id,
    sessionTitle: cut(MAX_NAME),
    subagent: cut(MAX_NAME).optional(),
    isAttempt: z.boolean().optional(),
    // No edit may be left out, so a request with too many is left to its card.
    edits: z.array(shownSchema).max(MAX_WAITING).optional(),
    undo: phraseSchema.optional(),
    folderMode: z.enum(['edits', 'auto']).optional().catch(undefined),
    expiresAt: z.number().optional(),
    // A rule that was cut would be another rule, so none is offered then.
    rules: z.array(z.string().max(MAX_TEXT)).max(MAX_RULES).catch([]),
    hasFolder: z.boolean(),
  })
  .transform((request) => ({ ...request, parts: [] }));

const waitingSchema: z.ZodType<Waiting> = z.object({
  // One request that cannot be read is left to its card, and does not hide the others.
  approvals: first(MAX_WAITING, requestSchema.nullable().catch(null)).transform((requests) =>
    requests.filter((request) => request !== null),
  ),
  questions: first(MAX_WAITING, z.object({ sessionId: id, sessionTitle: cut(MAX_NAME) })),
});

/** Patches are never applied in the main process: that there are some is all it reads of them. */
const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('welcome'), version: z.number() }),
  z.object({ type: z.literal('snapshot'), state: waitingSchema }),
  z.object({ type: z.literal('patches') }),
]);

/** A daemon is another machine, and may send anything. Gives nothing for what the main process has no use for. */
export function readFrame(text: string): z.infer<typeof messageSchema> | undefined {
  try {
    return messageSchema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
