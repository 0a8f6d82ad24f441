import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorText } from '../../../core/errors/user-error';
import { hideKeys } from '../../../core/model/providers';
import { phrase, translate, type Phrase } from '../../../resources/translations';
import type { Line } from './channel';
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

/** What goes out to one chat: in order, without secrets, in parts that fit, and again if it fails. */
export class Outbox {
  /** Resolves when all that was given so far is sent or given up. */
  drained: Promise<void> = Promise.resolve();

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

  send(text: string): void {
    const safe = hideKeys(text, this.line.terms.keys).toWellFormed();
    this.drained = this.drained.then(() => this.sendWhole(safe));
  }

  /** Nothing follows a part that was lost, so an approval that was not shown whole never shows its number. */
  private async sendWhole(text: string): Promise<void> {
    let count = 0;

    for (const part of splitText(text, this.line.channel?.maxLength ?? Infinity)) {
      if (part.trim() === '') continue;
      if (++count <= MAX_PARTS && (await this.sendPart(part))) continue;

      await this.sendPart(this.inWords(phrase('channel.cutShort')));
      return;
    }
  }

  private async sendPart(text: string): Promise<boolean> {
    const { chat, line } = this;
    const { firstRetryMs, signal } = this.pacing;
    const key = randomUUID();

    for (let attempt = 1; line.channel && !signal.aborted; attempt++) {
      try {
        await line.channel.send(chat, text, key);
        return true;
      } catch (error) {
        if (attempt === ATTEMPTS) {
          line.report(phrase('channel.sendFailed', { chat, count: attempt, detail: errorText(error) }));
          return false;
        }
        await sleep(firstRetryMs * 2 ** (attempt - 1), undefined, { signal }).catch(() => {});
      }
    }
    return false;
  }
}
