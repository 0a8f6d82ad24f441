import { Play, Square } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement, type SyntheticEvent } from 'react';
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
import { formsKeyOf } from '../drafts';
import type { Editor } from '../editor';
import { entryOf } from '../graph/graph';
import { InputFields, inputsOf, useInputs } from './input-fields';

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
  const configured = useView('folder', editor.address.folder ?? '').state?.mode;
  // A mode that asks less is chosen for one run, and is not waiting at the next.
  const [mode, setMode] = useState<Mode>();
  // The inputs stay after a run, for the next one.
  const [given, give] = useInputs(editor, formsKeyOf(editor.address), {});
  const { run, problem, isBusy } = useAction();

  const inputs = inputsOf(editor);
  const isComplete = inputs.every(
    ({ node, fallback }) => (entryOf(given, node.id) ?? fallback) !== undefined,
  );

  const start = async (): Promise<void> => {
    if (!(await editor.saveForRun()))
      return editor.asking === 'run' ? editor.set({ asking: undefined }) : undefined;

    const filled = Object.fromEntries(
      Object.entries(given).filter(
        ([id, value]) => value !== undefined && inputs.some(({ node }) => node.id === id),
      ),
    );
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
      <InputFields editor={editor} given={given} onChange={give} />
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
