import role from '../../../resources/prompts/system.md?raw';
import { extraFolders } from '../../permissions/extra-folders';
import type { PolicySources } from '../../permissions/folder-policy';
import { setIndex, toolIndex, toolSearch } from '../../tools/tool-search';
import type { Services } from '../../agent/services';
import type { Feature } from '../../agent/feature';
import type { Mode } from '../../config/schema';
import { instructions } from './instructions';
import { describeMachine } from './machine';

/** Who the agent is, where it works, and what the project asks of it. */
export function briefing(sources: PolicySources & Pick<Services, 'shells'>): Feature {
  const { sandbox } = sources;
  const given = instructions(sources);

  return {
    ...given,
    promptSections: async (turn) => [
      turn.config.systemPrompt ?? role.trim(),
      ...((await given.promptSections?.(turn)) ?? []),
      await describeMachine(sources, turn),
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

const MODE_NOTES: Record<Mode, string> = {
  plan: 'Mode: plan. Only reading is allowed; investigate, then call submit_plan with {"plan": Markdown}.',
  normal:
    'Mode: normal. Whatever changes something needs approval; just make the call, and the user is asked.',
  edits: 'Mode: edits. Edits in the working folder go through; commands that change something need approval.',
  auto: 'Mode: auto. Commands run unasked in a sandbox that writes only to the working folder and its own $TMPDIR, which file tools do not see. Reading elsewhere asks.',
  bypass: 'Mode: bypass. Nothing is asked, so take extra care.',
};

interface Situation {
  workspace: string;
  folders: string[];
  /** Whether the model has been told of extra folders before, and so must hear that they have gone. */
  hadFolders: boolean;
  isScratch: boolean;
  mode: Mode;
  now: Date;
}

/**
 * What can change during a session, by topic. The prompt states each as it first was, and a change
 * travels as an appended note, so that the prompt stays fixed and requests only grow.
 */
function describeSituation(situation: Situation): Record<string, string> {
  const { workspace, folders, hadFolders, isScratch, mode, now } = situation;
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) =>
    String(part).padStart(2, '0'),
  );
  const scratch = isScratch ? ' (a scratch folder; the user has not chosen one)' : '';
  const others = `Other folders that you may work in, as in the working folder: ${folders.join(', ') || 'none'}`;

  return {
    folder: `Working folder: ${workspace}${scratch}`,
    ...((folders.length > 0 || hadFolders) && { folders: others }),
    date: `Date: ${date.join('-')}`,
    mode: MODE_NOTES[mode],
  };
}
