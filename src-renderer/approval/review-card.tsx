import { ChevronDown, ChevronRight, Hand } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { Answer, ApprovalRequest } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { CodeBlock } from '../code/code-block';
import { ChangeSize, DiffView } from '../code/file-view';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { Field, isKey } from '../controls/field';

/** A click that was on its way when the card appeared must not land on Allow. */
const ARMING_MS = 400;

/** The whole of a request, and every way to answer it. It never takes the focus. */
export const ReviewCard = observer(function ReviewCard({
  request,
}: {
  request: ApprovalRequest;
}): ReactElement {
  const { card, diff } = request;
  const [isArmed, setArmed] = useState(false);
  const [isRuleShown, setRuleShown] = useState(false);
  const [rule, setRule] = useState(request.rule ?? '');
  const [message, setMessage] = useState('');
  const action = useAction();

  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);

  const answer = (given: Answer): void =>
    action.run(async () => {
      await engine.call('approval.answer', { id: request.id, answer: given });
      focusComposer();
    });
  const deny = (): void => answer({ decision: 'deny', message: message.trim() || undefined });
  const remember = (scope: 'session' | 'project'): void =>
    answer({ decision: 'allow', remember: { scope, rule } });

  const title = t(`approval.title.${card.view}`, { tool: card.tool });
  const detail = visibleText(request.detail);

  return (
    <section className="review" aria-label={t('approval.card')}>
      <header role="alert">
        <Hand className="tone-warn" />
        <h2>{title}</h2>
        <span className="muted">{visibleText(say(request.reason))}</span>
      </header>

      <div className="review-scroll">
        <div className="review-body">
          {diff ? (
            <>
              <p className="review-path">
                <code>{detail}</code>
                <ChangeSize added={diff.added} removed={diff.removed} />
              </p>
              <DiffView path={card.subject} diff={diff} />
            </>
          ) : (
            <CodeBlock isBounded code={detail} language={card.view === 'terminal' ? 'bash' : ''} />
          )}
        </div>

        {isRuleShown && (
          <div className="review-rule" ref={scrollIntoView}>
            <Field label={t('approval.rule')} hint={t('approval.ruleHint')}>
              <input
                className="input mono"
                spellCheck={false}
                value={rule}
                onChange={(event) => setRule(event.target.value)}
              />
            </Field>
            <div className="review-buttons">
              <Button onClick={() => remember('session')}>{t('approval.session')}</Button>
              {request.hasFolder && (
                <Button onClick={() => remember('project')}>{t('approval.project')}</Button>
              )}
            </div>
          </div>
        )}
      </div>
      {action.problem && <Callout tone="bad" text={say(action.problem.message)} />}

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
          <Button onClick={deny}>{t('approval.deny')}</Button>
          {request.rule && (
            <Button aria-expanded={isRuleShown} onClick={() => setRuleShown(!isRuleShown)}>
              {t('approval.always')}
              {isRuleShown ? <ChevronDown /> : <ChevronRight />}
            </Button>
          )}
          <Button look="primary" disabled={!isArmed} onClick={() => answer({ decision: 'allow' })}>
            {t('approval.once')}
          </Button>
        </div>
      </footer>
    </section>
  );
});

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
