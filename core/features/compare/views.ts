import { UserError } from '../../errors/user-error';
import { command, type View } from '../../mirror/protocol';
import { comparisonAt, keptIn, openComparison } from '../../session/comparisons';
import { liveView, onChange, splitKey } from '../../session/live-view';
import { hasOpenTurn } from '../../session/session-state';
import type { Choices } from './choices';
import type { Activity, CompareServices } from './comparisons';
import { diffSchema, discardSchema, keepSchema } from './requests';
import { readStats } from './stats';
import type { CompareStats, Comparison } from './view-types';

/** The key is `SESSION/TURN`. */
async function comparisonView(
  services: CompareServices,
  activity: Activity,
  choices: Choices,
  key: string,
): Promise<View<Comparison>> {
  const { sessions, turns, approvals, questions } = services;
  const [{ attemptOf, followAttempt }, { expiryOf }] = await Promise.all([
    import('./attempt-log'),
    import('./choices'),
  ]);
  const [id, turn] = splitKey(key);
  const session = await sessions.get(id);
  const { state } = session;

  const comparison = comparisonAt(state, turn);
  if (!comparison) throw new UserError('compare.noneOpen');
  if (!comparison.isCleared) await choices.tidy(session);

  const attempts = await Promise.all(comparison.attempts.map((each) => sessions.get(each.session)));
  const logs = await Promise.all(attempts.map((attempt) => followAttempt(attempt, comparison)));
  let measuredAt = '';

  const statusOf = (): Comparison['status'] => {
    if (keptIn(state, comparison)) return 'kept';
    if (openComparison(state) !== comparison) return 'discarded';
    if (activity.copying.has(id)) return 'copying';
    return turns.isRunning(id) || hasOpenTurn(state) ? 'running' : 'open';
  };

  const read = (): Comparison => {
    const status = statusOf();
    const rows = logs.map((log) => attemptOf(services, activity, comparison, log));

    const basis = attempts.map(({ log }) => log.progress.seq).join();
    if (
      status === 'open' &&
      basis !== measuredAt &&
      rows.some(({ canKeep, changes }) => canKeep && !changes)
    ) {
      measuredAt = basis;
      choices.refresh(session).catch(() => {});
    }

    return {
      status,
      hasFolder: attempts.some((attempt) => attempt.state.workspace !== null),
      check: comparison.check ?? null,
      progress: (status === 'copying' && activity.copying.get(id)) || null,
      canContinue: status === 'open' && rows.some((row) => row.status !== 'answered'),
      expiresAt: status === 'open' ? expiryOf(session) : null,
      attempts: rows,
    };
  };

  return liveView(read, (refresh) => {
    const stop = onChange([sessions, turns, approvals, questions, activity], (changed) => {
      if (changed?.startsWith(id)) refresh();
    });
    return () => {
      stop();
      for (const log of logs) log.stop();
    };
  });
}

function statsView({ sessions, turns }: CompareServices): Promise<View<CompareStats>> {
  return liveView(
    () => readStats(sessions),
    (refresh) => onChange([turns], refresh),
  );
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function compareSurface(
  services: CompareServices,
  activity: Activity,
  choices: () => Promise<Choices>,
) {
  const { sessions } = services;

  const views = {
    comparison: async (key: string) => comparisonView(services, activity, await choices(), key),
    compareStats: () => statsView(services),
  };

  const commands = {
    'compare.get': command(discardSchema, async ({ id }) => ({
      attempts: await (await choices()).describe(await sessions.get(id)),
    })),

    'compare.keep': command(keepSchema, async ({ id, attempt }) =>
      (await choices()).keep(await sessions.get(id), attempt),
    ),

    'compare.discard': command(discardSchema, async ({ id }) =>
      (await choices()).discard(await sessions.get(id)),
    ),

    'compare.diff': command(diffSchema, async ({ id, attempt, path }) =>
      (await choices()).review(await sessions.get(id), attempt, path),
    ),
  };
  return { views, commands };
}
