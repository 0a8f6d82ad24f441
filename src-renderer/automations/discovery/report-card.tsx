import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { DiscoveryConflict, DiscoveryReport } from '../../../core/view-models/types';
import { openSession, showToast } from '../../app/actions';
import { engine } from '../../app/connection';
import { formatCost, formatMoment, say, t } from '../../app/language';
import { useAction } from '../../app/use-action';
import { Markdown } from '../../chat/markdown';
import { Button } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { describeKept } from '../../worktrees/describe-kept';
import { ReportFile } from './report-file';

/** More diffs than this start folded. */
const OPEN_FILES = 3;

export const ReportCard = observer(function ReportCard({
  report,
}: {
  report: DiscoveryReport;
}): ReactElement {
  const { id, status, title, problem, session, cost, isUnpriced, startedAt } = report;
  const [conflicts, setConflicts] = useState<DiscoveryConflict[]>([]);
  const [isConfirming, setConfirming] = useState(false);
  const action = useAction();

  const name = title || t(`discovery.status.${status}`);
  const keptText = report.kept && describeKept(report.kept);
  const price = formatCost(isUnpriced && cost === 0 ? undefined : cost);

  const carry = (command: 'discovery.apply' | 'discovery.undo'): void =>
    action.run(async () => {
      const found = (await engine.call(command, { id })).conflicts;
      setConflicts(found);
      if (found.length === 0 && command === 'discovery.apply') showToast({ text: t('discovery.applied') });
    });

  const discard = (): void =>
    action.run(async () => {
      await engine.call('discovery.discard', { id });
      setConflicts([]);
    });

  return (
    <article className="automation-card discovery-report" aria-label={name}>
      <div className="automation-head">
        <h3>{name}</h3>
        {title && <span className={`badge discovery-${status}`}>{t(`discovery.status.${status}`)}</span>}
      </div>

      {problem && <Callout tone={status === 'failed' ? 'bad' : 'info'} text={say(problem)} />}
      {status === 'ready' ? (
        <Findings report={report} />
      ) : (
        (title || report.denied.length > 0) && <FoldedFindings report={report} />
      )}

      {keptText && <Callout tone="info" text={keptText} />}
      {conflicts.length > 0 && (
        <div className="discovery-conflicts" role="alert">
          <Callout tone="warn" text={t('discovery.conflict', { count: conflicts.length })} />
          <ul>
            {conflicts.map(({ path, clash }) => (
              <li key={path}>
                <span className="mono">{path}</span>{' '}
                <span className="muted">{t(`discovery.clash.${clash}`)}</span>
              </li>
            ))}
          </ul>
        </div>
      )}
      {action.problem && <Callout tone="bad" text={say(action.problem.message)} />}
      {isConfirming && status === 'ready' && (
        <Callout tone="warn" text={t('discovery.confirmDiscard')}>
          <Button onClick={() => setConfirming(false)}>{t('action.cancel')}</Button>
          <Button disabled={action.isBusy} onClick={discard}>
            {t('discovery.moveToTrash')}
          </Button>
        </Callout>
      )}

      <div className="automation-foot">
        <p className="discovery-facts">{`${formatMoment(startedAt)} · ${price}`}</p>
        {session && (
          <Button look="quiet" onClick={() => openSession(session)}>
            {t('discovery.openSession')}
          </Button>
        )}
        <div className="automation-buttons">
          {status === 'ready' && (
            <Button onClick={() => setConfirming(true)}>{t('discovery.discard')}</Button>
          )}
          {(status === 'ready' || status === 'applied') && (
            <Button
              look={status === 'ready' ? 'primary' : 'plain'}
              disabled={action.isBusy}
              onClick={() => carry(status === 'ready' ? 'discovery.apply' : 'discovery.undo')}
            >
              {t(status === 'ready' ? 'discovery.apply' : 'action.undo')}
            </Button>
          )}
        </div>
      </div>
    </article>
  );
});

const FoldedFindings = observer(function FoldedFindings({
  report,
}: {
  report: DiscoveryReport;
}): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{t('discovery.details')}</summary>
      {isOpen && <Findings report={report} />}
    </details>
  );
});

const Findings = observer(function Findings({ report }: { report: DiscoveryReport }): ReactElement {
  const { id, status, files, denied } = report;
  const parts = (['why', 'what', 'checks'] as const).filter((part) => report[part]);

  return (
    <>
      <dl className="discovery-findings">
        {parts.map((part) => (
          <div key={part}>
            <dt>{t(`discovery.part.${part}`)}</dt>
            <dd>
              <Markdown text={report[part]} />
            </dd>
          </div>
        ))}
        {denied.length > 0 && (
          <div>
            <dt>{t('discovery.part.denied')}</dt>
            <dd>
              {denied.map(({ subject, reason }, index) => (
                <p key={index}>
                  <span className="mono">{subject}</span>{' '}
                  <span className="muted">{reason && say(reason)}</span>
                </p>
              ))}
            </dd>
          </div>
        )}
      </dl>
      {status !== 'discarded' &&
        files.map((file) => (
          <ReportFile key={file.path} id={id} file={file} startsOpen={files.length <= OPEN_FILES} />
        ))}
    </>
  );
});
