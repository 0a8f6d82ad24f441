import { z } from 'zod';

/** The ways in which endpoints and models differ. This is data: no adapter knows a vendor by name. */
export const quirksSchema = z.object({
  /** Whether a Chat Completions server gets its reasoning back: if it sent any, always, or never. */
  reasoningReplay: z.enum(['echo', 'require', 'strip']),
  /** How a Chat Completions server is told the effort. */
  effortStyle: z.enum(['reasoning_effort', 'reasoning', 'thinking', 'enable_thinking', 'low_or_high']),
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
  tools: z.boolean(),
  images: z.boolean(),
  /** Parameters that only this endpoint knows. */
  extraBody: z.record(z.string(), z.unknown()),
  /** Optional parameters, and tools, that the endpoint has refused by name. */
  refusedParams: z.array(z.string()),
  refusedTools: z.array(z.string()),
  maxOutputTokens: z.number().optional(),
  contextWindow: z.number().optional(),
});
export type Quirks = z.infer<typeof quirksSchema>;

export const NO_QUIRKS: Quirks = {
  reasoningReplay: 'echo',
  effortStyle: 'reasoning_effort',
  isEffortOff: false,
  thinking: 'adaptive',
  outputCap: 'max_tokens',
  callIds: 'unique',
  signatures: 'none',
  schemas: 'plain',
  alternates: false,
  usesOtherPath: false,
  tools: true,
  images: true,
  extraBody: {},
  refusedParams: [],
  refusedTools: [],
};

/** What is known ahead saves a refused request. What is not is learnt from the refusal. Later rows win. */
const KNOWN: { host?: RegExp; model?: RegExp; quirks: Partial<Quirks> }[] = [
  { model: /kimi|moonshot/, quirks: { callIds: 'own', schemas: 'moonshot' } },
  { model: /(mi|code|dev|magi|mini)stral|[mp]ixtral/, quirks: { callIds: 'nine', alternates: true } },
  { model: /gemini/, quirks: { schemas: 'gemini' } },
  { model: /claude/, quirks: { thinking: 'always' } },
  { model: /claude-(3|\w+-4([-.][015]\b|-20|$))/, quirks: { thinking: 'enabled' } },
  {
    model: /gpt-3\.5|gpt-oss|\bo[13]-mini|deepseek-(chat|reasoner|r1|v3)|qwen[\d.]*-coder|kimi-k2(-|$)/,
    quirks: { images: false },
  },

  { host: /(openai|azure)\.com$/, quirks: { outputCap: 'max_completion_tokens' } },
  { host: /deepseek\.com$/, quirks: { reasoningReplay: 'require', effortStyle: 'thinking' } },
  { host: /moonshot\.(ai|cn)$/, quirks: { reasoningReplay: 'require', effortStyle: 'thinking' } },
  { host: /moonshot\.(ai|cn)$/, model: /kimi-k3/, quirks: { effortStyle: 'low_or_high' } },
  { host: /(\bz\.ai|bigmodel\.cn)$/, quirks: { effortStyle: 'thinking' } },
  { host: /aliyuncs\.com$/, quirks: { effortStyle: 'enable_thinking', thinking: 'enabled' } },
  { host: /(groq\.com|mistral\.ai)$/, quirks: { reasoningReplay: 'strip' } },
  { host: /minimaxi?\.(io|com)$/, quirks: { extraBody: { reasoning_split: true } } },
  { host: /googleapis\.com$/, quirks: { signatures: 'extra_content' } },
  { host: /openrouter\.ai$/, quirks: { effortStyle: 'reasoning' } },
  {
    host: /openrouter\.ai$/,
    model: /claude/,
    quirks: { extraBody: { cache_control: { type: 'ephemeral' } } },
  },
];

export function knownQuirks(baseUrl: string, name: string): Partial<Quirks> {
  const { hostname } = new URL(baseUrl);
  const rows = KNOWN.filter(
    ({ host, model }) => (host?.test(hostname) ?? true) && (model?.test(name.toLowerCase()) ?? true),
  );
  return Object.assign({}, ...rows.map((row) => row.quirks)) as Partial<Quirks>;
}
