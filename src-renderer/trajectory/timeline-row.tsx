import { observer } from 'mobx-react-lite';
import { useEffect, useRef, type ReactElement } from 'react';
import type { StepRow, TimedCall } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { controlInUse } from '../app/attention';
import { updateUi } from '../app/client-state';
import { formatDuration, t } from '../app/language';
import { StatusIcon } from '../controls/status-icon';
import { phasesOf } from './phases';

/** A step, or one of its calls, in the session or in one of its subagents. */
export interface Selection {
  sessionId: string;
  page: number;
  step: number;
  call?: string;
}

export interface Selecting {
  selection: Selection | null;
  onSelect: (selection: Selection | null) => void;
  /** The calls that lead to the one that is being revealed, which is the last. */
  route: Selection[];
}

export interface Entry {
  sessionId: string;
  page: number;
  step: StepRow;
  call?: TimedCall;
}

/** The stretch of time that a row's track stands for. */
export interface Span {
  start: number;
  length: number;
}

export function isAt(place: Selection | null | undefined, { sessionId, step, call }: Entry): boolean {
  return place?.sessionId === sessionId && place.step === step.step && place.call === call?.id;
}

export function spanOf(entries: Entry[]): Span {
  const phases = entries.flatMap(({ step, call }) => phasesOf(step, call));
  const start = Math.min(...phases.map((phase) => phase.start));
  return { start, length: Math.max(1, ...phases.map((phase) => phase.start + phase.ms - start)) };
}

export const TimelineRow = observer(function TimelineRow(
  props: Selecting & { entry: Entry; span: Span },
): ReactElement {
  const { entry, span, selection, onSelect, route } = props;
  const { sessionId, page, step, call } = entry;
  const { status, durationMs } = call ?? step;
  const button = useRef<HTMLButtonElement>(null);

  const isSelected = isAt(selection, entry);
  const isRevealed = isAt(route.at(-1), entry);
  const phases = phasesOf(step, call);
  const share = (ms: number): string => `${(ms / span.length) * 100}%`;

  // The detail opens under the list, and may cover the row.
  useEffect(() => {
    if (isSelected) button.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);

  useEffect(() => {
    if (!isRevealed) return;

    if (!controlInUse()) button.current?.focus({ preventScroll: true });
    button.current?.scrollIntoView({ block: 'center' });
    updateUi({ revealed: null });
  }, [isRevealed]);

  return (
    <button
      ref={button}
      type="button"
      className={`timeline-row ${call ? 'timeline-call' : 'timeline-step'}`}
      aria-pressed={isSelected}
      onClick={() => onSelect(isSelected ? null : { sessionId, page, step: step.step, call: call?.id })}
    >
      <StatusIcon status={status} />
      <span className="truncate">
        {call ? <code>{call.card.tool}</code> : t('trajectory.step', { number: step.step })}{' '}
        <span className="muted">{call ? visibleText(call.card.subject) : step.model}</span>
      </span>
      <span className="timeline-time">{durationMs === undefined ? '' : formatDuration(durationMs)}</span>
      <span
        className="timeline-track"
        aria-hidden
        title={phases.map(({ kind, ms }) => `${t(`phase.${kind}`)} ${formatDuration(ms)}`).join('\n')}
      >
        {phases.map(({ kind, start, ms }) => (
          <span
            key={kind}
            className={`phase phase-${kind}`}
            style={{ left: `min(${share(start - span.start)}, 100% - 2px)`, width: share(ms) }}
          />
        ))}
      </span>
    </button>
  );
});
