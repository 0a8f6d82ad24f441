import { keptIn } from '../../session/comparisons';
import type { SessionStore } from '../../session/session-store';
import type { CompareStats, ModelStats } from './view-types';

/** Adds up every attempt that began, in the sessions that have not been deleted. */
export async function readStats(sessions: SessionStore): Promise<CompareStats> {
  const tallies = new Map<string, Omit<ModelStats, 'costPerFinished'> & { cost: number; unpriced: number }>();
  const all = (await sessions.list()).flatMap(({ state }) =>
    state.comparisons.map((each) => [state, each] as const),
  );

  for (const [state, comparison] of all) {
    for (const { session, provider, model } of comparison.attempts) {
      const own = (await sessions.get(session).catch(() => undefined))?.state;
      if (!own || own.turn < comparison.turn) continue;

      const key = JSON.stringify([provider, model]);
      const zero = { attempts: 0, checked: 0, passes: 0, picks: 0, finished: 0, cost: 0, unpriced: 0 };
      const tally = tallies.get(key) ?? { provider, model, ...zero };
      tallies.set(key, tally);

      tally.attempts++;
      tally.cost += own.spend.cost;
      tally.unpriced += own.spend.unpriced;
      if (own.hasPassed !== undefined) tally.checked++;
      if (own.hasPassed) tally.passes++;
      if (keptIn(state, comparison)?.attempt === session) tally.picks++;
      if (own.ended?.outcome === 'answered' && own.hasPassed !== false) tally.finished++;
    }
  }

  const models = [...tallies.values()].map(({ cost, unpriced, ...counts }) => ({
    ...counts,
    costPerFinished: counts.finished > 0 && unpriced === 0 ? cost / counts.finished : null,
  }));
  return { comparisons: all.length, models: models.sort((a, b) => b.attempts - a.attempts) };
}
