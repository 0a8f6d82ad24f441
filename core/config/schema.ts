import { z } from 'zod';

/** Accepts `Plan` for `plan`: people type these by hand. */
function choice<const Options extends readonly [string, ...string[]]>(
  options: Options,
): z.ZodType<Options[number]> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(options),
  );
}

/** Accepts `"50"` for 50. */
const count = z.preprocess(
  (value) => (typeof value === 'string' ? Number(value) : value),
  z.int().positive(),
);

/** Accepts a name that YAML reads as a number. */
const name = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().trim().min(1),
);

export const MODES = ['plan', 'normal', 'edits', 'auto', 'bypass'] as const;
export const modeSchema = choice(MODES);
export type Mode = (typeof MODES)[number];

export const PROTOCOLS = ['openai', 'anthropic'] as const;
export const protocolSchema = choice(PROTOCOLS);
export type Protocol = (typeof PROTOCOLS)[number];

/** `Tool` or `Tool(pattern)`. */
export const RULE_SYNTAX = /^([\w*-]+)(?:\(([^]+)\))?$/;
export const ruleSchema = z
  .string()
  .trim()
  .regex(RULE_SYNTAX, 'a rule looks like Bash(git diff *) or Read(.env)');

const rules = z.array(ruleSchema, 'expected a list, with each rule on a line that starts with "- "');

const providerSchema = z.strictObject({
  baseUrl: name,
  protocol: protocolSchema.default('openai'),
  /** The environment variable that holds this provider's key. */
  apiKeyEnv: name.optional(),
});
export type ProviderConfig = z.infer<typeof providerSchema>;

export const configSchema = z.strictObject({
  version: z.literal(1, 'this Cairn reads version 1; update Cairn').default(1),
  provider: name.optional(),
  providers: z.record(z.string(), providerSchema).default({}),
  model: name.optional(),
  contextWindow: count.optional(),
  maxOutputTokens: count.optional(),
  systemPrompt: z.string().optional(),
  detectLocalServers: z.boolean().default(true),
  maxSteps: count.default(256),
  maxParallelCalls: count.default(8),
  permissions: z
    .strictObject({
      mode: modeSchema.default('normal'),
      allow: rules.default([]),
      ask: rules.default([]),
      deny: rules.default([]),
    })
    .prefault({}),
});

export type Config = z.infer<typeof configSchema>;

/** A model on a named provider. With no provider, it is on the default one. */
export const modelChoiceSchema = z.object({
  provider: z.string().optional(),
  model: z.string().trim().min(1),
});
export type ModelChoice = z.infer<typeof modelChoiceSchema>;
