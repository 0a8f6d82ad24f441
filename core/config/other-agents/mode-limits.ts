import { phrase, type Phrase } from '../../../resources/translations';
import { UserError } from '../../errors/user-error';
import type { Extensions } from '../declarations';
import { isAbove, type Config, type Mode } from '../schema';
import type { AgentFile } from './agent-file';

interface Settings {
  config: Config;
  extensions: Pick<Extensions, 'agentFiles'>;
}

/** The default mode under the strictest of other agents' limits, where one of them lowers it. */
export function loweredMode(files: AgentFile[], given: Mode): { mode: Mode; warning: Phrase } | undefined {
  let lowered: ReturnType<typeof loweredMode>;

  for (const { path, choices } of files) {
    const mode = choices.modeLimit?.mode;
    if (mode && isAbove(lowered?.mode ?? given, mode))
      lowered = { mode, warning: phrase('agents.modeLowered', { path, mode }) };
  }
  return lowered;
}

/** The file that forbids `bypass`, unless the user's own config says otherwise. */
function bypassBanIn({ config, extensions }: Settings): string | undefined {
  if (config.permissions.ignoreBypassBan) return undefined;
  return extensions.agentFiles.findLast(({ choices }) => choices.forbidsBypass)?.path;
}

export function refuseBannedMode(settings: Settings, mode: Mode | undefined): void {
  const path = mode === 'bypass' && bypassBanIn(settings);
  if (path) throw new UserError('agents.bypassBanned', { path }, 'settings');
}

/** A session may have been in `bypass` before the ban was written, or have moved to a folder that has one. */
export function modeInForce(settings: Settings, mode: Mode): Mode {
  return mode === 'bypass' && bypassBanIn(settings) ? 'normal' : mode;
}
