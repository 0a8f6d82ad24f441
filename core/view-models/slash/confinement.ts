import { plain } from '../../../resources/translations';
import type { SlashCommand } from '../../agent/slash-command';
import { isAbove, MODES, type Mode } from '../../config/schema';
import { UserError } from '../../errors/user-error';

/** Why a caller that must stay in its own session and folder cannot have this command, if it cannot. */
export function refusalOf(command: SlashCommand): UserError | undefined {
  if (command.kind !== 'action') return undefined;
  if (command.reachesOut) return new UserError('channel.confined', { name: command.name });
  return command.givesFile ? new UserError('channel.noExport') : undefined;
}

/** The commands as they are described to such a caller: with nothing that it would be refused. */
export function confined(commands: SlashCommand[], highest: Mode): SlashCommand[] {
  const modes = plain(MODES.filter((mode) => !isAbove(mode, highest)).join(' | '));

  return commands
    .filter((command) => !refusalOf(command))
    .map((command) => (command.name === 'mode' ? { ...command, argument: modes } : command));
}
