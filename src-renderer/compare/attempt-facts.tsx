import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { Attempt } from '../../core/view-models/types';
import { spendText } from '../../resources/translations/cost-text';
import { formatDuration, t } from '../app/language';
import { StatusIcon, type Status } from '../controls/status-icon';

const TICK_MS = 500;

const ICONS: Record<Attempt['status'], Status> = {
  waiting: 'queued',
  running: 'running',
  asking: 'waiting',
  checking: 'running',
  answered: 'ok',
  stopped: 'stopped',
  limit: 'paused',
  interrupted: 'paused',
  failed: 'failed',
};

/** An attempt with its place among the others, which is all that tells two tries of one model apart. */
export interface Numbered {
  attempt: Attempt;
  number: number;
}

export function labelOf({ attempt, number }: Numbered): string {
  return t('board.attempt', { number, model: attempt.model });
}

export const AttemptName = observer(function AttemptName({ attempt, number }: Numbered): ReactElement {
  return (
    <span className="attempt-name" title={`${attempt.model} · ${attempt.provider}`}>
      <span className="attempt-number" data-number={number} />
      <span className="truncate">{attempt.model}</span>
    </span>
  );
});

export const AttemptIcon = observer(function AttemptIcon({ attempt }: { attempt: Attempt }): ReactElement {
  return <StatusIcon status={ICONS[attempt.status]} label={t(`board.status.${attempt.status}`)} />;
});

export const AttemptTime = observer(function AttemptTime({ attempt }: { attempt: Attempt }): ReactElement {
  const { durationMs, runningSince } = attempt;
  const [now, setNow] = useState(Date.now);

  useEffect(() => {
    if (runningSince === null) return undefined;
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, [runningSince]);

  const ms = durationMs + Math.max(0, now - (runningSince ?? now));
  const isCounting = runningSince !== null && ms < 59_000;
  return <>{isCounting ? t('time.seconds', { count: Math.floor(ms / 1000) }) : formatDuration(ms)}</>;
});

/** Before its first reply an attempt has no cost to show, and no price is never shown as zero. */
export function costOf({ spend }: Attempt): string {
  return spend.requests === 0 ? '' : (spendText(spend) ?? t('cost.none'));
}
