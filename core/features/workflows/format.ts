import { z } from 'zod';
import { hint } from '../../../resources/translations/hints';

/** The stored format of a workflow. Add optional fields and node types; never change these. */

export const NODE_TYPES = [
  'input',
  'agent',
  'tool',
  'search',
  'program',
  'code',
  'condition',
  'loop',
  'ask',
  'remote',
  'output',
] as const;
export type NodeType = (typeof NODE_TYPES)[number];

export const PORT_TYPES = ['text', 'number', 'boolean', 'list', 'object', 'any'] as const;
export type PortType = (typeof PORT_TYPES)[number];

export const MAX_NODES = 200;
export const MAX_NESTING = 4;

/** Of a node, and of a port that the user names. It becomes a key of objects, and a name in code. */
export const NAME = /^(?!__proto__$)[\p{L}_][\p{L}\p{N}_]{0,39}$/u;

const nameSchema = z.string().regex(NAME, hint('nodeName'));
const NOT_A_SOURCE = hint('source');
const sourceSchema = z.string().regex(/^[^.]+\..+$/, NOT_A_SOURCE);
const pairSchema = z.tuple([z.number(), z.number()], hint('pair'));

/** It answers a key that it does not know with those that it does. */
function objectOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const message = hint('keys', { keys: Object.keys(shape).join(', ') });
  return z.strictObject(shape, { error: ({ code }) => (code === 'unrecognized_keys' ? message : undefined) });
}

export interface WorkflowNode {
  type: NodeType;
  label?: string;
  /** For a tool node, the tool's name. */
  tool?: string;
  /** Its settings, and a value for each input that is not connected. */
  with?: Record<string, unknown>;
  /** For each connected input, its source as `node.port`. Of several, the first that was not skipped counts. */
  from?: Record<string, string | string[]>;
  /** Where the editor shows it: within its loop, if it is in one. */
  at?: [number, number];
  size?: [number, number];
  /** A loop's body. */
  nodes?: Record<string, WorkflowNode>;
}

/** It is built to a depth, so that no file can nest deeply enough to exhaust the stack. */
function nodesSchema(depth: number): z.ZodType<Record<string, WorkflowNode>, Record<string, WorkflowNode>> {
  const body =
    depth < MAX_NESTING ? nodesSchema(depth + 1) : z.never(hint('nesting', { limit: MAX_NESTING }));

  return z.record(
    nameSchema,
    objectOf({
      type: z.enum(NODE_TYPES),
      label: z.string().max(200).optional(),
      tool: z.string().max(200).optional(),
      with: z.record(z.string(), z.unknown()).optional(),
      from: z.record(z.string(), z.union([sourceSchema, z.array(sourceSchema)], NOT_A_SOURCE)).optional(),
      at: pairSchema.optional(),
      size: pairSchema.optional(),
      nodes: body.optional(),
    }).refine(({ type, nodes }) => type === 'loop' || !nodes, {
      message: hint('onlyLoop'),
      path: ['nodes'],
    }),
  );
}

export const workflowSchema = objectOf({
  version: z.literal(1, hint('version')).default(1),
  /** For people. Its file's name is what commands, schedules and the agent call it by. */
  title: z.string().max(200).optional(),
  description: z.string().max(2000).optional(),
  nodes: nodesSchema(0).default({}),
}).superRefine(({ nodes }, context) => {
  const all = placedNodes(nodes);
  const twin = all
    .slice(0, MAX_NODES)
    .find(({ id }, index) => all.findIndex((other) => other.id === id) < index);
  const path = twin ? [...twin.loops, twin.id].flatMap((id) => ['nodes', id]) : ['nodes'];

  if (all.length > MAX_NODES)
    context.addIssue({ code: 'custom', path: ['nodes'], message: hint('manyNodes', { limit: MAX_NODES }) });
  else if (twin) context.addIssue({ code: 'custom', path, message: hint('twinNode') });
});
export type Workflow = z.infer<typeof workflowSchema>;

export interface PlacedNode {
  /** No two nodes of a workflow share one, whichever loops they are in. */
  id: string;
  node: WorkflowNode;
  /** The loops around it, outermost first. */
  loops: string[];
}

/** Every node, each loop before its body. */
export function placedNodes(nodes: Workflow['nodes'], loops: string[] = []): PlacedNode[] {
  return Object.entries(nodes).flatMap(([id, node]) => [
    { id, node, loops },
    ...placedNodes(node.nodes ?? {}, [...loops, id]),
  ]);
}

/** An edge, into the input `port` of the node that has it. */
export interface Link {
  port: string;
  source: string;
  sourcePort: string;
}

export function linksOf({ from = {} }: WorkflowNode): Link[] {
  return Object.entries(from).flatMap(([port, sources]) =>
    [sources].flat().map((written) => {
      const dot = written.indexOf('.');
      return { port, source: written.slice(0, dot), sourcePort: written.slice(dot + 1) };
    }),
  );
}
