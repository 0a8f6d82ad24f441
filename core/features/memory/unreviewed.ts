import { splitPageData } from '../../../resources/translations/page-data';
import { textOf, type Message } from '../../model/protocol';
import type { EventOf, LoggedEvent } from '../../session/events';
import type { Session } from '../../session/session';
import { clip } from '../../workspace/bounded-text';
import { transcriptOf } from '../../agent/transcript';

/** However long the log is, this is all that is held of it. */
const MAX_MESSAGES = 300;
const MAX_LENGTH = 6000;

/** Of the room, for what the user said in the part that is otherwise left out. */
const EARLIER_SHARE = 0.3;

/** What a session has said since its latest review. */
export interface Unreviewed {
  through: EventOf<'session.reviewed'>['through'];
  /** When the last of it was said. */
  time: number;
  /** The user's own messages. */
  requests: string[];
  transcript: string;
}

/**
 * It has no results of calls. They are most of a session's size, and a file or a page must not be able to
 * dictate what every later session is told.
 */
export async function readUnreviewed({ log, state }: Session, tokens: number): Promise<Unreviewed> {
  const { seq: after = 0, step = 0 } = state.review?.through ?? {};
  const from = state.pages.findLast((page) => page.step < step)?.offset ?? 0;
  const through = { seq: log.progress.seq, turn: state.turn, step: state.step };

  const messages: Message[] = [];
  const requests: string[] = [];
  let time = 0;

  const take = (event: LoggedEvent): void => {
    const message = event.seq > after ? messageOf(event) : undefined;
    if (!message) return;

    time = event.time;
    messages.push(message);
    if (message.role === 'user') {
      requests.push(message.text);
    }
    for (const list of [messages, requests]) if (list.length > MAX_MESSAGES) list.shift();
  };
  await log.follow(take, from, log.progress.offset);

  const earlier = requests.map((text): Message => ({ role: 'user', text }));
  const latest = transcriptOf(messages, tokens * (1 - EARLIER_SHARE));
  const isWhole = messages.length < MAX_MESSAGES && !latest.startsWith('[');
  const transcript = isWhole
    ? latest
    : `${transcriptOf(earlier, tokens * EARLIER_SHARE)}\n\nThe latest part:\n${latest}`;
  return { through, time, requests, transcript };
}

function messageOf(event: LoggedEvent): Message | undefined {
  if (event.type === 'turn.steered' || (event.type === 'turn.started' && !event.isCommand))
    return event.text ? { role: 'user', text: clip(splitPageData(event.text).text, MAX_LENGTH) } : undefined;
  // A relayed answer is a call's result, and nothing that a stranger wrote may become a memory.
  if (event.type !== 'step.replied' || event.isRelayed) return undefined;

  const calls = event.blocks.flatMap((block) =>
    block.type === 'call' ? [{ ...block, replay: undefined, arguments: clip(block.arguments, 200) }] : [],
  );
  return {
    role: 'assistant',
    blocks: [{ type: 'text', text: clip(textOf(event.blocks), MAX_LENGTH) }, ...calls],
  };
}
