import { z } from 'zod';
import { effortSchema } from '../config/schema';

/** The ways in which endpoints and models differ. This is data: no adapter knows a vendor by name. */
export const quirksSchema = z.object({
  /** Whether a Chat Completions server gets its reasoning back: if it sent any, always, or never. */
  reasoningReplay: z.enum(['echo', 'require', 'strip']),
  /** How a Chat Completions server is told the effort. */
  effortStyle: z.enum(['reasoning_effort', 'reasoning', 'thinking', 'enable_thinking', 'low_or_high']),
  /** The levels that the model does not take. It gets the nearest other one. */
  refusedEfforts: z.array(effortSchema),
  /** The model takes tools only while it does not reason. */
  isEffortOff: z.boolean(),
  /** How an Anthropic model is asked to think. `always` is `adaptive`, also with no effort chosen. */
  thinking: z.enum(['always', 'adaptive', 'enabled', 'none']),
  outputCap: z.enum(['max_tokens', 'max_completion_tokens']),
  /** `own` gives a model its ids back even where they repeat. */
  callIds: z.enum(['unique', 'own', 'nine']),
  /** Where a call that Gemini did not sign gets the stand-in that it accepts. */
  signatures: z.enum(['none', 'extra_content', 'reasoning_details']),
  schemas: z.enum(['plain', 'gemini', 'moonshot']),
  /** The chat template wants user and assistant strictly in turn. */
  alternates: z.boolean(),
  /** The API is at the other of a base URL's two readings, with or without `/v1`. */
  usesOtherPath: z.boolean(),
  /** A Chat Completions server caches only up to a `cache_control` mark. */
  needsCacheMarks: z.boolean(),
  /** A Chat Completions server holds a call back until it is whole, unless it gets `tool_stream`. */
  needsToolStream: z.boolean(),
  tools: z.boolean(),
  images: z.boolean(),
  /** Parameters that only this endpoint knows. */
  extraBody: z.record(z.string(), z.unknown()),
  /** Optional parameters, and tools, that the endpoint has refused by name. */
  refusedParams: z.array(z.string()),
  refusedTools: z.array(z.string()),
  /** The cap to send where the user has set none, since the server's own is too low or costs too much. */
  defaultOutputTokens: z.number().optional(),
  maxOutputTokens: z.number().optional(),
  contextWindow: z.number().optional(),
  /** The name to ask for in place of the model's own. */
  servedAs: z.string().optional(),
});
export type Quirks = z.infer<typeof quirksSchema>;

export const NO_QUIRKS: Quirks = {
  reasoningReplay: 'echo',
  effortStyle: 'reasoning_effort',
  refusedEfforts: [],
  isEffortOff: false,
  thinking: 'adaptive',
  outputCap: 'max_tokens',
  callIds: 'unique',
  signatures: 'none',
  schemas: 'plain',
  alternates: false,
  usesOtherPath: false,
  needsCacheMarks: false,
  needsToolStream: false,
  tools: true,
  images: true,
  extraBody: {},
  refusedParams: [],
  refusedTools: [],
};

/** Enough for a long file in one call, and less than today's models allow. */
export const ROOMY_OUTPUT_TOKENS = 32_000;

/** What is known ahead saves a refused request. What is not is learnt from the refusal. Later rows win. */
const KNOWN: { host?: RegExp; model?: RegExp; quirks: Partial<Quirks> }[] = [
  { model: /kimi|moonshot/, quirks: { callIds: 'own', schemas: 'moonshot' } },
  { model: /(mi|code|dev|magi|mini)stral|[mp]ixtral/, quirks: { callIds: 'nine', alternates: true } },
  { model: /deepseek/, quirks: { defaultOutputTokens: ROOMY_OUTPUT_TOKENS } },
  { model: /gemini/, quirks: { schemas: 'gemini' } },
  { model: /claude/, quirks: { thinking: 'always', needsCacheMarks: true } },
  { model: /claude-(3|\w+-4([-.][015]\b|-20|$))/, quirks: { thinking: 'enabled' } },
  {
    model: /gpt-3\.5|gpt-oss|\bo[13]-mini|deepseek-(chat|reasoner|r1|v3)|qwen[\d.]*-coder|kimi-k2(-|$)/,
    quirks: { images: false },
  },
  // The models that see have a `v` after their version, except for GLM-5.3-Flash.
  {
    model: /glm-(4-(plus|air|flash|long)|(4\.[5-7]|5\.[12]|5\.3(?!-flash))(?![v\d])|5(-turbo|:|$))/,
    quirks: { images: false },
  },
  {
    model: /claude-(fable|mythos|(opus|sonnet)-5[-.][5-9]\b)|kimi-k2(\.7-code|-thinking)/,
    quirks: { refusedEfforts: ['off'] },
  },
  { model: /glm-5\.3/, quirks: { refusedEfforts: ['off', 'medium'] } },

  { host: /(openai|azure)\.com$/, quirks: { outputCap: 'max_completion_tokens' } },
  { host: /deepseek\.com$/, quirks: { reasoningReplay: 'require', effortStyle: 'thinking' } },
  { host: /deepseek\.com$/, quirks: { defaultOutputTokens: 2 * ROOMY_OUTPUT_TOKENS } },
  { host: /moonshot\.(ai|cn)$/, quirks: { reasoningReplay: 'require', effortStyle: 'thinking' } },
  { host: /moonshot\.(ai|cn)$/, model: /kimi-k3/, quirks: { effortStyle: 'low_or_high' } },
  {
    host: /\bkimi\.(ai|com)$/,
    quirks: { reasoningReplay: 'require', effortStyle: 'thinking', thinking: 'enabled', schemas: 'moonshot' },
  },
  {
    host: /\bkimi\.(ai|com)$/,
    model: /\bk3\b/,
    quirks: { effortStyle: 'low_or_high', thinking: 'adaptive', refusedEfforts: ['off', 'medium'] },
  },
  { host: /(\bz\.ai|bigmodel\.cn)$/, quirks: { effortStyle: 'thinking', needsToolStream: true } },
  { host: /aliyuncs\.com$/, quirks: { effortStyle: 'enable_thinking', thinking: 'enabled' } },
  { host: /aliyuncs\.com$/, model: /glm/, quirks: { needsToolStream: true } },
  { host: /(aliyuncs\.com|openrouter\.ai)$/, model: /qwen/, quirks: { needsCacheMarks: true } },
  { host: /(groq\.com|mistral\.ai)$/, quirks: { reasoningReplay: 'strip' } },
  { host: /minimaxi?\.(io|com)$/, quirks: { extraBody: { reasoning_split: true } } },
  { host: /googleapis\.com$/, quirks: { signatures: 'extra_content' } },
  { host: /openrouter\.ai$/, quirks: { effortStyle: 'reasoning' } },
];

export function knownQuirks(baseUrl: string, name: string): Partial<Quirks> {
  const { hostname } = new URL(baseUrl);
  const rows = KNOWN.filter(
    ({ host, model }) => (host?.test(hostname) ?? true) && (model?.test(name.toLowerCase()) ?? true),
  );
  return Object.assign({}, ...rows.map((row) => row.quirks)) as Partial<Quirks>;
}
