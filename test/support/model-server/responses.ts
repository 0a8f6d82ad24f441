import {
  argumentsOf,
  demand,
  demandImageUrl,
  demandJsonObject,
  demandToolName,
  pieces,
  sealOf,
  usageOf,
  type Dialect,
} from './script';

export const responses: Dialect = {
  name: 'openai-responses',
  path: '/responses',
  closingFrames: 1,

  check({ model, input, tools, stream, store }) {
    demand(model && stream === true, 'A model and stream: true are required');
    for (const tool of tools ?? []) {
      demandToolName(tool.name);
      demand(tool.parameters.type === 'object', 'Tool parameters must be an object schema');
      demand(tool.strict === false, "In strict mode, 'required' must list every property");
    }

    const seen = new Set();
    const unanswered = new Set();
    const results = [];

    for (const [index, item] of input.entries()) {
      if (item.type === 'reasoning') {
        const summary = item.summary.map(({ text }) => text).join('');
        demand(item.encrypted_content || store !== false, `Item with id '${item.id}' not found`);
        demand(
          item.encrypted_content === sealOf(model, summary),
          'The encrypted content could not be verified',
        );

        const next = input.slice(index + 1).find(({ type }) => type !== 'reasoning');
        demand(
          next?.type === 'function_call' || next?.role === 'assistant',
          'A reasoning item lacks its required following item',
        );
      } else if (item.type === 'function_call') {
        demand(
          /^[\w-]{1,64}$/.test(item.call_id) && !seen.has(item.call_id),
          `Invalid or duplicate call_id ${item.call_id}`,
        );
        demandToolName(item.name);
        demandJsonObject(item.arguments);
        seen.add(item.call_id);
        unanswered.add(item.call_id);
      } else if (item.type === 'function_call_output') {
        demand(
          unanswered.delete(item.call_id),
          `No tool call found for function call output ${item.call_id}`,
        );
        demand(typeof item.output === 'string', "Output of tool call should be 'Input text'");
        results.push(item.output);
      } else {
        demand(item.role === 'assistant' || unanswered.size === 0, 'No tool output found for function call');
        const parts = typeof item.content === 'string' ? [{ text: item.content }] : item.content;
        demand(parts.length > 0, `input[${index}] is empty`);

        for (const part of parts) {
          if (part.type === 'input_image') demandImageUrl(part.image_url);
          else demand(part.text.trim(), `input[${index}] has an empty part`);
        }
      }
    }
    demand(unanswered.size === 0, 'No tool output found for function call');
    demand(
      input.at(-1)?.role === 'user' || input.at(-1)?.type === 'function_call_output',
      'The input must end with the user or a tool',
    );
    return results;
  },

  frames(reply, requestNumber, model) {
    const frame = (type, body) =>
      `event: response.${type}\ndata: ${JSON.stringify({ type: `response.${type}`, ...body })}\n\n`;
    const { reasoning, text, calls = [] } = reply;
    const { input, output, cacheRead, cacheWrite } = usageOf(reply);

    const items = [];
    if (reasoning) {
      const opened = { type: 'reasoning', id: `rs_${requestNumber}`, summary: [] };
      const closed = {
        summary: [{ type: 'summary_text', text: reasoning }],
        encrypted_content: sealOf(model, reasoning),
      };
      items.push([opened, 'reasoning_summary_text.delta', reasoning, closed]);
    }
    if (text) {
      const opened = { type: 'message', id: `msg_${requestNumber}`, role: 'assistant', content: [] };
      const phase = calls.length > 0 ? 'commentary' : 'final_answer';
      items.push([opened, 'output_text.delta', text, { content: [{ type: 'output_text', text }], phase }]);
    }
    for (const [index, call] of calls.entries()) {
      const opened = {
        type: 'function_call',
        call_id: call.id ?? `call_${requestNumber}x${index}`,
        name: call.name,
        arguments: '',
      };
      items.push([
        opened,
        'function_call_arguments.delta',
        argumentsOf(call),
        { arguments: argumentsOf(call) },
      ]);
    }

    const usage = {
      input_tokens: input + cacheRead + cacheWrite,
      output_tokens: output,
      total_tokens: input + cacheRead + cacheWrite + output,
      input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    };
    const status = reply.finish ? 'incomplete' : 'completed';

    return [
      frame('created', { response: { status: 'in_progress' } }),
      ...items.flatMap(([opened, deltaType, whole, closed], index) => [
        frame('output_item.added', { output_index: index, item: opened }),
        ...pieces(whole).map((delta) => frame(deltaType, { output_index: index, delta })),
        frame('output_item.done', {
          output_index: index,
          item: { ...opened, ...closed, status: 'completed' },
        }),
      ]),
      frame(status, {
        response: {
          id: `resp_${requestNumber}`,
          status,
          usage,
          incomplete_details: reply.finish ? { reason: reply.finish } : null,
        },
      }),
    ];
  },

  error: (status, message) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error' },
  }),
};
