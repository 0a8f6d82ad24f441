import { sizeOf } from '../context/compaction-plan';
import { roomForReply, totalOf } from '../context/token-budget';
import { makerOf, type Model, type ModelRequest } from '../model/protocol';
import { hideKeys } from '../model/providers';
import type { ContextUse } from '../session/events';
import type { ToolRegistry } from '../tools/registry';
import type { Feature, Turn } from './feature';

const SMALL_REQUEST_TOKENS = 4000;

/**
 * Records the system prompt and the tool list before a session's first step. After that they never
 * change, and what has changed is appended: providers can then serve each request from their cache.
 */
export async function preparePrompt(turn: Turn, features: Feature[], tools: ToolRegistry): Promise<void> {
  const { session, conversation } = turn;
  const notes: Record<string, string> = {};
  for (const feature of features) Object.assign(notes, await feature.notes?.(turn));

  if (!conversation.prompt) {
    const sections = await Promise.all(features.map(async (feature) => feature.promptSections?.(turn) ?? []));
    const system = hideKeys([...sections.flat(), Object.values(notes).join('\n')].join('\n\n'), turn.keys);
    session.log.append({ type: 'session.prompt', system, tools: tools.listed(), notes });
  }

  for (const [topic, text] of Object.entries(notes)) {
    if (conversation.notes[topic] !== text)
      session.log.append({ type: 'context.note', turn: turn.number, topic, text });
  }
}

/** The next request, as the log now stands. */
export function requestOf({ conversation, config, session }: Turn, use?: ContextUse): ModelRequest {
  const { prompt, messages, forbidsCalls } = conversation;
  const { system = '', tools = [] } = prompt ?? {};
  const effort = session.state.effort ?? config.effort;

  const room = use?.window && roomForReply(use.window, totalOf(use));
  return { system, tools, messages, effort, maxOutputTokens: config.maxOutputTokens, room, forbidsCalls };
}

/** The smaller of what is said of a model and what this session has found out. */
export async function windowOf(
  { conversation, session }: Turn,
  model: Model,
  from?: 'catalog too',
): Promise<number | undefined> {
  // Loading the catalog would delay a session's first request, which fits any window that it lists.
  const isQuick = !from && session.state.step === 0 && sizeOf(conversation.messages) < SMALL_REQUEST_TOKENS;
  const known = [await model.contextWindow?.(isQuick), conversation.windows[makerOf(model.identity)]];

  const window = Math.min(...known.map((each) => each ?? Infinity));
  return window === Infinity ? undefined : window;
}
