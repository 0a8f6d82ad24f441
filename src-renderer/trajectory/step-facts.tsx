import { observer } from 'mobx-react-lite';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import type { CallDetail, StepRow, TimedCall } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { formatCost, formatDuration, formatNumber, say, t } from '../app/language';
import { useView } from '../app/use-view';
import { PhaseName, phasesOf } from './phases';

function Fact({ name, children }: { name: ReactNode; children: ReactNode }): ReactElement {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

const Timings = observer(function Timings({ step, call }: { step: StepRow; call?: TimedCall }): ReactElement {
  return (
    <>
      {phasesOf(step, call).map(({ kind, ms }) => (
        <Fact key={kind} name={<PhaseName kind={kind} />}>
          {formatDuration(ms)}
        </Fact>
      ))}
    </>
  );
});

export const StepFacts = observer(function StepFacts({ step }: { step: StepRow }): ReactElement {
  const { provider, model, effort, usage, cost } = step;
  const who = [model, provider, effort && t('effort.label', { name: t(`effort.${effort}`) })];
  const promptTokens = usage ? usage.input + usage.cacheRead + usage.cacheWrite : 0;

  return (
    <dl className="step-facts">
      <Fact name={t('cost.model')}>{who.filter(Boolean).join(' · ')}</Fact>
      <Timings step={step} />
      {usage && (
        <>
          <Fact name={t('trajectory.tokenCounts')}>
            {(['input', 'cacheRead', 'cacheWrite', 'output'] as const).map((kind, index) => (
              <Fragment key={kind}>
                {index > 0 && ' · '}
                <span className="step-count">{`${t(`cost.${kind}`)} ${formatNumber(usage[kind])}`}</span>
              </Fragment>
            ))}
            {usage.isEstimate && <p className="muted">{t('cost.estimated')}</p>}
          </Fact>
          {promptTokens > 0 && !usage.isEstimate && (
            <Fact name={t('trajectory.cacheHits')}>
              {Math.floor((usage.cacheRead / promptTokens) * 100)}%
            </Fact>
          )}
          <Fact name={t('cost.title')}>{formatCost(cost)}</Fact>
        </>
      )}
    </dl>
  );
});

/** Why a call was made, and why it was let through. */
export const CallFacts = observer(function CallFacts(props: {
  sessionId: string;
  step: StepRow;
  call: TimedCall;
  detail: CallDetail | undefined;
}): ReactElement {
  const { sessionId, step, call, detail } = props;
  const prompt = useView('prompt', `${sessionId}/${step.step}`);
  const asked = prompt.failure ? say(prompt.failure.message) : prompt.state?.text;
  const [verdict, ...reasons] = approvalOf(call, detail);

  return (
    <dl className="step-facts">
      {asked && (
        <Fact name={t('trajectory.prompt')}>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it can scroll */}
          <p className="step-prompt" tabIndex={0}>
            {asked}
          </p>
        </Fact>
      )}
      {verdict && (
        <Fact name={t('trajectory.approval')}>
          {visibleText(verdict)}
          {reasons.map((reason) => (
            <p key={reason} className="muted">
              {visibleText(reason)}
            </p>
          ))}
        </Fact>
      )}
      <Timings step={step} call={call} />
    </dl>
  );
});

/** Who decided, and then why. */
function approvalOf({ status, reason }: TimedCall, { asked, permit }: Partial<CallDetail> = {}): string[] {
  const saved = (key: 'permit.session' | 'permit.folder', rules: string[] = []): string[] =>
    rules.length > 0 ? [t(key, { rules: rules.join(', ') })] : [];
  const whyAsked = asked ? [t('permit.asked', { reason: say(asked.reason) })] : [];

  // A call that waited may have been let through by a change of mode, or by a new rule.
  if (asked?.isAllowed && (permit?.by ?? 'user') === 'user')
    return [
      t('permit.user'),
      ...whyAsked,
      ...saved('permit.session', asked.grants),
      ...saved('permit.folder', asked.folderGrants),
    ];
  if (permit) return [t(`permit.${permit.by}`, { mode: t(`mode.${permit.mode}`) }), say(permit.reason)];
  if (reason) return [say(reason), ...whyAsked];
  return asked ? [t(`status.${status}`), ...whyAsked] : [];
}
