import { z } from 'zod';
import { WAIT_REASONS, CLASHES, choicesSchema, reportSchema } from '../../../core/features/discovery';
import { phraseSchema } from '../../../core/errors/user-error';
import { fileDiffSchema } from '../../../core/workspace/file-diff';

const wait = z.object({
  reason: z.enum(WAIT_REASONS),
  until: z.number().optional(),
  problem: phraseSchema.optional(),
});

export const overview = z.object({
  projects: z.array(
    choicesSchema.extend({ folder: z.string(), wait: wait.nullable(), runs: z.int(), cost: z.number() }),
  ),
  reports: z.array(reportSchema.omit({ tree: true })),
});

export const diff = z.object({ diff: fileDiffSchema.nullable() });

export const outcome = z.object({
  conflicts: z.array(z.object({ path: z.string(), clash: z.enum(CLASHES) })),
});
