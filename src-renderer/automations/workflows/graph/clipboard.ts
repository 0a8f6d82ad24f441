import type { Workflow } from '../../../../core/view-models/types';
import { mapWires, renameNodes } from './edits';
import { cornerOf, minus, placeIn, plus } from './geometry';
import { flatten, freshName, nest, splitSource, withBodies, type Graph, type Point } from './graph';

/** The chosen nodes as a workflow of their own, with their bodies and the edges among them. */
export function copyNodes(graph: Graph, ids: string[]): Workflow {
  const copied = withBodies(graph, ids);
  const has = (id: string | undefined): boolean => copied.some((node) => node.id === id);

  const lifted = copied.map((node) =>
    has(node.loop) ? node : { ...node, loop: undefined, at: cornerOf(graph, node) },
  );
  return {
    version: 1,
    nodes: nest(mapWires(lifted, (wire) => (has(splitSource(wire.source)[0]) ? wire : undefined))),
  };
}

/** Adds the nodes under names that are free, with their top left at `corner`. `ids` are the outermost of them. */
export function pasteNodes(
  graph: Graph,
  { nodes }: Workflow,
  loop: string | undefined,
  corner: Point,
): { graph: Graph; ids: string[] } {
  const copied = flatten(nodes);
  const names = new Map<string, string>();
  for (const { id } of copied)
    names.set(id, freshName(id, [...graph.map((node) => node.id), ...names.values()]));

  const renamed = renameNodes(copied, names);
  const outermost = renamed.filter((node) => node.loop === undefined);
  const least = (axis: 0 | 1): number => Math.min(...outermost.map(({ at }) => at?.[axis] ?? 0));
  const shift = minus(corner, [least(0), least(1)]);

  const placed = renamed.map((node) =>
    outermost.includes(node) ? { ...node, ...placeIn(graph, loop, plus(node.at ?? [0, 0], shift)) } : node,
  );
  return { graph: [...graph, ...placed], ids: outermost.map(({ id }) => id) };
}
