import { observer } from 'mobx-react-lite';
import { useId, type ReactElement } from 'react';
import type { Port } from '../../../../core/view-models/types';
import type { DraftKey } from '../../../drafts/draft-store';
import { isNamedLikeKey, useEdits } from '../../../drafts/use-draft';
import type { Editor } from '../editor';
import { ValueControl } from '../form/value-control';
import { entryOf, type GraphNode } from '../graph/graph';

export function inputsOf(editor: Editor): { node: GraphNode; type: Port['type']; fallback: unknown }[] {
  return editor.graph
    .filter(({ type }) => type === 'input')
    .map((node) => ({
      node,
      type: entryOf(editor.findings.shapes, node.id)?.outputs[0]?.type ?? 'text',
      fallback: node.with?.default,
    }));
}

/** What is typed over `saved`, kept as a draft. */
export function useInputs(
  editor: Editor,
  key: DraftKey,
  saved: Record<string, unknown>,
): ReturnType<typeof useEdits<Record<string, unknown>>> {
  return useEdits(key, saved, ({ field }) =>
    isNamedLikeKey(`${field} ${editor.graph.find(({ id }) => id === field)?.label}`),
  );
}

/** A field for each input node. */
export const InputFields = observer(function InputFields(props: {
  editor: Editor;
  given: Record<string, unknown>;
  onChange: (changes: Record<string, unknown>) => void;
}): ReactElement[] {
  const { editor, given, onChange } = props;
  const prefix = useId();

  return inputsOf(editor).map(({ node: { id, label = id, with: settings }, type, fallback }) => (
    <div key={id} className="field">
      <label htmlFor={prefix + id}>{label}</label>
      <ValueControl
        id={prefix + id}
        label={label}
        field={{ name: id, type, fallback, isInput: true }}
        value={entryOf(given, id)}
        onChange={(value) => onChange({ [id]: value })}
      />
      {typeof settings?.description === 'string' && <small>{settings.description}</small>}
    </div>
  ));
});
