import type { LoggedEvent } from '../session/events';
import type { Session } from '../session/session';

export function pageOfStep({ state }: Session, step: number): number {
  return Math.max(
    0,
    state.pages.findLastIndex((page) => page.step < step),
  );
}

/** Reads some pages of a log once, as they now stand. */
export async function readPages(
  { state, log }: Session,
  [first, last]: [number, number],
  take: (event: LoggedEvent) => void,
): Promise<void> {
  await log.follow(take, state.pages[first]?.offset, state.pages[last + 1]?.offset ?? log.progress.offset);
}
