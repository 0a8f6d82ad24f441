import { z } from 'zod';
import { fits } from '../../workspace/bounded-text';
import { ToolError } from '../../tools/tool';

/** Room for the line that says how to read on. */
const NOTE = { bytes: 200, lines: 10 };
const MAX_LINES = 2000;

export const offsetSchema = z.int().min(0).optional().describe('Where to read on, as the last result said');

/** `head`, and as much of `text` from `offset` as one result can hold. `readOn` names the call for the rest. */
export function pageAt(head: string, text: string, offset: number, bytes: number, readOn: string): string {
  if (offset > 0 && offset >= text.length)
    throw new ToolError(`The text ends at ${text.length}. Use a smaller offset.`);

  let part = text.slice(offset, offset + bytes);
  while (part.length > NOTE.bytes && !fits(head + part, bytes - NOTE.bytes, MAX_LINES - NOTE.lines))
    part = part.slice(0, Math.floor(part.length * 0.9));
  if (offset + part.length >= text.length) return `${head}\n\n${part}`.trim();

  const lineEnd = part.lastIndexOf('\n') + 1;
  part = lineEnd > part.length / 2 ? part.slice(0, lineEnd) : part.replace(/[\uD800-\uDBFF]$/, '');
  const next = offset + part.length;
  return `${head}\n\n${part}\n[This is ${offset} to ${next} of ${text.length} characters. Read on with ${readOn} offset ${next}.]`;
}
