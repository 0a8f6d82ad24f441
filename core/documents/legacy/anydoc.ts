import {
  formatFromBytes,
  initSync,
  toDocument,
  type Block,
  type Document,
  type Format,
  type Inline,
  type List,
  type Table,
} from '@firecrawl/anydoc-wasm';
import wasm from '@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm?url&inline';
import { errorCode } from '../../errors/user-error';
import { damaged, DocumentError, encrypted } from '../document-error';
import { inlinedBytes } from '../../files/inline-file';

let isLoaded = false;

/** Tells the format from the content. It loads the library, and so comes before `parse`. */
export function formatOf(bytes: Buffer): Format | undefined {
  if (!isLoaded) initSync({ module: inlinedBytes(wasm) });
  isLoaded = true;
  return formatFromBytes(bytes);
}

export function parse(bytes: Buffer, format: Format): Document {
  try {
    return toDocument(bytes, format);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'encrypted') throw encrypted();
    if (code === 'resourceLimit')
      throw new DocumentError('is too large to read. Ask the user for a part of it.');
    if (code === 'unsupported') throw unknownFormat();
    throw code ? damaged('its content cannot be found') : error;
  }
}

export function unknownFormat(): DocumentError {
  return new DocumentError(
    'is damaged, or in a format that cannot be read. Ask the user for it as .docx, .xlsx or .pptx.',
  );
}

/** A line for each paragraph, list item and table row. */
export function linesOf(blocks: Block[]): string[] {
  return blocks.flatMap((block) => {
    if (block.list) return listLines(block.list);
    if (block.table) return cellsOf(block.table).map((cells) => `| ${cells.join(' | ')} |`);
    if (block.blocks) return linesOf(block.blocks).map((line) => `> ${line}`);

    const text = block.text ?? textOf(block.content);
    const lines = text.split('\n').filter((line) => line.trim());
    return block.level ? lines.map((line) => `${'#'.repeat(block.level ?? 1)} ${line}`) : lines;
  });
}

export function cellsOf({ grid }: Table): string[][] {
  return grid.map((row) =>
    row.map(({ cell }) =>
      linesOf(cell?.blocks ?? [])
        .join('<br>')
        .replaceAll('|', '\\|'),
    ),
  );
}

export function textOf(inlines: Inline[] = []): string {
  return inlines
    .map(inlineText)
    .join('')
    .replaceAll('~~~~', '')
    .replace(/[\uf000-\uf0ff]/g, '[a symbol]');
}

function inlineText({ kind, text = '', style, content, target, alt, noteId, checked }: Inline): string {
  switch (kind) {
    case 'text':
      return style?.strike ? `~~${text}~~` : text;
    case 'math':
      return `$${text}$`;
    case 'link':
      return target?.kind === 'external' ? `[${textOf(content)}](${target.value})` : textOf(content);
    case 'image':
      return alt ? `[Picture: ${alt.replace(/\s+/g, ' ')}]` : '[Picture]';
    case 'noteRef':
      return `[^${noteId}]`;
    case 'checkbox':
      return checked ? '☑' : '☐';
    case 'lineBreak':
      return '\n';
    case 'anchor':
      return '';
  }
}

function listLines({ marker, start, items }: List): string[] {
  return items.flatMap(({ blocks, markerLabel }, index) => {
    const label = markerLabel ?? labelOf(marker, start + index);
    return linesOf(blocks).map((line, place) => (place === 0 ? `${label} ${line}` : `  ${line}`));
  });
}

const ROMAN_ONES = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];

function labelOf(marker: List['marker'], number: number): string {
  if (marker === 'bullet') return '-';

  let label = String(number);
  if (marker.endsWith('Alpha') && number <= 26) label = String.fromCharCode(96 + number);
  if (marker.endsWith('Roman') && number < 40) label = 'x'.repeat(number / 10) + ROMAN_ONES[number % 10];
  return `${marker.startsWith('upper') ? label.toUpperCase() : label}.`;
}
