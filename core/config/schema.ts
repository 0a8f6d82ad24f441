import { z } from 'zod';
import { hint } from '../../resources/translations/hints';
import { channelsSchema } from './channel-schema';
import { remotesSchema } from './remote-schema';
import {
  choice,
  count,
  dollars,
  folderSchema,
  MODES,
  modeSchema,
  name,
  seconds,
  type Mode,
} from './value-schemas';

// Other folders take every part of the config's shape from this file.
export { FEISHU_SECRET_VARIABLE, type ChannelConfig, type FeishuConfig } from './channel-schema';
export type { RemoteConfig } from './remote-schema';
export { folderSchema, MODES, modeSchema, type Mode };

/** Whether a mode lets more run without asking than another does. */
export function isAbove(mode: Mode, other: Mode): boolean {
  return MODES.indexOf(mode) > MODES.indexOf(other);
}

export const PROTOCOLS = ['openai', 'openai-responses', 'anthropic'] as const;
export const protocolSchema = choice(PROTOCOLS);
export type Protocol = (typeof PROTOCOLS)[number];

export const EFFORTS = ['off', 'low', 'medium', 'high'] as const;
export const effortSchema = choice(EFFORTS);
export type Effort = (typeof EFFORTS)[number];

/** `Tool` or `Tool(pattern)`. */
export const RULE_SYNTAX = /^([\w*-]+)(?:\(([^]+)\))?$/;
export const ruleSchema = z.string().trim().regex(RULE_SYNTAX, hint('rule'));

const rules = z.array(ruleSchema, hint('rules'));

/** Each is searched for secrets before a sandboxed command, and for changes after any command. */
export const MAX_FOLDERS = 50;

/** A host, or `*.domain`. A pasted address is cut down to its host. */
export const hostPatternSchema = z
  .string()
  .trim()
  .toLowerCase()
  .transform((text) => text.replace(/^https?:\/\/|\/.*$/g, ''))
  // Only on this machine does a port tell servers apart.
  .transform((host) =>
    /^((.+\.)?localhost|127[\d.]+|\[::1\]):/.test(host) ? host : host.replace(/:\d+$/, ''),
  )
  .pipe(
    z
      .string()
      .regex(
        /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d+)?$/,
        'a host looks like example.com or *.example.com',
      ),
  );

const providerSchema = z.strictObject({
  baseUrl: name,
  protocol: protocolSchema.default('openai'),
  /** The environment variable that holds this provider's key. */
  apiKeyEnv: name.optional(),
  /** Sent with every request. `${NAME}` in a value stands for an environment variable. */
  headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), name).optional(),
});
export type ProviderConfig = z.infer<typeof providerSchema>;

/** A model on a named provider. With no provider, it is on the default one. */
export const modelChoiceSchema = z.object({ provider: name.optional(), model: name });
export type ModelChoice = z.infer<typeof modelChoiceSchema>;

/** A bare name is a model of the default provider. Names have slashes and colons, so neither could mark a provider. */
const model = z.preprocess(
  (value) => (typeof value === 'string' ? { model: value } : value),
  modelChoiceSchema,
);

const scenario = z
  .strictObject({ model: model.optional(), fallbacks: z.array(model).default([]) })
  .prefault({});

export const TIERS = ['simple', 'medium', 'complex', 'reasoning'] as const;
export type Tier = (typeof TIERS)[number];

export const routingSchema = z.strictObject({
  /** For the default model. */
  fallbacks: z.array(model).default([]),
  small: scenario,
  subagent: scenario,
  longContext: scenario,
  vision: scenario,
  tokenSaver: z
    .strictObject({
      enabled: z.boolean().default(false),
      simple: model.optional(),
      medium: model.optional(),
      complex: model.optional(),
      reasoning: model.optional(),
    })
    .prefault({}),
  breaker: z.strictObject({ failures: count.default(5), restSeconds: seconds.default(30) }).prefault({}),
  /** A command that may choose the model for each turn. */
  hook: name.optional(),
});
export type Routing = z.infer<typeof routingSchema>;

/** In US dollars for a million tokens. A cache price that is left out is that of input. */
export const priceSchema = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: dollars.optional(),
  cacheWrite: dollars.optional(),
});

const overridesSchema = z
  .strictObject({
    contextWindow: count,
    maxOutputTokens: count,
    images: z.boolean(),
    tools: z.boolean(),
    price: priceSchema,
  })
  .partial();
export type ModelOverrides = z.infer<typeof overridesSchema>;

export const SEARCH_PROVIDERS = ['searxng', 'brave', 'tavily'] as const;
export type SearchProvider = (typeof SEARCH_PROVIDERS)[number];

export const configSchema = z.strictObject({
  version: z.literal(1, 'this Cairn reads version 1; update Cairn').default(1),
  provider: name.optional(),
  providers: z.record(z.string(), providerSchema).default({}),
  model: name.optional(),
  effort: effortSchema.optional(),
  models: z.record(z.string(), overridesSchema).default({}),
  routing: routingSchema.prefault({}),
  retry: z.strictObject({ attempts: count.default(8), firstDelaySeconds: seconds.default(1) }).prefault({}),
  timeouts: z
    .strictObject({ firstTokenSeconds: seconds.optional(), silenceSeconds: seconds.optional() })
    .prefault({}),
  /** In US dollars, for one session. */
  maxCost: dollars.refine((amount) => amount > 0, hint('aboveZero')).optional(),
  contextWindow: count.optional(),
  maxOutputTokens: count.optional(),
  compaction: z
    .strictObject({
      auto: z.boolean().default(true),
      maxMessages: count.refine((value) => value >= 10, hint('atLeastTen')).optional(),
    })
    .prefault({}),
  memory: z
    .strictObject({
      extract: z.boolean().default(true),
      recall: z.boolean().default(true),
      summaries: z.boolean().default(true),
    })
    .prefault({}),
  systemPrompt: z.string().optional(),
  fileHistory: z.boolean().default(true),
  fileHistoryMegabytes: z.number().positive().default(10_240),
  /** A program and its arguments, in which `{file}` and `{line}` are filled in. */
  editor: z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string().min(1)).min(1))
    .optional(),
  webSearch: z
    .strictObject({ provider: choice(SEARCH_PROVIDERS).optional(), url: name.optional() })
    .prefault({}),
  browser: z.strictObject({ path: name.optional() }).prefault({}),
  remotes: remotesSchema.default({}),
  channels: channelsSchema.prefault({}),
  worktree: z.strictObject({ setup: name.optional() }).prefault({}),
  /** These three are checked entry by entry where they are used, so that a broken one stops no other. */
  mcpServers: z.unknown().optional(),
  hooks: z.unknown().optional(),
  lspServers: z.unknown().optional(),
  /** Extensions that are turned off, such as `mcp:github`. */
  disabled: z.array(name).default([]),
  /** Tools that every request lists, beside the everyday ones. */
  pinnedTools: z.array(name).default([]),
  refreshCatalog: z.boolean().default(true),
  detectLocalServers: z.boolean().default(true),
  maxSteps: count.default(256),
  maxParallelCalls: count.default(8),
  permissions: z
    .strictObject({
      mode: modeSchema.default('normal'),
      ignoreBypassBan: z.boolean().optional(),
      allow: rules.default([]),
      ask: rules.default([]),
      deny: rules.default([]),
      network: z.array(hostPatternSchema).default([]),
      variables: z.array(name).default([]),
      notSecret: z.array(name).default([]),
      additionalDirectories: z.array(folderSchema).default([]),
    })
    .prefault({}),
});

/** Zod would first compile a checker for each part, which takes longer than checking a config. */
export const UNCOMPILED = { jitless: true };

export type Config = z.infer<typeof configSchema>;
