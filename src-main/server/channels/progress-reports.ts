import type { LoggedEvent, Progress } from '../../../core/session/events';
import type { StringKey } from '../../../resources/translations';
import { quote } from './chat-text';
import type { Sender } from './outbox';

/** Every message may ring a phone. */
const QUIET_MS = 60_000;

/** The chat has seen the request, and has given the answer. */
const KNOWN: string[] = [
  'remote.waiting',
  'remote.asks',
  'remote.allowed',
  'remote.denied',
] satisfies StringKey[];

/** Tells a chat how a long call fares: a milestone at once, and then only the latest of each quiet spell. */
export class ProgressReports {
  private waiting: Progress | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly outbox: Sender) {}

  take(event: LoggedEvent): void {
    if (event.type === 'call.finished') this.stop();
    // The request itself is newer news, and must stay the last thing in the chat.
    if (event.type === 'call.asked') this.waiting = undefined;
    if (event.type !== 'call.progressed' || !event.progress.isMilestone) return;
    if (KNOWN.includes(event.progress.phrase?.key ?? '')) return;

    this.waiting = event.progress;
    if (!this.timer) this.flush();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.waiting = undefined;
  }

  private flush(): void {
    const { phrase, message } = this.waiting ?? {};
    this.stop();
    if (!message) return;

    if (phrase) this.outbox.say(phrase);
    else this.outbox.send(quote(message));
    this.timer = setTimeout(() => this.flush(), QUIET_MS);
  }
}
