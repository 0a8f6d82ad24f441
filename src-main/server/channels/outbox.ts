import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorText } from '../../../core/errors/user-error';
import { hideKeys } from '../../../core/model/providers';
import { phrase, translate, type Phrase } from '../../../resources/translations';
import { sendWhatPasses, type Sent } from './audited-text';
import { Undeliverable, type Line, type Topic } from './channel';
import { splitText } from './split-text';

/** Each wait is twice the one before. */
const ATTEMPTS = 5;

/** Far more than anybody reads in a chat. */
const MAX_PARTS = 50;

export interface Pacing {
  firstRetryMs: number;
  /** Once it is aborted, nothing more is sent. */
  signal: AbortSignal;
}

/** No longer than anything that it stands for, so that a part still fits. */
const LEFT_OUT = '[…]';

export type Sender = Pick<Outbox, 'say' | 'send'>;

interface Sending {
  topic?: Topic;
  /** Set for a text that must not be shown with gaps. */
  isExact?: boolean;
}

/** What goes out to one chat: in order, without secrets, in parts that fit, and again if it fails. */
export class Outbox {
  /** Resolves when all that was given so far is sent or given up. */
  drained: Promise<void> = Promise.resolve();
  /** That of the message which is being read. */
  topic: Topic | undefined;

  constructor(
    private readonly chat: string,
    private readonly line: Line,
    private readonly pacing: Pacing,
  ) {}

  inWords(message: Phrase): string {
    return translate(this.line.terms.language, message);
  }

  say(message: Phrase): void {
    this.send(this.inWords(message));
  }

  send(text: string, how?: Sending): void {
    const safe = hideKeys(text, this.line.terms.keys).toWellFormed();
    const sending = { topic: this.topic, ...how };
    this.drained = this.drained.then(() => this.sendWhole(safe, sending));
  }

  /** The same outbox, for messages that belong in another topic than the latest message's. */
  to(topicOf: () => Topic | undefined): Sender {
    return {
      say: (message) => this.send(this.inWords(message), { topic: topicOf() }),
      send: (text, how) => this.send(text, { ...how, topic: topicOf() }),
    };
  }

  /** Nothing follows a part that was lost, so an approval that was not shown whole never shows its number. */
  private async sendWhole(text: string, { topic, isExact }: Sending): Promise<void> {
    const send = (part: string): Promise<Sent> => this.sendPart(part, topic);
    let notice: Phrase | undefined;
    let count = 0;

    for (const part of splitText(text, this.line.channel?.maxLength ?? Infinity)) {
      if (part.trim() === '') continue;

      const sent = ++count <= MAX_PARTS ? await send(part) : 'lost';
      if (sent === 'sent') continue;

      const isAudited = sent === 'audited';
      if (isAudited && !isExact && (await sendWhatPasses(part, LEFT_OUT, send))) {
        notice = phrase('channel.audited');
        continue;
      }
      notice = phrase(isAudited && isExact ? 'channel.approval.audited' : 'channel.cutShort');
      break;
    }
    if (notice) await send(this.inWords(notice));
  }

  private async sendPart(text: string, topic: Topic | undefined): Promise<Sent> {
    const { chat, line } = this;
    const { firstRetryMs, signal } = this.pacing;
    const key = randomUUID();

    for (let attempt = 1; line.channel && !signal.aborted; attempt++) {
      try {
        await line.channel.send(chat, text, key, topic);
        return 'sent';
      } catch (error) {
        const isFinal = error instanceof Undeliverable;
        if (isFinal && error.isAudited) return 'audited';

        if (isFinal || attempt === ATTEMPTS) {
          const values = { chat, count: attempt, detail: errorText(error) };
          line.report(phrase(isFinal ? 'channel.sendRefused' : 'channel.sendFailed', values));
          return 'lost';
        }
        await sleep(firstRetryMs * 2 ** (attempt - 1), undefined, { signal }).catch(() => {});
      }
    }
    return 'lost';
  }
}
