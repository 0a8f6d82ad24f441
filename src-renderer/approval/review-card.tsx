import { Bot, ChevronDown, ChevronRight, Hand } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { type ReactElement } from 'react';
import type { ApprovalRequest } from '../../core/view-models/types';
import { approvalTitle } from '../../resources/translations/approval-wording';
import { visibleText } from '../../resources/translations/visible-text';
import { say, t } from '../app/language';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { isKey } from '../controls/field';
import { dropDrafts, type DraftKey } from '../drafts/draft-store';
import { useDraft } from '../drafts/use-draft';
import { ExpiryNote } from './expiry-note';
import { RequestBody } from './request-body';
import { RuleEditor } from './rule-editor';
import { useAnswer } from './use-answer';

/** The whole of a request, and every way to answer it. It never takes the focus. */
export const ReviewCard = observer(function ReviewCard(props: {
  request: ApprovalRequest;
  draftKey: DraftKey;
  folder: string | null;
}): ReactElement {
  const { request, draftKey, folder } = props;
  const rulesKey = [...draftKey, 'always'];
  const [isRuleShown, setRuleShown] = useDraft([...rulesKey, 'shown'], false);
  const [message, setMessage] = useDraft([...draftKey, 'message'], '');
  const { isArmed, problem, clear, answer } = useAnswer(request);

  // Closing the editor cancels its edits, and is the way back to the suggested rules.
  const toggleRules = (): void => (isRuleShown ? void dropDrafts(rulesKey) : setRuleShown(true));
  const deny = (): void => answer({ decision: 'deny', message: message.trim() || undefined });
  const scopes = request.hasFolder ? (['session', 'project'] as const) : (['session'] as const);
  const rememberButtons = (rules: string[] | null): ReactElement[] =>
    scopes.map((scope) => (
      <Button
        key={scope}
        disabled={!rules || !isArmed}
        onClick={() => rules && answer({ decision: 'allow', remember: { scope, rules } })}
      >
        {t(`approval.${scope}`)}
      </Button>
    ));

  return (
    <section className="review" aria-label={t('approval.card')}>
      <header role="alert">
        <Hand className="tone-warn" />
        <h2>{visibleText(say(approvalTitle(request)))}</h2>
        <span className="muted">
          {[request.reason, request.undo]
            .map((line) => line && visibleText(say(line)))
            .join(' ')
            .trim()}
        </span>
        {request.subagent && (
          <p className="review-asker">
            <Bot />
            {t(request.isAttempt ? 'board.asks' : 'subagent.asks', { title: visibleText(request.subagent) })}
          </p>
        )}
        <ExpiryNote at={request.expiresAt} />
      </header>

      <div className="review-scroll">
        <RequestBody request={request} />
        {isRuleShown && (
          <div className="review-rule">
            <RuleEditor
              draftKey={rulesKey}
              initial={request.rules}
              folder={folder}
              onEdit={clear}
              buttons={rememberButtons}
            />
          </div>
        )}
      </div>
      {problem && <Callout tone="bad" text={visibleText(say(problem.message))} />}

      <footer>
        <input
          className="input"
          aria-label={t('approval.message')}
          placeholder={t('approval.message')}
          value={message}
          onChange={(event) => setMessage(event.target.value)}
          onKeyDown={(event) => isKey(event, 'Enter') && deny()}
        />
        <div className="review-buttons">
          <Button disabled={!isArmed} onClick={deny}>
            {t('approval.deny')}
          </Button>
          {request.rules.length > 0 && (
            <Button aria-expanded={isRuleShown} onClick={toggleRules}>
              {t('approval.always')}
              {isRuleShown ? <ChevronDown /> : <ChevronRight />}
            </Button>
          )}
          <Button look="primary" disabled={!isArmed} onClick={() => answer({ decision: 'allow' })}>
            {t('approval.once')}
          </Button>
        </div>
      </footer>

      {request.folderMode && !isRuleShown && (
        <div className="review-offer">
          <Button disabled={!isArmed} onClick={() => answer({ decision: 'work-in-folder' })}>
            {t('folderMode.offer')}
          </Button>
          <p className="muted">
            {t(`folderMode.${request.folderMode}`)} {t('folderMode.takeBack')}
          </p>
        </div>
      )}
    </section>
  );
});
