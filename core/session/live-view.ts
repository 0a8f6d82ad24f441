import { observable, runInAction } from 'mobx';
import type { View } from '../mirror/protocol';
import type { Fold, LoggedEvent } from './events';
import type { Session } from './session';

export interface Source {
  on(event: 'changed', listener: (id?: string) => void): unknown;
  off(event: 'changed', listener: (id?: string) => void): unknown;
}

/** Listens to several sources at once, until the returned function is called. */
export function onChange(sources: Source[], listener: (id?: string) => void): () => void {
  for (const source of sources) source.on('changed', listener);
  return () => {
    for (const source of sources) source.off('changed', listener);
  };
}

/** A view of something small, read again whenever `watch` says so. `read` must not throw after the first time. */
export async function liveView<State extends object>(
  read: () => Promise<State> | State,
  watch: (refresh: () => void) => () => void,
): Promise<View<State>> {
  let state: State | undefined;
  let latest: Promise<unknown> = Promise.resolve();

  const load = async (): Promise<State> => {
    const fresh = await read();
    return runInAction(
      () => (state = state ? Object.assign(state, fresh) : observable(fresh, {}, { deep: false })),
    );
  };

  // Reads run one at a time, so that a slow one cannot overwrite a later one.
  const enqueue = (): Promise<State> => (latest = latest.then(load, load));
  const close = watch(() => void enqueue().catch(() => {}));

  try {
    return { state: await enqueue(), close };
  } catch (error) {
    close();
    throw error;
  }
}

/** A view folded from pages `first` to `last` of a session's log, and kept live while `last` still grows. */
export async function pageView<State extends object>(
  session: Session,
  [first, last]: [number, number],
  initial: State,
  fold: Fold<State>,
): Promise<View<State>> {
  const state = observable(structuredClone(initial));
  const startOf = (page: number): number => session.state.pages[page]?.offset ?? Infinity;

  // A page that has not begun is empty until it does.
  const take = (event: LoggedEvent): void => {
    if (event.offset >= startOf(first) && event.offset < startOf(last + 1))
      runInAction(() => fold(state, event));
  };
  const follow = (): Promise<() => void> =>
    session.log.follow(take, startOf(first), session.state.pages[last + 1]?.offset);
  let following = follow();

  // A rewind changes which of the old events count, so the view is folded afresh.
  const unsubscribe = session.log.subscribe(({ type }) => {
    if (type !== 'session.rewound' && type !== 'rewind.undone') return;

    following = following.then((stop) => {
      stop();
      runInAction(() => Object.assign(state, structuredClone(initial)));
      return follow().catch(() => () => {});
    });
  });
  const close = (): void => {
    unsubscribe();
    following.then(
      (stop) => stop(),
      () => {},
    );
  };

  await following.catch((error: unknown) => {
    close();
    throw error;
  });
  return { state, close };
}

/** Splits a key such as `SESSION/3` into a session id and a page or step. */
export function splitKey(key: string): [id: string, number: number] {
  const [id = '', number] = key.split('/');
  return [id, Number(number) || 0];
}
