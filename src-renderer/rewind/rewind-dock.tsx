import './rewind.css';
import { reaction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, type ReactElement } from 'react';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { ask, asking, partlyRewound, resent, undo } from './going-back';
import { RewindDialog } from './rewind-dialog';

/** A session's open preview, and the way back from a rewind for as long as there is one. */
export const RewindDock = observer(function RewindDock({
  id,
  onSent,
}: {
  id: string;
  onSent: () => void;
}): ReactElement {
  const latest = useView('undoable', id).state?.latest;
  const action = useAction();
  const wish = asking.get();
  const isPartial = partlyRewound.has(id);
  const done = latest?.hasConversation ? 'rewind.done' : 'rewind.doneFiles';

  useEffect(() => reaction(() => resent.get(), onSent), [onSent]);
  // A preview goes with its own session. That of the session which is being opened stays.
  useEffect(
    () => () => {
      if (asking.get()?.id === id) ask(null);
    },
    [id],
  );

  return (
    <>
      {latest && (
        <Callout
          tone={isPartial ? 'warn' : 'info'}
          text={t(isPartial ? 'rewind.partly' : done, { turn: latest.toTurn })}
        >
          {isPartial && (
            <Button
              onClick={() =>
                ask({
                  purpose: 'rest',
                  id,
                  title: '',
                  turn: latest.toTurn,
                  message: { text: '', images: [] },
                })
              }
            >
              {t('rewind.retry')}
            </Button>
          )}
          <Button disabled={action.isBusy} onClick={() => action.run(() => undo(id))}>
            {t('rewind.undo')}
          </Button>
        </Callout>
      )}
      {latest && action.problem && <ProblemCard problem={action.problem} />}
      {wish?.id === id && <RewindDialog wish={wish} known={wish.plan} />}
    </>
  );
});
