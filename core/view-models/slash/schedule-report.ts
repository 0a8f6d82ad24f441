import type { ActionCommand, ReportRow } from '../../agent/slash-command';
import { wallText } from '../../features/schedules';
import type { ViewServices } from '../view-services';
import { action, listOf } from './action';

/** `/schedules`. A window opens their page, and any other host prints them. */
export function scheduleReport({ schedules }: ViewServices): ActionCommand {
  return action('schedules', async ({ language, say }) => {
    const rows = (await (await schedules.open()).list()).map(
      ({ id, name, words, when, isPaused, nextRuns: [next] }): ReportRow => {
        const idle = say(isPaused ? 'status.paused' : 'schedule.done');
        const state = next ? say('schedule.next', { times: wallText(next, when.timeZone) }) : idle;
        return { name: id, value: name, notes: [words[language], state] };
      },
    );
    return { show: 'schedules', report: listOf(say('automations.schedules'), rows, say('schedule.none')) };
  });
}
