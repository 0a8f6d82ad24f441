import { wordsIn, type Program } from '../../agent/programs/program';
import { stateFilesOf } from '../../agent/programs/state-files';
import type { Services } from '../../agent/services';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Environment } from '../../config/home';
import { programVariables } from '../../config/other-agents/choices';
import type { Unhonoured } from '../../config/unhonoured';
import { fillPlaceholders, folderVariables } from '../../config/variables';
import { quoted } from '../../permissions/rules';
import type { Launch } from '../../sandbox/sandbox';
import type { Session } from '../../session/session';
import { childEnvironment } from '../../workspace/child-environment';
import type { Shell } from '../../workspace/shell';
import { transcriptPath } from './claude-transcript';
import type { RunnableHook } from './hook-definitions';
import { shownCommand } from './hook-states';

/** A hook as the program gate sees it. */
export async function programOf(
  hook: RunnableHook,
  { settings, session }: { settings: WorkspaceSettings; session: Session },
  { variables, writable }: { variables?: Environment; writable?: string[] },
  services: Pick<Services, 'env' | 'shells'>,
): Promise<Program> {
  const { workspace, keys } = settings;
  const { shells } = services;
  const root = hook.origin.plugin?.root;
  const env = { ...(await environmentOf(hook, settings, services)), ...variables };
  const [program, args] = commandOf(hook, shells.shell, env);
  const launch = { program, args, cwd: workspace, env };
  const line = hook.args ? [program, ...args].map(quoted).join(' ') : hook.command;
  const words = hook.args ? [program, ...args] : wordsIn(hook.command, env);

  return {
    id: `hook:${hook.name}`,
    line: shownCommand(hook, keys),
    launch,
    words,
    stateFiles: await stateFilesOf(words, root, workspace),
    harmless: ifHarmless(line, shells.shell, launch),
    readable: [...[session.root, session].map((each) => transcriptPath(each, hook)), ...(root ? [root] : [])],
    writable,
    joinsSession: true,
  };
}

/** What a plugin's hook can be seen to lack before it runs. */
export async function needsOf(
  hook: RunnableHook,
  settings: WorkspaceSettings,
  services: Pick<Services, 'env' | 'shells'>,
): Promise<Unhonoured[]> {
  const root = hook.origin.plugin?.root;
  if (root === undefined) return [];

  const { unmetNeeds } = await import('./hook-needs');
  return unmetNeeds(hook, root, await environmentOf(hook, settings, services));
}

async function environmentOf(
  hook: RunnableHook,
  { workspace, keys, extensions }: WorkspaceSettings,
  { env: own, shells }: Pick<Services, 'env' | 'shells'>,
): Promise<Environment> {
  const root = hook.origin.plugin?.root;
  return {
    ...(await shells.withLoginPath(childEnvironment({ ...own, ...programVariables(extensions) }, keys))),
    ...folderVariables(workspace),
    // Cairn may itself have been started by a hook, whose variables are not this one's.
    CLAUDE_PLUGIN_ROOT: root,
    CAIRN_PLUGIN_ROOT: root,
    CLAUDE_ENV_FILE: undefined,
    CAIRN_ENV_FILE: undefined,
  };
}

export function ifHarmless(line: string, shell: Shell, launch: Launch): Program['harmless'] {
  return async (isChangeable) => {
    if (shell.kind === 'powershell') return undefined;

    const { isHarmlessLine } = await import('../../agent/programs/harmless-line');
    return (await isHarmlessLine(line, launch, isChangeable)) ? launch : undefined;
  };
}

function commandOf({ command, args }: RunnableHook, shell: Shell, env: Environment): [string, string[]] {
  if (args) return [fillPlaceholders(command, env), args.map((word) => fillPlaceholders(word, env))];

  // PowerShell would report every failure as 1, and so never a block.
  const passOnCode = '\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }';
  return [shell.program, [...shell.args, shell.kind === 'powershell' ? command + passOnCode : command]];
}
