import { Ban, Check, Hand, type LucideIcon } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ApprovalRequest, ShownCall } from '../../core/view-models/types';
import { phrase, type Phrase } from '../../resources/translations';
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

/** All that is asked for. */
export const RequestBody = observer(function RequestBody({
  request,
}: {
  request: ApprovalRequest;
}): ReactElement {
  const { card, diff, edits, parts } = request;
  const detail = visibleText(request.detail);
  const whole = <CodeBlock isBounded code={detail} language={card.view === 'terminal' ? 'bash' : ''} />;
  const summary = <Summary lines={request.summary} isWarning={!isToldBySummary(request)} />;

  if (edits) {
    return (
      <div className="review-body">
        {summary}
        {edits.map((edit, index) => (
          <Edit key={index} edit={edit} hasOwnReason={edit.reason.key !== phrase('reason.write').key} />
        ))}
      </div>
    );
  }

  if (diff) return <Edit edit={request} />;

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
      {card.purpose && (
        <p className="review-purpose">{t('approval.purpose', { text: visibleLine(card.purpose) })}</p>
      )}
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

/** A diff can be long, so what is said of it comes first. */
const Edit = observer(function Edit(props: { edit: ShownCall; hasOwnReason?: boolean }): ReactElement {
  const { card, detail, diff, reason, summary } = props.edit;
  const isNew = card.label.key === phrase('tool.create').key;
  const lines = props.hasOwnReason ? [reason, ...summary] : summary;
  const isPlainMove = card.label.key === phrase('tool.move_files').key && !props.hasOwnReason;
  if (isToldBySummary(props.edit)) return <Summary lines={lines} isWarning={!isPlainMove} />;

  return (
    <div className="review-body">
      <p className="review-path">
        <span className="muted">{t(isNew ? 'edits.create' : 'edits.change')}</span>
        <code>{visibleLine(card.view === 'diff' ? card.subject : detail)}</code>
        {diff && <ChangeSize added={diff.added} removed={diff.removed} />}
      </p>
      <Summary lines={lines} isWarning />
      {diff && <DiffView path={card.subject} diff={diff} />}
    </div>
  );
});

const Summary = observer(function Summary(props: {
  lines: Phrase[];
  isWarning: boolean;
}): ReactElement | null {
  if (props.lines.length === 0) return null;

  return (
    <ul
      className={`review-summary ${props.isWarning ? 'is-warning' : ''}`}
      aria-label={t('approval.summary')}
    >
      {props.lines.map((line, index) => (
        <li key={index}>{visibleLine(say(line))}</li>
      ))}
    </ul>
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
