import { observer } from 'mobx-react-lite';
import { useEffect, useRef, type ReactElement, type SyntheticEvent } from 'react';
import type { GoalRequest, Mode } from '../../core/view-models/types';
import { focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { Modal } from '../controls/modal';
import { sessionKey } from '../drafts/message-drafts';
import { useEdits } from '../drafts/use-draft';
import { goalChoiceOf, goalRequestOf, keepFirstGoal } from './goal-choice';
import { GoalFields } from './goal-fields';

interface Props {
  sessionId: string | null;
  folder: string | null;
  mode: Mode;
  /** The goal that it replaces. */
  goal: GoalRequest | undefined;
  onClose: () => void;
}

export const GoalDialog = observer(function GoalDialog(props: Props): ReactElement {
  const { sessionId: id, folder, mode, goal, onClose } = props;
  const [choice, change, clear] = useEdits(sessionKey(id, 'goalForm'), goalChoiceOf(goal ?? {}));
  const saving = useAction();

  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>('input, textarea')?.focus(), []);

  const close = (): void => {
    clear();
    onClose();
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    const request = goalRequestOf(choice) ?? {};

    saving.run(async () => {
      if (id) await engine.call('goal.set', { id, ...request });
      else keepFirstGoal(await engine.call('goal.validate', request));
      close();
      focusComposer();
    });
  };

  return (
    <Modal title={t(goal ? 'goal.edit' : 'goal.button')} className="goal-dialog" onClose={onClose}>
      <form ref={form} onSubmit={submit}>
        <p className="muted">{t('goal.intro')}</p>
        <GoalFields folder={folder} mode={mode} choice={choice} onChange={change} />
        {saving.problem && <Callout tone="bad" text={say(saving.problem.message)} />}
        <footer>
          <Button onClick={close}>{t('action.cancel')}</Button>
          <Button look="primary" type="submit" disabled={saving.isBusy}>
            {t('goal.save')}
          </Button>
        </footer>
      </form>
    </Modal>
  );
});
