import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { aboutFile, errorCode } from '../errors/user-error';
import { realLocation, shortPath } from '../files/real-path';
import { MAX_WHOLE_FILES } from './search';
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
  effects: (args, workspace) => ({ reads: [resolvePath(workspace, args.path)] }),

  async run({ path, depth = 1 }, context) {
    const root = await realLocation(resolvePath(context.workspace, path));
    const most = context.wantsWhole ? MAX_WHOLE_FILES : MAX_ENTRIES;
    const lines: string[] = [];

    // Level by level, so that a cut listing still shows all of the top.
    const queue = [{ route: '', level: 1 }];
    for (const { route, level } of queue) {
      context.signal.throwIfAborted();
      if (lines.length > most) break;

      const entries = await readdir(join(root, route), { withFileTypes: true }).catch((error: unknown) => {
        if (route === '') throw aboutFile(error, root);
        lines.push(`${route} [cannot be listed: ${errorCode(error)}]`);
        return [];
      });

      for (const entry of entries) {
        if (lines.length > most) break;

        const name = route + entry.name;
        if (!context.mayList(join(root, name))) continue;

        if (entry.isDirectory() && level < depth && !BULKY.has(entry.name))
          queue.push({ route: `${name}/`, level: level + 1 });

        if (entry.isDirectory()) lines.push(`${name}/`);
        else lines.push(entry.isSymbolicLink() ? `${name}@` : name);
      }
    }

    const shown = lines.slice(0, most).sort();
    if (lines.length > most) shown.push(`[Only ${most} entries are shown. List a subfolder, or use glob.]`);
    return { output: shown.join('\n') || '[The folder is empty.]', isCut: lines.length > most };
  },
});
