import type { Protocol } from '../config/schema';

export interface Preset {
  id: string;
  label: string;
  protocol: Protocol;
  baseUrl: string;
  /** Where the vendor hands out keys. A preset without one runs on this machine and needs none. */
  keyPage?: string;
  /** The vendor's own variables for its key and its URL. */
  keyVariable?: string;
  urlVariable?: string;
}

export const PRESETS: Preset[] = [
  {
    id: 'openai',
    label: 'OpenAI',
    protocol: 'openai',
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
    keyPage: 'https://console.anthropic.com/settings/keys',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
  },
  {
    id: 'deepseek',
    label: 'DeepSeek',
    protocol: 'openai',
    baseUrl: 'https://api.deepseek.com/v1',
    keyPage: 'https://platform.deepseek.com/api_keys',
    keyVariable: 'DEEPSEEK_API_KEY',
  },
  { id: 'ollama', label: 'Ollama', protocol: 'openai', baseUrl: 'http://127.0.0.1:11434/v1' },
  { id: 'lmstudio', label: 'LM Studio', protocol: 'openai', baseUrl: 'http://127.0.0.1:1234/v1' },
  { id: 'llamacpp', label: 'llama.cpp', protocol: 'openai', baseUrl: 'http://127.0.0.1:8080/v1' },
];
