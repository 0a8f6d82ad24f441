import type { Config } from '../config/schema';
import { isLocal } from './base-url';
import { ModelError } from './model-error';
import type { Endpoint } from './providers';

/** A local server can spend this long reading a large prompt before it writes anything. */
const LOCAL_FIRST_TOKEN_SECONDS = 15 * 60;

/** Gives up on a stream that has gone silent, by aborting its signal with the reason. */
export class Watchdog {
  private readonly controller = new AbortController();
  private timer: NodeJS.Timeout;
  private hasBegun = false;

  readonly signal = this.controller.signal;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly timeouts: Config['timeouts'],
  ) {
    const usual = isLocal(endpoint.baseUrl) ? LOCAL_FIRST_TOKEN_SECONDS : timeouts.silenceSeconds;
    this.timer = this.allow(timeouts.firstTokenSeconds ?? usual);
  }

  /** Call this for each piece of the reply itself, and not for pings or for the frame that opens it. */
  feed(): void {
    if (this.hasBegun) this.timer.refresh();
    else {
      this.stop();
      this.timer = this.allow(this.timeouts.silenceSeconds);
      this.hasBegun = true;
    }
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private allow(seconds: number): NodeJS.Timeout {
    return setTimeout(
      () => this.controller.abort(new ModelError('stalled', this.endpoint, { seconds })),
      seconds * 1000,
    );
  }
}
