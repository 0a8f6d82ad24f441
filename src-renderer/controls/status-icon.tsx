import {
  Ban,
  Check,
  CircleAlert,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleStop,
  Hand,
  LoaderCircle,
  TimerOff,
  X,
  type LucideIcon,
} from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { CallStatus, SessionStatus } from '../../core/view-models/types';
import { t } from '../app/language';

export type Status = CallStatus | Exclude<SessionStatus, 'idle'>;

const LOOKS: Record<Status, [LucideIcon, string]> = {
  queued: [CircleDashed, 'muted'],
  running: [LoaderCircle, 'tone-busy'],
  waiting: [Hand, 'tone-warn'],
  ok: [Check, 'tone-good'],
  error: [X, 'tone-bad'],
  failed: [CircleAlert, 'tone-bad'],
  denied: [Ban, 'tone-warn'],
  'pipe-failed': [X, 'tone-bad'],
  'timed-out': [TimerOff, 'tone-warn'],
  stopped: [CircleStop, 'muted'],
  paused: [CirclePause, 'muted'],
  'not-started': [CircleDashed, 'muted'],
  unknown: [CircleHelp, 'tone-warn'],
};

export function toneOf(status: Status): string {
  return LOOKS[status][1];
}

/** State is never shown by colour alone: each has its own shape and name. */
export const StatusIcon = observer(function StatusIcon(props: {
  status: Status;
  label?: string;
}): ReactElement {
  const { status, label = t(`status.${status}`) } = props;
  const [Icon, tone] = LOOKS[status];

  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- an inline SVG takes its colour from the text
    <Icon className={status === 'running' ? `${tone} spin` : tone} role="img" aria-label={label}>
      <title>{label}</title>
    </Icon>
  );
});
