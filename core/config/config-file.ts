import { isDeepStrictEqual } from 'node:util';
import type { Document, LineCounter } from 'yaml';
import { hint } from '../../resources/translations/hints';
import { phrase, type Phrase } from '../../resources/translations';
import { settingFault } from '../errors/input-faults';
import { brokenAt, type Keys } from '../files/data-file';
import { withFileLock } from '../files/json-store';
import { PRIVATE_FILE } from '../files/private-modes';
import { replaceFile } from '../files/replace-file';
import { readText } from '../files/text-file';
import { yamlFault } from '../files/yaml-fault';
import { isLayer, valueAt, type Change, type Layer } from './changes';
import { configSchema, UNCOMPILED } from './schema';

const MAX_MEGABYTES = 1;
const MAX_DEPTH = 32;

export { isLayer, type Layer };

export interface ConfigFile {
  layer: Layer;
  warnings: Phrase[];
  lineOf: (keys: Keys) => number;
}

type Yaml = typeof import('yaml');

/** Reads one YAML config file. A missing or empty one sets nothing; a broken one names its line. */
export async function readConfigFile(path: string): Promise<ConfigFile> {
  const text = await readText(path, MAX_MEGABYTES);
  if (!text?.trim()) return { layer: {}, warnings: [], lineOf: () => 1 };

  const yaml = await import('yaml');
  return check(yaml, path, parse(yaml, path, text));
}

/** Changes only the lines of these settings, in the file as it is now. */
export async function editConfigFile(path: string, changes: Change[]): Promise<void> {
  const { dataIn, editYaml } = await import('./yaml-lines');

  await rewrite(path, (before) =>
    changes.reduce(
      (text, [keys, value]) =>
        editYaml(text, keys, typeof value === 'function' ? value(valueAt(dataIn(text), keys)) : value),
      before,
    ),
  );
}

/** Removes a setting, and gives a function that puts it back: with its comments, unless the lines around it have changed. */
export async function cutFromConfigFile(path: string, keys: string[]): Promise<() => Promise<void>> {
  const [{ dataIn, editYaml }, diff] = await Promise.all([import('./yaml-lines'), import('diff')]);
  const { before, after } = await rewrite(path, (text) => editYaml(text, keys, undefined));

  const putBack = (text: string): string => {
    const edited = editYaml(text, keys, valueAt(dataIn(before), keys));
    const patched = diff.applyPatch(
      text,
      diff.structuredPatch('', '', after, before, '', '', { context: 1 }),
    );
    return patched && isDeepStrictEqual(dataIn(patched), dataIn(edited)) ? patched : edited;
  };
  return async () => {
    await rewrite(path, putBack);
  };
}

/** `edit` sees LF line ends, and the file keeps its own. */
async function rewrite(
  path: string,
  edit: (text: string) => string,
): Promise<{ before: string; after: string }> {
  const yaml = await import('yaml');

  return withFileLock(path, async () => {
    const saved = (await readText(path, MAX_MEGABYTES)) ?? '';
    const before = saved.replace(/\r\n?/g, '\n');

    // To edit a file that we do not understand would overwrite whatever the user meant by it.
    check(yaml, path, parse(yaml, path, before));
    const after = edit(before);
    check(yaml, path, parse(yaml, path, after));

    if (after !== before)
      await replaceFile(path, saved.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after, PRIVATE_FILE);
    return { before, after };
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
      throw brokenAt(path, lineOf(issue.path), settingFault(issue));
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
  } catch {
    throw brokenAt(path, 1, phrase('syntax.alias'));
  }

  const layer = withoutBlanks(data, 0);
  if (!isLayer(layer)) throw brokenAt(path, 1, hint('nameValue'));
  return layer;
}
