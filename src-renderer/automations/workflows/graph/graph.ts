import type { Workflow, WorkflowNode } from '../../../../core/view-models/types';

/** The format's limits. The engine refuses a workflow past them, so no edit may make one. */
export const MAX_NODES = 200;
export const MAX_NESTING = 4;
export const NAME = /^(?!__proto__$)[\p{L}_][\p{L}\p{N}_]{0,39}$/u;

export type Point = [x: number, y: number];

export interface GraphNode extends Omit<WorkflowNode, 'nodes'> {
  id: string;
  /** The loop that it is directly in. */
  loop?: string;
}

/** A workflow's nodes as one list, which is easier to edit than the file's tree. It is never changed in place. */
export type Graph = GraphNode[];

/** An edge into `port` of the node `target`. Its `source` is written `node.port`. */
export interface Wire {
  source: string;
  target: string;
  port: string;
}

export function flatten(nodes: Workflow['nodes'], loop?: string): Graph {
  return Object.entries(nodes).flatMap(([id, { nodes: body = {}, ...node }]) => [
    { ...node, id, loop },
    ...flatten(body, id),
  ]);
}

export function nest(graph: Graph, within?: string): Workflow['nodes'] {
  const entries = childrenOf(graph, within).map(({ id, type, label, tool, from, at, size, with: given }) => {
    const nodes = type === 'loop' ? nest(graph, id) : undefined;
    return [id, { type, label, tool, with: given, from, at, size, nodes }] as const;
  });
  return Object.fromEntries(entries);
}

export function findNode(graph: Graph, id: string | undefined): GraphNode | undefined {
  return graph.find((node) => node.id === id);
}

export function childrenOf(graph: Graph, loop: string | undefined): Graph {
  return graph.filter((node) => node.loop === loop);
}

/** The loops around a node, innermost first. */
export function loopsAround(graph: Graph, node: GraphNode): Graph {
  const loop = node.loop === undefined ? undefined : findNode(graph, node.loop);
  return loop ? [loop, ...loopsAround(graph, loop)] : [];
}

/** These nodes, and all that is inside them. */
export function withBodies(graph: Graph, ids: string[]): Graph {
  return graph.filter((node) => [node, ...loopsAround(graph, node)].some(({ id }) => ids.includes(id)));
}

export function wiresInto({ id, from = {} }: GraphNode): Wire[] {
  return Object.entries(from).flatMap(([port, sources]) =>
    [...new Set([sources].flat())].map((source) => ({ source, target: id, port })),
  );
}

export function wireId({ source, target, port }: Wire): string {
  return `${source} → ${target}.${port}`;
}

/** A node's name has no dot, and a tool's port may. */
export function splitSource(source: string): [node: string, port: string] {
  const dot = source.indexOf('.');
  return [source.slice(0, dot), source.slice(dot + 1)];
}

export function isWithinLimits(graph: Graph): boolean {
  const isTooDeep = (node: GraphNode): boolean =>
    node.type === 'loop' && loopsAround(graph, node).length >= MAX_NESTING;
  return graph.length <= MAX_NODES && !graph.some(isTooDeep);
}

/** A valid name as near to `wanted` as those that are taken allow. */
export function freshName(wanted: string, taken: string[]): string {
  if (NAME.test(wanted) && !taken.includes(wanted)) return wanted;

  const letters = wanted.replace(/[^\p{L}\p{N}_]/gu, '_').replace(/^\p{N}+|\d+$/gu, '');
  const stem = Array.from(letters).slice(0, 36).join('') || 'node';
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}${count}`;
    if (NAME.test(name) && !taken.includes(name)) return name;
  }
}

/** A name such as `constructor` is a fair one for a node or a port. */
export function entryOf<Value>(record: Record<string, Value> | undefined, name: string): Value | undefined {
  // MobX follows `in`, and not `hasOwn`, for an entry that is yet to come.
  return record && name in record && Object.hasOwn(record, name) ? record[name] : undefined;
}
