import { sep } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../../../resources/translations';
import { UserError } from '../../../errors/user-error';
import { findFiles, MAX_WHOLE_FILES, NO_FILES, splitGlob } from '../../../tools/search';
import { defineTool } from '../../../tools/tool';

export const searchTool = defineTool({
  name: 'search_files',
  description: 'List the files that match a pattern and hold a text.',
  schema: z.object({
    pattern: z.string().min(1).max(1000),
    path: z.string(),
    containing: z.string().max(1000).optional(),
  }),
  isParallel: true,
  isRetryable: true,
  label: phrase('tool.glob'),
  view: 'list',
  subject: ({ pattern }) => pattern,
  effects: (args, workspace) => ({ reads: [splitGlob(args, workspace).root] }),

  async run(args, context) {
    const { lines, notes, isPartial } = await findFiles(args, context, MAX_WHOLE_FILES + 1);

    if (isPartial) throw new UserError('node.tooManyFiles', { limit: MAX_WHOLE_FILES });

    const files = lines.map(asArgument).sort();
    return { output: [files.join('\n') || NO_FILES, ...notes].join('\n'), data: { files } };
  },
});

/** A program would take a leading dash for an option, and a tool a leading tilde for the home folder. */
function asArgument(path: string): string {
  return path.replaceAll(sep, '/').replace(/^(?=[-~])/, './');
}
