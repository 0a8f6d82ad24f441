import type { Services } from '../agent/services';
import { UserError } from '../errors/user-error';
import type { View } from '../mirror/protocol';
import { Answers, type Answer } from '../session/answers';
import { liveView, splitKey } from '../session/live-view';
import { readLog } from '../session/log-file';
import { isInRanges } from '../session/rewinds';
import { foldChat, type ChatItem, type ChatPage } from './chat';

const CHANGES_ANSWERS = ['turn.started', 'step.started', 'session.rewound', 'rewind.undone'];

/** The answers to one message, oldest first. `current` is the `seq` of the one in the conversation. */
export interface AnswerChoice {
  turn: number;
  current: number;
  answers: Pick<Answer, 'seq' | 'model'>[];
}

/** The messages that have several answers. The key is the session's id. */
export async function answersView(
  { sessions }: Services,
  id: string,
): Promise<View<{ choices: AnswerChoice[] }>> {
  const session = await sessions.get(id);
  const known = new Answers();

  const read = async (): Promise<{ choices: AnswerChoice[] }> => {
    // Most sessions were never rewound, and their logs need not be read.
    if (session.state.rewound.length === 0) return { choices: [] };

    const { choices } = await known.catchUp(session);
    return {
      choices: choices.map(({ current, answers }) => ({
        turn: current.turn,
        current: current.seq,
        answers: answers.map(({ seq, model }) => ({ seq, model })),
      })),
    };
  };
  return liveView(read, (refresh) =>
    session.log.subscribe(({ type }) => CHANGES_ANSWERS.includes(type) && refresh()),
  );
}

export interface OtherAnswer {
  items: ChatItem[];
  /** How many messages followed it. They come back with it. */
  laterMessages: number;
  changedFiles: boolean;
}

/** An answer that is not in the conversation, to be read. The key is `SESSION/SEQ`. */
export async function otherAnswerView({ sessions }: Services, key: string): Promise<View<OtherAnswer>> {
  const [id, seq] = splitKey(key);
  const session = await sessions.get(id);
  const answer = (await new Answers().catchUp(session)).other(seq);
  if (!answer) throw new UserError('answers.gone');

  const { from, rewound } = answer.left;
  const page: ChatPage = { items: [] };
  let [messages, changedFiles] = [0, false];

  for await (const { records } of readLog(session.log.path, answer.offset, session.log.progress.offset))
    for (const record of records) {
      if (record.kind !== 'event') continue;
      const { event } = record;
      if (event.seq >= from || isInRanges(rewound, event.seq)) continue;

      if (event.type === 'turn.started' && event.text !== undefined) messages++;
      if (messages > 1) continue;
      if (event.type === 'files.moved' || (event.type === 'files.changed' && event.changes.length > 0))
        changedFiles ||= event.by !== undefined;
      foldChat(page, event);
    }

  // The first item is the message, which the chat already shows.
  return { state: { items: page.items.slice(1), laterMessages: messages - 1, changedFiles }, close() {} };
}
