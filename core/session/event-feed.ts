import type { LoggedEvent } from './events';
import { readLog } from './log-file';
import type { SessionLog } from './session-log';

export interface Feed {
  /** Each line of the log, once and in order. Rewound turns are lines too. */
  onEvent(event: LoggedEvent): void;
  /** Resolves when the reader can take more. Only old events wait for it, since they are safe in the file. */
  isReady(): Promise<void>;
  /** Runs between the last old event and the first new one. */
  onLive(): void;
}

/** Feeds a reader the events after number `after`, and then each new one until the signal ends it. */
export async function feedEvents(
  log: SessionLog,
  after: number,
  feed: Feed,
  signal: AbortSignal,
): Promise<void> {
  const take = (event: LoggedEvent): void => {
    if (event.seq > after) feed.onEvent(event);
  };
  await log.catchUp();

  let from = log.progress.state.pages.findLast(({ seq }) => seq <= after)?.offset ?? 0;
  while (from < log.progress.offset) {
    const to = log.progress.offset;
    for await (const { records } of readLog(log.path, from, to)) {
      for (const record of records) if (record.kind === 'event') take(record.event);
      await feed.isReady();
      signal.throwIfAborted();
    }
    from = to;
  }

  signal.throwIfAborted();
  signal.addEventListener('abort', log.subscribeToLines(take));
  feed.onLive();
}
