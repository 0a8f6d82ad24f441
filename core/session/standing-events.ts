import type { LoggedEvent } from './events';
import { readLog } from './log-file';
import { isRewound } from './rewinds';
import type { Session } from './session';

/** The events between two offsets that no rewind has taken back, in batches small enough to stop between. */
export async function* standingEvents(
  { log, state }: Session,
  from = 0,
  to = log.progress.offset,
): AsyncIterable<LoggedEvent[]> {
  for await (const { records } of readLog(log.path, from, to))
    yield records.flatMap((record) =>
      record.kind === 'event' && !isRewound(state, record.event) ? [record.event] : [],
    );
}
