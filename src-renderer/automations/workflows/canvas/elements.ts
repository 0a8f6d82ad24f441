import type { Connection, Edge, Node } from '@xyflow/react';
import { say, t } from '../../../app/language';
import type { Editor } from '../editor';
import { sizeOf } from '../graph/geometry';
import {
  entryOf,
  findNode,
  loopsAround,
  MAX_NESTING,
  splitSource,
  wireId,
  wiresInto,
  type GraphNode,
  type Point,
  type Wire,
} from '../graph/graph';

export type FlowNode = Node<{ editor: Editor; node: GraphNode }>;

/** Edges lie lowest, so that none hides a port. Then come the loops, by depth, and then the other nodes. */
const TOP_LAYER = MAX_NESTING + 1;

/** A drag or a resize that is under way. It becomes an edit when it ends. */
export interface Gesture {
  places?: Map<string, Point>;
  resized?: { id: string; size: Point };
  /** The loop that would take what is carried. */
  over?: string;
}

export function flowNodes(editor: Editor): FlowNode[] {
  const { graph, findings, selection } = editor;

  const nodes = graph.map((node): FlowNode => {
    const [x, y] = node.at ?? [0, 0];
    const [width, height] = sizeOf(graph, node, findings.shapes);
    return {
      id: node.id,
      type: 'card',
      data: { editor, node },
      parentId: node.loop,
      position: { x, y },
      width,
      height,
      measured: { width, height },
      selected: selection.includes(node.id),
      zIndex: node.type === 'loop' ? loopsAround(graph, node).length + 1 : TOP_LAYER,
      // The edges in a loop are reached through it.
      style: node.type === 'loop' ? { pointerEvents: 'none' } : undefined,
      ariaLabel: `${t(`node.${node.type}`)}: ${node.id}`,
    };
  });
  // The canvas wants a loop before its body.
  return nodes.toSorted((a, b) => (a.zIndex ?? 0) - (b.zIndex ?? 0));
}

/** Only the nodes that a gesture touches are new objects, so the others are not drawn again. */
export function during({ places, resized, over }: Gesture, node: FlowNode): FlowNode {
  const place = places?.get(node.id);
  if (place) return { ...node, position: { x: place[0], y: place[1] }, dragging: true };
  if (node.id === over) return { ...node, className: 'is-drop-target' };
  if (node.id !== resized?.id) return node;

  const [width, height] = resized.size;
  return { ...node, width, height, measured: { width, height } };
}

export function flowEdges(editor: Editor): Edge[] {
  const { graph, selection, run } = editor;

  return graph.flatMap(wiresInto).flatMap((wire): Edge[] => {
    const [source, sourceHandle] = splitSource(wire.source);
    if (!findNode(graph, source)) return [];

    const flaws = editor.flawsOf(wire.target);
    const onCycle = (id: string): boolean =>
      editor.flawsOf(id).some(({ message, port }) => message.key === 'flaw.cycle' && !port);
    const flaw = flaws.find(({ port, source: from }) => port === wire.port && from === wire.source);
    const isFlawed = flaw !== undefined || (onCycle(source) && onCycle(wire.target));

    const id = wireId(wire);
    return [
      {
        id,
        source,
        sourceHandle,
        target: wire.target,
        targetHandle: wire.port,
        selected: selection.includes(id),
        className: isFlawed ? 'is-flawed' : undefined,
        animated: entryOf(run?.nodes, wire.target)?.status === 'running',
        ariaLabel: flaw ? `${id}: ${say(flaw.message)}` : id,
      },
    ];
  });
}

export function wireOf({ source, sourceHandle, target, targetHandle }: Connection): Wire {
  return { source: `${source}.${sourceHandle ?? ''}`, target, port: targetHandle ?? '' };
}
