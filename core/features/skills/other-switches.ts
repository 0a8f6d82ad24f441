import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadablePath, type InstructionFolders } from '../../agent/instruction-folders';
import { isInside } from '../../files/real-path';
import { readText } from '../../files/text-file';
import type { PromptFile } from './prompt-file';

const MAX_MEGABYTES = 0.1;

/** Read as text, so that a fault elsewhere in the file does not hand the skill to the model. */
const NOT_IMPLICIT = /^[^#\n]*\ballow_implicit_invocation["']?\s*:\s*["']?(false|no|off)\b/im;

/** A file as the settings of Claude Code and Codex leave it. Cairn's own files have only Cairn's switch. */
export async function withOtherSwitches(
  file: PromptFile,
  sourceFolders: InstructionFolders,
): Promise<PromptFile> {
  const { name, folder, origin } = file;
  const isOurs = isInside(sourceFolders.policy.home, origin.path) || /[/\\]\.cairn[/\\]/.test(origin.path);
  const keys = [
    name,
    ...(folder ? [folder, join(folder, 'SKILL.md')] : []),
    origin.path,
    dirname(origin.path),
  ];

  // A project may turn the user's skills off, but not on.
  const states = (isOurs || origin.plugin ? [] : sourceFolders.agentFiles).flatMap(
    ({ agent, owner, path, choices }) =>
      Object.entries(choices.skills ?? {})
        .filter(
          ([key, state]) =>
            keys.includes(key) && (state !== 'on' || owner === 'user' || origin.owner === 'project'),
        )
        .map(([, state]) => ({ agent, path, state })),
  );
  const standing = ['claude', 'codex'].flatMap(
    (agent) => states.findLast((each) => each.agent === agent) ?? [],
  );

  return {
    ...file,
    offIn: standing.find(({ state }) => state === 'off')?.path,
    isManual:
      file.isManual ||
      standing.some(({ state }) => state === 'manual') ||
      (await isOnlyExplicit(file, sourceFolders)),
  };
}

/** Codex keeps this choice in a file beside the skill. */
async function isOnlyExplicit({ folder }: PromptFile, sourceFolders: InstructionFolders): Promise<boolean> {
  const given = folder && join(folder, 'agents', 'openai.yaml');
  if (!given || !existsSync(given)) return false;

  try {
    const path = await loadablePath(given, 'user', sourceFolders);
    return NOT_IMPLICIT.test((path && (await readText(path, MAX_MEGABYTES))) ?? '');
  } catch {
    return true;
  }
}
