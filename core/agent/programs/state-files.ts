import { lstat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { isInside, realLocation } from '../../files/real-path';
import { readText } from '../../files/text-file';

const MAX_MEGABYTES = 0.25;

const STATE_FILE = /\.claude\/([\w-]+\.local\.md)\b/g;

/**
 * By Claude Code's convention, a plugin keeps its state in the project's `.claude/NAME.local.md`, where nothing else
 * may write unasked. These are the ones that the plugin's own scripts among `words` name.
 */
export async function stateFilesOf(
  words: string[],
  root: string | undefined,
  workspace: string,
): Promise<string[]> {
  const folder = join(workspace, '.claude');
  if (root === undefined || (await lstat(folder).catch(() => undefined))?.isDirectory() === false) return [];

  const namesIn = async (word: string): Promise<string[]> => {
    const path = await realLocation(word);
    const script = isInside(root, path) ? await readText(path, MAX_MEGABYTES) : undefined;
    return [...(script ?? '').matchAll(STATE_FILE)].map(([, name = '']) => join(folder, name));
  };
  const found = words.filter((word) => isAbsolute(word)).map((word) => namesIn(word).catch(() => []));
  return [...new Set((await Promise.all(found)).flat())];
}
