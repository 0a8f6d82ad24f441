import {
  argumentsOf,
  demand,
  demandImage,
  demandToolName,
  pieces,
  sealOf,
  usageOf,
  type Dialect,
} from './script';

const ERROR_TYPES = {
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const anthropic: Dialect = {
  name: 'anthropic',
  path: '/messages',
  closingFrames: 2,

  check(body) {
    const { model, messages, tools, stream, thinking, max_tokens: maxTokens } = body;
    demand(
      JSON.stringify(body).split('"cache_control":').length <= 5,
      'A maximum of 4 blocks with cache_control may be provided',
    );
    demand(
      !['temperature', 'top_p', 'top_k'].some((name) => name in body),
      'Sampling parameters are not supported',
    );
    demand(
      !thinking?.budget_tokens || (thinking.budget_tokens >= 1024 && thinking.budget_tokens < maxTokens),
      'Invalid budget_tokens',
    );
    demand(model && stream === true && maxTokens > 0, 'A model, max_tokens and stream: true are required');
    for (const tool of tools ?? []) {
      demandToolName(tool.name);
      demand(tool.input_schema.type === 'object', 'input_schema must be an object schema');
    }

    const seen = new Set();
    const results = [];
    let unanswered = [];

    for (const [index, { role, content }] of messages.entries()) {
      demand(
        role === (index % 2 === 0 ? 'user' : 'assistant'),
        'Roles must alternate, starting with the user',
      );
      const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
      demand(blocks.length > 0, `messages.${index}: content must be non-empty`);

      const answers = blocks.filter((block) => block.type === 'tool_result');
      const leading = blocks.slice(0, unanswered.length).map((block) => block.tool_use_id);
      demand(
        unanswered.every((id) => leading.includes(id)),
        'tool_use ids were found without tool_result blocks immediately after',
      );
      demand(answers.length === unanswered.length, 'Unexpected tool_use_id found in tool_result blocks');
      results.push(...answers.map((block) => resultText(block.content)));
      unanswered = [];

      for (const block of blocks) {
        demand(block.type !== 'text' || block.text.trim(), 'Text content blocks must be non-empty');
        demand(
          block.type !== 'thinking' || block.signature === sealOf(model, block.thinking),
          'Invalid `signature` in `thinking` block',
        );
        if (block.type === 'image') demandImage(block.source.media_type, block.source.data);
        if (block.type !== 'tool_use') continue;

        demand(
          /^[\w-]+$/.test(block.id) && !seen.has(block.id),
          `Invalid or duplicate tool_use id ${block.id}`,
        );
        demandToolName(block.name);
        demand(
          block.input && typeof block.input === 'object' && !Array.isArray(block.input),
          'input must be an object',
        );
        seen.add(block.id);
        unanswered.push(block.id);
      }
    }
    demand(unanswered.length === 0, 'tool_use ids were found without tool_result blocks immediately after');

    // Only a reply that the model itself paused may come last. Scripts mark one by its last word.
    const isPaused = messages.at(-1)?.content.at(-1).text?.endsWith('[paused]');
    demand(messages.at(-1)?.role === 'user' || isPaused, 'The conversation must end with a user message');
    return results;
  },

  frames(reply, requestNumber, model) {
    const frame = (type, body = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...body })}\n\n`;
    const { calls = [] } = reply;
    const { input, output, cacheRead, cacheWrite } = usageOf(reply);

    const blocks = [];
    if (reply.reasoning) {
      const deltas = pieces(reply.reasoning).map((thinking) => ({ type: 'thinking_delta', thinking }));
      const signature = { type: 'signature_delta', signature: sealOf(model, reply.reasoning) };
      blocks.push([{ type: 'thinking', thinking: '' }, [...deltas, signature]]);
    }
    if (reply.text)
      blocks.push([
        { type: 'text', text: '' },
        pieces(reply.text).map((text) => ({ type: 'text_delta', text })),
      ]);
    for (const [index, call] of calls.entries()) {
      const start = {
        type: 'tool_use',
        id: call.id ?? `toolu_${requestNumber}x${index}`,
        name: call.name,
        input: {},
      };
      blocks.push([
        start,
        pieces(argumentsOf(call)).map((json) => ({ type: 'input_json_delta', partial_json: json })),
      ]);
    }

    const usage = {
      input_tokens: input,
      output_tokens: 1,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
    };
    const stopReason = reply.finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn');
    return [
      frame('message_start', { message: { id: 'msg', role: 'assistant', content: [], usage } }),
      frame('ping'),
      ...blocks.flatMap(([start, deltas], index) => [
        frame('content_block_start', { index, content_block: start }),
        ...deltas.map((delta) => frame('content_block_delta', { index, delta })),
        frame('content_block_stop', { index }),
      ]),
      frame('message_delta', { delta: { stop_reason: stopReason }, usage: { output_tokens: output } }),
      frame('message_stop'),
    ];
  },

  error: (status, message) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error'), message },
  }),
};

function resultText(content) {
  if (!Array.isArray(content)) return content;

  for (const { source } of content.filter(({ type }) => type === 'image'))
    demandImage(source.media_type, source.data);
  return content.map(({ text = '' }) => text).join('');
}
