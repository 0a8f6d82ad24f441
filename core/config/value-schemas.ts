import { z } from 'zod';

/** Accepts `Plan` for `plan`: people type these by hand. */
export function choice<const Options extends readonly [string, ...string[]]>(
  options: Options,
): z.ZodType<Options[number]> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(options),
  );
}

/** Accepts `"50"` for 50. */
export const count = z.preprocess(
  (value) => (typeof value === 'string' ? Number(value) : value),
  z.int().positive(),
);

/** Accepts `"$2.50"` for 2.5. */
export const dollars = z.preprocess(
  (value) => (typeof value === 'string' ? Number(value.replace(/^\$/, '')) : value),
  z.number().min(0),
);

/** A timer cannot wait for months, and a day is already for ever. */
export const seconds = z.number().positive().max(86_400);

/** Accepts a name that YAML reads as a number. */
export const name = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().trim().min(1),
);

export const folderSchema = z.string().trim().min(1).max(4096);

export const MODES = ['plan', 'normal', 'edits', 'auto', 'bypass'] as const;
export const modeSchema = choice(MODES);
export type Mode = (typeof MODES)[number];
