import role from '../../resources/prompts/system.md?raw';
import type { Environment } from '../config/home';
import { projectInstructions } from '../context/project-instructions';
import { describeSituation } from '../context/situation';
import { toolIndex, toolSearch } from '../tools/tool-search';
import type { Sandbox } from '../workspace/sandbox/sandbox';
import { findShell } from '../workspace/shell';
import type { Feature } from './feature';

const PLATFORMS: Record<string, string | undefined> = { darwin: 'macOS', win32: 'Windows', linux: 'Linux' };

/** Who the agent is, where it works, and what the project asks of it. */
export function briefing(env: Environment, sandbox: Sandbox): Feature {
  return {
    promptSections: async ({ config, workspace }) => [
      config.systemPrompt ?? role.trim(),
      ...(await projectInstructions(workspace)),
      `System: ${PLATFORMS[process.platform] ?? process.platform}. Shell: ${findShell(env).name}.`,
    ],
    notes: async ({ session: { state }, workspace }) =>
      describeSituation({
        workspace,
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
};
