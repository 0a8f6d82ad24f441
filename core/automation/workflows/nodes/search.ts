import { join, sep } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../../../resources/translations';
import { UserError } from '../../../errors/user-error';
import { shortPath } from '../../../files/real-path';
import { locate, matcherOf, MAX_WHOLE_FILES, splitGlob } from '../../../tools/search';
import { defineTool, ToolError } from '../../../tools/tool';
import { ripgrep } from '../../../workspace/ripgrep';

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
    const { containing } = args;
    const { root, pattern } = splitGlob(args, context.workspace);
    const isWanted = matcherOf(pattern);
    const { folder, target } = await locate(root);
    const files: string[] = [];

    const onRecord = (record: string): boolean => {
      const file = join(folder, record);
      // To say that a file matched tells what is in it.
      if (isWanted(record) && (containing ? context.mayRead(file) : context.mayList(file)))
        files.push(asArgument(shortPath(context.workspace, file)));
      return files.length <= MAX_WHOLE_FILES;
    };
    const flags = containing
      ? ['--files-with-matches', '--fixed-strings', `--regexp=${containing}`]
      : ['--files'];
    const options = { ...context, cwd: folder, path: target, separator: '\0', onRecord } as const;
    const { isPartial, complaint } = await ripgrep([...flags, '--null'], options);

    if (isPartial) throw new UserError('node.tooManyFiles', { limit: MAX_WHOLE_FILES });
    if (files.length === 0 && complaint) throw new ToolError(complaint);
    files.sort();
    return { output: files.join('\n') || 'No files match.', data: { files } };
  },
});

/** A program would take a leading dash for an option, and a tool a leading tilde for the home folder. */
function asArgument(path: string): string {
  return path.replaceAll(sep, '/').replace(/^(?=[-~])/, './');
}
