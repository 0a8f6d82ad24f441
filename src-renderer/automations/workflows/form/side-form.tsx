import './form.css';
import { StepForward, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useId, type ReactElement } from 'react';
import type { Field as NodeField } from '../../../../core/view-models/types';
import { say, t } from '../../../app/language';
import { Button, IconButton } from '../../../controls/button';
import { Callout } from '../../../controls/callout';
import { Field } from '../../../controls/field';
import type { Editor } from '../editor';
import { changeNode } from '../graph/edits';
import { cornerOf, freeCorner, placeIn } from '../graph/geometry';
import { entryOf, withBodies, type GraphNode } from '../graph/graph';
import { NodeRounds } from '../run/node-rounds';
import { FieldRow } from './field-row';
import { NameInput } from './name-input';
import { rowsFor } from './value-control';

/** The one selected node's form, or else the workflow's own. */
export const SideForm = observer(function SideForm(props: {
  editor: Editor;
  onClose: () => void;
}): ReactElement {
  const { editor, onClose } = props;
  const node = editor.selectedNodes.length === 1 ? editor.selectedNodes[0] : undefined;
  const progress = node && entryOf(editor.run?.nodes, node.id);

  return (
    <section className="flow-form" aria-label={t('editor.form')}>
      <div className="panel-heading">
        <h2 className="truncate">{node ? (node.tool ?? t(`node.${node.type}`)) : t('editor.details')}</h2>
        <IconButton icon={X} label={t('action.close')} onClick={onClose} />
      </div>
      <div className="flow-form-fields">
        {progress && <NodeRounds key={node.id} progress={progress} />}
        {node && editor.run && !editor.isRunning && (
          <Button
            icon={StepForward}
            title={t('run.fromHereHint')}
            disabled={editor.findings.flaws.length > 0}
            onClick={() => void editor.resume({ from: node.id })}
          >
            {t('run.fromHere')}
          </Button>
        )}
        {node ? <NodeForm editor={editor} node={node} /> : <Details editor={editor} />}
      </div>
    </section>
  );
});

const NodeForm = observer(function NodeForm({
  editor,
  node,
}: {
  editor: Editor;
  node: GraphNode;
}): ReactElement {
  const nameId = useId();
  const { graph, findings } = editor;
  const shape = entryOf(findings.shapes, node.id);

  // What the node holds and does not take has a row too, from which it can be removed.
  const strays = Object.keys({ ...node.with, ...node.from })
    .filter((name) => shape && !shape.fields.some((field) => field.name === name))
    .map((name): NodeField => ({ name, type: 'any', isInput: false, control: 'none' }));

  const own = withBodies(graph, [node.id]);
  const loops = graph.filter((each) => each.type === 'loop' && !own.includes(each));
  const moveTo = (loop: string | undefined): void => {
    const corner = freeCorner(graph, findings.shapes, loop, cornerOf(graph, node));
    editor.edit(changeNode(graph, node.id, placeIn(graph, loop, corner)));
  };

  return (
    <>
      {editor
        .flawsOf(node.id)
        .filter(({ port }) => port === undefined)
        .map(({ message }) => (
          <Callout key={message.key} tone="warn" text={say(message)} />
        ))}
      <div className="field">
        <label htmlFor={nameId}>{t('editor.name')}</label>
        <NameInput
          id={nameId}
          label={t('editor.name')}
          name={node.id}
          taken={graph.map(({ id }) => id)}
          onRename={(name) => editor.rename(node.id, name)}
        />
      </div>

      {[...(shape?.fields ?? []), ...strays].map((field, index) => (
        <FieldRow key={`${index} ${field.name}`} editor={editor} node={node} field={field} />
      ))}

      <Field label={t('editor.label')}>
        <input
          className="input"
          maxLength={200}
          placeholder={node.id}
          value={node.label ?? ''}
          onChange={({ target }) =>
            editor.edit(changeNode(graph, node.id, { label: target.value || undefined }), `label ${node.id}`)
          }
        />
      </Field>
      {loops.length > 0 && (
        <Field label={t('editor.inLoop')}>
          <select
            className="input"
            value={node.loop ?? ''}
            onChange={({ target }) => moveTo(target.value || undefined)}
          >
            <option value="">{t('editor.noLoop')}</option>
            {loops.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </select>
        </Field>
      )}
    </>
  );
});

const Details = observer(function Details({ editor }: { editor: Editor }): ReactElement {
  const { title = '', description = '' } = editor.history.present;

  return (
    <>
      <Field label={t('editor.title')}>
        <input
          className="input"
          maxLength={200}
          placeholder={editor.address.name}
          value={title}
          onChange={({ target }) => editor.change({ title: target.value || undefined }, 'title')}
        />
      </Field>
      <Field label={t('field.description')} hint={t('editor.descriptionHint')}>
        <textarea
          className="input"
          maxLength={2000}
          rows={rowsFor(description, 4)}
          value={description}
          onChange={({ target }) => editor.change({ description: target.value || undefined }, 'description')}
        />
      </Field>
    </>
  );
});
