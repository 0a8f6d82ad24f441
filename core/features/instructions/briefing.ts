import role from '../../../resources/prompts/system.md?raw';
import { describeSituation } from './situation';
import { extraFolders } from '../../permissions/extra-folders';
import type { PolicySources } from '../../permissions/folder-policy';
import { setIndex, toolIndex, toolSearch } from '../../tools/tool-search';
import { findShell } from '../../workspace/shell';
import type { Feature } from '../../agent/feature';
import { instructions } from './instructions';

const PLATFORMS: Record<string, string | undefined> = { darwin: 'macOS', win32: 'Windows', linux: 'Linux' };

/** Who the agent is, where it works, and what the project asks of it. */
export function briefing(sources: PolicySources): Feature {
  const { env, sandbox } = sources;
  const given = instructions(sources);

  return {
    ...given,
    promptSections: async (turn) => [
      turn.config.systemPrompt ?? role.trim(),
      ...((await given.promptSections?.(turn)) ?? []),
      `System: ${PLATFORMS[process.platform] ?? process.platform}. Shell: ${findShell(env).name}.`,
    ],
    notes: async ({ session: { state, root }, workspace, config, conversation }) =>
      describeSituation({
        workspace,
        folders: await extraFolders(sources, config, workspace, root.state.folders),
        hadFolders: 'folders' in conversation.notes,
        isScratch: state.workspace === null,
        // Where there is no sandbox, `auto` acts as `edits`.
        mode: state.mode === 'auto' && !(await sandbox.status()).isAvailable ? 'edits' : state.mode,
        now: new Date(),
      }),
  };
}

/** Keeps requests small: only everyday tools are listed, and the rest are named. */
export const toolDiscovery: Feature = {
  tools: [toolSearch],
  promptSections: ({ tools }) => [toolIndex(tools.unlisted())],

  notes({ tools: { sets }, conversation }): Record<string, string> {
    return sets.length > 0 || 'toolSets' in conversation.notes ? { toolSets: setIndex(sets) } : {};
  },
};
