import { demand } from './script';

export const REFUSALS = {
  claudeThinks:
    '"thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.',
  glmThinks: 'This model always engages in thinking and cannot be disabled; please use low, high, or max.',
  glmTextOnly: "messages.content.type is invalid, allowed values: ['text']",
  workspace:
    'anthropic-workspace-id is required when authenticating with an identity-linked API key; send the id of the workspace this request acts in.',
};

const GLM_TEXT_MODELS = ['glm-4.6', 'glm-4.7-flash', 'glm-5', 'glm-5-turbo', 'glm-5.2', 'glm-5.3'];

/** Throws for what only some models refuse. A test gets these rules by using such a model's name. */
export function checkForModel(body) {
  const { model, thinking, reasoning_effort: effort, thinking_budget: budget } = body;
  const isOff = thinking?.type === 'disabled';

  if (/^claude-(opus|sonnet)-5-5/.test(model)) demand(!isOff, REFUSALS.claudeThinks);
  if (model.startsWith('glm-5.3'))
    demand(!isOff && [undefined, 'low', 'high', 'max'].includes(effort), REFUSALS.glmThinks);
  if (GLM_TEXT_MODELS.includes(model))
    demand(!JSON.stringify(body.messages).includes('"type":"image_url"'), REFUSALS.glmTextOnly);
  if (model.startsWith('qwen') && budget) {
    demand(!effort, 'reasoning_effort and thinking_budget cannot be set together');
    demand(
      budget < (body.max_tokens ?? Infinity),
      'max_completion_tokens must be greater than thinking_budget',
    );
  }
}

/** What is sent in place of each piece of a call until the call is whole, where the request has not asked for pieces. */
export function fillerFor(protocol: string, { model, tools, tool_stream: streamsTools }): string | undefined {
  if (protocol === 'anthropic' && !tools?.every((tool) => tool.eager_input_streaming))
    return 'event: ping\ndata: {"type":"ping"}\n\n';
  return protocol === 'openai' && model.startsWith('glm') && !streamsTools ? '' : undefined;
}

/** Chat Completions' counts of a prompt, under the names that Qwen, a gateway to Claude and OpenAI use. */
export function promptCounts(model = '', { input, cacheRead, cacheWrite }) {
  const total = { prompt_tokens: input + cacheRead + cacheWrite };
  if (model.startsWith('claude'))
    return { ...total, cache_read_input_tokens: cacheRead, cache_creation_input_tokens: cacheWrite };

  const written = model.startsWith('qwen') ? 'cache_creation_input_tokens' : 'cache_write_tokens';
  return { ...total, prompt_tokens_details: { cached_tokens: cacheRead, [written]: cacheWrite } };
}
