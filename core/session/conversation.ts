import { believedScale, estimateRequest } from '../model/estimate';
import { imagesOf, makerOf, stubImages, type ToolSpec } from '../model/protocol';
import { promptTokens } from '../model/usage';
import { clip } from '../workspace/bounded-text';
import { applyCompaction, disowned, type Entry } from './compaction';
import type { Fold } from './events';
import type { Author, FileChange } from './file-change';
import { commandNote } from './user-commands';
import { withhold } from './withholding';

/** What the model sees of a session. */
export interface Conversation {
  prompt: { system: string; tools: ToolSpec[]; notes: Record<string, string> } | null;
  messages: Entry[];
  /** The latest note on each topic. */
  notes: Record<string, string>;
  /** Notes that can come at any time, even while the model replies. They join the next request. */
  waiting: string[];
  /** The results that outlast any compaction, such as a skill or the user's answer, oldest first. */
  kept: string[];
  /** The session's first request, and the `seq` of each message that the user has written in the latest. */
  firstRequest: string;
  currentRequest: number[];
  /** The latest request as it was typed, until a command has filled it in or a model has replied to it. */
  untouchedRequest: string;
  /** What the latest compaction said of the messages that it dropped. */
  summary: string;
  /** The provider's count for the first `messages` messages, with the prompt. It is stuck if it equals the previous count. */
  counted: { tokens: number; messages: number; isStuck: boolean } | null;
  /** How many tokens the provider counted for each that we estimated, before the latest compaction. */
  scale: number;
  /** The true window of each model that has overflowed in this session. */
  windows: Record<string, number>;
  /** Set when the turn is to end with an answer, and no more calls. */
  forbidsCalls: boolean;
  /** The text of a reply in progress. */
  draft: string;
  /** The latest call whose outcome is unknown. After a crash, file history logs what it did later. */
  interrupted?: { step: number; call: string };
  /** The latest step that is no part of the conversation. */
  asideStep?: number;
  /** The model of the step in progress. A reply whose start was lost must not pass for the last model's. */
  maker: string;
  /** The first turn in which a request has failed or been declined since the latest reply. */
  failingSince?: number;
  /** While a part of the context is withheld on trial: the whole of it, and where the trial began. */
  trial?: { whole: Entry[]; seq: number };
}

const MAX_PATHS = 1000;

const CONTINUE = 'Continue from where you stopped.';

const HAD_DONE = 'The call that was interrupted had already';

const RELAYED = '<note>The result of the delegated task was shown to the user in full, as the answer.</note>';

/** A server that reports a fixed count must not make every later estimate absurd. */
const MAX_SCALE = 2;

const ENDS_TRIAL = new Set([
  'context.withheld',
  'context.compacted',
  'context.trimmed',
  'session.prompt',
  'turn.ended',
]);

export function emptyConversation(): Conversation {
  return {
    prompt: null,
    messages: [],
    notes: {},
    waiting: [],
    kept: [],
    firstRequest: '',
    currentRequest: [],
    untouchedRequest: '',
    summary: '',
    counted: null,
    scale: 1,
    windows: {},
    forbidsCalls: false,
    draft: '',
    maker: '',
  };
}

/** How the provider's latest count compares with our estimate of the same messages. */
export function scaleOf({ prompt, messages, counted, scale }: Conversation): number {
  if (!prompt || !counted) return scale;

  const believed = believedScale(
    counted.tokens,
    estimateRequest({ ...prompt, messages: messages.slice(0, counted.messages) }),
  );
  // Requests only grow, so a count that stands still says nothing of the room that is left.
  return counted.isStuck ? Math.max(believed, 1) : believed;
}

/** The conversation with other messages, to which the provider's count no longer applies. */
export function withMessages(conversation: Conversation, messages: Entry[]): Conversation {
  return { ...conversation, messages, counted: null, scale: Math.min(scaleOf(conversation), MAX_SCALE) };
}

export const foldConversation: Fold<Conversation> = (conversation, event) => {
  if (ENDS_TRIAL.has(event.type)) endTrial(conversation);
  if (event.type === 'step.started' && event.isAside) conversation.asideStep = event.step;
  if ('step' in event && event.step === conversation.asideStep) return;

  const { messages } = conversation;
  const { seq } = event;

  // Providers refuse a request that ends with the model's own words, unless it paused there.
  const promptToContinue = (): void => {
    const last = messages.at(-1);
    if (last?.role === 'assistant' && !last.isPaused) messages.push({ role: 'user', text: CONTINUE, seq });
  };

  const addWaiting = (at: number): void => {
    for (const text of conversation.waiting.splice(0))
      messages.push({ role: 'user', text: `<note>${text}</note>`, seq: at });
  };

  const isInterrupted = (by: Author | undefined): boolean =>
    by !== undefined &&
    by.step === conversation.interrupted?.step &&
    by.call === conversation.interrupted.call;

  const replace = (changed: Entry[]): void =>
    void Object.assign(conversation, withMessages(conversation, changed));

  switch (event.type) {
    case 'session.prompt':
      if (conversation.prompt) replace(messages.map(disowned));
      conversation.prompt = { system: event.system, tools: event.tools, notes: event.notes };
      Object.assign(conversation.notes, event.notes);
      break;
    case 'turn.started':
      if (event.isCommand) break;
      if (event.text === undefined) return promptToContinue();

      // This event's own number stands for the user's message alone.
      addWaiting(seq - 1);
      messages.push({ role: 'user', text: event.text, images: event.images, seq, origin: 'request' });
      conversation.firstRequest ||= event.text;
      conversation.currentRequest = [seq];
      // Another agent's `/command` must not be run as one of ours.
      conversation.untouchedRequest = event.importedFrom ? '' : event.text;
      break;
    case 'turn.expanded': {
      // The output of the command's inline calls is now part of its text.
      const [first = seq] = conversation.currentRequest;
      const kept = messages.filter((message) => message.role === 'user' || message.seq < first);
      conversation.messages = kept.map((message) =>
        message.role === 'user' && message.seq === first ? { ...message, text: event.text } : message,
      );
      if (conversation.firstRequest === conversation.untouchedRequest) conversation.firstRequest = event.text;
      conversation.untouchedRequest = '';
      break;
    }
    case 'turn.steered':
      messages.push({ role: 'user', text: event.text, images: event.images, seq, origin: 'request' });
      conversation.currentRequest.push(seq);
      conversation.forbidsCalls = false;
      break;
    case 'context.note':
      conversation.notes[event.topic] = event.text;
      messages.push({ role: 'user', text: `<note>${event.text}</note>`, seq });
      break;
    case 'context.nudge':
      messages.push({ role: 'user', text: `<note>${event.text}</note>`, seq });
      conversation.forbidsCalls ||= event.forbidsCalls ?? false;
      break;
    case 'terminal.ran': {
      const outcome =
        event.exitCode === undefined ? 'It was cut short' : `Its exit code was ${event.exitCode}`;
      conversation.waiting.push(commandNote(event, outcome));
      break;
    }
    case 'user.acted':
      conversation.waiting.push(event.text);
      break;
    case 'context.trimmed':
      replace(event.what === 'images' ? keepImages(messages, event.keep ?? 0) : messages.map(disowned));
      break;
    case 'context.withheld':
      if (!event.what) break;
      conversation.trial = { whole: [...messages], seq };
      replace([...withhold(conversation, event.what)]);
      break;
    case 'context.compacted':
      replace(applyCompaction(messages, event));
      conversation.summary = event.summary ?? conversation.summary;
      break;
    case 'files.changed':
      if (isInterrupted(event.by) && event.changes.length > 0) {
        const changes = clip(event.changes.map(changeInWords).join(', '), MAX_PATHS);
        messages.push({ role: 'user', text: `<note>${HAD_DONE} ${changes}</note>`, seq });
      }
      if (event.isNews) {
        const paths = clip(event.changes.map(({ path }) => path).join(', '), MAX_PATHS);
        messages.push({
          role: 'user',
          text: `<note>The user has put these files back to another version: ${paths}</note>`,
          seq,
        });
      }
      break;
    case 'files.moved':
      if (event.isNews || isInterrupted(event.by)) {
        const moves = clip(event.moves.map(({ from, to }) => `${from} to ${to}`).join(', '), MAX_PATHS);
        const who = event.isNews ? 'The user has' : HAD_DONE;
        messages.push({ role: 'user', text: `<note>${who} moved ${moves}</note>`, seq });
      }
      break;
    case 'context.overflowed':
      conversation.windows[event.maker] = event.window;
      break;
    case 'step.streamed':
      if (event.kind === 'text') conversation.draft += event.text;
      break;
    case 'step.replied':
      conversation.trial = undefined;
      conversation.failingSince =
        event.stop.reason === 'refusal' ? (conversation.failingSince ?? event.turn) : undefined;
      // The model already has this text as a call's result, so it is not repeated as a reply.
      if (event.isRelayed) {
        messages.push({ role: 'user', text: RELAYED, seq });
        Object.assign(conversation, { maker: '', draft: '' });
        break;
      }
      if (!event.isScripted) conversation.untouchedRequest = '';
      if (!event.usage.isEstimate && !event.isScripted) {
        const tokens = promptTokens(event.usage);
        const isStuck = tokens === conversation.counted?.tokens;
        conversation.counted = { tokens, messages: messages.length, isStuck };
      }
      messages.push({
        role: 'assistant',
        blocks: event.blocks,
        maker: conversation.maker,
        isPaused: event.stop.reason === 'pause',
        seq,
      });
      Object.assign(conversation, { maker: '', draft: '' });
      break;
    case 'step.started':
      promptToContinue();
      addWaiting(seq);
      Object.assign(conversation, { maker: makerOf(event), draft: '' });
      break;
    case 'step.failed':
      conversation.failingSince ??= event.turn;
      Object.assign(conversation, { maker: '', draft: '' });
      break;
    case 'call.finished': {
      const { call: callId, output, outcome, images, isKept } = event;
      messages.push({
        role: 'tool',
        callId,
        output,
        isError: outcome !== 'ok',
        images,
        seq,
        origin: isKept ? 'kept' : undefined,
      });
      if (outcome === 'unknown') conversation.interrupted = { step: event.step, call: callId };
      if (isKept) conversation.kept = [...conversation.kept.filter((other) => other !== output), output];
      break;
    }
    case 'turn.ended':
      // The user has read what was streamed before a stop or a crash, so the model must know of it too.
      if (conversation.draft)
        messages.push({ role: 'assistant', blocks: [{ type: 'text', text: conversation.draft }], seq });
      Object.assign(conversation, { draft: '', forbidsCalls: false });
      break;
    default:
  }
};

function changeInWords({ path, before, after, isUncertain }: FileChange): string {
  const verb = before && after ? 'changed' : 'created';
  return `${after ? verb : 'removed'} ${path}${isUncertain ? ' (or somebody else did)' : ''}`;
}

function endTrial(conversation: Conversation): void {
  const { trial, messages } = conversation;
  if (!trial) return;

  const restored = [...trial.whole, ...messages.filter(({ seq }) => seq > trial.seq)];
  Object.assign(conversation, withMessages(conversation, restored), { trial: undefined });
}

function keepImages(messages: Entry[], count: number): Entry[] {
  const kept = imagesOf(messages).toReversed().slice(0, count);
  return stubImages(messages, (image) => kept.includes(image), 'the provider refused it');
}
