import type { Block, Document } from '@firecrawl/anydoc-wasm';
import { DocumentError, encrypted } from '../document-error';
import { columnName } from '../excel/formula';
import type { FormatModule, Part, Passage } from '../format-module';
import { cellsOf, formatOf, linesOf, parse, textOf, unknownFormat } from './anydoc';
import { parseOldWord } from './old-word';
import { parseOpenDocument } from './open-document';

const LEFT_OUT = {
  doc: 'pictures, equations, comments, and page headers and footers',
  odt: 'pictures, page headers and footers, and tracked changes, which read as accepted',
  xlsx: 'formulas (these are their values), cell addresses, hidden rows, columns and sheets, comments, charts and pictures',
  ods: 'formulas (these are their values), charts, pictures, and which rows are hidden',
  ppt: 'slide numbers, the columns of tables, comments, charts and pictures',
  odp: 'charts and pictures',
};

/** A sheet, a slide, or all of a text. */
interface Section {
  heading?: string;
  lines: string[];
  passages: Passage[];
}

export async function read(bytes: Buffer, part: Part): Promise<string> {
  const modern = await modernReader(bytes);
  if (modern) return modern.read(bytes, part);

  const { page = 1, range } = part;
  const { sections, leftOut } = await open(bytes);
  if (range || page > 1)
    throw new DocumentError(
      'is in a format that is read only by lines. Use offset, and neither page nor range.',
    );

  const lines = [`[This format can be read, but not changed. Left out: ${leftOut}.]`];
  const sheets = sections.filter(({ heading }) => heading?.startsWith('Sheet '));
  const starts: string[] = [];
  let line = 3;
  for (const sheet of sheets) {
    starts.push(`${sheet.heading} starts at line ${line}.`);
    line += sheet.lines.length + 1;
  }

  if (sheets.length > 1) lines.push(`[${starts.join(' ')}]`);
  return lines
    .concat(sections.flatMap((each) => (each.heading ? [`[${each.heading}]`, ...each.lines] : each.lines)))
    .join('\n');
}

export async function* passages(bytes: Buffer): AsyncIterable<Passage> {
  const modern = await modernReader(bytes);
  if (modern) yield* modern.passages(bytes);
  else for (const section of (await open(bytes)).sections) yield* section.passages;
}

/** For a modern file under an old name. */
async function modernReader(bytes: Buffer): Promise<FormatModule | undefined> {
  const format = bytes.toString('latin1', 0, 2) === 'PK' ? formatOf(bytes) : undefined;
  if (format === 'docx') return import('../word');
  if (format === 'xlsx') return import('../excel');
  return format === 'pptx' ? import('../powerpoint') : undefined;
}

async function open(bytes: Buffer): Promise<{ sections: Section[]; leftOut: string }> {
  // Node's own search for UTF-16 never ends in a buffer at an odd address, as one from another process can be.
  if (bytes.includes(Buffer.from('EncryptedPackage', 'utf16le'))) throw encrypted();
  const format = formatOf(bytes);

  switch (format) {
    case 'doc': {
      const { document, symbols } = parseOldWord(bytes);
      const lost = symbols > 0 ? 'some symbols within the text, such as µ or a tick; ' : '';
      return { sections: [textSection(document)], leftOut: lost + LEFT_OUT.doc };
    }
    case 'ppt':
      return { sections: byHeading(parse(bytes, format).blocks).map(oldSlide), leftOut: LEFT_OUT.ppt };
    // The library's name for any Excel file.
    case 'xlsx':
      return { sections: byHeading(parse(bytes, format).blocks).map(oldSheet), leftOut: LEFT_OUT.xlsx };
    case 'odt':
    case 'ods':
    case 'odp':
      return { sections: await openSections(bytes, format), leftOut: LEFT_OUT[format] };
    default:
      throw unknownFormat();
  }
}

async function openSections(bytes: Buffer, format: 'odt' | 'ods' | 'odp'): Promise<Section[]> {
  return (await parseOpenDocument(bytes, format)).map(({ name = '', isHidden, document }, index, all) => {
    if (format === 'odt') return textSection(document);
    const mark = isHidden ? ', hidden' : '';
    if (format === 'ods')
      return { heading: `Sheet ${name}${mark}`, ...cellsByAddress(name, document.blocks) };

    const heading = `Slide ${index + 1} of ${all.length}${mark}`;
    return { heading, ...placed(linesOf(document.blocks), () => `slide ${index + 1}`) };
  });
}

function placed(lines: string[], placeOf: (index: number) => string): Section {
  return { lines, passages: lines.map((text, index) => ({ place: placeOf(index), text })) };
}

function textSection({ blocks, notes }: Document): Section {
  const noteLines = notes.map((note) => `[^${note.id}]: ${linesOf(note.blocks).join(' ')}`);
  return placed([...linesOf(blocks), ...noteLines], (index) => `paragraph ${index + 1}`);
}

function byHeading(blocks: Block[]): { title: string; blocks: Block[] }[] {
  const parts: { title: string; blocks: Block[] }[] = [];
  for (const block of blocks) {
    const isHeading = block.kind === 'heading';
    if (isHeading || parts.length === 0)
      parts.push({ title: isHeading ? textOf(block.content).replace(/\s+/g, ' ') : '', blocks: [] });
    parts.at(-1)?.blocks.push(block);
  }
  return parts;
}

function oldSlide({ title, blocks }: { title: string; blocks: Block[] }): Section {
  return placed(linesOf(blocks), () => (title ? `from the slide "${title.slice(0, 40)}"` : 'first slides'));
}

/** The library starts at the first row and column that hold something, and skips hidden ones. */
function oldSheet({ title, blocks }: { title: string; blocks: Block[] }): Section {
  const lines = linesOf(blocks.filter(({ table }) => table));
  const placeOf = (index: number): string => `${title && `${title}, `}row ${index + 1} of the data`;
  return { heading: title && `Sheet ${title}`, ...placed(lines, placeOf) };
}

function cellsByAddress(sheet: string, blocks: Block[]): Section {
  const rows = blocks
    .flatMap(({ table }) => (table ? cellsOf(table) : []))
    .map((cells, row) =>
      cells.flatMap((text, column) => (text ? { address: `${columnName(column + 1)}${row + 1}`, text } : [])),
    )
    .filter((cells) => cells.length > 0);

  return {
    lines: rows.map((cells) => cells.map(({ address, text }) => `${address}: ${text}`).join(' | ')),
    passages: rows.flat().map(({ address, text }) => ({ place: `${sheet}!${address}`, text })),
  };
}
