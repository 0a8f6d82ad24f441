import './away-summary.css';
import { History, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { attempt, focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';

/** After less than this, the user still knows where they were. */
const AWAY_MS = 5 * 60_000;

/** Says where the work stands when the user comes back to a session, until it goes on or they close this. */
export const AwaySummary = observer(function AwaySummary(props: {
  id: string;
  turn: number;
  isWorking: boolean;
}): ReactElement | null {
  const { id, turn, isWorking } = props;
  const { state } = useView('away', id);
  const [arrival, setArrival] = useState(() => ({ turn, time: Date.now(), wasAway: false }));
  const [closedAt, setClosedAt] = useState<number>();
  const leftAt = useRef<number>(undefined);

  useEffect(() => {
    const leave = (): void => void (leftAt.current = Date.now());
    const arrive = (): void => {
      const time = Date.now();
      if (time - (leftAt.current ?? time) >= AWAY_MS) setArrival({ turn, time, wasAway: true });
      leftAt.current = undefined;
    };

    addEventListener('blur', leave);
    addEventListener('focus', arrive);
    return () => {
      removeEventListener('blur', leave);
      removeEventListener('focus', arrive);
    };
  }, [turn]);

  const isReturn = state !== undefined && (arrival.wasAway || arrival.time - state.updatedAt >= AWAY_MS);
  const isDue = isReturn && arrival.turn === turn && closedAt !== turn && !isWorking;

  useEffect(() => {
    if (isDue) attempt(engine.call('session.returned', { id }));
  }, [id, isDue]);

  if (!isDue || !state.text) return null;

  const close = (): void => {
    setClosedAt(turn);
    focusComposer();
  };
  return (
    <section className="away" aria-label={t('away.title')}>
      <History />
      <div>
        <h3>{t('away.title')}</h3>
        <p>{state.text}</p>
        {state.summary && (
          <details>
            <summary>{t('away.summary')}</summary>
            <p>{state.summary}</p>
          </details>
        )}
      </div>
      <IconButton icon={X} label={t('action.close')} onClick={close} />
    </section>
  );
});
