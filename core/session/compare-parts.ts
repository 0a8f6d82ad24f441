import { z } from 'zod';

/** The events of comparisons. They are stored, so add optional fields, and never change these. */

/** How an attempt's copy differs from the folder as it was copied. */
export const attemptChangesSchema = z.object({
  files: z.array(
    z.object({
      path: z.string(),
      name: z.string(),
      kind: z.enum(['added', 'modified', 'removed', 'moved']),
      size: z
        .union([z.object({ added: z.number(), removed: z.number() }), z.object({ bytes: z.number() })])
        .nullable(),
    }),
  ),
  total: z.int(),
  added: z.number(),
  removed: z.number(),
  changedTests: z.array(z.string()),
  notBrought: z.object({ commits: z.int(), names: z.array(z.string()) }),
});

const ignorable = z.literal(true);

export const compareEvents = [
  /** The turn's message goes to several attempts. `top` is what they get a copy of: `folder`, or its repository. */
  z.object({
    type: z.literal('compare.started'),
    turn: z.int(),
    id: z.string().regex(/^[\da-f]+$/),
    /** The `seq` of the message. Each attempt's log has this one's events up to there. */
    from: z.int(),
    folder: z.string(),
    top: z.string(),
    /** The folder is a part of a repository that could not be copied whole. */
    isWithoutGit: z.boolean().optional(),
    check: z.string().optional(),
    attempts: z.array(z.object({ session: z.string(), provider: z.string(), model: z.string() })),
    ignorable,
  }),
  /** It follows the kept attempt's own events. `changes` is how many changes to files are still to be logged. */
  z.object({
    type: z.literal('compare.kept'),
    turn: z.int(),
    attempt: z.string(),
    changes: z.int(),
    ignorable,
  }),
  /** The latest comparison's copies have gone, which no rewind changes. */
  z.object({ type: z.literal('compare.cleared'), ignorable }),

  /** These two are in an attempt's own log. */
  z.object({
    type: z.literal('attempt.checked'),
    isPassed: z.boolean(),
    exitCode: z.int().optional(),
    output: z.string(),
    ignorable,
  }),
  z.object({ type: z.literal('attempt.measured'), changes: attemptChangesSchema, ignorable }),
] as const;
