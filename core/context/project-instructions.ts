import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorText } from '../errors/user-error';
import { isInside, realLocation } from '../files/real-path';
import { readText } from '../files/text-file';
import { holdsSecrets } from '../permissions/sensitive-paths';
import { clip } from '../workspace/bounded-text';

/** Instructions travel with every request, so they may not crowd out the work. */
const MAX_CHARACTERS = 32_768;
const MAX_MEGABYTES = 8;

/** The AGENTS.md files from the repository's root down to the workspace, as prompt sections. */
export async function projectInstructions(workspace: string): Promise<string[]> {
  const folders = await foldersFromRoot(workspace);
  const root = folders[0]?.path ?? workspace;
  const sections: string[] = [];

  for (const { path, names } of folders) {
    const name =
      names.find((entry) => entry === 'AGENTS.md') ?? names.find((entry) => /^agents\.md$/i.test(entry));
    if (!name) continue;

    const file = join(path, name);
    const text = await readInstructions(file, root).catch(
      (error: unknown) => `(They could not be read: ${errorText(error)})`,
    );
    if (text) sections.push(`Project instructions from ${file}:\n\n${clip(text, MAX_CHARACTERS)}`);
  }
  return sections;
}

async function readInstructions(path: string, root: string): Promise<string | undefined> {
  // A cloned project could link this name to a private file, which would go to the model unasked.
  const file = await realLocation(path);
  if (!isInside(root, file) || holdsSecrets(file)) return undefined;

  return (await readText(file, MAX_MEGABYTES))?.replace(/\r\n?/g, '\n').trim();
}

interface Folder {
  path: string;
  names: string[];
}

/** Outside a repository, only the workspace itself counts. */
async function foldersFromRoot(workspace: string): Promise<Folder[]> {
  const folders: Folder[] = [];

  for (let path = workspace; ; path = dirname(path)) {
    const names = await readdir(path).catch((): string[] => []);
    folders.unshift({ path, names });

    if (names.includes('.git')) return folders;
    if (dirname(path) === path) return folders.slice(-1);
  }
}
