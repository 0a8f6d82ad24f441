import { Handle, NodeResizeControl, Position, useUpdateNodeInternals, type NodeProps } from '@xyflow/react';
import { TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, type ReactElement } from 'react';
import type { Port } from '../../../../core/view-models/types';
import { say, t } from '../../../app/language';
import type { Editor } from '../editor';
import { leastSizeOf, portsOf } from '../graph/geometry';
import { entryOf, type GraphNode } from '../graph/graph';
import { RunStatus } from '../run/run-status';
import type { FlowNode } from './elements';
import { NODE_ICONS, PORT_ICONS } from './looks';

/** The canvas draws a node again at each step of a drag, and its content need not follow. */
export function NodeCard({ data }: NodeProps<FlowNode>): ReactElement {
  return <Card editor={data.editor} node={data.node} />;
}

const Card = observer(function Card({ editor, node }: { editor: Editor; node: GraphNode }): ReactElement {
  const { graph, findings } = editor;
  const { inputs, outputs } = portsOf(graph, node, findings.shapes);
  const flaws = editor.flawsOf(node.id).map(({ message }) => say(message));
  const progress = entryOf(editor.run?.nodes, node.id);
  const Icon = NODE_ICONS[node.type];

  const measurePorts = useUpdateNodeInternals();
  const portNames = JSON.stringify([inputs, outputs].map((ports) => ports.map(({ name }) => name)));
  useEffect(() => measurePorts(node.id), [measurePorts, node.id, portNames]);

  const rows = (ports: Port[], isInput: boolean, isInner: boolean): ReactElement[] =>
    ports
      .filter((port) => Boolean(port.isInner) === isInner)
      .map((port) => (
        <PortRow key={`${isInput} ${port.name}`} editor={editor} node={node} port={port} isInput={isInput} />
      ));

  const isLoop = node.type === 'loop';
  const [minWidth, minHeight] = leastSizeOf(graph, node, findings.shapes);
  const total = isLoop ? progress?.total : undefined;
  const hasRounds = progress && (total !== undefined || (node.loop !== undefined && progress.done > 0));

  return (
    <div
      className={isLoop ? 'flow-node flow-loop' : 'flow-node'}
      data-status={progress?.status}
      data-flawed={flaws.length > 0}
    >
      <div className="flow-node-head">
        <span className="flow-node-icon">
          <Icon />
        </span>
        <span className="flow-node-names">
          <strong className="truncate">{node.label ?? node.id}</strong>
          <small className="truncate">
            {[node.label && node.id, node.tool ?? t(`node.${node.type}`)].filter(Boolean).join(' · ')}
          </small>
        </span>
        {flaws.length > 0 && (
          <TriangleAlert className="tone-warn" aria-label={flaws.join(' ')}>
            <title>{flaws.join('\n')}</title>
          </TriangleAlert>
        )}
        {progress && progress.reused > 0 && (
          <span className="badge flow-reused" title={t('run.reusedHint')}>
            {progress.reused < progress.done
              ? t('run.reusedSome', { count: progress.reused })
              : t('run.reused')}
          </span>
        )}
        {hasRounds && (
          <span className="flow-node-count">
            {total === undefined ? `×${progress.done}` : `${progress.done}/${total}`}
          </span>
        )}
        {progress && <RunStatus status={progress.status} />}
      </div>

      <div className="flow-node-ports">
        <div>
          {rows(inputs, true, false)}
          {rows(outputs, false, true)}
        </div>
        {isLoop && <div className="flow-loop-body" />}
        <div>
          {rows(outputs, false, false)}
          {rows(inputs, true, true)}
        </div>
      </div>
      {isLoop && (
        <NodeResizeControl
          className="flow-loop-resize"
          minWidth={minWidth}
          minHeight={minHeight}
          autoScale={false}
        />
      )}
    </div>
  );
});

const PortRow = observer(function PortRow(props: {
  editor: Editor;
  node: GraphNode;
  port: Port;
  isInput: boolean;
}): ReactElement {
  const { editor, node, port, isInput } = props;
  const { name, type, isInner } = port;
  const flaw = editor.flawsOf(node.id).find((each) => isInput && each.port === name);
  const isSet = !isInput || (entryOf(node.from, name) ?? entryOf(node.with, name)) !== undefined;
  const Sign = PORT_ICONS[type];

  return (
    <div
      className={`flow-port ${isInput ? 'is-input' : 'is-output'} ${isInner ? 'is-inner' : ''}`}
      data-flawed={flaw !== undefined}
      title={[`${name}: ${t(`port.${type}`)}`, flaw && say(flaw.message)].filter(Boolean).join('\n')}
    >
      <span className={isSet ? 'truncate' : 'truncate muted'}>{name}</span>
      <Handle
        id={name}
        type={isInput ? 'target' : 'source'}
        position={isInput ? Position.Left : Position.Right}
        aria-hidden
      >
        <Sign />
      </Handle>
    </div>
  );
});
