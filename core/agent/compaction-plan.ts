import { estimateMessage, estimateText } from '../model/estimate';
import { applyCompaction, type Compaction, type Entry } from '../session/compaction';
import type { Conversation } from '../session/conversation';
import type { Todo } from '../session/events';
import { clipBytes } from '../workspace/bounded-text';

/** This many of the newest results are not trimmed while there is room. */
const NEWEST_RESULTS = 4;

/** Shares of the room that the messages have: for a summary, for all that is restored, for the first request. */
const SUMMARY_SHARE = 0.25;
const RESTORED_SHARE = 0.35;
const FIRST_REQUEST_SHARE = 0.15;
const MIN_SUMMARY_TOKENS = 250;
const MAX_SUMMARY_TOKENS = 4000;

/** What a compaction works from. `room` is how many estimated tokens the messages may take afterwards. */
export interface Situation {
  conversation: Conversation;
  todos: Todo[];
  room: number;
}

export function sizeOf(messages: Entry[]): number {
  return messages.reduce((sum, entry) => sum + estimateMessage(entry), 0);
}

export function sizeAfter({ messages }: Conversation, plan: Compaction): number {
  return sizeOf(applyCompaction(messages, plan));
}

export function summaryTokens(room: number): number {
  return Math.round(Math.min(Math.max(room * SUMMARY_SHARE, MIN_SUMMARY_TOKENS), MAX_SUMMARY_TOKENS));
}

/** Shortens old results. It spares the newest few, those that the model has not seen yet, and the images of a new request. */
export function planTrim({ messages }: Conversation, spared = NEWEST_RESULTS): Compaction {
  const results = messages.filter(({ role }) => role === 'tool');
  const firstSpared = spared > 0 ? (results.at(-spared) ?? results[0]) : undefined;
  const lastReply = messages.findLast(({ role }) => role === 'assistant');
  return { trimmedThrough: Math.min(firstSpared?.seq ?? Infinity, lastReply?.seq ?? 0) - 1 };
}

/**
 * Chooses the oldest messages to drop, so that the rest and a recap fit. It cuts only before a reply or
 * a user's message, and so never parts a call from its result. The latest step always stays, and
 * otherwise at most `maxTail` messages.
 */
export function planDrop(
  situation: Situation,
  maxTail = Infinity,
): { through: number; older: Entry[] } | undefined {
  const { conversation, room } = situation;
  const { messages, currentRequest } = conversation;
  const trimmed = applyCompaction(messages, planTrim(conversation));

  const requests = messages.filter(({ seq }) => currentRequest.includes(seq));
  let left = room - summaryTokens(room) - estimateText(recapOf(situation, '', Infinity)) - sizeOf(requests);
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  let start = Math.max(
    0,
    lastReply,
    messages.findIndex(({ seq }) => seq === currentRequest[0]),
  );

  for (const [index, entry] of [...trimmed.entries()].reverse()) {
    if (!currentRequest.includes(entry.seq)) left -= estimateMessage(entry);
    if (left < 0 || messages.length - index > maxTail) break;
    if (entry.role !== 'tool') start = Math.min(start, index);
  }

  const older = messages.slice(0, start);
  const isWorthIt = older.some(({ seq, origin }) => origin !== 'recap' && !currentRequest.includes(seq));
  return isWorthIt ? { through: Math.max(...older.slice(-2).map(({ seq }) => seq)), older } : undefined;
}

/** Completes a plan with the summary of the dropped messages. */
export function planWith(situation: Situation, through: number, summary: string): Compaction {
  const { conversation, room } = situation;
  const dropped = {
    through,
    except: conversation.currentRequest.filter((seq) => seq <= through),
    recap: recapOf(situation, summary, through),
  };

  const gentle = { ...planTrim(conversation), dropped };
  return sizeAfter(conversation, gentle) <= room ? gentle : { ...planTrim(conversation, 0), dropped };
}

/** What the model is told in place of the dropped messages. The current request follows it word for word. */
function recapOf({ conversation, todos, room }: Situation, summary: string, through: number): string {
  const { prompt, notes, kept, messages, firstRequest, currentRequest } = conversation;
  const staying = messages.filter(({ seq }) => seq > through || currentRequest.includes(seq));
  const stays = (text: string): boolean =>
    staying.some((entry) =>
      entry.role === 'tool' ? entry.output === text : entry.role === 'user' && entry.text.includes(text),
    );

  const changedNotes = Object.entries(notes).flatMap(([topic, text]) =>
    prompt?.notes[topic] === text ? [] : [text],
  );
  const restored = fitted(
    [...changedNotes, ...kept].filter((text) => !stays(text)),
    room * RESTORED_SHARE,
  );
  const list = todos.map(({ status, content }) => `- (${status}) ${content}`).join('\n');

  const sections = [
    'The earlier part of this conversation was taken out to make room. Go on from where the work stands, and do not redo what is done.',
    !stays(firstRequest) &&
      `The session's first request, which may be done by now:\n${clipTokens(firstRequest, room * FIRST_REQUEST_SHARE)}`,
    summary && `What happened:\n${summary}`,
    restored.length > 0 && `Still in force:\n${restored.join('\n\n')}`,
    list && `Todos:\n${clipTokens(list, room * SUMMARY_SHARE)}`,
  ];
  return `<note>${sections.filter(Boolean).join('\n\n')}</note>`;
}

/** Short texts stay whole, and the long ones share what is left. */
function fitted(texts: string[], tokens: number): string[] {
  let left = tokens;
  const limits = new Map<string, number>();

  for (const [index, text] of texts.toSorted((a, b) => a.length - b.length).entries()) {
    const limit = Math.min(estimateText(text), left / (texts.length - index));
    limits.set(text, limit);
    left -= limit;
  }
  return texts.map((text) => clipTokens(text, limits.get(text) ?? 0));
}

export function clipTokens(text: string, tokens: number): string {
  const size = estimateText(text);
  return size <= tokens ? text : clipBytes(text, Math.floor((Buffer.byteLength(text) * tokens) / size));
}
