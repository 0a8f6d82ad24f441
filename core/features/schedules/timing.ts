import { Cron } from 'croner';
import { errorText, UserError } from '../../errors/user-error';
import { isoOf, type Timing, type When } from './schedule';
import { DAY_MS, momentOf, wallTimeOf, zoneNamed } from './wall-time';

const MAX_LENGTH = 200;
const MAX_YEARS = 10;
const RUNS_SHOWN = 3;

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?|秒钟?)$/i, 1000],
  [/^(m|mins?|minutes?|分钟?)$/i, 60_000],
  [/^(h|hrs?|hours?|个?(小时|钟头))$/i, 3_600_000],
  [/^(d|days?|天)$/i, DAY_MS],
  [/^(w|weeks?|周|个?星期)$/i, 7 * DAY_MS],
];
const DELAY_PART = /(\d+(?:\.\d+)?|\ban?(?= )) ?(\p{L}+)(?:,? and |,? )?/giu;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Checks a timing, and refuses one that would never fire. */
export function whenOf({ in: delay, at, cron, timeZone: zone }: Timing, now: number): When {
  const [given, another] = [delay, at, cron].filter((text) => text !== undefined);
  if (given === undefined || another !== undefined) throw new UserError('schedule.oneTiming');
  if (given.length > MAX_LENGTH) throw new UserError('schedule.timingTooLong', { limit: MAX_LENGTH });

  const text = given.trim().replace(/\s+/g, ' ');
  const timeZone = zoneNamed(zone);
  if (cron !== undefined) return checkedCron({ cron: text, timeZone }, now);

  const time = delay === undefined ? timeOf(text, timeZone, now) : now + delayOf(text);
  if (time <= now) throw new UserError('schedule.past', { time: text, zone: timeZone });
  if (time > now + MAX_YEARS * 366 * DAY_MS) throw new UserError('schedule.tooFar', { years: MAX_YEARS });
  return { at: isoOf(time), timeZone };
}

/** The first time after `time` at which it fires, if there is one. */
export function nextAfter(when: When, time: number): number | null {
  if ('at' in when) return Date.parse(when.at) > time ? Date.parse(when.at) : null;

  const { cron, timeZone } = when;
  try {
    // What fires in every hour keeps its pace, whatever the wall clock does.
    const fields = cron.split(' ');
    if (cron === '@hourly' || fields[fields.length > 5 ? 2 : 1] === '*')
      return new Cron(cron, { timezone: timeZone }).nextRun(new Date(time))?.getTime() ?? null;

    // Given the zone, Croner drops `0,30 2 * * *` when that hour is skipped, and doubles it when it is repeated.
    const onWall = new Cron(cron, { utcOffset: 0 });
    for (let wall = onWall.nextRun(new Date(wallTimeOf(time, timeZone))); wall; wall = onWall.nextRun(wall)) {
      const moment = momentOf(wall.getTime(), timeZone);
      if (moment > time) return moment;
    }
    return null;
  } catch (error) {
    throw new UserError('schedule.badCron', { cron, detail: errorText(error).replace(/^\w+: |\.$/g, '') });
  }
}

/** `first` and the few runs that follow it. */
export function runsFrom(when: When, first: number | null, now: number): string[] {
  const runs: string[] = [];

  for (let time = first; time !== null; time = nextAfter(when, Math.max(time, now)))
    if (runs.push(isoOf(time)) === RUNS_SHOWN) break;
  return runs;
}

function checkedCron(when: Extract<When, { cron: string }>, now: number): When {
  const { cron } = when;

  // Croner would take a date for a pattern that fires once.
  if (cron.includes(':')) throw new UserError('schedule.timeAsCron', { cron });
  if (nextAfter(when, now) === null) throw new UserError('schedule.never', { cron });

  const [seconds = '', ...rest] = cron.split(' ');
  if (rest.length >= 5 && !/^\d+$/.test(seconds)) throw new UserError('schedule.tooOften', { cron });
  return when;
}

function delayOf(text: string): number {
  const bare = text.normalize('NFKC').replace(/^(in|after) | (later|from now)$|[以之]?后$/gi, '');
  const ms = [...bare.matchAll(DELAY_PART)].reduce((sum, [, amount = '', word = '']) => {
    const [, unit = NaN] = UNITS.find(([names]) => names.test(word)) ?? [];
    return sum + (/^a/i.test(amount) ? 1 : Number(amount)) * unit;
  }, 0);

  if (!(ms >= 1) || bare.replace(DELAY_PART, '') !== '') throw new UserError('schedule.badDelay', { text });
  return Math.round(ms);
}

function timeOf(text: string, timeZone: string, now: number): number {
  const isClockTime = /^\d\d?:\d\d$/.test(text);
  const today = isoOf(wallTimeOf(now, timeZone)).slice(0, 10);
  const whole = isClockTime ? `${today}T${text.padStart(5, '0')}` : text;

  const [, day = '', minute = '00:00', second = ':00', offset] = ISO_TIME.exec(whole) ?? [];
  const wall = Date.parse(`${day}T${minute}${second}Z`);

  // The parser would take 30 February for a day in March.
  if (Number.isNaN(wall) || !isoOf(wall).startsWith(day)) throw new UserError('schedule.badTime', { text });
  if (offset) return wall - offsetOf(offset, text);

  // Years long past are not worth a zone's rules.
  const time = wall < DAY_MS ? wall : momentOf(wall, timeZone);
  return isClockTime && time <= now ? momentOf(wall + DAY_MS, timeZone) : time;
}

function offsetOf(offset: string, text: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(offset) ?? [];
  if (Number(hours) > 14 || Number(minutes) > 59) throw new UserError('schedule.badTime', { text });
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}
