import { imagesOf, makerOf, stubImages, type Message, type ToolSpec } from '../model/protocol';
import type { Fold } from './events';

/** What the model sees of a session. */
export interface Conversation {
  prompt: { system: string; tools: ToolSpec[] } | null;
  messages: Message[];
  /** The latest note on each topic. */
  notes: Record<string, string>;
  /** The text of a reply in progress. */
  draft: string;
  /** The model of the step in progress. A reply whose start was lost must not pass for the last model's. */
  maker: string;
}

const CONTINUE = 'Continue from where you stopped.';

export function emptyConversation(): Conversation {
  return { prompt: null, messages: [], notes: {}, draft: '', maker: '' };
}

export const foldConversation: Fold<Conversation> = (conversation, event) => {
  const { messages } = conversation;

  // Providers refuse a request that ends with the model's own words, unless it paused there.
  const promptToContinue = (): void => {
    const last = messages.at(-1);
    if (last?.role === 'assistant' && !last.isPaused) messages.push({ role: 'user', text: CONTINUE });
  };

  switch (event.type) {
    case 'session.prompt':
      conversation.prompt = { system: event.system, tools: event.tools };
      conversation.notes = { ...event.notes };
      break;
    case 'turn.started':
      if (event.text !== undefined) messages.push({ role: 'user', text: event.text, images: event.images });
      else promptToContinue();
      break;
    case 'context.note':
      conversation.notes[event.topic] = event.text;
      messages.push({ role: 'user', text: `<note>${event.text}</note>` });
      break;
    case 'context.nudge':
      messages.push({ role: 'user', text: `<note>${event.text}</note>` });
      break;
    case 'context.trimmed':
      conversation.messages =
        event.what === 'images' ? keepImages(messages, event.keep ?? 0) : disown(messages);
      break;
    case 'step.streamed':
      if (event.kind === 'text') conversation.draft += event.text;
      break;
    case 'step.replied':
      messages.push({
        role: 'assistant',
        blocks: event.blocks,
        maker: conversation.maker,
        isPaused: event.stop.reason === 'pause',
      });
      conversation.maker = '';
      conversation.draft = '';
      break;
    case 'step.started':
      promptToContinue();
      conversation.maker = makerOf(event);
      conversation.draft = '';
      break;
    case 'step.failed':
      conversation.maker = '';
      conversation.draft = '';
      break;
    case 'call.finished':
      messages.push({
        role: 'tool',
        callId: event.call,
        output: event.output,
        isError: event.outcome !== 'ok',
        images: event.images,
      });
      break;
    case 'turn.ended':
      // The user has read what was streamed before a stop or a crash, so the model must know of it too.
      if (conversation.draft)
        messages.push({ role: 'assistant', blocks: [{ type: 'text', text: conversation.draft }] });
      conversation.draft = '';
      break;
    default:
  }
};

function keepImages(messages: Message[], count: number): Message[] {
  const kept = imagesOf(messages).toReversed().slice(0, count);
  return stubImages(messages, (image) => kept.includes(image), 'the provider refused it');
}

/** A reply that has no maker goes to every model as another's would: without its reasoning and signatures. */
function disown(messages: Message[]): Message[] {
  return messages.map((message) =>
    message.role === 'assistant' ? { role: 'assistant', blocks: message.blocks } : message,
  );
}
