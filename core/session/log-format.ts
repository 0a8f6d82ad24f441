import { z } from 'zod';
import { eventSchema, type LoggedEvent, type NewEvent } from './events';

const FORMAT = 'cairn-session';
const VERSION = 1;

const headerSchema = z.object({ format: z.literal(FORMAT), version: z.number() });
const envelopeSchema = z.object({
  seq: z.int(),
  time: z.number(),
  type: z.string(),
  ignorable: z.boolean().optional(),
});

const KNOWN_TYPES = new Set<string>(eventSchema.options.map((option) => option.shape.type.value));

/** Inside a JSON string these quotes would be escaped, so this only ever starts a record. */
const RECORD_START = /(?=\{"seq":)/;

export const HEADER = `${JSON.stringify({ format: FORMAT, version: VERSION })}\n`;

export function encodeEvent(event: NewEvent, seq: number, time: number): string {
  // Other programs' line splitters break at these two.
  const json = JSON.stringify({ seq, time, ...event })
    .replaceAll('\u2028', '\\u2028')
    .replaceAll('\u2029', '\\u2029');
  return `${json}\n`;
}

export type LogRecord =
  | { kind: 'event'; event: LoggedEvent }
  /** The header, or a newer Cairn's event that is safe to pass over. */
  | { kind: 'skipped'; seq: number }
  | { kind: 'newer' }
  | { kind: 'damaged' };

/** Reads one line. A crash can leave NUL padding or records glued together, and what is whole is kept. */
export function decodeLine(line: string, offset: number): LogRecord[] {
  if (line.trim() === '') return [];

  const record = decodeRecord(line.trim(), offset);
  if (record.kind !== 'damaged') return [record];

  const pieces = line.replaceAll('\0', '').split(RECORD_START);
  return pieces.map((piece) => decodeRecord(piece, offset));
}

function decodeRecord(text: string, offset: number): LogRecord {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return { kind: 'damaged' };
  }

  const envelope = envelopeSchema.safeParse(data).data;
  if (!envelope) {
    const header = headerSchema.safeParse(data).data;
    if (!header) return { kind: 'damaged' };
    return header.version > VERSION ? { kind: 'newer' } : { kind: 'skipped', seq: 0 };
  }

  const { seq, time, type, ignorable } = envelope;
  if (!KNOWN_TYPES.has(type)) return ignorable ? { kind: 'skipped', seq } : { kind: 'newer' };

  const event = eventSchema.safeParse(data).data;
  return event ? { kind: 'event', event: { ...event, seq, time, offset } } : { kind: 'damaged' };
}
