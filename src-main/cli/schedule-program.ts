import type { Command } from 'commander';
import { repeated, someText } from './option-values';
import type { AddOptions } from './schedule';
import { modelOption, modeOption, providerOption } from './shared-options';
import { say } from './terminal';

/** `cairn schedule` and its flags. */
export function addScheduleCommands(program: Command): void {
  const schedule = program.command('schedule').description(say('schedule.help'));

  schedule
    .command('add')
    .description(say('schedule.help.add'))
    .argument('[prompt...]', say('schedule.help.prompt'))
    .option('--in <delay>', say('schedule.help.in'), someText('--in'))
    .option('--at <time>', say('schedule.help.at'), someText('--at'))
    .option('--cron <line>', say('schedule.help.cron'), someText('--cron'))
    .option('--tz <zone>', say('schedule.help.tz'), someText('--tz'))
    .addOption(modeOption())
    .addOption(modelOption())
    .addOption(providerOption())
    .option('--title <text>', say('schedule.help.title'), someText('--title'))
    .option('--workflow <name>', say('schedule.help.workflow'), someText('--workflow'))
    .option('--input <name=value>', say('schedule.help.input'), repeated())
    .action(async (words: string[], options: AddOptions) => (await import('./schedule')).add(words, options));

  schedule
    .command('list')
    .description(say('schedule.help.list'))
    .option('--json', say('cli.help.json'))
    .action(async (options: { json?: boolean }) => (await import('./schedule')).list(options));

  for (const action of ['remove', 'pause', 'resume'] as const) {
    schedule
      .command(action)
      .description(say(`schedule.help.${action}`))
      .argument('<id>', say('schedule.help.id'))
      .action(async (id: string) => (await import('./schedule')).change(action, id));
  }
}
