import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { unlessAborted } from '../../errors/unless-aborted';
import { MEGABYTE } from '../../files/text-file';
import { MAX_MEGABYTES, type Connection } from './connection';

/** In a row, with no new event in between. */
const MAX_RECONNECTS = 5;

interface Follower {
  /** `true` ends the stream. */
  onFrame(frame: EventSourceMessage): boolean;
  /** Waits before the reconnection of that number. */
  beforeReconnect(count: number): Promise<unknown>;
}

/**
 * Reads server-sent events, and resumes after the last that had an id when the stream breaks or falls
 * silent. It resolves to whether the follower ended it. Why a stream failed is not kept: the caller
 * goes on with plain requests, whose errors say more.
 */
export async function followStream(
  connection: Connection,
  path: string,
  follower: Follower,
  signal: AbortSignal,
): Promise<boolean> {
  let lastId: string | undefined;

  for (let reconnects = 0; ;) {
    const resumedFrom = lastId;
    try {
      for await (const frame of framesOf(connection, path, lastId, signal)) {
        lastId = frame.id || lastId;
        if (follower.onFrame(frame)) return true;
      }
    } catch {
      signal.throwIfAborted();
    }

    if (lastId !== resumedFrom) reconnects = 0;
    if (++reconnects > MAX_RECONNECTS) return false;
    await follower.beforeReconnect(reconnects);
  }
}

/** The events of one connection. A ping counts as a sign of life, and an event that is cut short is not given. */
async function* framesOf(
  connection: Connection,
  path: string,
  lastId: string | undefined,
  signal: AbortSignal,
): AsyncGenerator<EventSourceMessage> {
  signal.throwIfAborted();
  const over = new AbortController();
  const end = (): void => over.abort();
  const silence = setTimeout(end, connection.remote.silenceSeconds * 1000);
  signal.addEventListener('abort', end);

  const frames: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: MAX_MEGABYTES * MEGABYTE,
    onEvent: (frame) => frames.push(frame),
    onError: ({ type }) => type === 'max-buffer-size-exceeded' && end(),
  });

  try {
    const headers = { accept: 'text/event-stream', ...(lastId && { 'last-event-id': lastId }) };
    const { body } = await unlessAborted(connection.open(path, headers, over.signal), over.signal);
    const reader = body?.getReader();
    const decoder = new TextDecoder();

    while (reader) {
      const { done, value } = await unlessAborted(reader.read(), over.signal);
      if (done) return;

      silence.refresh();
      parser.feed(decoder.decode(value, { stream: true }));
      yield* frames.splice(0);
    }
  } finally {
    clearTimeout(silence);
    signal.removeEventListener('abort', end);
    end();
  }
}
