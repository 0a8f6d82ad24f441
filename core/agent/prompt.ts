import type { ModelRequest } from '../model/protocol';
import { hideKeys } from '../model/providers';
import type { ToolRegistry } from '../tools/registry';
import type { Feature, Turn } from './feature';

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
export function requestOf({ conversation, config, session }: Turn): ModelRequest {
  const { system = '', tools = [] } = conversation.prompt ?? {};
  const effort = session.state.effort ?? config.effort;
  return { system, tools, messages: conversation.messages, effort, maxOutputTokens: config.maxOutputTokens };
}
