import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { TimedCall } from '../../core/view-models/types';
import { visibleLine } from '../../resources/translations/visible-text';
import { formatDuration, say, t } from '../app/language';
import { CodeBlock } from '../code/code-block';

type Milestone = NonNullable<TimedCall['milestones']>[number];

function wordsOf({ phrase, message = '' }: Pick<Milestone, 'phrase' | 'message'>): string {
  return visibleLine(phrase ? say(phrase) : message);
}

function timeOf({ time }: Milestone, { startedAt = time }: TimedCall): string {
  return formatDuration(time - startedAt);
}

/** Under a call's row: its latest milestones and, while it runs, what it has said since. */
export const LatestProgress = observer(function LatestProgress(props: {
  call: TimedCall;
}): ReactElement | null {
  const { call } = props;
  const { milestones = [], progress, status } = call;
  const current = status === 'running' && progress && !progress.isMilestone ? wordsOf(progress) : '';
  if (milestones.length === 0 && !current) return null;

  return (
    <ol className="timeline-progress" aria-label={t('trajectory.progress')}>
      {milestones.map((milestone) => (
        <li key={milestone.id} title={wordsOf(milestone)}>
          <span className="truncate">{wordsOf(milestone)}</span>
          <span className="timeline-time">{timeOf(milestone, call)}</span>
        </li>
      ))}
      {current && (
        <li>
          <span className="truncate">{current}</span>
        </li>
      )}
    </ol>
  );
});

/** In a call's detail: all of its milestones. */
export const ProgressHistory = observer(function ProgressHistory(props: {
  call: TimedCall;
  milestones: Milestone[] | undefined;
}): ReactElement | null {
  const { call, milestones } = props;
  if (!milestones) return null;

  const lines = milestones.map((each) => `${timeOf(each, call).padStart(7)}  ${wordsOf(each)}`);
  return <CodeBlock isBounded title={t('trajectory.progress')} code={lines.join('\n')} />;
});
