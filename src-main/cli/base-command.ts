import { Command, type CommanderError } from 'commander';
import type { StringKey } from '../../resources/translations';
import { usageError } from './exit-code';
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
  'commander.excessArguments': 'cli.usage.excess',
  'commander.conflictingOption': 'cli.usage.conflict',
};

/** Thrown once the help or the version has been printed. It ends the command as any other outcome does. */
export class Shown extends Error {
  constructor(readonly wasAskedFor: boolean) {
    super('The help or the version was shown');
  }
}

/** Commander in the user's language, throwing where it would exit. Subcommands inherit both. */
export function baseCommand(name: string): Command {
  const translateTitle = (title: string): string => (TITLES[title] ? say(TITLES[title]) : title);

  return new Command(name)
    .helpOption('-h, --help', say('cli.help.help'))
    .helpCommand('help [command]', say('cli.help.help'))
    .configureHelp({ styleTitle: translateTitle })
    .configureOutput({ outputError: () => {} })
    .exitOverride((error) => {
      throw /^commander\.(help|version)/.test(error.code) ? new Shown(error.exitCode === 0) : reword(error);
    });
}

/** Commander names the culprits only inside its English message, in quotes. A value could be a key, so it goes. */
function reword({ code, message }: CommanderError): Error {
  const [name = '', other = ''] = [...message.matchAll(/'([^'=]*)[^']*'/g)].map((match) => match[1]);
  const key = MISTAKES[code];

  if (key) return usageError(key, { name, other });
  return usageError('cli.usage.other', { detail: message.replace(/^error: |\.$/g, '') });
}
