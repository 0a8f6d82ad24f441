import { UserError } from '../../../errors/user-error';
import { MAX_ROUNDS } from '../node-shapes';
import { bytesOf, MAX_VALUE_BYTES, misfit, tooLarge, type Values } from '../values';

interface Body {
  /** How many rounds may run at once. */
  parallel: number;
  onCount(count: { done: number; total: number }): void;
  /** What was skipped, or is not connected, comes back undefined. */
  runRound(start: {
    item: unknown;
    index: number;
    previous: unknown;
  }): Promise<{ result: unknown; until: unknown }>;
}

/** One for each round. */
export function itemsOf({ items: given, times }: Values): unknown[] {
  const most = typeof times === 'number' ? times : undefined;
  const items: unknown[] = Array.isArray(given)
    ? given.slice(0, most)
    : Array.from({ length: most ?? 0 }, (_, index) => index);
  if (items.length > MAX_ROUNDS)
    throw new UserError('node.tooManyRounds', { count: items.length, limit: MAX_ROUNDS });
  return items;
}

/** Runs a loop's rounds, and gives their results in the order of the items. */
export async function runLoop(items: unknown[], body: Body): Promise<Values> {
  const byRound: unknown[] = [];
  const state = { next: 0, done: 0, total: items.length, bytes: 0, isOver: false, previous: null as unknown };
  body.onCount({ done: 0, total: state.total });

  const work = async (): Promise<void> => {
    while (state.next < state.total) {
      const index = state.next++;
      const { result, until = false } = await body.runRound({
        item: items[index],
        index,
        previous: state.previous,
      });
      if (state.isOver) return;

      const wrong = misfit(until, 'boolean');
      if (wrong) throw new UserError('flaw.mismatch', { name: 'until', wanted: 'boolean', given: wrong });
      state.bytes += bytesOf(result);
      if (state.bytes > MAX_VALUE_BYTES) throw tooLarge();

      byRound[index] = result;
      if (result !== undefined) state.previous = result;
      if (until) state.total = index + 1;
      body.onCount({ done: ++state.done, total: state.total });
    }
  };

  const workers = Array.from({ length: body.parallel }, work);
  // Rounds that ended in the same step as one that failed must not show the loop as running again.
  await Promise.all(workers).finally(() => (state.isOver = true));

  const results = byRound.filter((result) => result !== undefined);
  return { results, last: results.at(-1) ?? null };
}
