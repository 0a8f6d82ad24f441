import type { Document, LineCounter } from 'yaml';
import { phrase, type Phrase } from '../../resources/translations';
import { brokenAt, type Keys } from '../files/data-file';
import { withFileLock } from '../files/json-store';
import { PRIVATE_FILE } from '../files/private-modes';
import { replaceFile } from '../files/replace-file';
import { readText } from '../files/text-file';
import { yamlFault } from '../files/yaml-fault';
import { configSchema, UNCOMPILED } from './schema';

const MAX_MEGABYTES = 1;
const MAX_DEPTH = 32;

/** The settings that one source gives: checked against the schema, with no defaults filled in. */
export type Layer = Record<string, unknown>;

export interface ConfigFile {
  layer: Layer;
  warnings: Phrase[];
  lineOf: (keys: Keys) => number;
}

type Yaml = typeof import('yaml');

export function isLayer(value: unknown): value is Layer {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads one YAML config file. A missing or empty one sets nothing; a broken one names its line. */
export async function readConfigFile(path: string): Promise<ConfigFile> {
  const text = await readText(path, MAX_MEGABYTES);
  if (!text?.trim()) return { layer: {}, warnings: [], lineOf: () => 1 };

  const yaml = await import('yaml');
  return check(yaml, path, parse(yaml, path, text));
}

/** Sets values by key path (`undefined` removes one), and keeps the file's comments and line endings. */
export async function editConfigFile(
  path: string,
  changes: [keys: string[], value: unknown][],
): Promise<void> {
  const [yaml, { editDocument }] = await Promise.all([import('yaml'), import('./yaml-edit')]);

  await withFileLock(path, async () => {
    const before = (await readText(path, MAX_MEGABYTES)) ?? '';
    const parsed = parse(yaml, path, before);

    // To edit a file that we do not understand would overwrite whatever the user meant by it.
    check(yaml, path, parsed);
    for (const [keys, value] of changes) editDocument(parsed.document, keys, value);

    const after = parsed.document.toString({ lineWidth: 0 });
    check(yaml, path, parse(yaml, path, after));
    await replaceFile(path, before.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after, PRIVATE_FILE);
  });
}

interface Parsed {
  document: Document;
  lines: LineCounter;
}

function parse(yaml: Yaml, path: string, saved: string): Parsed {
  const text = saved.replace(/\r\n?/g, '\n');
  const lines = new yaml.LineCounter();
  const document = yaml.parseDocument(text, { lineCounter: lines, prettyErrors: false, logLevel: 'error' });

  const [error] = document.errors;
  if (error) throw yamlFault(path, text, lines, error);
  return { document, lines };
}

function check(yaml: Yaml, path: string, { document, lines }: Parsed): ConfigFile {
  const lineOf = (keys: readonly PropertyKey[]): number => {
    const parent = document.getIn(keys.slice(0, -1), true);
    const key = keys.at(-1);
    const pair = yaml.isMap(parent) ? parent.items.find((item) => String(item.key) === key) : undefined;
    const node = pair?.key ?? document.getIn(keys, true);

    if (yaml.isNode(node) && node.range) return lines.linePos(node.range[0]).line;
    return keys.length > 0 ? lineOf(keys.slice(0, -1)) : 1;
  };

  const layer = toLayer(path, document);
  const warnings: Phrase[] = [];

  for (const issue of configSchema.safeParse(layer, UNCOMPILED).error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys') {
      throw brokenAt(path, lineOf(issue.path), `${issue.path.join('.')}: ${issue.message}`);
    }
    const owner = issue.path.reduce<unknown>(
      (node, key) => (isLayer(node) ? node[String(key)] : node),
      layer,
    );
    for (const key of issue.keys) {
      const keys = [...issue.path, key];
      warnings.push(phrase('config.unknownKey', { path, line: lineOf(keys), name: keys.join('.') }));
      if (isLayer(owner)) delete owner[key];
    }
  }
  return { layer, warnings, lineOf };
}

function toLayer(path: string, document: Document): Layer {
  const withoutBlanks = (value: unknown, depth: number): unknown => {
    if (depth > MAX_DEPTH) throw brokenAt(path, 1, `nested more than ${MAX_DEPTH} levels deep`);
    if (!isLayer(value)) return value;

    const entries = Object.entries(value).filter(([, item]) => item !== null && item !== '');
    return Object.fromEntries(entries.map(([key, item]) => [key, withoutBlanks(item, depth + 1)]));
  };

  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    throw brokenAt(path, 1, error instanceof Error ? error.message : 'bad alias');
  }

  const layer = withoutBlanks(data, 0);
  if (!isLayer(layer)) throw brokenAt(path, 1, 'expected "name: value" lines');
  return layer;
}
