import { StepForward } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement, type SyntheticEvent } from 'react';
import type { RunState } from '../../../../core/view-models/types';
import { t } from '../../../app/language';
import { Button } from '../../../controls/button';
import { Picker } from '../../../controls/menu';
import { sessionKey } from '../../../drafts/message-drafts';
import type { Editor } from '../editor';
import { entryOf } from '../graph/graph';
import { InputFields, inputsOf, useInputs } from './input-fields';

/** Resume, as the run was or with corrected inputs. */
export const ResumeButtons = observer(function ResumeButtons(props: {
  editor: Editor;
  id: string;
  run: RunState;
}): ReactElement {
  const { editor, id, run } = props;
  const [isOpen, setOpen] = useState(false);
  const [given, give, clear] = useInputs(editor, sessionKey(id, 'inputs'), run.inputs);
  const inputs = inputsOf(editor);
  const isFlawed = editor.findings.flaws.length > 0;

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    setOpen(false);
    // With null, a field that was cleared takes its default and not the value that it had.
    const entries = inputs.map(({ node }) => [node.id, entryOf(given, node.id) ?? null]);
    void editor.resume({ inputs: Object.fromEntries(entries) }).then((hasBegun) => hasBegun && clear());
  };

  const trigger = (
    <Button look="quiet" disabled={isFlawed}>
      {t('run.changeInputs')}
    </Button>
  );

  return (
    <>
      {inputs.length > 0 && (
        <Picker
          trigger={trigger}
          label={t('run.changeInputs')}
          align="end"
          isOpen={isOpen}
          onOpenChange={setOpen}
        >
          <form className="flow-run-form" onSubmit={submit}>
            <InputFields editor={editor} given={given} onChange={give} />
            <div className="flow-actions">
              <span className="spacer" />
              <Button type="submit" look="primary">
                {t('run.resumeWith')}
              </Button>
            </div>
          </form>
        </Picker>
      )}
      <Button
        icon={StepForward}
        title={t('run.resumeHint')}
        disabled={isFlawed}
        onClick={() => void editor.resume()}
      >
        {t('run.resume')}
      </Button>
    </>
  );
});
