import { observer } from 'mobx-react-lite';
import type { ReactElement, SyntheticEvent } from 'react';
import { say, t } from '../../../app/language';
import { useAction } from '../../../app/use-action';
import { Button } from '../../../controls/button';
import { Callout } from '../../../controls/callout';
import { Modal } from '../../../controls/modal';

interface Props {
  name: string;
  schedules: { id: string; name: string }[];
  onDelete: () => Promise<void>;
  onClose: () => void;
}

/** Asks before a workflow is deleted with the schedules that run it. */
export const DeleteDialog = observer(function DeleteDialog(props: Props): ReactElement {
  const { name, schedules, onDelete, onClose } = props;
  const { run, problem, isBusy } = useAction();
  const count = schedules.length;

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    run(() => onDelete().then(onClose));
  };

  return (
    <Modal title={t('library.deleteTitle', { name })} className="flow-name-dialog" onClose={onClose}>
      <form onSubmit={submit}>
        <p>{t('library.scheduled', { count })}</p>
        <ul className="flow-schedules">
          {schedules.map((schedule) => (
            <li key={schedule.id}>{schedule.name}</li>
          ))}
        </ul>
        {problem && <Callout tone="bad" text={say(problem.message)} />}
        <div className="flow-actions">
          <span className="spacer" />
          <Button onClick={onClose}>{t('action.cancel')}</Button>
          <Button type="submit" look="primary" disabled={isBusy}>
            {t('library.deleteAll', { count })}
          </Button>
        </div>
      </form>
    </Modal>
  );
});
