import { phrase } from '../../../resources/translations';
import { notify, type Turn } from '../../agent/turn';
import { callsOf, imagesOf, textOf, type Block, type Call, type Reply } from '../../model/protocol';
import { withoutCode, withoutFences } from '../../workspace/markdown-code';
import { ASKS_ABOUT_CALLS, BARE_CALL, CALL_TOKEN, hasCallMarkup } from './call-markup';
import { readCalls, type WrittenCall } from './read-markup';

/** Starts the id of a call that was read from text, which tells it from one that the server parsed. */
const WRITTEN = 'written_';

const INTRODUCES_EXAMPLE =
  /\b(example|for instance|e\.g\.|like (this|so)|looks? like|would (be|write|emit))|例如|示例|比如|像这样/i;

/** In a file or a page, line numbers and escapes can stand between the keys of a call in JSON. */
const ARGUMENTS_KEY = /"(?:arguments|parameters)"\s*:/;

/**
 * Turns the markup that ends a reply into real calls, which then pass the gate like any other. On a server with no
 * parser, a correction could only bring the same markup again. In any doubt the reply stays text, and is corrected.
 */
export function withWrittenCalls(turn: Turn, reply: Reply): Reply | undefined {
  const last = reply.blocks.at(-1);
  if (last?.type !== 'text' || !lacksParser(turn)) return undefined;

  const start = last.text.trimStart().search(BARE_CALL) === 0 ? 0 : last.text.search(CALL_TOKEN);
  if (start === -1) return undefined;

  const markup = last.text.slice(start);
  const lead = textOf(reply.blocks).slice(0, -markup.length);
  if (isQuoted(lead) || ASKS_ABOUT_CALLS.test(turn.text ?? '')) return undefined;

  const written = readCalls(markup);
  const offered = [...(turn.conversation.prompt?.tools ?? []), ...turn.tools.own()].map(({ name }) => name);
  if (!written?.every(({ name }) => offered.includes(name)) || mayBeEcho(turn, written)) return undefined;

  const calls = written.map(({ name, args }, index): Call => {
    const id = `${WRITTEN}${turn.session.state.step}_${index + 1}`;
    return { type: 'call', id, wireId: '', name, arguments: JSON.stringify(args) };
  });
  notify(turn, 'info', phrase('guard.readCall'));
  return { ...reply, blocks: [...reply.blocks.slice(0, -1), withoutEnding(last, markup), ...calls] };
}

/** Where the server has parsed a call of this model, markup that it left as text was not meant as one. */
function lacksParser({ conversation: { messages, maker } }: Turn): boolean {
  return !messages.some(
    (message) =>
      message.role === 'assistant' &&
      message.maker === maker &&
      callsOf(message.blocks).some(({ id }) => !id.startsWith(WRITTEN)),
  );
}

/** Whether what follows `lead` is in a fence, inline code, an indented block or a quotation, or is given as an example. */
function isQuoted(lead: string): boolean {
  const isFenced = !withoutFences(`${lead}\n.`).endsWith('\n.') && lead.trim() !== '';
  const line = lead.slice(lead.lastIndexOf('\n') + 1);
  const paragraph = lead.trimEnd().split('\n\n').at(-1) ?? '';

  return (
    isFenced ||
    withoutFences(paragraph).split('`').length % 2 === 0 ||
    /^( {4}|\t| *>)/.test(line) ||
    INTRODUCES_EXAMPLE.test(paragraph)
  );
}

/**
 * Whether a file, a page or a message holds call markup with all the words of one of these calls. Words are compared, since
 * line numbers, escapes and the model's own layout change the rest. What an image shows cannot be checked.
 */
function mayBeEcho({ conversation: { messages, prompt } }: Turn, calls: WrittenCall[]): boolean {
  if (imagesOf(messages).length > 0) return true;

  const request = messages.findLastIndex(({ origin }) => origin === 'request');
  const given = messages.flatMap((message, index) => {
    // An earlier answer may have shown a call as code. One that was a call itself may rightly be tried again.
    if (message.role === 'assistant') {
      const text = textOf(message.blocks);
      return index < request && isOnlyShown(text) ? text : [];
    }
    return message.role === 'tool' ? message.output : message.text;
  });
  const sources = [prompt?.system ?? '', ...given]
    .map(unescaped)
    .filter((text) => CALL_TOKEN.test(text) || BARE_CALL.test(text) || ARGUMENTS_KEY.test(text))
    .join('\n');

  return calls.some(({ name, args }) => wordsOf([name, args]).every((word) => sources.includes(word)));
}

function isOnlyShown(reply: string): boolean {
  const prose = withoutCode(reply);
  return prose.trim() !== '' && !hasCallMarkup(reply) && !BARE_CALL.test(prose);
}

function unescaped(text: string): string {
  return text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replaceAll('\\', '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&quot;', '"');
}

function wordsOf(value: unknown): string[] {
  if (typeof value === 'string') return value.match(/[\p{L}\p{N}]+/gu) ?? [];
  return typeof value === 'object' && value ? Object.values(value).flatMap(wordsOf) : [];
}

/** The calls go back to the model as calls, so its raw text must not hold them too. */
function withoutEnding(block: Extract<Block, { type: 'text' }>, markup: string): Block {
  const cut = (text: string): string => text.slice(0, -markup.length).trimEnd();
  const { raw, ...replay } = block.replay ?? {};
  if (typeof raw === 'string' && raw.endsWith(markup)) replay.raw = cut(raw);
  return { type: 'text', text: cut(block.text), replay: block.replay && replay };
}
