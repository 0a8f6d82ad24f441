import type { Reply, SeenRequest } from './model-server';

/** Stingier than Cairn's estimate: three characters of the whole body a token, and more for Chinese. */
function countTokens({ messages, input, system, instructions, tools }: any) {
  const text = JSON.stringify([messages, input, system, instructions, tools]);
  const wide = text.length - text.replace(/\p{sc=Han}/gu, '').length;
  return Math.ceil((text.length - wide) / 3.3 + wide * 1.2);
}

/** A model with a window. It counts truly, and refuses a request whose input and output cap do not fit. */
export function strictWindow(
  window: number,
  script: { step: (request: SeenRequest) => Reply; summary?: (request: SeenRequest) => Reply },
) {
  const refused: number[] = [];

  const replies = (request: SeenRequest): Reply => {
    const { body } = request;
    const input = countTokens(body);
    const cap = body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? 0;

    if (input + cap > window) {
      refused.push(input + cap);
      const message = `This model's maximum context length is ${window} tokens. However, your messages resulted in ${input} tokens.`;
      return { status: 400, body: { error: { code: 'context_length_exceeded', message } } };
    }
    const reply = body.tools
      ? script.step(request)
      : (script.summary?.(request) ?? { text: 'Notes: files were read.' });
    return { usage: { input }, ...reply };
  };
  return { replies, refused };
}
