import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { runJob } from '../documents/run-job';
import { changeOf, imagesFor } from './document-changer';
import { fileChanger } from './file-changer';
import { isUnread } from './seen-files';
import { ToolError, type Tool } from './tool';

const schema = z.object({
  file_path: z.string().min(1),
  action: z.enum(['add', 'duplicate', 'remove', 'move', 'notes']),
  slides: z
    .array(z.int().min(1))
    .optional()
    .describe(
      'For duplicate, remove, move and notes: slide numbers. To reorder the whole deck, list all in their new order',
    ),
  after: z
    .int()
    .min(0)
    .optional()
    .describe(
      'For add, duplicate and move: the slide that they go after, by its present number. 0 is the start. Default: the end, or for duplicate the original',
    ),
  content: z
    .string()
    .optional()
    .describe(
      'For add: Markdown, with --- between slides. Each has a heading, then lists, a table, pictures or a ```chart fence such as {type: column, categories: [Q1, Q2], series: [{name: North, values: [3, 4]}]}, and may have the lines "Layout: NAME" and "Notes: ...". For notes: the text that replaces the speaker notes',
    ),
});

export function editSlides(home: string): Tool {
  return fileChanger(home, {
    name: 'edit_slides',
    description:
      'Add, duplicate, remove or reorder the slides of a PowerPoint deck (.pptx) that you have read, in its own layouts, or set their speaker notes. To change text, use edit_file.',
    schema,
    label: phrase('tool.edit_slides'),
    keepsReplaced: true,
    effectsOn: (path) => ({ reads: [path], writes: [path] }),

    async changeDocument({ action, slides = [], after, content }, file, context) {
      const { path, bytes, format } = file;
      if (!bytes?.length)
        throw new ToolError(`${path} does not exist, or is empty. Use write_file to create it.`);
      if (format !== 'powerpoint')
        throw new ToolError(`${path} is not a .pptx, and only that has slides to edit.`);
      if (isUnread(file)) throw new ToolError(`Read ${path} first, to see its slides' numbers.`);

      if ((action === 'add') !== (slides.length === 0))
        throw new ToolError(
          action === 'add'
            ? 'To say where new slides go, give after and not slides.'
            : 'Give slides, as in [2, 3].',
        );
      if ((action === 'add' || action === 'notes') !== (content !== undefined) && content !== '')
        throw new ToolError(
          content === undefined ? 'Give content.' : `The action ${action} takes no content.`,
        );

      const images = await imagesFor(action === 'add' ? (content ?? '') : '', path, context);
      const edit = { action, slides, after, content: content ?? '', images };
      return changeOf(await runJob('editSlides', { file: bytes, ...edit }, context.signal));
    },
  });
}
