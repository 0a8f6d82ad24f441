import { language, t } from '../../app/language';

/** In the schedule's own zone, as its plain words are. The year is there only if it is another. */
export function formatRunTime(time: string, timeZone: string): string {
  const date = new Date(time);

  return date.toLocaleString(language(), {
    timeZone,
    year: date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
    month: 'short',
    day: 'numeric',
    weekday: 'short',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}

export function nextRunsLine(runs: string[], timeZone: string): string {
  return t('schedule.next', { times: runs.map((time) => formatRunTime(time, timeZone)).join(' · ') });
}
