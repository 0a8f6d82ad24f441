import type { Config } from '../config/schema';
import type { Adapter } from './adapters/adapter';
import { watchDraft } from './call-draft';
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
  /** Gets what had come of a reply that then failed or was stopped, where the provider will charge for it. */
  onLost?: (part: BuiltReply) => Promise<void>;
}

/** Sends one request and reads its reply to the end. One that broke off or went silent is an error. */
export async function streamReply(
  given: Omit<Line, 'signal'>,
  { adapter, body, bytes, timeouts, onLost }: Sending,
  options: AskOptions,
): Promise<BuiltReply & { stop: Stop }> {
  const watchdog = new Watchdog(given.endpoint, timeouts);
  const line = { ...given, signal: AbortSignal.any([options.signal, watchdog.signal]) };
  const builder = new ReplyBuilder(options.step);
  const endDraft = options.onDraft && watchDraft(() => builder.latestCall, options.onDraft);

  const read = async (response: Response): Promise<void> => {
    let hasStopped = false;
    try {
      for await (const event of readEvents(line, adapter, response, () => watchdog.sawBytes())) {
        if (event.type === 'stop') watchdog.sawStop();
        else if (event.type !== 'usage') watchdog.sawReply();

        if (event.type === 'call' || ('text' in event && event.text)) options.onToken?.();
        for (const delta of builder.add(event)) options.onDelta?.(delta);

        hasStopped ||= event.type === 'stop';
        if (event.type === 'end') break;
      }
    } catch (error) {
      // After its stop reason a reply is whole. A connection that fails then costs only the token counts.
      if (!hasStopped || !isBrokenOff(error)) throw error;
    }
  };

  let isAccepted = false;
  try {
    const sending = { signal: line.signal, body: bytes, headers: { 'content-type': 'application/json' } };
    const response = await exchange(line, (client) => adapter.send(client, body, sending));
    isAccepted = true;
    watchdog.sawBytes();
    await read(response);

    const { stop, ...reply } = builder.finish();
    if (!stop) throw new ModelError('cut', given.endpoint, { detail: 'no finish reason' });
    if (stop.reason === 'overflow') throw new ModelError('overflow', given.endpoint, { detail: stop.raw });
    return { ...reply, stop };
  } catch (error) {
    // A model that thinks in secret, or holds back a call, has worked although none of its reply came.
    const part = builder.finish();
    const hasShownWork = part.blocks.length > 0 || Object.values(part.usage).some(Boolean);
    if (hasShownWork || (isAccepted && (isBrokenOff(error) || options.signal.aborted))) await onLost?.(part);
    throw error;
  } finally {
    watchdog.stop();
    endDraft?.();
  }
}

function isBrokenOff(error: unknown): boolean {
  return error instanceof ModelError && (error.kind === 'cut' || error.kind === 'stalled');
}
