import type { Config } from '../config/schema';
import type { Adapter } from './adapters/adapter';
import { exchange, readEvents, type Line } from './exchange';
import { ModelError } from './model-error';
import type { AskOptions, Stop } from './protocol';
import { ReplyBuilder, type BuiltReply } from './reply-builder';
import { Watchdog } from './watchdog';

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
