import { keptIn, openComparison, type ComparisonRecord } from '../../session/comparisons';
import type { Session } from '../../session/session';
import { emptySummary, foldSummary } from '../../session/turn-summary';
import type { Activity, CompareServices } from './comparisons';
import type { Attempt } from './view-types';

/** What an attempt's own log says of its work. */
export interface AttemptLog extends Pick<Attempt, 'durationMs' | 'runningSince' | 'check' | 'changes'> {
  attempt: Session;
  summary: ReturnType<typeof emptySummary>;
  /** The `seq` of its first turn's start. */
  startedAt: number;
  stop: () => void;
}

/** Reads it, and keeps up with it until it is stopped. */
export async function followAttempt(attempt: Session, { from }: ComparisonRecord): Promise<AttemptLog> {
  const read: AttemptLog = {
    attempt,
    summary: emptySummary(attempt.id),
    durationMs: 0,
    runningSince: null,
    check: null,
    changes: null,
    startedAt: Infinity,
    stop: () => {},
  };
  let latest = 0;

  read.stop = await attempt.log.follow(
    (event) => {
      if (event.seq <= from) return;
      foldSummary(read.summary, event);

      if (event.type === 'turn.started')
        Object.assign(read, { runningSince: event.time, startedAt: Math.min(read.startedAt, event.seq) });
      if (event.type === 'turn.ended') {
        // A turn that a crash cut short is closed only at the next start.
        const end = event.outcome === 'interrupted' ? latest : event.time;
        read.durationMs += end - (read.runningSince ?? end);
        read.runningSince = null;
      }
      if (event.type === 'attempt.checked')
        read.check = { isPassed: event.isPassed, exitCode: event.exitCode, output: event.output };
      if (event.type === 'attempt.measured') read.changes = event.changes;
      if (/^(turn\.started|files\.(changed|moved)|user\.edited)$/.test(event.type)) read.changes = null;
      if (event.type !== 'call.finished' || event.outcome !== 'unknown') latest = event.time;
    },
    attempt.state.pages.findLast(({ seq }) => seq <= from)?.offset,
  );
  return read;
}

export function attemptOf(
  { approvals, questions, turns }: CompareServices,
  activity: Activity,
  comparison: ComparisonRecord,
  { attempt, summary, startedAt, durationMs, runningSince, check, changes }: AttemptLog,
): Attempt {
  const { id, root, state } = attempt;
  const { provider = '', model = '' } = state.model ?? {};
  const hasStarted = startedAt !== Infinity;
  const end = hasStarted ? attempt.lastEnd : null;

  const asked = [...approvals.pending(root.id).map(({ request }) => request), ...questions.pending(root.id)];
  const statusOf = (): Attempt['status'] => {
    if (!hasStarted) return 'waiting';
    if (end) return end.outcome;
    if (asked.some((each) => turns.worksFor(each.id.split('/')[0] ?? '', id))) return 'asking';
    return activity.checking.has(id) ? 'checking' : 'running';
  };

  return {
    session: id,
    turn: comparison.turn,
    page: state.pages.findLastIndex(({ seq }) => seq <= startedAt),
    provider,
    model,
    status: statusOf(),
    problem: end?.problem ?? null,
    isKept: keptIn(root.state, comparison)?.attempt === id,
    canKeep: hasStarted && openComparison(root.state) === comparison,
    steps: summary.steps,
    durationMs,
    runningSince,
    spend: state.spend,
    check,
    changes,
  };
}
