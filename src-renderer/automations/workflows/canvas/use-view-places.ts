import { useReactFlow } from '@xyflow/react';
import { useMemo } from 'react';
import type { Editor } from '../editor';
import { cornerForGrip, cornerOf, freeCorner, placeIn, plus, sizeOf } from '../graph/geometry';
import { freshName, type GraphNode, type Point } from '../graph/graph';

/** What the palette offers. */
export type NodeKind = Pick<GraphNode, 'type' | 'tool'>;

export interface Spot {
  loop: string | undefined;
  corner: Point;
}

interface ViewPlaces {
  /** In the selected loop, or else free room in the middle of what is shown. */
  forNewNodes(room?: Point): Spot;
  /** The same, but beside the selected loop. */
  forNewLoop(room: Point): Spot;
  /** Pans to these nodes, if any of them is out of sight. */
  reveal(ids: string[]): void;
}

export function addNode(editor: Editor, kind: NodeKind, { loop, corner }: Spot): string {
  const { graph } = editor;
  const id = freshName(
    kind.tool?.split('__').at(-1) ?? kind.type,
    graph.map((node) => node.id),
  );
  editor.edit([...graph, { ...kind, id, ...placeIn(graph, loop, corner) }]);
  editor.set({ selection: [id] });
  return id;
}

/** For what is added with no pointer to say where. */
export function useViewPlaces(editor: Editor): ViewPlaces {
  const flow = useReactFlow();

  return useMemo(() => {
    const visible = (): [Point, Point] => {
      const {
        left = 0,
        top = 0,
        right = 0,
        bottom = 0,
      } = document.querySelector('.flow-canvas')?.getBoundingClientRect() ?? {};
      const start = flow.screenToFlowPosition({ x: left, y: top });
      const end = flow.screenToFlowPosition({ x: right, y: bottom });
      return [
        [start.x, start.y],
        [end.x, end.y],
      ];
    };

    const isInSight = (node: GraphNode): boolean => {
      const [[left, top], [right, bottom]] = visible();
      const start = cornerOf(editor.graph, node);
      const end = plus(start, sizeOf(editor.graph, node, editor.findings.shapes));
      return start[0] >= left && start[1] >= top && end[0] <= right && end[1] <= bottom;
    };

    return {
      forNewNodes(room) {
        const [only, ...others] = editor.selectedNodes;
        const loop = only?.type === 'loop' && others.length === 0 ? only.id : undefined;
        const [[left, top], [right, bottom]] = visible();
        const middle = cornerForGrip([(left + right) / 2, top + (bottom - top) / 3]);
        return { loop, corner: freeCorner(editor.graph, editor.findings.shapes, loop, middle, room) };
      },

      forNewLoop(room) {
        const [only, ...others] = editor.selectedNodes;
        if (only?.type !== 'loop' || others.length > 0) return this.forNewNodes(room);

        const { graph, findings } = editor;
        return {
          loop: only.loop,
          corner: freeCorner(graph, findings.shapes, only.loop, cornerOf(graph, only), room),
        };
      },

      reveal(ids) {
        // The form that opens takes some of the canvas, and the canvas learns of that a frame later.
        const pan = (): void => {
          const nodes = editor.graph.filter(({ id }) => ids.includes(id));
          if (!nodes.every(isInSight))
            void flow.fitView({
              nodes: nodes.map(({ id }) => ({ id })),
              maxZoom: flow.getZoom(),
              duration: 200,
            });
        };
        requestAnimationFrame(() => requestAnimationFrame(pan));
      },
    };
  }, [editor, flow]);
}
