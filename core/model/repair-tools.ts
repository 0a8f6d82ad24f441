import { createHash } from 'node:crypto';
import { isObject, wellFormed, type JsonObject } from './json';
import type { ToolSpec } from './protocol';
import type { Quirks } from './quirks';

/** What every provider accepts as a tool's name or a call's id. */
export const PORTABLE_NAME = /^[\w-]{1,64}$/;

/** Chat Completions takes no more. The rest stay within reach through `use_tool`. */
const MAX_TOOLS = 128;

/** A schema that refers to itself, or to one part many times over, is opened only so far. */
const MAX_DEPTH = 24;
const MAX_REFERENCES = 200;

const SCHEMA_MAPS = ['properties', 'patternProperties'];
const SCHEMA_LISTS = ['anyOf', 'oneOf', 'allOf', 'prefixItems'];
const SCHEMAS = ['items', 'additionalProperties', 'not'];

/** Each family's own demands on one node of a schema. The arguments are still checked against the original. */
const FAMILIES: Record<Quirks['schemas'], (node: JsonObject) => JsonObject> = {
  plain: (node) => node,

  gemini({
    additionalProperties: _open,
    propertyNames: _names,
    patternProperties: _patterns,
    const: only,
    ...node
  }) {
    return only === undefined ? node : { ...node, enum: [only] };
  },

  moonshot({ type, ...node }) {
    if (!Array.isArray(node.anyOf)) return { type: type ?? (node.properties ? 'object' : 'string'), ...node };
    return {
      ...node,
      anyOf: node.anyOf.map((option: JsonObject) => ({ ...(type ? { type } : {}), ...option })),
    };
  },
};

export function shortHash(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/** The same name always gives the same stand-in, and two names never share one. */
export function wireNameOf(name: string): string {
  return PORTABLE_NAME.test(name)
    ? name
    : `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${shortHash(name, 8)}`;
}

export function repairTools(tools: ToolSpec[], quirks: Quirks): (ToolSpec & { realName: string })[] {
  const offered = quirks.tools ? tools.filter(({ name }) => !quirks.refusedTools.includes(name)) : [];

  // `use_tool` comes last, and is the way to whatever is cut here.
  const kept =
    offered.length > MAX_TOOLS ? [...offered.slice(0, MAX_TOOLS - 1), ...offered.slice(-1)] : offered;

  return kept.map(({ name, description, parameters }) => ({
    realName: name,
    name: wireNameOf(name),
    description: description.toWellFormed(),
    parameters: wellFormed({ properties: {}, ...repairSchema(parameters, quirks.schemas), type: 'object' }),
  }));
}

/** Inlines references, gives each array its items, and applies a family's demands. */
function repairSchema(root: JsonObject, family: Quirks['schemas']): JsonObject {
  let references = 0;

  const visit = (schema: unknown, open: string[], depth: number): unknown => {
    if (!isObject(schema)) return schema;
    if (depth > MAX_DEPTH) return { type: 'object' };
    const { $ref: reference, $defs: _defs, definitions: _definitions, $schema: _dialect, ...node } = schema;

    if (typeof reference === 'string') {
      const isSpent = open.includes(reference) || ++references > MAX_REFERENCES;
      const target = isSpent ? undefined : follow(root, reference);
      return visit({ ...(target ?? { type: 'object' }), ...node }, [...open, reference], depth + 1);
    }

    // A parent's type goes down into its options before they are repaired themselves.
    const repaired = FAMILIES[family](node);
    const inner = (child: unknown): unknown => visit(child, open, depth + 1);

    for (const [key, value] of Object.entries(repaired)) {
      if (SCHEMAS.includes(key)) repaired[key] = inner(value);
      else if (SCHEMA_LISTS.includes(key) && Array.isArray(value)) repaired[key] = value.map(inner);
      else if (SCHEMA_MAPS.includes(key) && isObject(value)) {
        repaired[key] = Object.fromEntries(
          Object.entries(value).map(([name, child]) => [name, inner(child)]),
        );
      }
    }
    return repaired.type === 'array' && !repaired.items ? { ...repaired, items: inner({}) } : repaired;
  };

  return visit(root, [], 0) as JsonObject;
}

function follow(root: JsonObject, reference: string): JsonObject | undefined {
  const steps = reference
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const target = steps.reduce<unknown>((node, step) => (isObject(node) ? node[step] : undefined), root);
  return reference.startsWith('#') && isObject(target) ? target : undefined;
}
