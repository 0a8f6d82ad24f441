import type { Port, Shape } from '../../../../core/view-models/types';
import {
  childrenOf,
  entryOf,
  findNode,
  loopsAround,
  splitSource,
  wiresInto,
  withBodies,
  type Graph,
  type GraphNode,
  type Point,
} from './graph';

/** These follow canvas.css. Sizes are worked out, and not measured, so that a layout needs no window. */
const NODE_WIDTH = 200;
const HEAD = 46;
const ROW = 22;
const SMALLEST_LOOP: Point = [460, 190];
export const GAP = 24;

/** Where a loop's body begins. Its ports take as much room on the right as on the left. */
export const BODY: Point = [124, 62];

export type Shapes = Record<string, Shape>;

/** Its ports, and after them any that it has not but that an edge names, so that the edge is seen. */
export function portsOf(graph: Graph, node: GraphNode, shapes: Shapes): { inputs: Port[]; outputs: Port[] } {
  const { fields = [], outputs = [] } = entryOf(shapes, node.id) ?? {};
  const completed = (ports: Port[], named: string[]): Port[] => [
    ...ports,
    ...[...new Set(named)]
      .filter((name) => !ports.some((port) => port.name === name))
      .map((name): Port => ({ name, type: 'any' })),
  ];

  const read = graph
    .flatMap(({ from = {} }) => Object.values(from).flat())
    .filter((source) => source.startsWith(`${node.id}.`));
  return {
    inputs: completed(
      fields.filter(({ isInput }) => isInput),
      wiresInto(node).map(({ port }) => port),
    ),
    outputs: completed(
      outputs,
      read.map((source) => splitSource(source)[1]),
    ),
  };
}

export function sizeOf(graph: Graph, node: GraphNode, shapes: Shapes): Point {
  if (node.type === 'loop') return larger(node.size ?? [0, 0], leastSizeOf(graph, node, shapes));

  const { inputs, outputs } = portsOf(graph, node, shapes);
  return [NODE_WIDTH, HEAD + ROW * Math.max(inputs.length, outputs.length, 1) + 10];
}

/** A loop always holds its body. */
export function leastSizeOf(graph: Graph, loop: GraphNode, shapes: Shapes): Point {
  return childrenOf(graph, loop.id)
    .map((child) => plus(plus(child.at ?? BODY, sizeOf(graph, child, shapes)), [BODY[0], GAP]))
    .reduce(larger, SMALLEST_LOOP);
}

/** A node's place on the canvas, and not within its loop. */
export function cornerOf(graph: Graph, node: GraphNode): Point {
  return [node, ...loopsAround(graph, node)].map(({ at }): Point => at ?? [0, 0]).reduce(plus);
}

/** The innermost loop under a point of the canvas, leaving out the nodes that are being carried. */
export function loopAt(
  graph: Graph,
  shapes: Shapes,
  [x, y]: Point,
  carried: string[] = [],
): string | undefined {
  const lifted = withBodies(graph, carried);
  const under = graph.filter((node) => {
    if (node.type !== 'loop' || lifted.includes(node)) return false;
    const [left, top] = cornerOf(graph, node);
    const [width, height] = sizeOf(graph, node, shapes);
    return x >= left && x <= left + width && y >= top && y <= top + height;
  });
  return under.toSorted((a, b) => loopsAround(graph, a).length - loopsAround(graph, b).length).at(-1)?.id;
}

/** The middle of the head of a node with this corner. It is in the loop that this point is in. */
export function gripOf(corner: Point): Point {
  return plus(corner, [NODE_WIDTH / 2, HEAD / 2]);
}

export function cornerForGrip(grip: Point): Point {
  return minus(grip, gripOf([0, 0]));
}

/** What puts a node at a corner on the canvas, as a part of `loop` and clear of that loop's ports. */
export function placeIn(
  graph: Graph,
  loop: string | undefined,
  corner: Point,
): Pick<GraphNode, 'loop' | 'at'> {
  const around = findNode(graph, loop);
  const [x, y] = around ? larger(minus(corner, cornerOf(graph, around)), BODY) : corner;
  return { loop: around?.id, at: [Math.round(x), Math.round(y)] };
}

/** Lets go of nodes, each at a place given within the loop that it was in. */
export function dropNodes(graph: Graph, shapes: Shapes, moved: Map<string, Point>): Graph {
  return graph.map((node) => {
    const at = moved.get(node.id);
    if (!at || loopsAround(graph, node).some(({ id }) => moved.has(id))) return node;

    const corner = cornerOf(graph, { ...node, at });
    return { ...node, ...placeIn(graph, loopAt(graph, shapes, gripOf(corner), [...moved.keys()]), corner) };
  });
}

/** The size of the box around all the nodes. */
export function extentOf(graph: Graph, shapes: Shapes): Point {
  const outermost = childrenOf(graph, undefined);
  const span = (axis: 0 | 1): number =>
    Math.max(...outermost.map((node) => cornerOf(graph, node)[axis] + sizeOf(graph, node, shapes)[axis])) -
    Math.min(...outermost.map((node) => cornerOf(graph, node)[axis]));
  return [span(0), span(1)];
}

/** The first place from `wanted` downwards where what is new, and needs `room`, covers no node in `loop`. */
export function freeCorner(
  graph: Graph,
  shapes: Shapes,
  loop: string | undefined,
  wanted: Point,
  room: Point = [NODE_WIDTH, SMALLEST_LOOP[1]],
): Point {
  const around = findNode(graph, loop);
  const [x, start] = around ? plus(cornerOf(graph, around), BODY) : wanted;
  const boxes = childrenOf(graph, loop).map(
    (node) => [cornerOf(graph, node), sizeOf(graph, node, shapes)] as const,
  );

  let y = start;
  for (const [[left, top], [width, height]] of boxes.toSorted(([a], [b]) => a[1] - b[1])) {
    const isInTheWay = left < x + room[0] && x < left + width && top < y + room[1];
    if (isInTheWay) y = Math.max(y, top + height + GAP);
  }
  return [x, y];
}

export function plus(a: Point, b: Point): Point {
  return [a[0] + b[0], a[1] + b[1]];
}

export function minus(a: Point, b: Point): Point {
  return [a[0] - b[0], a[1] - b[1]];
}

function larger(a: Point, b: Point): Point {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
}
