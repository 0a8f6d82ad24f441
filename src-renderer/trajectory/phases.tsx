import './waterfall.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { StepRow, TimedCall } from '../../core/view-models/types';
import { t } from '../app/language';

const KINDS = ['wait', 'generation', 'approval', 'tool'] as const;

export interface Phase {
  kind: (typeof KINDS)[number];
  start: number;
  ms: number;
}

/** What a step, or one of its calls, has spent its time on so far. */
export function phasesOf(step: StepRow, call?: TimedCall): Phase[] {
  const phase = (kind: Phase['kind'], start?: number, ms?: number): Phase[] =>
    start === undefined || ms === undefined ? [] : [{ kind, start, ms: Math.max(0, ms) }];

  if (call)
    return [
      ...phase('approval', call.askedAt, call.waitMs),
      ...phase('tool', call.startedAt, call.durationMs),
    ];

  const { startedAt, firstTokenMs, durationMs, status } = step;

  // A reply in an older log has no time for its first token.
  if (firstTokenMs === undefined)
    return phase(status === 'ok' ? 'generation' : 'wait', startedAt, durationMs);
  return [
    ...phase('wait', startedAt, firstTokenMs),
    ...phase('generation', startedAt + firstTokenMs, durationMs && durationMs - firstTokenMs),
  ];
}

export const PhaseName = observer(function PhaseName({ kind }: Pick<Phase, 'kind'>): ReactElement {
  return (
    <span className="phase-name">
      <span className={`phase phase-${kind}`} />
      {t(`phase.${kind}`)}
    </span>
  );
});

export function Legend(): ReactElement {
  return (
    <p className="trajectory-legend">
      {KINDS.map((kind) => (
        <PhaseName key={kind} kind={kind} />
      ))}
    </p>
  );
}
