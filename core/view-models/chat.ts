import { runInAction } from 'mobx';
import { phrase, type Phrase } from '../../resources/translations';
import { AGENT_NAMES } from '../../resources/translations/import';
import { isForWindows } from '../session/comparisons';
import { totalOf } from '../agent/token-budget';
import type { View } from '../mirror/protocol';
import { callsOf, textOf, type Block, type Image } from '../model/protocol';
import type { EventOf, Fold, LoggedEvent, OtherAgent, TurnEnd } from '../session/events';
import { closeCallRow, newCallRow, updateCallRow, type CallRow } from './call-row';
import type { Draft } from '../session/live-draft';
import { onChange, pageView, splitKey } from '../session/live-view';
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
  /** The call that it is writing, where that takes a while. */
  draft?: Draft;
  /** Set while a later step writes the rest of it: how much was there before. */
  settled?: Record<'text' | 'reasoning', number>;
}

export type ChatItem =
  /** A message that steered a turn has no `turn`, since it began none. */
  | { kind: 'user'; id: string; text: string; images: Image[]; turn?: number; importedFrom?: OtherAgent }
  /** Where the imported turns end. */
  | { kind: 'imported'; id: string; message: Phrase }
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
  | ({ kind: 'command'; id: string } & Pick<EventOf<'terminal.ran'>, 'command' | 'output' | 'exitCode'>)
  | ReplyItem
  | ({ kind: 'call' } & CallRow)
  /** Where the card goes of a turn that may have changed something. The `turnCard` view fills it. */
  | { kind: 'card'; id: string; turn: number }
  /** Where the attempts go. The `comparison` view fills it. */
  | { kind: 'comparison'; id: string; turn: number }
  /** A turn that ended without an answer. */
  | ({ kind: 'end'; id: string; turn: number } & TurnEnd);

export interface ChatPage {
  items: ChatItem[];
  /** Set while the latest turn has changed nothing. Of one that began on an earlier page, that is not known. */
  isUnchanged?: boolean;
  endedTurn?: number;
}

const EMPTY_PAGE: ChatPage = { items: [], isUnchanged: false, endedTurn: 0 };

/** One page of a chat. The key is `SESSION/PAGE`. */
export async function chatView({ sessions }: Services, key: string): Promise<View<ChatPage>> {
  const [id, page] = splitKey(key);
  const session = await sessions.get(id);
  const view = await pageView<ChatPage>(session, [page, page], EMPTY_PAGE, foldChat);

  const showDraft = (): void => {
    const { current } = session.draft;
    const reply = view.state.items.findLast((item) => item.kind === 'reply');
    const draft = current?.step === reply?.step ? current : undefined;
    if (reply && (draft || reply.draft)) runInAction(() => (reply.draft = draft));
  };
  const stop = onChange([session.draft], showDraft);
  showDraft();

  return {
    state: view.state,
    close() {
      stop();
      view.close();
    },
  };
}

export const foldChat: Fold<ChatPage> = (page, event) => {
  const { items } = page;
  placeCard(page, event);

  const last = items.findLast((item) => item.kind === 'reply');
  const reply = 'turn' in event && last?.turn === event.turn ? last : undefined;

  switch (event.type) {
    case 'turn.started': {
      const { turn, text, images = [], importedFrom } = event;
      if (text !== undefined)
        items.push({ kind: 'user', id: `turn-${turn}`, turn, text, images, importedFrom });
      return;
    }

    case 'session.imported': {
      const { seq, from, goneFolder: path = '' } = event;
      const message = phrase(path ? 'import.markNoFolder' : 'import.mark', {
        agent: AGENT_NAMES[from],
        path,
      });
      const earlier = items.findIndex(({ kind }) => kind === 'imported');
      if (earlier !== -1) items.splice(earlier, 1);
      items.push({ kind: 'imported', id: `imported-${seq}`, message });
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

    case 'compare.started':
      items.push({ kind: 'comparison', id: `comparison-${event.turn}`, turn: event.turn });
      return;

    case 'turn.notice':
      if (event.level === 'warning' && isForWindows(event))
        items.push({ kind: 'warning', id: `notice-${event.seq}`, message: event.message });
      return;

    case 'memory.changed': {
      const { seq, place, name, readers, before, after, saved } = event;
      items.push({ kind: 'memory', id: `memory-${seq}`, place, name, readers, before, after, saved });
      return;
    }

    case 'terminal.ran': {
      const { seq, command, output, exitCode } = event;
      items.push({ kind: 'command', id: `command-${seq}`, command, output, exitCode });
      return;
    }

    case 'context.nudge':
      if (reply) settle(reply, event);
      return;

    case 'step.started': {
      const { turn, step, provider, model } = event;
      if (event.isAside) return;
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
      if (own !== reply && !event.isAside) items.push(own);
      items.push(
        ...callsOf(blocks).map((call) => ({
          kind: 'call' as const,
          ...newCallRow(call, step),
          isAside: event.isAside,
        })),
      );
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

/** A task can change files after its turn has ended. */
function placeCard(page: ChatPage, event: LoggedEvent): void {
  const { items, endedTurn = 0 } = page;
  const add = (turn: number): void => {
    const later = items.findIndex((item) => 'turn' in item && (item.turn ?? 0) > turn);
    if (!items.some(({ id }) => id === `card-${turn}`))
      items.splice(later === -1 ? items.length : later, 0, { kind: 'card', id: `card-${turn}`, turn });
  };

  if (event.type === 'turn.started') page.isUnchanged = true;
  if (event.type === 'agent.started' || (event.type === 'call.started' && event.lasting))
    page.isUnchanged = false;
  if (event.type === 'goal.checked' || event.type === 'goal.compared' || event.type === 'goal.paused') {
    if (event.turn > endedTurn) page.isUnchanged = false;
    else add(event.turn);
  }
  if (event.type === 'turn.ended') {
    page.endedTurn = event.turn;
    if (!page.isUnchanged) add(event.turn);
  }

  const isChange = event.type === 'files.changed' && (event.changes.length > 0 || event.leftOut);
  const turn = isChange || event.type === 'files.moved' ? event.by?.turn : undefined;
  if (turn === undefined) return;
  if (turn > endedTurn) page.isUnchanged = false;
  else if (items.some((item) => 'turn' in item && item.turn === turn)) add(turn);
}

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
