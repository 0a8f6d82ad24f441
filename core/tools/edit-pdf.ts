import { z } from 'zod';
import { phrase, type Phrase } from '../../resources/translations';
import { MAX_DOCUMENT_MEGABYTES } from '../documents/formats';
import { pdfEditSchema, type PdfEdit } from '../documents/pdf/edit/plan';
import { runJob } from '../documents/run-job';
import { realLocation, shortPath } from '../files/real-path';
import { MEGABYTE, readBytes } from '../files/text-file';
import { changeOf } from './document-changer';
import { fileChanger, type TextFile } from './file-changer';
import { describeMissing } from './path-spelling';
import { flatteningQuestion } from './made-documents';
import { resolvePath, ToolError, type Tool, type ToolContext } from './tool';

const schema = z.object({
  file_path: z.string().min(1).describe('The PDF to write'),
  ...pdfEditSchema.shape,
});
type Args = z.infer<typeof schema>;

export function editPdf(home: string): Tool {
  const tool = fileChanger(home, {
    name: 'edit_pdf',
    description:
      'Merge PDFs, take, reorder or rotate pages, or fill in a PDF form. To split a PDF, call it once for each new file.',
    schema,
    label: phrase('tool.edit_pdf'),
    keepsReplaced: true,

    effectsOn(path, { args: { from }, workspace }) {
      const reads = from?.map((source) => resolvePath(workspace, source.path)) ?? [path];
      return {
        reads,
        writes: [path],
        question: reads.includes(path) ? undefined : flatteningQuestion(path, workspace, home),
      };
    },

    async changeDocument({ from, rotate, fields }, file, context) {
      if (file.format !== 'pdf')
        throw new ToolError(`${file.path} is not a PDF. Give a name that ends in .pdf.`);
      if (!from && !rotate && !fields)
        throw new ToolError('Give from, rotate or fields, or nothing would change.');

      const sources = await sourcesOf(from ?? [{ path: file.path }], file, context);
      const edited = await runJob('editPdf', { sources, rotate, fields }, context.signal);
      const warnings: Phrase[] = edited.losesSignature ? [phrase('pdf.unsigned')] : [];
      return { ...changeOf(edited), warnings };
    },
  });

  return {
    ...tool,
    async respell(given, respell) {
      const args = given as Args;
      const from =
        args.from &&
        (await Promise.all(args.from.map(async (each) => ({ ...each, path: await respell(each.path) }))));
      return { ...args, file_path: await respell(args.file_path), ...(from && { from }) };
    },
  };
}

/** The gate has passed each of them as a read. */
async function sourcesOf(
  from: NonNullable<Args['from']>,
  target: TextFile,
  context: ToolContext,
): Promise<PdfEdit['sources']> {
  const sources: PdfEdit['sources'] = [];
  let room = MAX_DOCUMENT_MEGABYTES * MEGABYTE;

  for (const { path: given, pages } of from) {
    const path = resolvePath(context.workspace, given);
    const isTarget = (await realLocation(path)) === target.realPath;
    const bytes = isTarget ? target.bytes : await readBytes(path, MAX_DOCUMENT_MEGABYTES);
    if (!bytes) throw new ToolError(`Nothing was written. ${await describeMissing(path, context)}`);

    room -= bytes.length;
    if (room < 0)
      throw new ToolError(
        `Nothing was written, because the files hold over ${MAX_DOCUMENT_MEGABYTES} MB together.`,
      );
    sources.push({ name: shortPath(context.workspace, path), bytes, pages, isTarget });
  }
  return sources;
}
