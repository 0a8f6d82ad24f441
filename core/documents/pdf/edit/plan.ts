import { z } from 'zod';

const pages = z.string().max(1000).optional().describe('Such as "1-3,7,9-". All if left out.');

/** What `edit_pdf` does. It is a file of its own, so that the engine loads no library for it. */
export const pdfEditSchema = z.object({
  from: z
    .array(z.object({ path: z.string().min(1), pages }))
    .min(1)
    .max(200)
    .optional()
    .describe('The PDFs whose pages make up file_path, in order. Without it, file_path itself is changed.'),
  rotate: z
    .array(z.object({ degrees: z.literal([90, 180, 270, -90]).describe('Clockwise'), pages }))
    .max(200)
    .optional()
    .describe('Pages count in the result'),
  fields: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]))
    .optional()
    .describe('By the names that read_file shows: text, a choice, or true or false for a tick'),
});

export type PdfEdit = Omit<z.infer<typeof pdfEditSchema>, 'from'> & {
  /** `isTarget` marks the file that the result replaces. */
  sources: { name: string; bytes: Buffer; pages?: string; isTarget?: boolean }[];
};
