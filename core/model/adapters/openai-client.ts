import OpenAI from 'openai';
import { SDK_OPTIONS, type ClientOptions } from './adapter';

export function openaiClient(options: ClientOptions): OpenAI {
  return new OpenAI({ ...SDK_OPTIONS, ...options });
}

export function listOpenaiModels(options: ClientOptions, signal: AbortSignal): Promise<Response> {
  return openaiClient(options).models.list({ signal }).asResponse();
}
