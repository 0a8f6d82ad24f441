import { Play, Square } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useId, useState, type ReactElement, type SyntheticEvent } from 'react';
import type { Mode } from '../../../../core/view-models/types';
import { attempt } from '../../../app/actions';
import { engine } from '../../../app/connection';
import { say, t } from '../../../app/language';
import { useAction } from '../../../app/use-action';
import { useView } from '../../../app/use-view';
import { ModePicker } from '../../../composer/mode-picker';
import { Button } from '../../../controls/button';
import { Callout } from '../../../controls/callout';
import { Picker } from '../../../controls/menu';
import type { Editor } from '../editor';
import { ValueControl } from '../form/value-control';
import { entryOf } from '../graph/graph';

export const RunButton = observer(function RunButton({ editor }: { editor: Editor }): ReactElement {
  const { runId: id, graph, findings } = editor;
  if (id && editor.isRunning)
    return (
      <Button icon={Square} onClick={() => attempt(engine.call('session.stop', { id }))}>
        {t('action.stop')}
      </Button>
    );

  const count = findings.flaws.length;
  const obstacle = graph.length === 0 ? t('run.empty') : count > 0 && t('editor.flaws', { count });
  const trigger = (
    <Button look="primary" icon={Play} disabled={Boolean(obstacle)} title={obstacle || undefined}>
      {t('run.run')}
    </Button>
  );

  return (
    <Picker
      trigger={trigger}
      label={t('run.title')}
      align="end"
      isOpen={editor.asking === 'run' && !obstacle}
      onOpenChange={(isOpen) =>
        editor.asking === 'copy' || editor.set({ asking: isOpen ? 'run' : undefined })
      }
    >
      <RunForm editor={editor} />
    </Picker>
  );
});

const RunForm = observer(function RunForm({ editor }: { editor: Editor }): ReactElement {
  const prefix = useId();
  const configured = useView('folder', editor.address.folder ?? '').state?.mode;
  // A mode that asks less is chosen for one run, and is not waiting at the next.
  const [mode, setMode] = useState<Mode>();
  const [given, setGiven] = useState<Record<string, unknown>>({});
  const { run, problem, isBusy } = useAction();

  const inputs = editor.graph
    .filter(({ type }) => type === 'input')
    .map((node) => ({
      node,
      type: entryOf(editor.findings.shapes, node.id)?.outputs[0]?.type ?? 'text',
      fallback: node.with?.default,
    }));
  const isComplete = inputs.every(
    ({ node, fallback }) => (entryOf(given, node.id) ?? fallback) !== undefined,
  );

  const start = async (): Promise<void> => {
    if (!(await editor.saveForRun()))
      return editor.asking === 'run' ? editor.set({ asking: undefined }) : undefined;

    const filled = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
    const runId = await engine.call('workflow.run', {
      ...editor.address,
      inputs: filled,
      mode: mode ?? configured,
    });
    editor.set({ runId, asking: undefined });
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    run(start);
  };

  return (
    <form className="flow-run-form" onSubmit={submit}>
      {inputs.map(({ node: { id, label = id, with: settings }, type, fallback }) => (
        <div key={id} className="field">
          <label htmlFor={prefix + id}>{label}</label>
          <ValueControl
            id={prefix + id}
            label={label}
            field={{ name: id, type, fallback, isInput: true }}
            value={entryOf(given, id)}
            onChange={(value) => setGiven({ ...given, [id]: value })}
          />
          {typeof settings?.description === 'string' && <small>{settings.description}</small>}
        </div>
      ))}
      {inputs.length === 0 && <p className="muted">{t('run.noInputs')}</p>}
      {problem && <Callout tone="bad" text={say(problem.message)} />}

      <div className="flow-actions">
        <ModePicker mode={mode ?? configured ?? 'normal'} onChoose={setMode} />
        <span className="spacer" />
        <Button type="submit" look="primary" disabled={isBusy || !isComplete}>
          {t(editor.isUnsaved ? 'run.saveAndStart' : 'run.start')}
        </Button>
      </div>
    </form>
  );
});
