import { ClipboardList } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ApprovalRequest } from '../../core/view-models/types';
import { approvalTitle } from '../../resources/translations/approval-wording';
import { visibleText } from '../../resources/translations/visible-text';
import { say, t } from '../app/language';
import { Markdown } from '../chat/markdown';
import { SandboxStatus } from '../composer/sandbox-status';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { isKey } from '../controls/field';
import type { DraftKey } from '../drafts/draft-store';
import { useDraft } from '../drafts/use-draft';
import { ExpiryNote } from './expiry-note';
import { useAnswer } from './use-answer';

const MODES = ['normal', 'edits', 'auto'] as const;
type PlanMode = (typeof MODES)[number];

/** The plan with which plan mode ends, to accept or send back. It never takes the focus. */
export const PlanCard = observer(function PlanCard({
  request,
  draftKey,
}: {
  request: ApprovalRequest;
  draftKey: DraftKey;
}): ReactElement {
  const [mode, setMode] = useState<PlanMode>('normal');
  const [message, setMessage] = useDraft([...draftKey, 'message'], '');
  const { isArmed, problem, answer } = useAnswer(request);

  const sendBack = (): void => answer({ decision: 'deny', message: message.trim() || undefined });

  return (
    <section className="review review-plan" aria-label={t('approval.card')}>
      <header role="alert">
        <ClipboardList className="tone-busy" />
        <h2>{say(approvalTitle(request))}</h2>
        <ExpiryNote at={request.expiresAt} />
      </header>

      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- or a keyboard could not scroll it */}
      <div className="review-scroll" tabIndex={0}>
        <Markdown text={visibleText(request.detail.replaceAll('\r\n', '\n'))} />
      </div>
      {problem && <Callout tone="bad" text={say(problem.message)} />}

      <footer>
        <div className="review-send-back">
          <input
            className="input"
            aria-label={t('plan.message')}
            placeholder={t('plan.message')}
            value={message}
            onChange={(event) => setMessage(event.target.value)}
            onKeyDown={(event) => isKey(event, 'Enter') && sendBack()}
          />
          <Button disabled={!isArmed} onClick={sendBack}>
            {t('plan.sendBack')}
          </Button>
        </div>
        <div className="review-buttons">
          <label>
            {t('plan.mode')}
            <select
              className="input"
              title={t(`mode.${mode}.hint`)}
              value={mode}
              onChange={({ target }) => setMode(target.value as PlanMode)}
            >
              {MODES.map((option) => (
                <option key={option} value={option}>
                  {t(`mode.${option}`)}
                </option>
              ))}
            </select>
          </label>
          <Button look="primary" disabled={!isArmed} onClick={() => answer({ decision: 'allow', mode })}>
            {t('plan.accept')}
          </Button>
        </div>
      </footer>
      {mode === 'auto' && <SandboxStatus whenAvailable="sandboxStatus.available" />}
    </section>
  );
});
