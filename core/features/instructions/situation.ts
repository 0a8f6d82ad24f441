import type { Mode } from '../../config/schema';

const MODE_NOTES: Record<Mode, string> = {
  plan: 'Mode: plan. Only reading is allowed; investigate, then call submit_plan with {"plan": Markdown}.',
  normal:
    'Mode: normal. Whatever changes something needs approval; just make the call, and the user is asked.',
  edits: 'Mode: edits. Edits in the working folder go through; commands that change something need approval.',
  auto: 'Mode: auto. Commands run unasked in a sandbox that writes only to the working folder and /tmp.',
  bypass: 'Mode: bypass. Nothing is asked, so take extra care.',
};

export interface Situation {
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
export function describeSituation(situation: Situation): Record<string, string> {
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
