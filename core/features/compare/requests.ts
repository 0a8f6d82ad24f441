import { z } from 'zod';
import { modelChoiceSchema } from '../../config/schema';

const MIN_ATTEMPTS = 2;
const MAX_ATTEMPTS = 4;

/** The `compare` of `session.start` and `session.message`. A model may be named several times. */
export const compareRequestSchema = z.object({
  models: z.array(modelChoiceSchema).min(MIN_ATTEMPTS).max(MAX_ATTEMPTS),
  /** A command that runs in each copy once its attempt has answered. It passes if it exits with 0. */
  check: z.string().trim().min(1).optional(),
});
export type CompareRequest = z.infer<typeof compareRequestSchema>;

/** For `compare.get`, and for `compare.discard`, which keeps none. `id` is the user's session, which has one open comparison at most. */
export const discardSchema = z.object({ id: z.string() });

/** For `compare.keep`, which gives a `KeepResult`. `attempt` is that attempt's session. Others that still run are stopped. */
export const keepSchema = discardSchema.extend({ attempt: z.string() });

/** For `compare.diff`, which gives an `OpenChange`, as the `change` view does. `path` is a `ChangedFile`'s. */
export const diffSchema = keepSchema.extend({ path: z.string() });
