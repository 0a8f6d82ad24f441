import type { ScheduleEntry, Timing } from '../../../core/view-models/types';

export const PRESETS = ['delay', 'once', 'hourly', 'daily', 'weekdays', 'weekly', 'cron'] as const;
export type Preset = (typeof PRESETS)[number];

/** The form's fields for every preset, so that trying another loses nothing that was typed. */
export interface TimeChoice {
  preset: Preset;
  delay: string;
  moment: string;
  minute: string;
  time: string;
  day: string;
  cron: string;
  timeZone: string;
}

const HOUR_MS = 3_600_000;

/** `undefined` while a field that the preset needs is empty. */
export function timingOf(choice: TimeChoice): Timing | undefined {
  const { preset, delay, moment, minute, time, day, cron, timeZone } = choice;
  const [hours, minutes] = time.split(':').map(Number);
  const onDays = (days: string): string => time && `${minutes} ${hours} * * ${days}`;

  const [key, text] = {
    delay: ['in', delay],
    once: ['at', moment],
    hourly: ['cron', minute && `${minute} * * * *`],
    daily: ['cron', onDays('*')],
    weekdays: ['cron', onDays('1-5')],
    weekly: ['cron', onDays(day)],
    cron: ['cron', cron],
  }[preset];
  return key && text?.trim() ? { [key]: text, timeZone } : undefined;
}

/** The simplest preset that says what a schedule has. A new one runs daily. */
export function choiceOf(when: ScheduleEntry['when'] | undefined): TimeChoice {
  const timeZone = when?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const soon = Math.ceil(Date.now() / HOUR_MS + 0.5) * HOUR_MS;
  const fresh: TimeChoice = {
    preset: 'daily',
    delay: '30m',
    moment: fieldValueOf(when && 'at' in when ? Date.parse(when.at) : soon, timeZone),
    minute: '0',
    time: '09:00',
    day: '1',
    cron: when && 'cron' in when ? when.cron : '0 9 * * 1-5',
    timeZone,
  };
  if (!when) return fresh;
  if ('at' in when) return { ...fresh, preset: 'once' };

  const [, minute, hour, days] = /^(\d\d?) (\d\d?|\*) \* \* (\*|1-5|[0-6])$/.exec(when.cron) ?? [];
  if (!minute || !hour || !days || (hour === '*' && days !== '*')) return { ...fresh, preset: 'cron' };
  if (hour === '*') return { ...fresh, preset: 'hourly', minute };

  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  if (days.length === 1 && days !== '*') return { ...fresh, preset: 'weekly', time, day: days };
  return { ...fresh, preset: days === '*' ? 'daily' : 'weekdays', time };
}

/** Swedish dates are written the ISO way, which is what a date field takes. */
function fieldValueOf(time: number, timeZone: string): string {
  return new Date(time).toLocaleString('sv', { timeZone }).slice(0, 16).replace(' ', 'T');
}
