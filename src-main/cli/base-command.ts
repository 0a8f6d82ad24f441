import { Command, type CommanderError } from 'commander';
import type { StringKey } from '../../resources/translations';
import { EarlyExit, EXIT, usageError } from './exit-code';
import { say } from './terminal';

const TITLES: Record<string, StringKey | undefined> = {
  'Usage:': 'cli.help.usage',
  'Arguments:': 'cli.help.arguments',
  'Options:': 'cli.help.options',
  'Commands:': 'cli.help.commands',
};

const MISTAKES: Record<string, StringKey | undefined> = {
  'commander.unknownOption': 'cli.usage.unknownOption',
  'commander.unknownCommand': 'cli.usage.unknownCommand',
  'commander.optionMissingArgument': 'cli.usage.missingValue',
  'commander.missingArgument': 'cli.usage.missingArgument',
  'commander.excessArguments': 'cli.usage.excess',
  'commander.conflictingOption': 'cli.usage.conflict',
};

/** Commander in the user's language, throwing where it would exit. Subcommands inherit both. */
export function baseCommand(name: string): Command {
  const translateTitle = (title: string): string => (TITLES[title] ? say(TITLES[title]) : title);

  return new Command(name)
    .helpOption('-h, --help', say('cli.help.help'))
    .helpCommand('help [command]', say('cli.help.help'))
    .configureHelp({ styleTitle: translateTitle })
    .configureOutput({ outputError: () => {} })
    .exitOverride((error) => {
      if (!/^commander\.(help|version)/.test(error.code)) throw reword(error);
      throw new EarlyExit(error.exitCode === 0 ? EXIT.ok : EXIT.usage);
    });
}

/** Commander names the culprits only inside its English message, in quotes. A value could be a key, so it goes. */
function reword({ code, message }: CommanderError): Error {
  const [name = '', other = ''] = [...message.matchAll(/'([^'=]*)[^']*'/g)].map((match) => match[1]);
  const key = MISTAKES[code];

  if (key) return usageError(key, { name, other });
  return usageError('cli.usage.other', { detail: message.replace(/^error: |\.$/g, '') });
}
