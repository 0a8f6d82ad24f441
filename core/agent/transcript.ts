import { estimateText } from '../model/estimate';
import { isObject, parseJson } from '../model/json';
import { callsOf, textOf, type Message } from '../model/protocol';
import { clip, oneLine } from '../workspace/bounded-text';
import { clipTokens } from './compaction-plan';

/** The user's messages get the most room, and results the least. */
const LENGTHS = { user: 6000, assistant: 3000, call: 400, tool: 1500 };

/** The older half is cut this much harder before anything is left out. */
const HARDER = 8;

/** Messages as text for a side request, within a number of tokens. The oldest shrink first, and then go. */
export function transcriptOf(messages: Message[], tokens: number): string {
  const lines: string[] = [];
  let left = tokens;

  for (const [age, message] of messages.toReversed().entries()) {
    const line = clipTokens(lineOf(message, left < tokens / 2 ? HARDER : 1), tokens / 2);
    left -= estimateText(line);
    if (left < 0) {
      lines.push(`[${messages.length - age} earlier messages are left out.]`);
      break;
    }
    lines.push(line);
  }
  return lines.reverse().join('\n');
}

function lineOf(message: Message, divisor: number): string {
  const cut = (text: string, kind: keyof typeof LENGTHS): string =>
    clip(text, Math.floor(LENGTHS[kind] / divisor));

  switch (message.role) {
    case 'user':
      return `User: ${cut(message.text, 'user')}`;
    case 'tool':
      return `${message.isError ? 'Error' : 'Result'}: ${cut(message.output, 'tool')}`;
    case 'assistant': {
      const text = textOf(message.blocks).trim();
      const calls = callsOf(message.blocks).map(
        ({ name, arguments: json }) => `Call: ${name} ${cut(json, 'call')}`,
      );
      return [...(text ? [`Assistant: ${cut(text, 'assistant')}`] : []), ...calls].join('\n');
    }
  }
}

/** A summary made without a model: the requests, and each call with its outcome. The newest lines stay. */
export function digestOf(before: string, messages: Message[], tokens: number): string {
  const failed = new Set(
    messages.flatMap((message) => (message.role === 'tool' && message.isError ? [message.callId] : [])),
  );

  const lines = messages.flatMap((message) => {
    if (message.role === 'tool') return [];
    if (message.role === 'user')
      return message.text.startsWith('<note>') ? [] : [`User: ${excerpt(message.text, 200)}`];

    const calls = callsOf(message.blocks);
    if (calls.length === 0) return [`Assistant: ${excerpt(textOf(message.blocks), 200)}`];
    return calls.map(
      ({ id, name, arguments: json }) => `${failed.has(id) ? 'Failed' : 'Done'}: ${name} ${subjectOf(json)}`,
    );
  });

  const earlier = clipTokens(before, tokens / 2);
  let left = tokens - estimateText(earlier);
  const first = lines.findLastIndex((line) => (left -= estimateText(line) + 1) < 0) + 1;
  return [earlier, first > 0 ? '[…]' : '', ...lines.slice(first)].filter(Boolean).join('\n');
}

function subjectOf(json: string): string {
  const parsed = parseJson(json);
  const first = isObject(parsed)
    ? Object.values(parsed).find((value) => typeof value === 'string')
    : undefined;
  return excerpt(first ?? '', 100);
}

function excerpt(text: string, length: number): string {
  return clip(oneLine(text.slice(0, 2 * length)), length);
}
