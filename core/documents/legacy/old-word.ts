import type { Block, Document, Inline } from '@firecrawl/anydoc-wasm';
import { shiftedText } from '../shifted-text';
import { parse } from './anydoc';
import { streamOf } from './container';

/** Codes of character properties, from [MS-DOC] 2.6.1. */
const [DELETED, STRUCK, HIDDEN, SHIFTED, SYMBOL] = [0x0800, 0x0837, 0x083c, 0x2a48, 0x6a09];
const TEXT_STREAM = 'WordDocument';
const PAGE_BYTES = 512;

/** By the top three bits of a code. With 0, the value starts with its own length. */
const VALUE_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];

const MARKS: { code: number; values: number[]; show(text: string): string }[] = [
  { code: SHIFTED, values: [1], show: (text) => shiftedText(text, 'raised') },
  { code: SHIFTED, values: [2], show: (text) => shiftedText(text, 'lowered') },
  { code: HIDDEN, values: [1, 0x81], show: (text) => `[hidden: ${text}]` },
  { code: DELETED, values: [1, 0x81], show: (text) => `[deleted: ${text}]` },
];

/**
 * The library gives deleted, hidden and raised text as plain, so that 30 replaced by 90 reads as 3090. It does report text that is
 * struck out. So each such property is found by parsing a copy in which it alone strikes text out.
 */
export function parseOldWord(bytes: Buffer): { document: Document; symbols: number } {
  const document = parse(bytes, 'doc');
  const runs = runsIn(document);
  const length = runs.reduce((sum, { text = '' }) => sum + text.length, 0);
  const properties = propertiesIn(Buffer.concat(streamOf(bytes, TEXT_STREAM)), bytes);
  const marks = Array.from<(typeof MARKS)[number] | undefined>({ length });

  for (const mark of MARKS) {
    const isMark = (each: Buffer): boolean =>
      each.readUInt16LE() === mark.code && mark.values.includes(each[2] ?? 0);
    if (!properties.some(isMark)) continue;

    const copy = Buffer.from(bytes);
    const sectors = streamOf(copy, TEXT_STREAM);
    const stream = Buffer.concat(sectors);
    for (const property of propertiesIn(stream, bytes)) {
      if (isMark(property)) property.set([STRUCK & 0xff, STRUCK >> 8, 1]);
      else if (property.readUInt16LE() === STRUCK) property[2] = 0;
    }
    sectors.reduce((start, sector) => start + stream.copy(sector, 0, start), 0);

    const struck = runsIn(parse(copy, 'doc')).flatMap(({ text = '', style }) =>
      Array.from({ length: text.length }, () => style?.strike),
    );
    if (struck.length === length)
      for (const [index, isStruck] of struck.entries()) if (isStruck) marks[index] = mark;
  }

  let offset = 0;
  for (const run of runs) {
    const { text = '' } = run;
    run.text = '';
    for (let start = 0, end = 1; start < text.length; end++) {
      const mark = marks[offset + start];
      if (end < text.length && marks[offset + end] === mark) continue;
      run.text += mark ? mark.show(text.slice(start, end)) : text.slice(start, end);
      start = end;
    }
    offset += text.length;
  }
  return { document, symbols: properties.filter((each) => each.readUInt16LE() === SYMBOL).length };
}

function runsIn({ blocks, notes }: Document): Inline[] {
  const ofInline = (inline: Inline): Inline[] =>
    inline.kind === 'text' ? [inline] : (inline.content ?? []).flatMap(ofInline);
  const ofBlock = ({ content = [], blocks: inner = [], list, table }: Block): Inline[] => {
    const items = list?.items.flatMap((item) => item.blocks) ?? [];
    const cells = table?.grid.flat().flatMap(({ cell }) => cell?.blocks ?? []) ?? [];
    return [...content.flatMap(ofInline), ...[...inner, ...items, ...cells].flatMap(ofBlock)];
  };
  return [...blocks, ...notes.flatMap((note) => note.blocks)].flatMap(ofBlock);
}

/** Each property that is set on some text, as a view of its code and value in the file's text stream. */
function propertiesIn(stream: Buffer, file: Buffer): Buffer[] {
  const table = Buffer.concat(streamOf(file, stream.readUInt16LE(10) & 0x200 ? '1Table' : '0Table'));
  const [start, size] = [stream.readUInt32LE(0xfa), stream.readUInt32LE(0xfe)];
  const found: Buffer[] = [];

  for (let at = start + size / 2 + 2; at < start + size; at += 4) {
    const place = (table.readUInt32LE(at) & 0x3fffff) * PAGE_BYTES;
    const page = stream.subarray(place, place + PAGE_BYTES);
    const count = page[PAGE_BYTES - 1] ?? 0;

    for (const half of new Set(page.subarray((count + 1) * 4, (count + 1) * 4 + count))) {
      let rest = page.subarray(half * 2 + 1, half * 2 + 1 + (half && (page[half * 2] ?? 0)));
      while (rest.length > 2) {
        const end = 2 + (VALUE_BYTES[rest.readUInt16LE() >> 13] || (rest[2] ?? 0) + 1);
        found.push(rest.subarray(0, end));
        rest = rest.subarray(end);
      }
    }
  }
  return found;
}
