import instructions from '../../../resources/prompts/side-question.md?raw';
import { clipTokens } from '../../agent/compaction-plan';
import { requestOf } from '../../agent/prompt';
import { measureContext, roomForReply, totalOf } from '../../agent/token-budget';
import { transcriptOf } from '../../agent/transcript';
import type { SessionContext } from '../../agent/turn';
import { estimateRequest, estimateText } from '../../model/estimate';
import { callsOf, type ModelRequest } from '../../model/protocol';
import { hideKeys } from '../../model/providers';
import { disowned, type Entry } from '../../session/compaction';
import type { Conversation } from '../../session/conversation';

/** With less room than this for the answer, the context is shortened. */
const MIN_ANSWER_TOKENS = 1024;

/** Of the window, for all that a shortened request holds. */
const SHORTENED_SHARE = 0.5;
const MAX_SHORTENED_TOKENS = 30_000;

const STILL_OPEN = 'This call has not finished. It is running, or waits for its turn or for the user.';
const NO_CALLS =
  '<note>No tool can be called here. Answer the side question in words, from what you have.</note>';

export interface Asked {
  question: string;
  /** The exchanges that it follows up. */
  earlier: { question: string; answer: string }[];
}

export interface Situation extends SessionContext {
  conversation: Conversation;
  window: number | undefined;
}

/** The session's next request with the question after it, so that a provider serves it from its cache. Nothing if it does not fit. */
export function extendedRequest(situation: Situation, asked: Asked): ModelRequest | undefined {
  const { conversation, window } = situation;
  if (!conversation.prompt) return undefined;

  const question: Entry = { role: 'user', text: questionText(situation, asked), seq: Infinity };
  const extended = { ...conversation, messages: [...settled(conversation.messages), question] };
  const use = measureContext(extended, window);

  if (window && roomForReply(window, totalOf(use)) < MIN_ANSWER_TOKENS) return undefined;
  return requestOf({ ...situation, conversation: extended }, use);
}

/** For a model that has answered with a call. */
export function withoutCalls(request: ModelRequest): ModelRequest {
  return {
    ...request,
    messages: [...request.messages, { role: 'user', text: NO_CALLS }],
    forbidsCalls: true,
  };
}

/** The session as plain text and with no tools, which any model takes. Its oldest parts shrink first. */
export function shortenedRequest(situation: Situation, asked: Asked, learntWindow = Infinity): ModelRequest {
  const window = Math.min(situation.window ?? Infinity, learntWindow);
  const tokens = Math.min(window * SHORTENED_SHARE, MAX_SHORTENED_TOKENS);

  const question = questionText(situation, asked, tokens / 8);
  const room = Math.max(tokens - estimateText(question), tokens / 4);
  const text = `<transcript>\n${transcriptOf(settled(situation.conversation.messages), room)}\n</transcript>\n\n${question}`;
  const request: ModelRequest = {
    system: 'You are the assistant in the transcript.',
    tools: [],
    messages: [{ role: 'user', text }],
    effort: 'off',
    maxOutputTokens: situation.config.maxOutputTokens,
  };
  return window === Infinity ? request : { ...request, room: roomForReply(window, estimateRequest(request)) };
}

/** Gives each open call a result that says so, and takes a paused reply as ended. */
function settled(messages: Entry[]): Entry[] {
  const reply = messages.findLast((message) => message.role === 'assistant');
  if (!reply) return messages;

  const finished = new Set(messages.flatMap((message) => (message.role === 'tool' ? [message.callId] : [])));
  const results = callsOf(reply.blocks)
    .filter(({ id }) => !finished.has(id))
    .map(({ id }): Entry => ({
      role: 'tool',
      callId: id,
      output: STILL_OPEN,
      isError: false,
      seq: Infinity,
    }));
  return [...messages.map((each) => (each === reply && reply.isPaused ? disowned(each) : each)), ...results];
}

/** `tokens` bounds each part but the question itself. */
function questionText(
  { conversation, keys }: Situation,
  { question, earlier }: Asked,
  tokens = Infinity,
): string {
  const { waiting, draft } = conversation;
  const exchanges = earlier.map((each) => `Question: ${each.question}\nAnswer: ${each.answer}`);
  const note = (lead: string, text: string): string =>
    text && `<note>${lead}${clipTokens(text, tokens)}</note>`;

  const parts = [
    note('', waiting.join('\n\n')),
    note('The reply that is being written has got this far:\n', draft),
    note('Earlier side questions:\n', exchanges.join('\n\n')),
    `<note>${instructions.trim()}</note>`,
    question,
  ];
  return hideKeys(parts.filter(Boolean).join('\n\n'), keys);
}
