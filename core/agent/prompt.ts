import { phrase } from '../../resources/translations';
import { sizeOf } from './compaction-plan';
import { handoverNotes, listedFor } from './profile-tools';
import { roomForReply, totalOf } from './token-budget';
import { estimateText } from '../model/estimate';
import { makerOf, type Model, type ModelRequest } from '../model/protocol';
import { hideKeys } from '../model/providers';
import type { ContextUse } from '../session/events';
import type { ToolRegistry } from '../tools/registry';
import { notify, type Turn } from './turn';
import type { Feature } from './feature';

const SMALL_REQUEST_TOKENS = 4000;

/** Rewriting the prompt loses the provider's cache, so it must shrink to at most this share. */
const REFITTED_SHARE = 0.8;

/**
 * Records the system prompt and the tool list before a session's first step. After that they never
 * change, and what has changed is appended: providers can then serve each request from their cache.
 */
export async function preparePrompt(
  turn: Turn,
  features: Feature[],
  tools: ToolRegistry,
  { identity: { model } }: Model,
): Promise<void> {
  const { session, conversation } = turn;
  const notes = await notesOf(turn, features);

  if (!conversation.prompt) {
    const system = await systemOf(turn, features, notes);
    const { pinnedTools } = turn.config;
    await tools.loadNamed(pinnedTools, turn.signal);
    session.log.append({
      type: 'session.prompt',
      system,
      tools: listedFor(model, tools, pinnedTools),
      notes,
    });
  } else Object.assign(notes, handoverNotes(model, tools, conversation.prompt.tools));

  for (const [topic, text] of Object.entries(notes)) {
    if (conversation.notes[topic] !== text)
      session.log.append({ type: 'context.note', turn: turn.number, topic, text });
  }
}

/**
 * A prompt that was written for a larger or an unknown window can crowd out the work, and no compaction
 * of the messages helps. This writes it again for the present window, and says whether that made room.
 */
export async function refitPrompt(turn: Turn, features: Feature[]): Promise<boolean> {
  const { prompt } = turn.conversation;
  if (!prompt) return false;

  const notes = await notesOf(turn, features);
  const system = await systemOf(turn, features, notes);
  if (estimateText(system) > estimateText(prompt.system) * REFITTED_SHARE) return false;

  turn.session.log.append({ type: 'session.prompt', system, tools: prompt.tools, notes });
  notify(turn, 'info', phrase('notice.promptRefitted'));
  return true;
}

async function notesOf(turn: Turn, features: Feature[]): Promise<Record<string, string>> {
  const notes: Record<string, string> = {};
  for (const feature of features) Object.assign(notes, await feature.notes?.(turn));
  return notes;
}

async function systemOf(turn: Turn, features: Feature[], notes: Record<string, string>): Promise<string> {
  const sections = await Promise.all(features.map(async (feature) => feature.promptSections?.(turn) ?? []));
  return hideKeys([...sections.flat(), Object.values(notes).join('\n')].join('\n\n'), turn.keys);
}

/** The next request, as the log now stands. */
export function requestOf(
  { conversation, config, session }: Pick<Turn, 'conversation' | 'config' | 'session'>,
  use?: ContextUse,
): ModelRequest {
  const { prompt, messages, forbidsCalls } = conversation;
  const { system = '', tools = [] } = prompt ?? {};
  const effort = session.state.effort ?? config.effort;

  const room = use?.window && roomForReply(use.window, totalOf(use));
  return { system, tools, messages, effort, maxOutputTokens: config.maxOutputTokens, room, forbidsCalls };
}

/** The model's context window: the stated size, or a smaller one that this session or its parent has run into. */
export async function windowOf(
  { conversation, session, delegation }: Turn,
  model: Model,
  from?: 'catalog too',
): Promise<number | undefined> {
  // Loading the catalog would delay a session's first request, which fits any window that it lists.
  const isQuick = !from && session.state.step === 0 && sizeOf(conversation.messages) < SMALL_REQUEST_TOKENS;
  const stated = await model.contextWindow?.(isQuick);
  if (model.isWindowServed) return stated;

  const maker = makerOf(model.identity);
  const known = [stated, conversation.windows[maker], delegation?.parent.conversation.windows[maker]];

  const window = Math.min(...known.map((each) => each ?? Infinity));
  return window === Infinity ? undefined : window;
}
