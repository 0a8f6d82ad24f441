import type { EventEmitter } from 'node:events';
import type { OpenSessions } from './open-sessions';

const CHECK_MS = 2000;

/** A process that dies changes no file, so a turn that runs elsewhere is looked in on until it has ended. */
export function checkOwners(
  store: EventEmitter<{ changed: [id: string] }>,
  opened: OpenSessions,
): () => void {
  const timers = new Map<string, NodeJS.Timeout>();
  let isStopped = false;

  const check = async (id: string): Promise<void> => {
    const session = await opened.get(id);
    if (isStopped || timers.has(id) || !session?.isOpenElsewhere) return;

    const lookIn = (): Promise<void> =>
      session.recover().finally(() => {
        timers.delete(id);
        onChanged(id);
      });
    timers.set(id, setTimeout(() => void lookIn().catch(() => {}), CHECK_MS).unref());
  };
  const onChanged = (id: string): void => void check(id).catch(() => {});

  store.on('changed', onChanged);
  for (const id of opened.ids) onChanged(id);

  return () => {
    isStopped = true;
    store.off('changed', onChanged);
    for (const timer of timers.values()) clearTimeout(timer);
  };
}
