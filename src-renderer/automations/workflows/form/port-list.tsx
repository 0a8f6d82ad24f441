import { Plus, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { PortType } from '../../../../core/view-models/types';
import { t } from '../../../app/language';
import { Button, IconButton } from '../../../controls/button';
import { PORT_ICONS } from '../canvas/looks';
import type { Editor } from '../editor';
import { movePort, setValue } from '../graph/edits';
import { entryOf, freshName, type Graph, type GraphNode } from '../graph/graph';
import { NameInput } from './name-input';

type Declared = [name: string, type: unknown];

/** The ports that the user declares in the setting `name`. Edges follow a port that is renamed. */
export const PortList = observer(function PortList(props: {
  editor: Editor;
  node: GraphNode;
  name: string;
  label: string;
}): ReactElement {
  const { editor, node, name: setting, label } = props;
  const given = entryOf(node.with, setting);
  const ports: Declared[] = typeof given === 'object' && given !== null ? Object.entries(given) : [];
  const names = ports.map(([name]) => name);
  const side = setting === 'inputs' ? 'input' : 'output';

  const declare = (next: Declared[], graph: Graph = editor.graph): void =>
    editor.edit(setValue(graph, node.id, setting, next.length > 0 ? Object.fromEntries(next) : undefined));
  const moved = (old: string, name?: string): Graph => movePort(editor.graph, node.id, side, old, name);

  return (
    <fieldset className="flow-rows" aria-label={label}>
      {ports.map(([name, type], index) => (
        <div key={index}>
          <NameInput
            label={`${label} ${index + 1}`}
            name={name}
            taken={names}
            onRename={(next) => declare(ports.with(index, [next, type]), moved(name, next))}
          />
          <select
            className="input"
            aria-label={t('editor.typeOf', { name })}
            value={isPortType(type) ? type : ''}
            onChange={({ target }) => declare(ports.with(index, [name, target.value]))}
          >
            {!isPortType(type) && (
              <option value="" disabled>
                {typeof type === 'string' ? type : 'JSON Schema'}
              </option>
            )}
            {Object.keys(PORT_ICONS)
              .filter(isPortType)
              .map((each) => (
                <option key={each} value={each}>
                  {t(`port.${each}`)}
                </option>
              ))}
          </select>
          <IconButton
            icon={X}
            label={`${t('action.remove')}: ${name}`}
            onClick={() => declare(ports.toSpliced(index, 1), moved(name))}
          />
        </div>
      ))}
      <Button
        look="quiet"
        icon={Plus}
        onClick={() => declare([...ports, [freshName(side === 'input' ? 'value' : 'result', names), 'text']])}
      >
        {t('editor.add')}
      </Button>
    </fieldset>
  );
});

function isPortType(type: unknown): type is PortType {
  return typeof type === 'string' && Object.hasOwn(PORT_ICONS, type);
}
