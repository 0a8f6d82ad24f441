import { Graph as Dagre, layout } from '@dagrejs/dagre';
import { BODY, GAP, plus, sizeOf, type Shapes } from './geometry';
import { childrenOf, splitSource, wiresInto, withBodies, type Graph, type Point } from './graph';

const COLUMN_GAP = 56;

/** Lays a workflow out from left to right. Each loop's body comes first, and the loop then counts as one node. */
export function tidy(graph: Graph, shapes: Shapes, loop?: string): Graph {
  const sized = childrenOf(graph, loop)
    .filter(({ type }) => type === 'loop')
    .reduce((sofar, { id }) => tidy(sofar, shapes, id), graph)
    .map((node) => (node.loop === loop ? { ...node, size: undefined } : node));

  const corners = cornersIn(sized, shapes, loop);
  return sized.map((node) => {
    const corner = corners.get(node.id);
    return corner ? { ...node, at: loop === undefined ? corner : plus(corner, BODY) } : node;
  });
}

function cornersIn(graph: Graph, shapes: Shapes, loop: string | undefined): Map<string, Point> {
  const nodes = childrenOf(graph, loop);
  if (nodes.length === 0) return new Map();

  const dagre = new Dagre();
  dagre.setGraph({ rankdir: 'LR', nodesep: GAP, ranksep: COLUMN_GAP });

  // By number, because dagre keeps its nodes in plain objects, where some names are taken.
  for (const [index, node] of nodes.entries()) {
    const [width, height] = sizeOf(graph, node, shapes);
    dagre.setNode(`n${index}`, { width, height });
  }
  for (const [index, { id }] of nodes.entries()) {
    for (const { source } of withBodies(graph, [id]).flatMap(wiresInto)) {
      const from = nodes.findIndex((node) => node.id === splitSource(source)[0]);
      if (from >= 0 && from !== index) dagre.setEdge(`n${from}`, `n${index}`, {});
    }
  }
  layout(dagre);

  return new Map(
    nodes.map(({ id }, index) => {
      const { x, y, width, height } = dagre.node(`n${index}`) as Record<
        'x' | 'y' | 'width' | 'height',
        number
      >;
      return [id, [Math.round(x - width / 2), Math.round(y - height / 2)]];
    }),
  );
}
