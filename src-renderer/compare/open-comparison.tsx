import { Columns2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type CSSProperties, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import type { Comparison, SessionFrame } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { focusComposer, showToast } from '../app/actions';
import { engine } from '../app/connection';
import { formatMoment, formatNumber, say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button, onOwnClick } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { LEAVE_END } from '../controls/use-follow';
import { loadMessage, putInComposer } from '../rewind/going-back';
import { needsPrice, PriceForm } from '../settings/price-form';
import { AttemptChat } from './attempt-chat';
import { AttemptDetails, type Detail } from './attempt-details';
import { AttemptIcon, AttemptTime, costOf, labelOf, type Numbered } from './attempt-facts';
import { setCompareDraft } from './compare-draft';
import { listOf, Scoreboard } from './scoreboard';
import { SideBySide } from './side-by-side';
import { hasRoomForDetails, useRoom } from './use-room';

/** A column that is wider than this only makes its lines hard to follow. */
const WIDEST_COLUMN = 640;

interface Props {
  id: string;
  comparison: Comparison;
  session: SessionFrame;
}

/** A comparison that runs, or waits for the user's choice. */
export const OpenComparison = observer(function OpenComparison(props: Props): ReactElement {
  const { id, comparison, session } = props;
  const { status, attempts, check, progress, expiresAt } = comparison;
  const [ref, width] = useRoom(attempts.length * WIDEST_COLUMN);
  const action = useAction();
  const [conflict, setConflict] = useState<{ number: number; files: string[] }>();
  const [isAskingToDiscard, askToDiscard] = useState(false);

  const hasChanges = attempts.some(({ changes }) => changes?.total);
  const [firstDetail] = useState<Detail>(status === 'open' && hasChanges ? 'changes' : 'chat');
  const [chosenDetail, setDetail] = useState<Detail | null>();
  const usualDetail = hasRoomForDetails(width, attempts.length) ? firstDetail : null;
  const detail = chosenDetail === undefined ? usualDetail : chosenDetail;
  // One that has not been measured yet may have done anything.
  const hasWork = attempts.some(({ changes, canKeep }) =>
    changes
      ? changes.total + changes.notBrought.commits + changes.notBrought.names.length > 0
      : canKeep && comparison.hasFolder,
  );
  const isTask = comparison.hasFolder || hasChanges;
  const isLocked = action.isBusy || session.isReadOnly || session.isElsewhere;
  const unpriced = attempts.map(({ problem }) => problem?.message).find((message) => needsPrice(message));

  const keep = async ({ attempt, number }: Numbered): Promise<void> => {
    setConflict(undefined);
    askToDiscard(false);
    const result = await engine.call('compare.keep', { id, attempt: attempt.session });
    if (result.outcome === 'conflict') return setConflict({ number, files: result.files });

    if (result.merged.length > 0) showToast({ text: t('board.merged', { names: listOf(result.merged) }) });
    focusComposer();
  };

  const discard = async (): Promise<void> => {
    await engine.call('compare.discard', { id });
    focusComposer();
  };

  /** Hands the message back with its models and its check, for the files as they are now. */
  const startOver = async (): Promise<void> => {
    const message = await loadMessage(id, await engine.call('rewind.latest', { id }));
    const models = attempts.map(({ provider, model }) => ({ provider, model }));
    await discard();
    putInComposer(id, message);
    setCompareDraft(id, { models, check: check ?? '' });
  };

  const showChanges = (): void => {
    flushSync(() => setDetail('changes'));
    bringIntoView(ref.current?.querySelector('.attempt-columns, .attempt-tabs') ?? null);
  };
  const goOn = (): void => action.run(() => engine.call('session.continue', { id }));

  const keepButton = (each: Numbered): ReactElement => {
    const { canKeep, steps, status: outcome } = each.attempt;
    const words = t(isTask ? 'board.keep' : 'answers.goOn');
    return (
      <Button
        aria-label={`${words}: ${labelOf(each)}`}
        disabled={isLocked || !canKeep || (outcome === 'failed' && steps === 0)}
        onClick={() => action.run(() => keep(each))}
      >
        {words}
      </Button>
    );
  };

  const hint = (): string => {
    if (status === 'copying')
      return progress?.total
        ? t('board.copyingOf', { done: formatNumber(progress.done), total: formatNumber(progress.total) })
        : t('board.copying');
    if (!isTask) return status === 'open' ? t('board.chooseAnswer') : '';
    return t(status === 'open' ? 'board.untouched.open' : 'board.untouched');
  };

  return (
    <section
      ref={ref}
      className={isTask ? 'comparison comparison-task' : 'comparison'}
      aria-label={t('board.title')}
      style={{ '--width': `${width}px`, '--attempts': attempts.length } as CSSProperties}
    >
      <header>
        <Columns2 className="muted" />
        <h3>{t(isTask ? 'board.countAttempts' : 'board.countAnswers', { count: attempts.length })}</h3>
        {check && (
          <code className="truncate" title={`${t('board.check')}: ${visibleText(check)}`}>
            {visibleText(check)}
          </code>
        )}
        <output title={expiresAt ? t('board.expires', { when: formatMoment(expiresAt) }) : undefined}>
          {hint()}
        </output>
        {status === 'copying' && progress && (
          <progress max={progress.total || 1} value={progress.done} aria-label={t('board.copying')} />
        )}
        {/* A turn that ended badly has a button of its own. */}
        {comparison.canContinue && !session.ended?.problem && (
          <Button disabled={isLocked} onClick={goOn}>
            {t('board.continue')}
          </Button>
        )}
        {status === 'open' && (
          <Button
            look="quiet"
            disabled={isLocked}
            onClick={() => (hasWork ? askToDiscard(true) : action.run(discard))}
          >
            {t('board.discard')}
          </Button>
        )}
      </header>

      {action.problem && <ProblemCard problem={action.problem} />}
      {needsPrice(unpriced) && (
        <PriceForm message={unpriced} next={{ label: t('price.saveAndContinue'), run: goOn }} />
      )}
      {isAskingToDiscard && (
        <Callout tone="warn" text={t('board.discard.ask')}>
          <Button ref={takeFocus} onClick={() => askToDiscard(false)}>
            {t('action.cancel')}
          </Button>
          <Button disabled={isLocked} onClick={onOwnClick(() => action.run(discard))}>
            {t('board.discard.confirm')}
          </Button>
        </Callout>
      )}
      {conflict && (
        <div role="alert" ref={bringIntoView}>
          <Callout
            tone="warn"
            text={t('board.conflict', {
              number: conflict.number,
              count: conflict.files.length,
              names: listOf(conflict.files),
            })}
          >
            <Button onClick={showChanges}>{t('board.conflict.show')}</Button>
            <Button disabled={isLocked} onClick={onOwnClick(() => action.run(startOver))}>
              {t('board.conflict.again')}
            </Button>
          </Callout>
        </div>
      )}

      {isTask ? (
        <>
          <Scoreboard comparison={comparison} action={keepButton} />
          {status !== 'copying' && (
            <AttemptDetails
              id={id}
              comparison={comparison}
              width={width}
              detail={detail}
              onChoose={setDetail}
            />
          )}
        </>
      ) : (
        <SideBySide attempts={attempts} width={width}>
          {(each) => (
            <>
              <AttemptChat attempt={each.attempt} />
              {each.attempt.problem && (
                <p className={`attempt-problem ${each.attempt.status === 'failed' ? 'tone-bad' : 'muted'}`}>
                  {say(each.attempt.problem.message)}
                </p>
              )}
              <footer>
                <span className="score-fact muted">
                  <AttemptIcon attempt={each.attempt} />
                  <span>
                    <AttemptTime attempt={each.attempt} />
                  </span>
                  <span>{costOf(each.attempt)}</span>
                </span>
                {keepButton(each)}
              </footer>
            </>
          )}
        </SideBySide>
      )}
    </section>
  );
});

function takeFocus(button: HTMLElement | null): void {
  button?.focus();
}

/** For what answers a click, and may be out of view. */
function bringIntoView(element: Element | null): void {
  element?.closest('.chat')?.dispatchEvent(new Event(LEAVE_END));
  element?.scrollIntoView({ block: 'nearest' });
}
