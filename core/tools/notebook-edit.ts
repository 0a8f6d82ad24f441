import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { spliceBytes, withLineFeeds, type Span } from '../workspace/exact-edit';
import { childSpans, memberSpan } from '../documents/json-spans';
import { parseNotebook, type Notebook } from '../documents/notebook';
import { fileChanger, refuseUnencodable } from './file-changer';
import { isUnread } from './seen-files';
import { ToolError, type Tool } from './tool';

/** Cells must have ids from format 4.5 on, and must not have them before. */
const FIRST_MINOR_WITH_IDS = 5;

const schema = z.object({
  file_path: z.string().min(1),
  action: z.enum(['replace', 'insert', 'delete']),
  cell: z.int().min(1).describe('The number that read_file shows. An inserted cell takes this number'),
  source: z.string().optional(),
  cell_type: z.enum(['code', 'markdown', 'raw']).optional().describe('Default: as it was, or code'),
});
type Args = z.infer<typeof schema>;
type Cell = Record<string, unknown>;

export function notebookEdit(home: string): Tool {
  return fileChanger(home, {
    name: 'notebook_edit',
    description: 'Replace, insert or delete one cell of a Jupyter notebook (.ipynb) that you have read.',
    schema,
    label: phrase('tool.notebook_edit'),
    keepsReplaced: true,
    effectsOn: (path) => ({ reads: [path], writes: [path] }),

    change(args, file) {
      const { path, bytes, text } = file;
      if (!bytes) throw new ToolError(`${path} does not exist. Use write_file to create it.`);
      if (isUnread(file)) throw new ToolError(`Read ${path} first, to see its cells' numbers.`);

      const notebook = parseNotebook(text);
      const list = notebook && memberSpan(text, text.indexOf('{'), 'cells');
      if (!notebook || !list) throw new ToolError(`${path} is not a valid notebook. Mend it with edit_file.`);

      const { span, replacement } = editCells(text, list, notebook, args);
      refuseUnencodable(replacement, file);

      const note = args.action === 'replace' ? undefined : 'The cells after it have new numbers.';
      return { bytes: spliceBytes(bytes, file.encoding, [span], replacement), note };
    },
  });
}

/** Only the one cell's text is touched, so the rest keeps its layout, its escapes and its `1.0`s. */
function editCells(
  text: string,
  list: Span,
  notebook: Notebook,
  args: Args,
): { span: Span; replacement: string } {
  const cells = childSpans(text, list.start);
  const [previous, current, next] = [cells[args.cell - 2], cells[args.cell - 1], cells[args.cell]];

  const indent = /^\s*\{[\r\n]+([ \t]*)/.exec(text)?.[1] ?? '';
  const lineAt = (depth: number): string => (indent ? `\n${indent.repeat(depth)}` : '');
  const print = (cell: Cell): string => JSON.stringify(cell, null, indent).replaceAll('\n', lineAt(2));
  const at = (position: number): Span => ({ start: position, end: position });

  if (args.action === 'insert' && args.cell <= cells.length + 1) {
    const cell = print(withSource(blankCell(notebook), args));
    if (current) return { span: at(current.start), replacement: `${cell},${lineAt(2)}` };
    if (previous) return { span: at(previous.end), replacement: `,${lineAt(2)}${cell}` };
    return { span: list, replacement: `[${lineAt(2)}${cell}${lineAt(1)}]` };
  }
  if (!current) throw new ToolError(`There is no cell ${args.cell}: the notebook has ${cells.length}.`);

  if (args.action === 'replace') {
    const cell = JSON.parse(text.slice(current.start, current.end)) as Cell;
    return { span: current, replacement: print(withSource(cell, args)) };
  }

  if (next) return { span: { start: current.start, end: next.start }, replacement: '' };
  if (previous) return { span: { start: previous.end, end: current.end }, replacement: '' };
  return { span: list, replacement: '[]' };
}

/** The keys are in Jupyter's order. Those left undefined are not printed. */
function blankCell({ nbformat, nbformat_minor }: Notebook): Cell {
  const hasIds = nbformat > 4 || nbformat_minor >= FIRST_MINOR_WITH_IDS;
  const id = hasIds ? randomUUID().slice(0, 8) : undefined;
  return { cell_type: 'code', execution_count: null, id, metadata: {}, outputs: [], source: [] };
}

/** Outputs of the old source would pass for those of the new, so they go. */
function withSource(cell: Cell, { action, source, cell_type }: Args): Cell {
  if (source === undefined) throw new ToolError(`To ${action} a cell, give its source.`);

  const type = cell_type ?? cell.cell_type;
  const plain = withLineFeeds(source);
  const lines = typeof cell.source === 'string' ? plain : plain.split(/(?<=\n)/).filter(Boolean);
  const changed = { ...cell, cell_type: type, source: lines };

  return type === 'code'
    ? { ...changed, execution_count: null, outputs: [], attachments: undefined }
    : { ...changed, execution_count: undefined, outputs: undefined };
}
