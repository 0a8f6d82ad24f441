import type { View } from '../mirror/protocol';
import { callsOf, textOf } from '../model/protocol';
import type { Fold, TurnEnd } from '../session/events';
import { closeCallRow, newCallRow, updateCallRow, type CallRow } from './call-row';
import { pageView, splitKey } from './live-view';
import type { Services } from './services';

export interface ReplyItem {
  kind: 'reply';
  id: string;
  step: number;
  model: string;
  text: string;
  reasoning: string;
  isStreaming: boolean;
  /** Whether it is the turn's answer, as opposed to a remark between calls. */
  isAnswer: boolean;
}

export type ChatItem =
  | { kind: 'user'; id: string; text: string }
  | ReplyItem
  | ({ kind: 'call' } & CallRow)
  /** A turn that ended without an answer. */
  | ({ kind: 'end'; id: string; turn: number } & TurnEnd);

export interface ChatPage {
  items: ChatItem[];
}

/** One page of a chat. The key is `SESSION/PAGE`. */
export async function chatView({ sessions }: Services, key: string): Promise<View<ChatPage>> {
  const [id, page] = splitKey(key);
  return pageView<ChatPage>(await sessions.get(id), [page, page], { items: [] }, foldChat);
}

const foldChat: Fold<ChatPage> = ({ items }, event) => {
  const lastReply = (): ReplyItem | undefined => items.findLast((item) => item.kind === 'reply');

  switch (event.type) {
    case 'turn.started':
      if (event.text !== undefined) items.push({ kind: 'user', id: `turn-${event.turn}`, text: event.text });
      return;

    case 'step.started':
      items.push(newReply(event.step, event.model));
      return;

    case 'step.streamed': {
      const reply = lastReply();
      if (reply?.step === event.step) reply[event.kind] += event.text;
      return;
    }

    case 'step.replied': {
      const { blocks, step } = event;
      if (lastReply()?.step !== step) items.push(newReply(step, ''));

      Object.assign(lastReply() ?? {}, {
        text: textOf(blocks),
        reasoning: textOf(blocks, 'reasoning'),
        isStreaming: false,
      });
      items.push(...callsOf(blocks).map((call) => ({ kind: 'call' as const, ...newCallRow(call, step) })));
      return;
    }

    case 'step.failed':
      if (lastReply()?.step === event.step) items.pop();
      return;

    case 'call.opened':
    case 'call.asked':
    case 'call.answered':
    case 'call.started':
    case 'call.finished': {
      const row = items.findLast((item) => item.id === event.call);
      if (row?.kind === 'call') updateCallRow(row, event);
      return;
    }

    case 'turn.ended': {
      const { turn, outcome, problem } = event;
      for (const item of items) if (item.kind === 'call') closeCallRow(item);

      const last = items.at(-1);
      if (last?.kind === 'reply')
        Object.assign(last, { isStreaming: false, isAnswer: outcome === 'answered' });
      if (outcome !== 'answered') items.push({ kind: 'end', id: `end-${turn}`, turn, outcome, problem });
      return;
    }

    default:
  }
};

function newReply(step: number, model: string): ReplyItem {
  return {
    kind: 'reply',
    id: `step-${step}`,
    step,
    model,
    text: '',
    reasoning: '',
    isStreaming: true,
    isAnswer: false,
  };
}
