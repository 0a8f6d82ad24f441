import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Engine } from '../../../core/engine';
import { problemOf } from '../../../core/errors/user-error';
import { phrase } from '../../../resources/translations';
import type { ChatMessage, Line } from './channel';
import { Chat } from './chat';
import { ChatStore } from './chat-store';
import { Outbox } from './outbox';

/** How many messages of one chat may wait to be read. Nobody types that far ahead. */
const MAX_WAITING = 100;

/** Each stranger is named once, and the list starts over when it is this long. */
const MAX_STRANGERS = 1000;

/** How long the daemon's end waits for the last messages to leave. */
const CLOSING_MS = 2000;

interface Desk {
  chat: Chat;
  outbox: Outbox;
  inOrder: LimitFunction;
}

/** Joins any channel to the engine. It lets through each message of a listed user once, in its chat's order. */
export class Bridge {
  private readonly store: ChatStore;
  private readonly desks = new Map<string, Desk>();
  private readonly strangers = new Set<string>();
  private readonly ended = new AbortController();
  private isClosing = false;

  constructor(
    private readonly engine: Engine,
    private readonly line: Line,
    private readonly firstRetryMs: number,
  ) {
    this.store = new ChatStore(engine.home, line.name);
    setMaxListeners(0, this.ended.signal);
  }

  receive(message: ChatMessage): void {
    const { chat, sender } = message;
    if (!this.line.terms.allowedUsers.includes(sender)) return this.nameStranger(sender);

    const desk = this.deskOf(chat);
    const reply = desk.outbox.to(() => message.topic);
    if (this.isClosing) reply.say(phrase('error.closing'));
    else if (desk.inOrder.pendingCount >= MAX_WAITING)
      reply.say(phrase('error.queueFull', { limit: MAX_WAITING }));
    else void desk.inOrder(() => this.read(message, desk));
  }

  async close(): Promise<void> {
    this.isClosing = true;
    const closings = [...this.desks.values()].map(async ({ chat, outbox, inOrder }) => {
      await inOrder(() => chat.close());
      await outbox.drained;
    });

    const patience = sleep(CLOSING_MS, undefined, { signal: this.ended.signal }).catch(() => {});
    await Promise.race([Promise.all(closings), patience]);
    this.ended.abort();
  }

  private async read({ id, text, topic }: ChatMessage, { chat, outbox }: Desk): Promise<void> {
    outbox.topic = topic;
    try {
      // It is noted first: after a crash, a lost message is better than a command that runs twice.
      if (!(await this.store.take(id))) return;

      if (text === undefined) outbox.say(phrase('channel.textOnly'));
      else if (text === '') outbox.say(phrase('channel.help'));
      else await chat.obey(text);
    } catch (error) {
      outbox.say(problemOf(error).message);
    }
  }

  private deskOf(id: string): Desk {
    const known = this.desks.get(id);
    if (known) return known;

    const { engine, line, store, firstRetryMs } = this;
    const outbox = new Outbox(id, line, { firstRetryMs, signal: this.ended.signal });
    const desk = { chat: new Chat(id, engine, line, store, outbox), outbox, inOrder: pLimit(1) };
    this.desks.set(id, desk);
    return desk;
  }

  /** A stranger gets no reply, and so learns nothing. */
  private nameStranger(id: string): void {
    if (this.strangers.has(id)) return;
    if (this.strangers.size >= MAX_STRANGERS) this.strangers.clear();

    this.strangers.add(id);
    this.line.report(phrase('channel.stranger', { id, name: this.line.name }));
  }
}
