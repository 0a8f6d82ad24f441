import { phrase, translate } from '../../../resources/translations';
import type { ActionCommand, ReportRow, SlashCommand } from '../../agent/slash-command';
import { commandsOf } from '../../agent/slash-registry';
import type { ViewServices } from '../view-services';
import { wallText } from '../../features/schedules';
import { action, listOf, oneOf } from './action';
import { choiceActions } from './choice-actions';
import { confined } from './confinement';
import { keepAction } from './keep-action';
import { sessionActions } from './session-actions';
import { sessionReports } from './session-reports';
import { setUpReports } from './set-up-reports';

const TIPS = ['mention', 'rewind', 'steer', 'plan', 'command', 'doctor'] as const;

/** Cairn's own commands that need no turn. */
export function actionsOf(services: ViewServices): ActionCommand[] {
  return [
    ...sessionActions(services),
    ...choiceActions(services),
    ...sessionReports(services),
    ...setUpReports(services),
    scheduleReport(services),
    keepAction(services),

    action('help', async ({ settings, language, say, confinedTo }) => {
      const all = await commandsOf(services.features, settings);
      const commands = confinedTo ? confined(all, confinedTo) : all;
      const rowOf = ({ name, argument, description }: SlashCommand): ReportRow => ({
        name: `/${name}${argument ? ` ${translate(language, argument)}` : ''}`,
        value: translate(language, description),
      });
      const sections = [
        {
          heading: say('report.ownCommands'),
          rows: commands.filter(({ kind }) => kind !== 'prompt').map(rowOf),
        },
        { heading: say('report.prompts'), rows: commands.filter(({ kind }) => kind === 'prompt').map(rowOf) },
      ];
      return { report: { title: say('slash.title'), sections } };
    }),

    action(
      'tips',
      async ({ argument, say }) => {
        if (!argument)
          return {
            report: listOf(
              say('report.tips'),
              TIPS.map((tip) => ({ name: say(`report.tip.${tip}`) })),
            ),
          };

        await services.preferences.set(
          argument === 'on' ? { showsTips: true, spentTips: [] } : { showsTips: false },
        );
        services.settings.emit('changed');
        return { said: say(argument === 'on' ? 'said.tipsOn' : 'said.tipsOff') };
      },
      oneOf(['on', 'off'], (word) => phrase(word === 'on' ? 'settings.tips' : 'tip.turnOff')),
    ),
  ];
}

/** `/schedules`. A window opens their page, and any other host prints them. */
function scheduleReport({ schedules }: ViewServices): ActionCommand {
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
