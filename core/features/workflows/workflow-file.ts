import { isDeepStrictEqual } from 'node:util';
import { Document, isCollection, isMap, isNode, LineCounter, parseDocument, visit } from 'yaml';
import { faultOf } from '../../errors/input-faults';
import { phrase } from '../../../resources/translations';
import { hint } from '../../../resources/translations/hints';
import { editDocument } from '../../config/yaml-edit';
import { brokenAt } from '../../files/data-file';
import { yamlFault } from '../../files/yaml-fault';
import { isObject } from '../../model/json';
import { MAX_NESTING, workflowSchema, type Workflow } from './format';

/** A broken file is refused with its line. `path` names it in the error. */
export function parseWorkflow(saved: string, path: string): Workflow {
  const text = saved.replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) throw yamlFault(path, text, lines, error);

  // Bare, a placeholder is a map whose key is a map, and would reach its node as JSON.
  visit(document, {
    Pair(_key, { key }) {
      if (isMap(key)) throw brokenAt(path, lines.linePos(key.range?.[0] ?? 0).line, hint('placeholder'));
    },
  });

  const lineOf = (keys: PropertyKey[]): number => {
    const parent = document.getIn(keys.slice(0, -1), true);
    const key = isMap(parent) && parent.items.find((item) => String(item.key) === keys.at(-1))?.key;
    if (isNode(key) && key.range) return lines.linePos(key.range[0]).line;
    return keys.length > 1 ? lineOf(keys.slice(0, -1)) : 1;
  };

  let data: unknown;
  try {
    // Through JSON, so that an alias is a copy, and one that holds itself is refused.
    data = asMeant(JSON.parse(JSON.stringify(document.toJS() ?? {})));
  } catch {
    throw brokenAt(path, 1, phrase('syntax.alias'));
  }

  const parsed = workflowSchema.safeParse(data);
  if (parsed.success) return parsed.data;

  const [issue] = parsed.error.issues;
  const keys = [
    ...(issue?.path ?? []),
    ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : []),
  ];
  // The line finds the place, so the node and its field are enough to name it.
  const about = keys
    .filter((key, index) => key !== 'nodes' || index === keys.length - 1)
    .slice(-2)
    .join(' › ');
  throw brokenAt(path, lineOf(keys), { ...faultOf(issue), ...(about && { about }) });
}

/** A workflow or a node as it was meant: a field left blank is unset, a type has any letter case, and "1" is a version. */
function asMeant(written: unknown, depth = 0): unknown {
  if (!isObject(written) || depth > MAX_NESTING + 1) return written;

  const meant = Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null));
  if (meant.version === '1') meant.version = 1;
  if (typeof meant.type === 'string') meant.type = meant.type.trim().toLowerCase();
  if (isObject(meant.nodes))
    meant.nodes = Object.fromEntries(
      Object.entries(meant.nodes).map(([id, node]) => [id, asMeant(node, depth + 1)]),
    );
  return meant;
}

/** A map that an edit makes longer than this gets a line for each key. */
const MAX_INLINE = 100;

/** The text of a workflow. Given the text that it had, only what differs is rewritten, so comments stay. */
export function formatWorkflow(workflow: Workflow, before = ''): string {
  const wanted: unknown = JSON.parse(JSON.stringify(workflow));
  const old = parseDocument(before.replace(/\r\n?/g, '\n'));
  const isEditable = isMap(old.contents) && old.errors.length === 0;
  const document = isEditable ? old : new Document(wanted);

  // To change a value that is anchored would change its aliases too, so those become copies first.
  visit(document, { Alias: (_key, alias) => document.createNode(alias.toJS(document)) });

  const update = (keys: string[], was: unknown, now: unknown): void => {
    if (isDeepStrictEqual(was, now)) return;
    if (!isObject(was) || !isObject(now)) return editDocument(document, keys, now);

    // An empty map can only be written as `{}`, and all that goes into it would share that line.
    const map = document.getIn(keys, true);
    if (isMap(map) && map.items.length === 0) map.flow = false;
    for (const key of Object.keys({ ...was, ...now })) update([...keys, key], was[key], now[key]);
  };
  update([], document.toJS(), wanted);

  // Read afresh, so that new values are nodes too and can be given their layout.
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  const laidOut = parseDocument(edited);
  const unspaced = before.replace(/\s/g, '');
  visit(laidOut, {
    Pair(_key, { key, value }) {
      if (isCollection(value) && ['at', 'size'].includes(String(key))) value.flow = true;
      if (isMap(value) && value.items.length > 0 && String(key) === 'nodes') value.flow = false;
      if (!isMap(value) || !value.flow) return;

      const line = edited.slice(value.range?.[0], value.range?.[1]);
      const hasGrown = line.length > MAX_INLINE && !unspaced.includes(line.replace(/\s/g, ''));
      if (hasGrown || value.has('nodes')) value.flow = false;
    },
  });

  const text = laidOut.toString({ lineWidth: 0, flowCollectionPadding: false });
  return before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}
