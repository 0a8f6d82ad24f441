import { stat } from 'node:fs/promises';
import { hint } from '../../resources/translations/hints';
import { detailed, phrase, type Detail } from '../../resources/translations';
import { inWords } from '../errors/input-faults';
import { UserError } from '../errors/user-error';
import { readText } from './text-file';
import { tomlLineOf } from './toml-line';

/** Claude Code keeps its own state beside the user's servers, in a file that grows. */
const MAX_MEGABYTES = 32;
const MAX_REMEMBERED = 200;

export type Keys = readonly (string | number)[];

export interface DataFile {
  /** It is shared between readers, and must not be changed. */
  data: Record<string, unknown>;
  /** The line on which a value is set, or else the nearest thing around it. */
  lineOf: (keys: Keys) => number;
}

/** Every turn reads these files, and they seldom change. */
const remembered = new Map<string, { stamp: string; file: DataFile }>();

/** Reads TOML, or JSON with comments and trailing commas. A missing or empty file gives nothing; a broken one names its line. */
export async function readDataFile(path: string): Promise<DataFile | undefined> {
  const info = await stat(path).catch(() => undefined);
  if (!info) return undefined;

  const stamp = `${info.ino} ${info.size} ${info.ctimeMs}`;
  const known = remembered.get(path);
  if (known?.stamp === stamp) return known.file;

  const text = await readText(path, MAX_MEGABYTES);
  if (!text?.trim()) return undefined;

  const file = await (path.endsWith('.toml') ? parseToml : parseLooseJson)(text, path);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  // A file this fresh could change again within the same tick of the clock.
  if (Date.now() - info.ctimeMs > 2000) remembered.set(path, { stamp, file });
  return file;
}

/** `path` names the text in an error. */
export async function parseLooseJson(saved: string, path: string): Promise<DataFile> {
  const jsonc = await import('jsonc-parser');
  const text = saved.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;

  const parseLoosely = (): unknown => {
    const errors: import('jsonc-parser').ParseError[] = [];
    const value: unknown = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value ?? {};

    throw brokenAt(path, lineAt(first.offset), phrase('syntax.marks'));
  };

  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    data = parseLoosely();
  }
  if (typeof data !== 'object' || data === null || Array.isArray(data))
    throw brokenAt(path, 1, hint('object'));

  const lineOf = (keys: Keys): number => {
    const tree = jsonc.parseTree(text);
    for (let depth = keys.length; tree && depth > 0; depth--) {
      const node = jsonc.findNodeAtLocation(tree, keys.slice(0, depth));
      if (node) return lineAt(node.offset);
    }
    return 1;
  };
  return { data: data as DataFile['data'], lineOf };
}

async function parseToml(text: string, path: string): Promise<DataFile> {
  const { parse, TomlError } = await import('smol-toml');
  const lines = text.split(/\r\n?|\n/);

  try {
    return { data: parse(lines.join('\n')), lineOf: (keys) => tomlLineOf(lines, keys) };
  } catch (error) {
    throw brokenAt(path, error instanceof TomlError ? error.line : 1, phrase('syntax.marks'));
  }
}

export function brokenAt(path: string, line: number, detail: string | Detail): UserError {
  const fault = typeof detail === 'string' ? inWords(detail) : detail;
  return UserError.of({ message: detailed('error.config', [fault], { path, line }), remedy: 'settings' });
}
