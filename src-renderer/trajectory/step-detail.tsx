import { X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { CallRow, StepRow } from '../../core/view-models/types';
import { formatCost, formatDuration, formatNumber, say, t } from '../app/language';
import { useView } from '../app/use-view';
import { CodeBlock } from '../code/code-block';
import { IconButton } from '../controls/button';
import { Placeholder } from '../controls/placeholder';
import { toneOf } from '../controls/status-icon';

/** A step, or one of its calls, in the session or in one of its subagents. */
export interface Selection {
  sessionId: string;
  step: StepRow;
  call?: CallRow;
}

interface Props {
  selection: Selection;
  onClose: () => void;
}

export const StepDetail = observer(function StepDetail({ selection, onClose }: Props): ReactElement {
  const { sessionId, step, call } = selection;
  const { status, durationMs } = call ?? step;
  const view = useView('step', `${sessionId}/${step.step}`);
  const detail = view.state;

  const texts = (): { input?: string; output?: string } => {
    if (!detail || call) return detail?.calls[call?.id ?? ''] ?? {};

    const calls = step.calls.map(({ id, card }) => `${card.tool} ${detail.calls[id]?.input ?? ''}`);
    const parts = [detail.reasoning, detail.text, ...calls, detail.problem && say(detail.problem.message)];
    return { input: detail.input.join('\n\n'), output: parts.filter(Boolean).join('\n\n') };
  };
  const { input, output } = texts();

  return (
    <section className="step-detail" aria-label={t('trajectory.detail')}>
      <header>
        <h3 className="truncate">{call ? call.card.tool : t('trajectory.step', { number: step.step })}</h3>
        <span className={toneOf(status)}>{t(`status.${status}`)}</span>
        <span className="muted spacer">{durationMs !== undefined && formatDuration(durationMs)}</span>
        <IconButton icon={X} label={t('action.close')} onClick={onClose} />
      </header>

      <div className="step-detail-body">
        {(call ? [] : factsOf(step)).map((fact) => (
          <p key={fact} className="muted">
            {fact}
          </p>
        ))}
        {call?.reason && <p className="muted">{say(call.reason)}</p>}
        {!detail && <Placeholder view={view} />}
        {input && (
          <CodeBlock
            isBounded
            title={t(call ? 'trajectory.input' : 'trajectory.newInput')}
            code={input}
            language={call ? 'json' : ''}
          />
        )}
        {detail && (
          <CodeBlock isBounded title={t('trajectory.output')} code={output || t('trajectory.noOutput')} />
        )}
      </div>
    </section>
  );
});

function factsOf({ provider, model, effort, usage, cost }: StepRow): string[] {
  const who = [model, provider, effort && t('effort.label', { name: t(`effort.${effort}`) })]
    .filter(Boolean)
    .join(' · ');
  if (!usage) return [who];

  const counts = (['input', 'cacheRead', 'cacheWrite', 'output'] as const).map(
    (kind) => `${t(`cost.${kind}`)} ${formatNumber(usage[kind])}`,
  );
  return [
    who,
    counts.join(' · '),
    ...(usage.isEstimate ? [t('cost.estimated')] : []),
    `${t('cost.title')}: ${formatCost(cost)}`,
  ];
}
