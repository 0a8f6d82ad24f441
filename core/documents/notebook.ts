import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { clip } from '../workspace/bounded-text';

/** One cell's printout must not push the cells after it off the page. */
const MAX_OUTPUT_LENGTH = 4000;

const multiline = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]);

const outputSchema = z.object({
  text: multiline.optional(),
  data: z.record(z.string(), z.unknown()).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
});

const notebookSchema = z.object({
  nbformat: z.number().default(4),
  nbformat_minor: z.number().default(0),
  cells: z.array(
    z.object({ cell_type: z.string(), source: multiline, outputs: z.array(outputSchema).default([]) }),
  ),
});
export type Notebook = z.infer<typeof notebookSchema>;

export function parseNotebook(text: string): Notebook | undefined {
  try {
    return notebookSchema.safeParse(JSON.parse(text.replace(/^\uFEFF/, ''))).data;
  } catch {
    // Not JSON, and so not a notebook.
    return undefined;
  }
}

export function notebookText(text: string): string[] | undefined {
  const cells = parseNotebook(text)?.cells;
  if (cells?.length === 0) return ['[The notebook has no cells.]'];

  return cells?.flatMap(({ cell_type, source, outputs }, index) => [
    `[Cell ${index + 1}: ${cell_type}]\n${source}\n`,
    ...outputs.map((output) => `[Output]\n${clip(outputText(output), MAX_OUTPUT_LENGTH).trimEnd()}\n`),
  ]);
}

function outputText({ text, data = {}, ename, evalue = '' }: z.infer<typeof outputSchema>): string {
  if (ename) return `${ename}: ${evalue}`;

  const plain = text ?? multiline.safeParse(data['text/plain']).data;
  const others = Object.keys(data).filter((type) => type !== 'text/plain');
  const shown = stripVTControlCharacters(plain?.slice(0, MAX_OUTPUT_LENGTH * 2) ?? '');
  return others.length > 0 ? `${shown}\n[Not shown: ${others.join(', ')}]`.trimStart() : shown;
}
