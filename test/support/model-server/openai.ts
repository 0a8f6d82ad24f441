import {
  argumentsOf,
  demand,
  demandImageUrl,
  demandJsonObject,
  demandToolName,
  pieces,
  usageOf,
  type Dialect,
} from './script';
import { promptCounts } from './vendors';

export const openai: Dialect = {
  name: 'openai',
  path: '/chat/completions',
  closingFrames: 3,

  check({ model, messages, tools, stream, max_tokens: cap, max_completion_tokens: otherCap }) {
    demand(!cap || !otherCap, 'Setting max_tokens and max_completion_tokens together is not supported');
    demand((tools?.length ?? 0) <= 128, "Invalid 'tools': array too long");
    demand(
      JSON.stringify(messages).split('"cache_control":').length <= 5,
      'A maximum of 4 blocks with cache_control may be provided',
    );
    demand(model && stream === true, 'A model and stream: true are required');
    demand(tools === undefined || tools.length > 0, "'tools' must not be empty");
    for (const tool of tools ?? []) {
      demandToolName(tool.function.name);
      demand(tool.function.parameters.type === 'object', 'Tool parameters must be an object schema');
    }

    const seen = new Set();
    const unanswered = new Set();
    const results = [];

    for (const [index, { role, content, tool_calls: calls, tool_call_id: answers }] of messages.entries()) {
      demand(role !== 'system' || index === 0, 'System message must be at the beginning');

      if (role === 'tool') {
        demand(unanswered.delete(answers), `Tool message ${answers} answers no preceding tool call`);
        const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
        demand(
          parts.every(({ type }) => type === 'text'),
          "Image URLs are only allowed for messages with role 'user'",
        );
        results.push(parts.map(({ text }) => text).join(''));
      } else demand(unanswered.size === 0, 'Every tool call must be followed by its tool message');

      const hasContent = Array.isArray(content) ? content.length > 0 : content?.trim();
      demand(hasContent || calls?.length > 0, `Message ${index} is empty`);
      demand(calls === undefined || calls.length > 0, "'tool_calls' must not be empty");

      for (const part of Array.isArray(content) ? content : []) {
        if (part.type === 'text') demand(part.text.trim(), `Message ${index} has an empty part`);
        else demandImageUrl(part.image_url.url);
      }

      for (const call of calls ?? []) {
        // Kimi numbers its calls afresh in each reply, and wants them back as they were.
        const mayRepeat = model.includes('kimi') && !unanswered.has(call.id);
        demand(call.id && (mayRepeat || !seen.has(call.id)), `Missing or duplicate tool call id ${call.id}`);
        demandToolName(call.function.name);
        demandJsonObject(call.function.arguments);
        seen.add(call.id);
        unanswered.add(call.id);
      }
    }
    demand(unanswered.size === 0, 'Every tool call must be followed by its tool message');
    demand(
      ['user', 'tool'].includes(messages.at(-1)?.role),
      'The last message must be from the user or a tool',
    );
    return results;
  },

  frames(reply, requestNumber, model) {
    const frame = (body) =>
      `data: ${JSON.stringify({ id: 'chat', object: 'chat.completion.chunk', ...body })}\n\n`;
    const delta = (body, finish = null) =>
      frame({ choices: [{ index: 0, delta: body, finish_reason: finish }] });
    const { calls = [] } = reply;
    const usage = usageOf(reply);

    return [
      delta({ role: 'assistant', content: '' }),
      ...pieces(reply.reasoning).map((text) => delta({ reasoning_content: text })),
      ...pieces(reply.text).map((text) => delta({ content: text })),
      ...calls.flatMap((call, index) => {
        const id = call.id ?? `call_${requestNumber}x${index}`;
        return [
          delta({
            tool_calls: [{ index, id, type: 'function', function: { name: call.name, arguments: '' } }],
          }),
          ...pieces(argumentsOf(call)).map((text) =>
            delta({ tool_calls: [{ index, function: { arguments: text } }] }),
          ),
        ];
      }),
      delta({}, reply.finish ?? (calls.length > 0 ? 'tool_calls' : 'stop')),
      frame({
        choices: [],
        usage: {
          ...promptCounts(model, usage),
          completion_tokens: usage.output,
        },
      }),
      'data: [DONE]\n\n',
    ];
  },

  error: (status, message) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error' },
  }),
};
