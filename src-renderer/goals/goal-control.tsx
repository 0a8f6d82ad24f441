import './goals.css';
import { Target, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { GoalReport, GoalRequest, Mode } from '../../core/view-models/types';
import { visibleLine } from '../../resources/translations/visible-text';
import { attempt, focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';
import { firstGoal, keepFirstGoal } from './goal-choice';
import { GoalDialog } from './goal-dialog';

/** The goal that the next message works towards. The component must be an `observer`. */
function useOpenGoal(sessionId: string | null): (GoalRequest & Partial<GoalReport>) | undefined {
  const goal = useView('goal', sessionId ?? '').state?.goal;
  if (sessionId === null) return firstGoal();
  return goal?.status === 'active' || goal?.status === 'paused' ? goal : undefined;
}

export const GoalButton = observer(function GoalButton(props: {
  sessionId: string | null;
  folder: string | null;
  mode: Mode;
}): ReactElement {
  const goal = useOpenGoal(props.sessionId);
  const [isOpen, setOpen] = useState(false);

  return (
    <>
      <IconButton
        icon={Target}
        className={goal && 'goal-button-on'}
        label={t(goal ? 'goal.edit' : 'goal.button')}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      />
      {isOpen && <GoalDialog {...props} goal={goal} onClose={() => setOpen(false)} />}
    </>
  );
});

/** Says, above the message, that a goal stands and how far it has got. */
export const GoalBar = observer(function GoalBar({
  sessionId: id,
}: {
  sessionId: string | null;
}): ReactElement | null {
  const goal = useOpenGoal(id);
  if (!goal) return null;

  const { command, criteria = '', rounds = [], lastRound = 0, status, isBegun } = goal;
  const clear = (): void => {
    if (id) attempt(engine.call('goal.clear', { id }));
    else keepFirstGoal(undefined);
    focusComposer();
  };

  let progress = t('goal.nextMessage');
  if (isBegun) progress = t('goal.roundOf', { round: rounds.length + 1, last: lastRound });
  if (status === 'paused') progress = t('status.paused');

  return (
    <section className="goal-bar" aria-label={t('goal.title')}>
      <Target />
      <span className="muted">{t('goal.title')}</span>
      <span className={command ? 'truncate mono' : 'truncate'} title={command ?? criteria}>
        {visibleLine(command ?? criteria.replace(/\s+/g, ' '))}
      </span>
      <output className="muted">{progress}</output>
      <IconButton icon={X} label={t('goal.clear')} onClick={clear} />
    </section>
  );
});
