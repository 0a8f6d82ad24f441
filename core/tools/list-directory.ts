import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { aboutFile, errorCode } from '../errors/user-error';
import { realLocation, shortPath } from '../files/real-path';
import { followLink } from '../workspace/search-walk';
import { respelling, statOrExplain } from './path-spelling';
import { MAX_WHOLE_FILES } from './search';
import { NOT_FOLLOWED, passes } from './search-notes';
import { defineTool, resolvePath } from './tool';

const MAX_ENTRIES = 500;
const MAX_DEPTH = 10;

/** Named, but opened only on request: each would fill the listing by itself. */
const BULKY = new Set(['.git', 'node_modules', '.venv', '__pycache__']);

export const listDirectory = defineTool({
  name: 'list_directory',
  description: 'List a folder. Folders end in a slash, links in @.',
  schema: z.object({ path: z.string().optional(), depth: z.int().min(1).max(MAX_DEPTH).optional() }),
  isListed: true,
  isParallel: true,
  isRetryable: true,
  label: phrase('tool.list_directory'),
  view: 'list',
  subject: (args, workspace) => shortPath(workspace, resolvePath(workspace, args.path)),
  respell: respelling('path'),
  effects: (args, workspace) => ({ reads: [resolvePath(workspace, args.path)] }),

  async run({ path, depth = 1 }, context) {
    const given = resolvePath(context.workspace, path);
    await statOrExplain(given, context);

    const root = await realLocation(given);
    const most = context.wantsWhole ? MAX_WHOLE_FILES : MAX_ENTRIES;
    const mayList = (each: string): boolean => context.mayList(each);
    const lines: string[] = [];
    let withheld = 0;

    // Level by level, so that a cut listing still shows all of the top.
    const queue = [{ route: '', folder: root, above: [root] }];
    for (const { route, folder, above } of queue) {
      context.signal.throwIfAborted();
      if (lines.length > most) break;

      const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
        if (route === '') throw aboutFile(error, root);
        lines.push(`${route} [cannot be listed: ${errorCode(error)}]`);
        return [];
      });

      for (const entry of entries) {
        if (lines.length > most) break;

        const [name, own] = [route + entry.name, join(folder, entry.name)];
        const link = entry.isSymbolicLink() ? await followLink(own, root, above, context) : undefined;
        const real = link && link.is !== 'outside' ? link.real : own;
        if (!passes(mayList, { path: join(root, name), real })) {
          withheld++;
          continue;
        }

        const isDue = (entry.isDirectory() || link?.is === 'folder') && above.length < depth;
        const isClosed = isDue && BULKY.has(entry.name);
        if (isDue && !isClosed) queue.push({ route: `${name}/`, folder: real, above: [...above, real] });

        const slash = entry.isDirectory() ? '/' : '';
        const remarks = [link && describeLink(link, context.workspace), isClosed && '[not opened]'];
        lines.push(
          [name + (link ? '@' : slash), ...(context.wantsWhole ? [] : remarks.filter(Boolean))].join(' '),
        );
      }
    }

    const shown = lines.slice(0, most).sort();
    if (lines.length > most) shown.push(`[Only ${most} entries are shown. List a subfolder, or use glob.]`);
    if (withheld > 0 && !context.wantsWhole)
      shown.push(`[Not shown: ${withheld} held back by a permission rule.]`);
    return { output: shown.join('\n') || '[The folder is empty.]', isCut: lines.length > most };
  },
});

function describeLink({ real, is }: Awaited<ReturnType<typeof followLink>>, workspace: string): string {
  if (is === 'file' || is === 'folder')
    return `-> ${shortPath(workspace, real)}${is === 'folder' ? '/' : ''}`;
  return `[not followed: it ${NOT_FOLLOWED[is]}]`;
}
