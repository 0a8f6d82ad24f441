import type { Phrase } from '../../resources/translations';
import { totalOf } from '../agent/token-budget';
import type { View } from '../mirror/protocol';
import { callsOf, textOf, type Block, type Image } from '../model/protocol';
import type { EventOf, Fold, TurnEnd } from '../session/events';
import { closeCallRow, newCallRow, updateCallRow, type CallRow } from './call-row';
import { pageView, splitKey } from '../session/live-view';
import { continuesReply } from '../session/turn-summary';
import type { Services } from '../agent/services';

export interface ReplyItem {
  kind: 'reply';
  id: string;
  turn: number;
  step: number;
  provider: string;
  model: string;
  text: string;
  reasoning: string;
  isStreaming: boolean;
  /** Whether it is the turn's answer, as opposed to a remark between calls. */
  isAnswer: boolean;
  /** Set while a later step writes the rest of it: how much was there before. */
  settled?: Record<'text' | 'reasoning', number>;
}

/** The files that a call created: the first few, and how many in all. */
export interface MadeFiles {
  paths: string[];
  count: number;
}

const MAX_MADE_NAMED = 4;

export type ChatItem =
  /** A message that steered a turn has no `turn`, since it began none. */
  | { kind: 'user'; id: string; text: string; images: Image[]; turn?: number }
  | { kind: 'warning'; id: string; message: Phrase }
  | {
      kind: 'compaction';
      id: string;
      method: EventOf<'context.compacted'>['method'];
      before: number;
      after: number;
      summary: string;
    }
  | ({ kind: 'memory'; id: string } & Pick<
      EventOf<'memory.changed'>,
      'place' | 'name' | 'readers' | 'before' | 'after' | 'saved'
    >)
  | ReplyItem
  | ({ kind: 'call'; made?: MadeFiles } & CallRow)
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

export const foldChat: Fold<ChatPage> = ({ items }, event) => {
  const last = items.findLast((item) => item.kind === 'reply');
  const reply = 'turn' in event && last?.turn === event.turn ? last : undefined;

  switch (event.type) {
    case 'turn.started': {
      const { turn, text, images = [] } = event;
      if (text !== undefined) items.push({ kind: 'user', id: `turn-${turn}`, turn, text, images });
      return;
    }

    case 'turn.steered':
      items.push({ kind: 'user', id: `steered-${event.seq}`, text: event.text, images: event.images ?? [] });
      return;

    case 'context.compacted': {
      const { seq, method, before, after, summary = '' } = event;
      items.push({
        kind: 'compaction',
        id: `compaction-${seq}`,
        method,
        before,
        after: totalOf(after),
        summary,
      });
      return;
    }

    case 'turn.notice':
      if (event.level === 'warning')
        items.push({ kind: 'warning', id: `notice-${event.seq}`, message: event.message });
      return;

    case 'memory.changed': {
      const { seq, place, name, readers, before, after, saved } = event;
      items.push({ kind: 'memory', id: `memory-${seq}`, place, name, readers, before, after, saved });
      return;
    }

    case 'context.nudge':
      if (reply) settle(reply, event);
      return;

    case 'step.started': {
      const { turn, step, provider, model } = event;
      if (reply?.settled) Object.assign(reply, { step, provider, model, isStreaming: true });
      else items.push({ ...newReply(turn, step), provider, model });
      return;
    }

    case 'step.streamed':
      if (reply?.step === event.step) reply[event.kind] += event.text;
      return;

    case 'step.replied': {
      const { blocks, turn, step } = event;
      const own = reply?.step === step ? reply : newReply(turn, step);

      rewrite(own, blocks);
      settle(own, event);
      if (own !== reply) items.push(own);
      items.push(...callsOf(blocks).map((call) => ({ kind: 'call' as const, ...newCallRow(call, step) })));
      return;
    }

    // The next attempt says it all again, so what this one streamed goes.
    case 'step.failed':
      if (reply?.settled) rewrite(reply, []);
      else if (reply?.step === event.step) items.splice(items.indexOf(reply), 1);
      return;

    case 'agent.started':
    case 'call.queued':
    case 'call.opened':
    case 'call.asked':
    case 'call.answered':
    case 'call.started':
    case 'call.progressed':
    case 'call.finished': {
      const row = items.findLast((item) => item.id === event.call);
      if (row?.kind === 'call') updateCallRow(row, event);
      return;
    }

    case 'files.changed': {
      const made = event.changes.filter(({ before, after }) => !before && after?.kind === 'file');
      const row = items.findLast((item) => item.id === event.by?.call);
      if (made.length === 0 || row?.kind !== 'call' || row.step !== event.by?.step) return;

      const { paths = [], count = 0 } = row.made ?? {};
      row.made = {
        paths: [...new Set([...paths, ...made.map(({ path }) => path)])].slice(0, MAX_MADE_NAMED),
        count: count + made.length,
      };
      return;
    }

    case 'turn.ended': {
      const { turn, outcome, problem } = event;
      for (const item of items) if (item.kind === 'call') closeCallRow(item);

      if (reply) Object.assign(reply, { isStreaming: false, isAnswer: outcome === 'answered' });
      if (outcome !== 'answered') items.push({ kind: 'end', id: `end-${turn}`, turn, outcome, problem });
      return;
    }

    default:
  }
};

function newReply(turn: number, step: number): ReplyItem {
  const blank = { provider: '', model: '', text: '', reasoning: '' };
  return { kind: 'reply', id: `step-${step}`, turn, step, ...blank, isStreaming: true, isAnswer: false };
}

function settle(reply: ReplyItem, event: EventOf<'context.nudge' | 'step.replied'>): void {
  const lengths = { text: reply.text.length, reasoning: reply.reasoning.length };
  reply.settled = continuesReply(event) ? lengths : undefined;
}

/** Puts a step's final blocks in place of what it streamed. */
function rewrite(reply: ReplyItem, blocks: Block[]): void {
  for (const kind of ['text', 'reasoning'] as const)
    reply[kind] = reply[kind].slice(0, reply.settled?.[kind] ?? 0) + textOf(blocks, kind);
  reply.isStreaming = false;
}
