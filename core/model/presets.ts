import type { Protocol } from '../config/schema';

/** One of a vendor's platforms. Each has its own accounts, so a key works on one only. */
export interface Site {
  /** Empty where each customer has a URL of their own. */
  baseUrl: string;
  /** Where the vendor hands out keys. A site without one runs on this machine and needs none. */
  keyPage?: string;
  /** A path that needs a good key, where the list of models is open to anyone. */
  keyCheck?: string;
}

export interface Preset extends Site {
  id: string;
  label: string;
  protocol: Protocol;
  /** The platform for mainland China, where the vendor has two. */
  mainland?: Site;
  urlExample?: string;
  /** Set for a subscription, which has no price per token. It is offered under its vendor's preset. */
  plan?: {
    vendor: string;
    /** How its keys start, where they differ from the vendor's others. */
    keyPrefix?: string;
  };
  /** The header that names a workspace, for keys that belong to several. */
  workspaceHeader?: string;
  /** The vendor's own variables for its key and its URL. */
  keyVariable?: string;
  urlVariable?: string;
}

export const WORKSPACE_HEADER = 'anthropic-workspace-id';

export const PRESETS: Preset[] = [
  {
    id: 'openai',
    label: 'OpenAI',
    // Recent models take tools and reasoning together only here.
    protocol: 'openai-responses',
    baseUrl: 'https://api.openai.com/v1',
    keyPage: 'https://platform.openai.com/api-keys',
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
  },
  {
    id: 'anthropic',
    label: 'Anthropic',
    protocol: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    keyPage: 'https://platform.claude.com/settings/keys',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    workspaceHeader: WORKSPACE_HEADER,
  },
  {
    id: 'gemini',
    label: 'Gemini',
    protocol: 'openai',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyPage: 'https://aistudio.google.com/apikey',
  },
  {
    id: 'deepseek',
    label: 'DeepSeek',
    protocol: 'openai',
    baseUrl: 'https://api.deepseek.com/v1',
    keyPage: 'https://platform.deepseek.com/api_keys',
    keyVariable: 'DEEPSEEK_API_KEY',
  },
  {
    id: 'kimi',
    label: 'Kimi',
    protocol: 'openai',
    baseUrl: 'https://api.moonshot.ai/v1',
    keyPage: 'https://platform.kimi.ai/console/api-keys',
    mainland: {
      baseUrl: 'https://api.moonshot.cn/v1',
      keyPage: 'https://platform.kimi.com/console/api-keys',
    },
  },
  {
    id: 'kimi-coding',
    label: 'Kimi Code',
    plan: { vendor: 'kimi', keyPrefix: 'sk-kimi-' },
    // Kimi documents this protocol for other makers' agents. Its Chat Completions admits only those on a list.
    protocol: 'anthropic',
    baseUrl: 'https://api.kimi.ai/coding/v1',
    keyPage: 'https://www.kimi.ai/code/console',
    mainland: { baseUrl: 'https://api.kimi.com/coding/v1', keyPage: 'https://www.kimi.com/code/console' },
  },
  {
    id: 'qwen',
    label: 'Qwen',
    protocol: 'openai',
    baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
    keyPage: 'https://modelstudio.console.alibabacloud.com/?tab=model#/api-key',
    mainland: {
      baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
      keyPage: 'https://bailian.console.aliyun.com/?tab=model#/api-key',
    },
  },
  {
    id: 'qwen-coding',
    label: 'Qwen Coding Plan',
    plan: { vendor: 'qwen', keyPrefix: 'sk-sp-' },
    protocol: 'openai',
    baseUrl: 'https://coding-intl.dashscope.aliyuncs.com/v1',
    keyPage: 'https://www.alibabacloud.com/help/en/model-studio/coding-plan',
    mainland: {
      baseUrl: 'https://coding.dashscope.aliyuncs.com/v1',
      keyPage: 'https://help.aliyun.com/zh/model-studio/coding-plan',
    },
  },
  {
    id: 'qwen-token-plan',
    label: 'Qwen Token Plan',
    plan: { vendor: 'qwen', keyPrefix: 'sk-sp-' },
    protocol: 'openai',
    baseUrl: 'https://token-plan.ap-southeast-1.maas.aliyuncs.com/compatible-mode/v1',
    keyPage: 'https://www.alibabacloud.com/help/en/model-studio/token-plan-quickstart',
    mainland: {
      baseUrl: 'https://token-plan.cn-beijing.maas.aliyuncs.com/compatible-mode/v1',
      keyPage: 'https://help.aliyun.com/zh/model-studio/token-plan-quickstart',
    },
  },
  {
    id: 'glm',
    label: 'GLM',
    protocol: 'openai',
    baseUrl: 'https://api.z.ai/api/paas/v4',
    keyPage: 'https://z.ai/manage-apikey/apikey-list',
    mainland: {
      baseUrl: 'https://open.bigmodel.cn/api/paas/v4',
      keyPage: 'https://bigmodel.cn/usercenter/proj-mgmt/apikeys',
    },
  },
  {
    id: 'glm-coding',
    label: 'GLM Coding Plan',
    plan: { vendor: 'glm' },
    protocol: 'openai',
    baseUrl: 'https://api.z.ai/api/coding/paas/v4',
    keyPage: 'https://z.ai/manage-apikey/apikey-list',
    mainland: {
      baseUrl: 'https://open.bigmodel.cn/api/coding/paas/v4',
      keyPage: 'https://bigmodel.cn/usercenter/proj-mgmt/apikeys',
    },
  },
  {
    id: 'openrouter',
    label: 'OpenRouter',
    protocol: 'openai',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyPage: 'https://openrouter.ai/settings/keys',
    keyCheck: '/key',
  },
  {
    id: 'azure',
    label: 'Azure OpenAI',
    protocol: 'openai-responses',
    baseUrl: '',
    urlExample: 'https://YOUR-RESOURCE.openai.azure.com',
    keyPage: 'https://ai.azure.com',
  },
  { id: 'ollama', label: 'Ollama', protocol: 'openai', baseUrl: 'http://127.0.0.1:11434/v1' },
  { id: 'lmstudio', label: 'LM Studio', protocol: 'openai', baseUrl: 'http://127.0.0.1:1234/v1' },
  { id: 'llamacpp', label: 'llama.cpp', protocol: 'openai', baseUrl: 'http://127.0.0.1:8080/v1' },
  { id: 'vllm', label: 'vLLM', protocol: 'openai', baseUrl: 'http://127.0.0.1:8000/v1' },
];

/** The vendor's preset or plan that a base URL belongs to. Where two share an origin, the path decides. */
export function presetAt(baseUrl: string): Preset | undefined {
  const { origin } = new URL(baseUrl);
  const presets = PRESETS.filter((preset) => siteOf(preset, origin));
  return presets.find((preset) => siteOf(preset, origin)?.baseUrl === baseUrl) ?? presets[0];
}

/** The vendor's platform at an origin, if it has one there. */
export function siteOf(preset: Preset, origin: string | undefined): Site | undefined {
  return [preset, preset.mainland].find(
    (site) => site?.keyPage && `${site.baseUrl}/`.startsWith(`${origin}/`),
  );
}
