import type { Environment } from '../../config/home';
import type { Config, ModelChoice } from '../../config/schema';
import { UserError } from '../../errors/user-error';
import { normalizeBaseUrl } from '../../model/base-url';
import { findProvider } from '../../model/providers';

export type SearchApi = 'anthropic' | 'openai' | 'openrouter' | 'qwen' | 'glm' | 'bigmodel' | 'kimi';

/** A model's provider that has a web search of its own. */
export interface Vendor {
  title: string;
  api: SearchApi;
  /** The whole base URL: a gateway has no such search, and a coding plan does not pay for one. */
  baseUrl: string;
  /** The models that can search, where not all can. */
  models?: RegExp;
  /** The list price of a search in US dollars, without the tokens of a model that does it. */
  fee: number;
}

const QWEN = {
  title: 'Qwen',
  api: 'qwen',
  models: /^qwen(3-max(?!-2025|-preview)|(3\.\d+|[4-9][\d.]*)-(max|plus|flash))/,
} as const;

const VENDORS: Vendor[] = [
  { title: 'Anthropic', api: 'anthropic', baseUrl: 'https://api.anthropic.com', fee: 0.01 },
  {
    title: 'OpenAI',
    api: 'openai',
    baseUrl: 'https://api.openai.com/v1',
    models: /^(gpt-(4o|4\.1(?!-nano)|[5-9])|o3(?!-mini)|o4)/,
    fee: 0.01,
  },
  // It passes on the price of the engine that it picks, and its reply gives the total.
  { title: 'OpenRouter', api: 'openrouter', baseUrl: 'https://openrouter.ai/api/v1', fee: 0.01 },
  { ...QWEN, baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', fee: 0.01 },
  { ...QWEN, baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1', fee: 0.0006 },
  { title: 'GLM', api: 'glm', baseUrl: 'https://api.z.ai/api/paas/v4', fee: 0.01 },
  { title: 'GLM', api: 'bigmodel', baseUrl: 'https://open.bigmodel.cn/api/paas/v4', fee: 0.0014 },
  { title: 'Kimi', api: 'kimi', baseUrl: 'https://api.moonshot.ai/v1', fee: 0.002 },
  { title: 'Kimi', api: 'kimi', baseUrl: 'https://api.moonshot.cn/v1', fee: 0.002 },
];

/** The search of the chosen model's provider, or the default model's. */
export function vendorOf(config: Config, env: Environment, choice: ModelChoice | null): Vendor | undefined {
  try {
    const url = normalizeBaseUrl(findProvider(config, env, choice?.provider).baseUrl);
    const model = choice?.model ?? config.model ?? '';
    return VENDORS.find(({ baseUrl, models }) => baseUrl === url && (models?.test(model) ?? true));
  } catch (error) {
    // A provider that is not set up has no search, and the model's settings say what it lacks.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
