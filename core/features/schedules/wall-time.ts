import { UserError } from '../../errors/user-error';

export const DAY_MS = 86_400_000;

/** Making one costs far more than using it. There are only as many as there are zones in use. */
const formats = new Map<string, Intl.DateTimeFormat>();

/** A zone that exists. With no name, the computer's. */
export function zoneNamed(given: string | undefined): string {
  const name = given?.trim() || undefined;

  try {
    // A `TZ` that names no zone leaves the computer without one.
    const known = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
    if (name === undefined) return known && known !== 'Etc/Unknown' ? known : 'UTC';

    // Engines give some zones an older name, such as Asia/Calcutta, which is not what the user wrote.
    return known.toLowerCase() === name.toLowerCase() ? known : name;
  } catch {
    throw new UserError('schedule.badZone', { zone: name?.slice(0, 60) ?? '' });
  }
}

/** What a clock on the wall shows in that zone, as the moment at which one in UTC shows the same. */
export function wallTimeOf(time: number, timeZone: string): number {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      hourCycle: 'h23',
      year: 'numeric',
      month: 'numeric',
      day: 'numeric',
      hour: 'numeric',
      minute: 'numeric',
      second: 'numeric',
    });
  formats.set(timeZone, format);

  const parts = format.formatToParts(time);
  const part = (name: string): number => Number(parts.find(({ type }) => type === name)?.value);
  const day = Date.UTC(part('year'), part('month') - 1, part('day'));
  return day + ((part('hour') * 60 + part('minute')) * 60 + part('second')) * 1000 + (time % 1000);
}

/** The first moment at which the wall clock shows `wall`. For a time that daylight saving skips, that of the jump. */
export function momentOf(wall: number, timeZone: string): number {
  const offsets = [wall - DAY_MS, wall + DAY_MS].map((time) => wallTimeOf(time, timeZone) - time);
  let early = wall - Math.max(...offsets);
  let late = wall - Math.min(...offsets);
  if (wallTimeOf(early, timeZone) === wall) return early;

  while (late - early > 1) {
    const middle = Math.floor((early + late) / 2);
    if (wallTimeOf(middle, timeZone) >= wall) late = middle;
    else early = middle;
  }
  return late;
}

/** Such as `2030-05-01 09:00`, which reads the same in every language. */
export function wallText(time: number | string, timeZone: string): string {
  return new Date(wallTimeOf(new Date(time).getTime(), timeZone))
    .toISOString()
    .slice(0, 16)
    .replace('T', ' ');
}
