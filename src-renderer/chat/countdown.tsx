import { RotateCw } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { SessionFrame } from '../../core/view-models/types';
import { say, t } from '../app/language';

const TICK_MS = 250;

/** A turn that waits to try again: for how long, and why. */
export const Countdown = observer(function Countdown({
  wait,
}: {
  wait: NonNullable<SessionFrame['wait']>;
}): ReactElement {
  const [now, setNow] = useState(Date.now);

  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);

  const seconds = Math.max(0, Math.ceil((wait.until - now) / 1000));
  return (
    <div className="countdown" role="timer">
      <p>
        <RotateCw className="tone-warn" />
        {t('wait.in', { what: say(wait.message), seconds })}
      </p>
      <p className="muted">
        {[wait.problem && say(wait.problem.message), t('wait.hint')].filter(Boolean).join(' ')}
      </p>
    </div>
  );
});
