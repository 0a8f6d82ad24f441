import { X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, type ReactElement } from 'react';
import { visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button, IconButton } from '../controls/button';
import { reviewOf, updateReview, type Review } from './review-state';

/** The latest revert with its Undo, until it is dismissed. */
export const RevertNotice = observer(function RevertNotice({ id }: { id: string }): ReactElement | null {
  const { reverted } = reviewOf(id);
  return reverted && <Notice key={reverted.from} id={id} reverted={reverted} />;
});

const Notice = observer(function Notice(props: {
  id: string;
  reverted: NonNullable<Review['reverted']>;
}): ReactElement {
  const { id } = props;
  const { name, ...revert } = props.reverted;
  const action = useAction();
  const undo = useRef<HTMLButtonElement>(null);
  const dismiss = (): void => updateReview(id, { reverted: null });

  // The button that reverted has gone with its lines, and would take the focus with it.
  useEffect(() => {
    if (document.activeElement?.matches('body, .file-review *')) undo.current?.focus();
  }, []);

  return (
    <div className="changes-foot revert-notice">
      <output className={action.problem && 'tone-bad'}>
        {action.problem ? say(action.problem.message) : t('changes.reverted', { name: visibleText(name) })}
      </output>
      <Button
        ref={undo}
        disabled={action.isBusy}
        onClick={() => action.run(() => engine.call('changes.undoRevert', { id, ...revert }).then(dismiss))}
      >
        {t('action.undo')}
      </Button>
      <IconButton icon={X} label={t('changes.dismiss')} onClick={dismiss} />
    </div>
  );
});
