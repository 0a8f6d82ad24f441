import type { Phrase } from '../../../resources/translations';
import { isRunning, type Project, type Records, type Report } from './records';

const HOUR_MS = 3_600_000;

/** A day is the last 24 hours, so no time zone decides it and midnight allows no burst. */
export const DAY_MS = 24 * HOUR_MS;

/** More than this would go stale before anybody read them. */
const MAX_UNREVIEWED = 3;

export const WAIT_REASONS = [
  'off',
  'running',
  'otherRun',
  'review',
  'cost',
  'runs',
  'hour',
  'agent',
  'user',
  'change',
  'fault',
] as const;

/** What keeps a project from its next run. `problem` says why for a `fault`. */
export interface Wait {
  reason: (typeof WAIT_REASONS)[number];
  until?: number;
  problem?: Phrase;
}

export function runsOfDay({ reports }: Records, folder: string, now: number): Report[] {
  return reports.filter((report) => report.folder === folder && Math.abs(now - report.startedAt) < DAY_MS);
}

export function costOf(reports: Report[]): number {
  return reports.reduce((sum, { cost }) => sum + cost, 0);
}

/** What holds back even a run that the user asks for. */
export function firmWait(records: Records, { folder, costPerDay }: Project, now: number): Wait | undefined {
  const running = records.reports.find(isRunning);
  if (running) return { reason: running.folder === folder ? 'running' : 'otherRun' };

  const unreviewed = records.reports.filter(
    (report) => report.folder === folder && report.status === 'ready',
  );
  if (unreviewed.length >= MAX_UNREVIEWED) return { reason: 'review' };

  const runs = runsOfDay(records, folder, now);
  const filling = runs.find((_, index) => costOf(runs.slice(0, index + 1)) >= costPerDay);
  return filling && { reason: 'cost', until: filling.startedAt + DAY_MS };
}

/** Whatever the records alone say against a run that nobody asked for. */
export function budgetWait(records: Records, project: Project, now: number): Wait | undefined {
  const firm = firmWait(records, project, now);
  if (!project.isOn && firm?.reason !== 'running') return { reason: 'off' };
  if (firm) return firm;

  const runs = runsOfDay(records, project.folder, now);
  const filling = runs[project.runsPerDay - 1];
  if (filling) return { reason: 'runs', until: filling.startedAt + DAY_MS };

  const until = (runs[0]?.startedAt ?? -Infinity) + HOUR_MS;
  return now < until ? { reason: 'hour', until } : undefined;
}
