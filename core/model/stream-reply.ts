import type { Config } from '../config/schema';
import type { Adapter } from './adapters/adapter';
import { exchange, readEvents, type Line } from './exchange';
import { ModelError } from './model-error';
import type { AskOptions, Stop } from './protocol';
import { ReplyBuilder, type BuiltReply } from './reply-builder';
import { isLocal } from './base-url';
import type { Endpoint } from './providers';

interface Sending {
  adapter: Adapter;
  body: object;
  /** The body as JSON. */
  bytes: Uint8Array;
  timeouts: Config['timeouts'];
}

/** Sends one request and reads its reply to the end. One that broke off or went silent is an error. */
export async function streamReply(
  given: Omit<Line, 'signal'>,
  { adapter, body, bytes, timeouts }: Sending,
  options: AskOptions,
): Promise<BuiltReply & { stop: Stop }> {
  const watchdog = new Watchdog(given.endpoint, timeouts);
  const line = { ...given, signal: AbortSignal.any([options.signal, watchdog.signal]) };
  const builder = new ReplyBuilder(options.step);
  let hasStopped = false;

  try {
    const sending = { signal: line.signal, body: bytes, headers: { 'content-type': 'application/json' } };
    const response = await exchange(line, (client) => adapter.send(client, body, sending));

    for await (const event of readEvents(line, adapter, response)) {
      if (event.type !== 'usage') watchdog.feed();
      if (event.type === 'call' || ('text' in event && event.text)) options.onToken?.();
      for (const delta of builder.add(event)) options.onDelta?.(delta);

      hasStopped ||= event.type === 'stop';
      if (event.type === 'end') break;
    }
  } catch (error) {
    // After its stop reason a reply is whole. A connection that fails then costs only the token counts.
    const isLate =
      hasStopped && error instanceof ModelError && (error.kind === 'cut' || error.kind === 'stalled');
    if (!isLate) throw error;
  } finally {
    watchdog.stop();
  }

  const { stop, ...reply } = builder.finish();
  if (!stop) throw new ModelError('cut', given.endpoint, { detail: 'no finish reason' });
  if (stop.reason === 'overflow') throw new ModelError('overflow', given.endpoint, { detail: stop.raw });
  return { ...reply, stop };
}

/** A local server can spend this long reading a large prompt before it writes anything. */
const LOCAL_FIRST_TOKEN_SECONDS = 15 * 60;

/** Gives up on a stream that has gone silent, by aborting its signal with the reason. */
class Watchdog {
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
