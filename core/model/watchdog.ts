import type { Config } from '../config/schema';
import { isLocal } from './base-url';
import { ModelError } from './model-error';
import type { Endpoint } from './providers';

/** A provider may think, or hold back a large call, for minutes. */
const SILENCE_SECONDS = 300;

/** A local server can spend this long reading a large prompt, or writing a call that it sends whole. */
const LOCAL_SILENCE_SECONDS = 900;

/** A gateway can go on pinging for a model that has died. Keep-alives alone last this many times the limit of silence. */
const KEEP_ALIVE_FACTOR = 6;

/** After its stop reason, a stream owes only its token counts. */
const CLOSING_SECONDS = 20;

const MAX_TIMER_MS = 2 ** 31 - 1;

/** Gives up on a stream that has gone silent or only pings, by aborting its signal with the reason. */
export class Watchdog {
  private readonly controller = new AbortController();
  private readonly silenceSeconds: number;
  private timers: Partial<Record<'bytes' | 'reply', NodeJS.Timeout>> = {};
  private hasBegun = false;

  readonly signal = this.controller.signal;

  constructor(
    private readonly endpoint: Endpoint,
    { firstTokenSeconds, silenceSeconds }: Config['timeouts'],
  ) {
    const isOwn = isLocal(endpoint.baseUrl);
    this.silenceSeconds = silenceSeconds ?? (isOwn ? LOCAL_SILENCE_SECONDS : SILENCE_SECONDS);
    this.allow(firstTokenSeconds ?? Math.max(this.silenceSeconds, isOwn ? LOCAL_SILENCE_SECONDS : 0));
  }

  /** Call this for any bytes, keep-alives included. */
  sawBytes(): void {
    this.timers.bytes?.refresh();
  }

  /** Call this for each piece of the reply itself. */
  sawReply(): void {
    if (this.hasBegun) this.timers.reply?.refresh();
    else this.allow(this.silenceSeconds);
    this.hasBegun = true;
  }

  sawStop(): void {
    this.stop();
    this.hasBegun = true;
    this.timers.reply = this.abortAfter(Math.min(this.silenceSeconds, CLOSING_SECONDS));
  }

  stop(): void {
    for (const timer of Object.values(this.timers)) clearTimeout(timer);
    this.timers = {};
  }

  private allow(seconds: number): void {
    this.stop();
    this.timers = { bytes: this.abortAfter(seconds), reply: this.abortAfter(seconds * KEEP_ALIVE_FACTOR) };
  }

  private abortAfter(seconds: number): NodeJS.Timeout {
    const abort = (): void => this.controller.abort(new ModelError('stalled', this.endpoint, { seconds }));
    return setTimeout(abort, Math.min(seconds * 1000, MAX_TIMER_MS));
  }
}
