import { createHash } from 'node:crypto';
import { z } from 'zod';
import { clip, oneLine } from '../../workspace/bounded-text';

export const MEMORY_TYPES = ['user', 'feedback', 'project', 'reference'] as const;
export const memoryTypeSchema = z.enum(MEMORY_TYPES);
export type MemoryType = (typeof MEMORY_TYPES)[number];

export const MAX_DESCRIPTION = 200;
export const MAX_BODY = 4000;

/** In characters, of up to four bytes each, so that the name fits any file system. */
const MAX_NAME = 48;

/** The index has the first of these, and Windows the rest. */
const RESERVED_NAME = /^(memory|con|prn|aux|nul|com\d|lpt\d)$/;

const FRONT_MATTER = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;
const FIELD = /^([\w-]+)[ \t]*:[ \t]*(?:[>|][+-]?(?=\n))?([^]*)$/;
const OUR_FIELDS = ['version', 'type', 'description', 'session'];

export interface Fact {
  type: MemoryType;
  /** One line, for the index. */
  description: string;
  body: string;
  /** The session that it was learnt in. */
  session?: string;
}

export interface MemoryFile extends Fact {
  /** Front matter that is not ours, as it was written. It survives an edit. */
  otherFields: string[];
}

/** Reads whatever a person may have made of the file. Plain text with no front matter is a memory too. */
export function parseMemory(given: string): MemoryFile {
  const text = given.replace(/\r\n?/g, '\n');
  const [head = '', lines = ''] = FRONT_MATTER.exec(text) ?? [];
  const fields = new Map<string, string>();
  const otherFields: string[] = [];

  // Not a YAML parser, which would refuse the colon or the lone quote in a line that was typed by hand.
  for (const entry of lines.trimEnd().split(/\n(?=\S)/)) {
    const [, name = '', value = ''] = FIELD.exec(entry) ?? [];
    if (OUR_FIELDS.includes(name.toLowerCase())) fields.set(name.toLowerCase(), unquoted(oneLine(value)));
    else if (entry) otherFields.push(entry);
  }

  const body = text.slice(head.length).trim();
  const description = fields.get('description') || firstLineOf(body);
  return {
    type: memoryTypeSchema.catch('reference').parse(fields.get('type')?.toLowerCase()),
    description: clip(oneLine(description), MAX_DESCRIPTION),
    body: body || description,
    session: fields.get('session'),
    otherFields,
  };
}

export function formatMemory({ type, description, body, session, otherFields }: MemoryFile): string {
  const fields = [
    'version: 1',
    `type: ${type}`,
    `description: ${JSON.stringify(description)}`,
    ...(session ? [`session: ${session}`] : []),
    ...otherFields,
  ];
  return `---\n${fields.join('\n')}\n---\n\n${body}\n`;
}

/** Tells one text of a memory from another. No memory has none. */
export function versionOf(memory: MemoryFile | undefined): string | null {
  return memory ? createHash('sha256').update(formatMemory(memory)).digest('hex').slice(0, 16) : null;
}

/** A name that is safe as a file's, in any script. Two names with one slug are the same memory. */
export function slugOf(name: string): string {
  const words = name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\.md$/, '')
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  const slug = Array.from(words?.join('-') ?? '')
    .slice(0, MAX_NAME)
    .join('')
    .replace(/-$/, '');
  return RESERVED_NAME.test(slug) ? `${slug}-note` : slug;
}

export function firstLineOf(body: string): string {
  return clip(oneLine(body.trim().split('\n', 1)[0] ?? '').replace(/^#+ /, ''), MAX_DESCRIPTION);
}

/** Whether a description no longer fits an edited text: it was the first line, or it uses a word that the edit took out. */
export function isOutdated({ description, body }: Fact, edited: string): boolean {
  const wordsOf = (text: string): string[] =>
    [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text.toLowerCase())]
      .filter(({ isWordLike }) => isWordLike)
      .map(({ segment }) => segment);

  const [before, after] = [new Set(wordsOf(body)), new Set(wordsOf(edited))];
  return (
    description === firstLineOf(body) ||
    wordsOf(description).some((word) => before.has(word) && !after.has(word))
  );
}

function unquoted(value: string): string {
  if (/^'.*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  if (!/^".*"$/.test(value)) return value;

  try {
    return String(JSON.parse(value));
  } catch {
    return value.slice(1, -1);
  }
}
