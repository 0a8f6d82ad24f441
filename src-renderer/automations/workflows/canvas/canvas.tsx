import '@xyflow/react/dist/base.css';
import './canvas.css';
import {
  Background,
  getViewportForBounds,
  Panel,
  ReactFlow,
  useReactFlow,
  type EdgeChange,
  type NodeChange,
} from '@xyflow/react';
import { Maximize, Minus, Network, Plus, Trash2 } from 'lucide-react';
import { computed, runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useMemo, useRef, useState, type DragEvent, type ReactElement } from 'react';
import { t } from '../../../app/language';
import { Button, IconButton } from '../../../controls/button';
import type { Editor } from '../editor';
import { changeNode, connect, reconnect } from '../graph/edits';
import { cornerForGrip, cornerOf, dropNodes, gripOf, loopAt } from '../graph/geometry';
import { findNode, type Point } from '../graph/graph';
import { tidy } from '../graph/layout';
import { during, flowEdges, flowNodes, wireOf, type FlowNode, type Gesture } from './elements';
import { NodeCard } from './node-card';
import { draggedKind } from './node-palette';
import { addNode, useViewPlaces } from './use-view-places';

const NODE_TYPES = { card: NodeCard };
const MARGIN = 28;
const FIT = { maxZoom: 1, padding: `${MARGIN}px` } as const;

/** A long workflow opens at its beginning, and no smaller than this, rather than whole and unreadable. */
const READABLE_ZOOM = 0.65;

export const Canvas = observer(function Canvas({ editor }: { editor: Editor }): ReactElement {
  const flow = useReactFlow();
  const places = useViewPlaces(editor);
  const frame = useRef<HTMLElement>(null);
  const [gesture, setGesture] = useState<Gesture>({});

  const nodes = useMemo(() => computed(() => flowNodes(editor)), [editor]).get();
  const edges = useMemo(() => computed(() => flowEdges(editor)), [editor]).get();
  const { shapes } = editor.findings;

  const select = (changes: (NodeChange<FlowNode> | EdgeChange)[]): void => {
    for (const change of changes) {
      if (change.type !== 'select') continue;
      const others = editor.selection.filter((id) => id !== change.id);
      editor.set({ selection: change.selected ? [...others, change.id] : others });
    }
  };

  const move = (changes: NodeChange<FlowNode>[]): void => {
    const moves = changes.filter((change) => change.type === 'position');
    const moved = new Map(
      moves.flatMap(({ id, position }) => (position ? [[id, [position.x, position.y] as Point]] : [])),
    );
    const first = findNode(editor.graph, moves[0]?.id);
    if (!first) return;

    if (moves.some(({ dragging }) => dragging)) {
      const grip = gripOf(cornerOf(editor.graph, { ...first, at: moved.get(first.id) }));
      return setGesture({ places: moved, over: loopAt(editor.graph, shapes, grip, [...moved.keys()]) });
    }
    // With no drag before it, this is an arrow key, which comes in bursts.
    editor.edit(dropNodes(editor.graph, shapes, moved), gesture.places ? undefined : 'nudge');
    setGesture({});
  };

  const resize = (changes: NodeChange<FlowNode>[]): void => {
    for (const change of changes) {
      if (change.type !== 'dimensions' || change.resizing === undefined || !change.dimensions) continue;
      const size: Point = [Math.round(change.dimensions.width), Math.round(change.dimensions.height)];

      setGesture(change.resizing ? { resized: { id: change.id, size } } : {});
      if (!change.resizing) editor.edit(changeNode(editor.graph, change.id, { size }));
    }
  };

  const pointOf = ({ clientX, clientY }: DragEvent): Point => {
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY });
    return [x, y];
  };
  const dragOver = (event: DragEvent): void => {
    if (!draggedKind.get()) return;
    event.preventDefault();
    const over = loopAt(editor.graph, shapes, pointOf(event));
    if (over !== gesture.over) setGesture({ over });
  };
  const drop = (event: DragEvent): void => {
    const kind = draggedKind.get();
    if (!kind) return;
    event.preventDefault();

    // In a narrow window the palette closes now, and so never hears that the drag has ended.
    runInAction(() => draggedKind.set(undefined));

    const point = pointOf(event);
    addNode(editor, kind, { loop: loopAt(editor.graph, shapes, point), corner: cornerForGrip(point) });
    setGesture({});
    frame.current?.focus();
  };

  const showBeginning = (): void => {
    if (!frame.current || nodes.length === 0) return;
    const { clientWidth, clientHeight } = frame.current;
    const bounds = flow.getNodesBounds(nodes);
    const { x, y, zoom } = getViewportForBounds(
      bounds,
      clientWidth,
      clientHeight,
      READABLE_ZOOM,
      1,
      FIT.padding,
    );
    void flow.setViewport({
      x: Math.max(x, MARGIN - bounds.x * zoom),
      y: Math.max(y, MARGIN - bounds.y * zoom),
      zoom,
    });
  };

  const tidyUp = (): void => {
    editor.edit(tidy(editor.graph, shapes));
    requestAnimationFrame(() => void flow.fitView(FIT));
  };

  return (
    <section className="flow-canvas" ref={frame} tabIndex={-1} aria-label={t('editor.canvas')}>
      <ReactFlow
        nodes={nodes.map((node) => during(gesture, node))}
        edges={edges}
        nodeTypes={NODE_TYPES}
        onNodesChange={(changeset) => [select, move, resize].forEach((apply) => apply(changeset.toArray()))}
        onEdgesChange={(changeset) => select(changeset.toArray())}
        onConnect={(connection) => editor.edit(connect(editor.graph, wireOf(connection)))}
        onReconnect={({ id }, connection) => editor.edit(reconnect(editor.graph, id, wireOf(connection)))}
        onNodeClick={(_, { id, data }) => data.node.type === 'loop' || places.reveal([id])}
        // Text that was selected elsewhere would be copied instead of the nodes.
        onPointerDownCapture={() => getSelection()?.removeAllRanges()}
        onDragOver={dragOver}
        onDragLeave={() => setGesture({})}
        onDrop={drop}
        deleteKeyCode={null}
        selectNodesOnDrag={false}
        zIndexMode="manual"
        minZoom={0.15}
        maxZoom={1.75}
        panOnScroll
        zoomOnDoubleClick={false}
        onInit={showBeginning}
        ariaLabelConfig={{
          'node.a11yDescription.default': t('editor.nodeKeys'),
          'node.a11yDescription.keyboardDisabled': t('editor.nodeKeys'),
          'node.a11yDescription.ariaLiveMessage': ({ x, y }) => t('editor.moved', { x, y }),
          'edge.a11yDescription.default': t('editor.edgeKeys'),
        }}
      >
        <Background gap={20} />
        <Panel position="bottom-left" className="flow-view-tools">
          <IconButton icon={Minus} label={t('menu.zoomOut')} onClick={() => void flow.zoomOut()} />
          <IconButton icon={Plus} label={t('menu.zoomIn')} onClick={() => void flow.zoomIn()} />
          <IconButton icon={Maximize} label={t('editor.fit')} onClick={() => void flow.fitView(FIT)} />
          <Button look="quiet" icon={Network} onClick={tidyUp}>
            {t('editor.tidy')}
          </Button>
          {[...nodes, ...edges].some(({ selected }) => selected) && (
            <IconButton
              icon={Trash2}
              label={t('editor.deleteSelection')}
              onClick={() => editor.removeSelection()}
            />
          )}
        </Panel>
      </ReactFlow>
      {nodes.length === 0 && <p className="flow-empty">{t('editor.empty')}</p>}
    </section>
  );
});
