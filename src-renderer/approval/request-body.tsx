import { Ban, Check, Hand, type LucideIcon } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ApprovalRequest } from '../../core/view-models/types';
import { isToldBySummary } from '../../resources/translations/approval-wording';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { say, t } from '../app/language';
import { CodeBlock } from '../code/code-block';
import { ChangeSize, DiffView } from '../code/file-view';

type JudgedPart = ApprovalRequest['parts'][number];

const LOOKS: Record<JudgedPart['decision'], [LucideIcon, string]> = {
  allow: [Check, 'tone-good'],
  ask: [Hand, 'tone-warn'],
  deny: [Ban, 'tone-bad'],
};

/** All that is asked for. A diff can be long, so what is said of it comes first. */
export const RequestBody = observer(function RequestBody({
  request,
}: {
  request: ApprovalRequest;
}): ReactElement {
  const { card, diff, parts } = request;
  const detail = visibleText(request.detail);
  const whole = <CodeBlock isBounded code={detail} language={card.view === 'terminal' ? 'bash' : ''} />;

  const summary = request.summary.length > 0 && (
    <ul
      className={`review-summary ${isToldBySummary(request) ? '' : 'is-warning'}`}
      aria-label={t('approval.summary')}
    >
      {request.summary.map((line, index) => (
        <li key={index}>{visibleLine(say(line))}</li>
      ))}
    </ul>
  );

  if (diff) {
    return (
      <div className="review-body">
        <p className="review-path">
          <code>{detail}</code>
          <ChangeSize added={diff.added} removed={diff.removed} />
        </p>
        {summary}
        <DiffView path={card.subject} diff={diff} />
      </div>
    );
  }

  if (isToldBySummary(request)) {
    return (
      <div className="review-body">
        {summary}
        <details className="review-paths">
          <summary>{t('approval.paths')}</summary>
          {whole}
        </details>
      </div>
    );
  }

  return (
    <div className="review-body">
      {whole}
      {summary}
      {parts.length > 1 && (
        <ul className="review-parts" aria-label={t('approval.parts')}>
          {parts.map((part, index) => (
            <Part key={index} part={part} />
          ))}
        </ul>
      )}
    </div>
  );
});

const Part = observer(function Part({ part }: { part: JudgedPart }): ReactElement {
  const [Icon, tone] = LOOKS[part.decision];

  return (
    <li>
      <span className={tone}>
        <Icon />
        {t(`approval.part.${part.decision}`)}
      </span>
      <p>
        <code>{visibleText(part.text)}</code>
        <small className="muted">{visibleLine(say(part.reason))}</small>
      </p>
    </li>
  );
});
