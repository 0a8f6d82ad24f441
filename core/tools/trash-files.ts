import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { withPathLock } from '../files/path-lock';
import { isInside, realLocation } from '../files/real-path';
import { findTrash, putInTrash, type Trash } from '../workspace/trash';
import {
  basisOf,
  findSource,
  MAX_BATCH,
  refusal,
  refuseOverlaps,
  foldersOfLinks,
  runBatch,
  type Source,
} from './file-batch';
import { defineTool, resolvePath, type Tool, type ToolContext } from './tool';

export function trashFiles(home: string): Tool {
  return defineTool({
    name: 'trash_files',
    description: 'Delete or remove files and folders by moving them to the trash, so they can be restored.',
    schema: z.object({ paths: z.array(z.string().min(1)).min(1).max(MAX_BATCH) }),
    label: phrase('tool.trash_files'),
    deed: 'delete',
    view: 'list',
    subject: ({ paths }) => paths.join(', '),
    respell: async ({ paths }, respell) => ({ paths: await Promise.all(paths.map(respell)) }),
    effects({ paths }, workspace) {
      const removes = paths.map((path) => resolvePath(workspace, path));
      return { removes, writes: foldersOfLinks(removes) };
    },

    async preview({ paths }, context) {
      const { sources, trash } = await plan(paths, context, home);
      const lines = sources.map(({ kind, shown }) => phrase(`files.trash${kind}`, { path: shown }));
      const where = trash.isSystem
        ? phrase('files.systemTrash')
        : phrase('files.ownTrash', { folder: trash.folder });
      return { summary: [...lines, where], basis: basisOf(sources) };
    },

    async run({ paths }, context) {
      const { sources, trash } = await plan(paths, context, home);

      return runBatch(sources, context.signal, async ({ path, shown }) => {
        const settings = await withPathLock(home, path, () => putInTrash(trash, path, context.signal));
        return trash.isSystem
          ? `Moved ${shown} to the trash.`
          : `Moved ${shown} to Cairn's trash: ${settings}`;
      });
    },
  });
}

async function plan(
  paths: string[],
  context: ToolContext,
  home: string,
): Promise<{ sources: Source[]; trash: Trash }> {
  const sources: Source[] = [];
  for (const path of paths) sources.push(await findSource(path, context, home));
  refuseOverlaps(sources);

  const trash = await findTrash(home, context.env);
  const folder = await realLocation(trash.folder);
  const entangled = sources.find(({ path }) => isInside(path, folder) || isInside(folder, path));
  if (entangled) throw refusal(`${entangled.shown} holds the trash, or is already in it.`);
  return { sources, trash };
}
