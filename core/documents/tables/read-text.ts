import { detectEncoding, namedEncoding } from '../../files/encoding';
import { DocumentError } from '../document-error';
import type { Passage } from '../format-module';

/** A file as the sandbox gets it. */
export interface CodeInput {
  /** As text, it costs the engine nothing to pass on. */
  json: string;
  /** How it was read, so that a misreading shows. */
  report: string[];
}

export async function decode(bytes: Buffer, name?: string): Promise<{ text: string; notes: string[] }> {
  const encoding = await (name ? namedEncoding(name, bytes) : detectEncoding(bytes));
  if (!encoding) throw new DocumentError('is a binary file, not text.');

  const guess = `Read as ${encoding.name}, which is a guess. If that is wrong, first use read_file with another encoding.`;
  return {
    text: encoding.decode(bytes.subarray(encoding.bom.length)),
    notes: encoding.isGuess ? [guess] : [],
  };
}

export async function plainText(bytes: Buffer, encoding?: string): Promise<CodeInput> {
  const { text, notes } = await decode(bytes, encoding);
  return { json: JSON.stringify(text), report: [`${text.length} characters.`, ...notes] };
}

export async function documentText(passages: AsyncIterable<Passage>): Promise<CodeInput> {
  const lines: string[] = [];
  for await (const { text } of passages) lines.push(text);
  return {
    json: JSON.stringify(lines.join('\n')),
    report: [`${lines.length} lines, one for each paragraph, row or cell.`],
  };
}
