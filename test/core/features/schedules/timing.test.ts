import { expect, test } from 'vitest';
import { nextAfter, runsFrom, whenOf } from '../../../../core/features/schedules/timing';
import { wordsFor } from '../../../../core/features/schedules/wording';
import { refusalOf } from '../../../support/engine';

/** 05:00 in New York, on the day before its clocks go forward. */
const NOW = Date.parse('2030-03-09T10:00Z');
const NEW_YORK = 'America/New_York';

test.each([
  [{ in: '1s' }, '2030-03-09T10:00:01'],
  [{ in: '1H 30m' }, '2030-03-09T11:30:00'],
  [{ in: '1 minute' }, '2030-03-09T10:01:00'],
  [{ in: 'in an hour and 5 Minutes' }, '2030-03-09T11:05:00'],
  [{ in: '1小时３0分钟后' }, '2030-03-09T11:30:00'],
  [{ in: '2 weeks' }, '2030-03-23T10:00:00'],
  [{ in: '40d' }, '2030-04-18T10:00:00'],
  [{ at: '17:30' }, '2030-03-09T22:30:00'],
  [{ at: '4:00' }, '2030-03-10T08:00:00'],
  [{ at: '02:30' }, '2030-03-10T07:00:00'],
  [{ at: '2030-11-03 01:30' }, '2030-11-03T05:30:00'],
  [{ at: '2030-05-01' }, '2030-05-01T04:00:00'],
  [{ at: '2030-05-01T09:00:05.000Z' }, '2030-05-01T09:00:05'],
  [{ at: '2030-05-01T09:00+05:30' }, '2030-05-01T03:30:00'],
  [{ at: '2030-05-01T09:00', timeZone: 'asia/shanghai' }, '2030-05-01T01:00:00'],
])('%o in New York means %s in UTC', (timing, time) => {
  expect(whenOf({ timeZone: NEW_YORK, ...timing }, NOW)).toMatchObject({ at: `${time}.000Z` });
});

test.each([
  [{}, 'oneTiming'],
  [{ in: '1m', cron: '* * * * *' }, 'oneTiming'],
  [{ in: '10' }, 'badDelay'],
  [{ in: '0s' }, 'badDelay'],
  [{ in: '-5m' }, 'badDelay'],
  [{ in: '5 months' }, 'badDelay'],
  [{ in: `${'9'.repeat(100)}d` }, 'tooFar'],
  [{ at: '25:00' }, 'badTime'],
  [{ at: '2031-02-30T09:00' }, 'badTime'],
  [{ at: 'tomorrow' }, 'badTime'],
  [{ at: '2030-03-09T09:59Z' }, 'past'],
  [{ at: '0001-01-01' }, 'past'],
  [{ in: '1m', timeZone: 'Mars/Olympus' }, 'badZone'],
  [{ cron: '0 0 30 2 *' }, 'never'],
  [{ cron: '0 0 9 * * * 2020' }, 'never'],
  [{ cron: '*/5 * * * * *' }, 'tooOften'],
  [{ cron: '0,30 0 9 * * *' }, 'tooOften'],
  [{ cron: '61 * * * *' }, 'badCron'],
  [{ cron: '@reboot' }, 'badCron'],
  [{ cron: '' }, 'badCron'],
  [{ cron: '2031-01-01T09:00:00' }, 'timeAsCron'],
  [{ cron: `${'1,'.repeat(200)}1 * * * *` }, 'timingTooLong'],
])('%o is refused as %s', async (timing, key) => {
  const refusal = await refusalOf(Promise.resolve().then(() => whenOf(timing, NOW)));
  expect(refusal?.key).toBe(`schedule.${key}`);
});

test.each([
  ['30 2 * * *', NEW_YORK, '2030-03-09T10:00Z', '03-10T07:00 03-11T06:30 03-12T06:30'],
  ['0,30 2 * * *', NEW_YORK, '2030-03-09T10:00Z', '03-10T07:00 03-11T06:00 03-11T06:30'],
  ['0 2,3 * * *', NEW_YORK, '2030-03-09T10:00Z', '03-10T07:00 03-11T06:00 03-11T07:00'],
  ['15 2 * * *', 'Australia/Lord_Howe', '2030-10-05T00:00Z', '10-05T15:30 10-06T15:15 10-07T15:15'],
  ['30 1 * * *', NEW_YORK, '2030-11-03T00:00Z', '11-03T05:30 11-04T06:30 11-05T06:30'],
  ['30 1 * * *', NEW_YORK, '2030-11-03T06:10Z', '11-04T06:30 11-05T06:30 11-06T06:30'],
  ['0,30 1 * * *', NEW_YORK, '2030-11-03T00:00Z', '11-03T05:00 11-03T05:30 11-04T06:00'],
  ['*/30 1 * * *', NEW_YORK, '2030-11-03T06:10Z', '11-04T06:00 11-04T06:30 11-05T06:00'],
  ['30 2 * * *', 'Europe/Berlin', '2030-10-26T12:00Z', '10-27T00:30 10-28T01:30 10-29T01:30'],
  ['0 * * * *', NEW_YORK, '2030-11-03T04:30Z', '11-03T05:00 11-03T06:00 11-03T07:00'],
])('across a change of daylight saving, "%s" in %s from %s fires at %s', (cron, timeZone, from, times) => {
  const when = { cron, timeZone };
  const runs = runsFrom(when, nextAfter(when, Date.parse(from)), 0);
  expect(runs.map((time) => time.slice(5, 16)).join(' ')).toBe(times);
});

test('a cron line is put in plain words in both languages', () => {
  expect(wordsFor({ cron: '30 9 * * 1-5', timeZone: 'UTC' })).toEqual({
    en: 'At 09:30, Monday through Friday (UTC)',
    zh: expect.stringMatching(/09:30，星期一至星期五（UTC）/),
  });
  expect(wordsFor({ cron: '0 9 * * *', timeZone: 'UTC' }).en).toBe('At 09:00, every day (UTC)');
});
