import { Link2, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useId, type ReactElement } from 'react';
import type { Field } from '../../../../core/view-models/types';
import { say, t } from '../../../app/language';
import { Button, IconButton } from '../../../controls/button';
import { Menu, MenuItem } from '../../../controls/menu';
import { PORT_ICONS } from '../canvas/looks';
import type { Editor } from '../editor';
import { connect, disconnect, setValue } from '../graph/edits';
import { entryOf, wireId, wiresInto, type GraphNode } from '../graph/graph';
import { PortList } from './port-list';
import { ValueControl } from './value-control';

interface Props {
  editor: Editor;
  node: GraphNode;
  field: Field;
}

/** One field of a node: its value, or the edges that give it one. */
export const FieldRow = observer(function FieldRow({ editor, node, field }: Props): ReactElement {
  const id = useId();
  const { name, control, hint } = field;
  const label = field.label ? say(field.label) : name;
  const value = entryOf(node.with, name);
  const wires = wiresInto(node).filter(({ port }) => port === name);
  const flaws = editor.flawsOf(node.id).filter(({ port }) => port === name);
  const change = (next: unknown): void =>
    editor.edit(setValue(editor.graph, node.id, name, next), `${node.id}.${name}`);

  const valueControl = (): ReactElement | false => {
    if (control === 'ports') return <PortList editor={editor} node={node} name={name} label={label} />;
    if (control === 'none')
      return value !== undefined && <Button onClick={() => change(undefined)}>{t('action.remove')}</Button>;
    return (
      wires.length === 0 && (
        <ValueControl
          id={id}
          label={label}
          field={field}
          value={value}
          isInvalid={flaws.length > 0}
          onChange={change}
        />
      )
    );
  };

  return (
    <div className="field">
      <div className="flow-field-head">
        <label htmlFor={id} className="truncate">
          {label}
        </label>
        {field.isInput && <small className="muted">{t(`port.${field.type}`)}</small>}
        {field.isInput && (
          <Menu trigger={<IconButton icon={Link2} label={t('editor.connect', { name })} />}>
            <Sources editor={editor} node={node} field={field} />
          </Menu>
        )}
      </div>

      {valueControl()}
      {wires.map((wire) => (
        <div key={wire.source} className="flow-source">
          <code className="truncate">{wire.source}</code>
          <IconButton
            icon={X}
            label={t('editor.disconnect', { name: wire.source })}
            onClick={() => editor.edit(disconnect(editor.graph, [wireId(wire)]))}
          />
        </div>
      ))}

      {flaws.map(({ message }, index) => (
        <small key={index} className="flow-field-flaw">
          {say(message)}
        </small>
      ))}
      {wires.length > 1 && <small>{t('editor.severalSources')}</small>}
      {hint && <small>{say(hint)}</small>}
      {name === 'when' && control === 'none' && <small>{t('editor.whenHint')}</small>}
    </div>
  );
});

/** The way to connect without a pointer. */
const Sources = observer(function Sources({ editor, node, field }: Props): ReactElement {
  const sources = editor.graph.flatMap(({ id }) =>
    (entryOf(editor.findings.shapes, id)?.outputs ?? [])
      .filter(({ isInner }) => id !== node.id || (isInner && field.isInner))
      .map(({ name, type }) => ({ source: `${id}.${name}`, type })),
  );

  return (
    <>
      {sources.map(({ source, type }) => (
        <MenuItem
          key={source}
          icon={PORT_ICONS[type]}
          label={source}
          onSelect={() => editor.edit(connect(editor.graph, { source, target: node.id, port: field.name }))}
        />
      ))}
      {sources.length === 0 && <p className="placeholder">{t('editor.noSources')}</p>}
    </>
  );
});
