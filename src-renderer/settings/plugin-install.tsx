import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { Review } from '../../core/view-models/types';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction, type Action } from '../app/use-action';
import { Button, onOwnClick } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';

interface Installing extends Pick<Action, 'isBusy' | 'problem'> {
  review: Review | undefined;
  done: string;
  /** What the plugin has, and Cairn does not use. */
  lost: string[];
  start: (accepted?: string) => void;
  reset: () => void;
}

/** Installs at once, unless the plugin runs programs or replaces the user's changes. A source that is a marketplace is added. */
export function useInstall(from: string, onDone?: () => void): Installing {
  const [review, setReview] = useState<Review>();
  const [done, setDone] = useState('');
  const [lost, setLost] = useState<string[]>([]);
  const { run, problem, isBusy, clear } = useAction();

  const start = (accepted = ''): void =>
    run(async () => {
      setDone('');
      const result = await engine.call('plugin.install', { from, accepted });
      setReview(result.outcome === 'review' ? result : undefined);
      if (result.outcome === 'review') return;

      if (result.outcome === 'choose')
        setDone(t('market.added', { ...(await engine.call('marketplace.add', { from })) }));
      else {
        const where = result.oldCopy ? ` ${t('plugin.oldCopy', { path: result.oldCopy })}` : '';
        setDone(t(`plugin.${result.outcome}`, { name: result.name }) + where);
      }

      const parts = result.outcome === 'choose' ? [] : (result.lost ?? []);
      setLost(
        parts.map(({ name, reason }) =>
          t('plugin.lostPart', { name: visibleLine(name), detail: say(reason) }),
        ),
      );
      onDone?.();
    });
  const reset = (): void => {
    setReview(undefined);
    setDone('');
    clear();
  };
  return { review, done, lost, problem, isBusy, start, reset };
}

/** What an install has come to: a question, a failure or its end. */
export const InstallOutcome = observer(function InstallOutcome({ of }: { of: Installing }): ReactElement {
  const { review, done, lost, problem } = of;

  return (
    <>
      {review && <ReviewCard review={review} of={of} />}
      {problem && <ProblemCard problem={problem} />}
      {done && <output className="tone-good">{done}</output>}
      {done && lost.length > 0 && <Callout tone="warn" text={lost.join(' ')} />}
    </>
  );
});

const ReviewCard = observer(function ReviewCard({
  review,
  of,
}: {
  review: Review;
  of: Installing;
}): ReactElement {
  const { name: plugin, programs, isUpdate, isNamesake, overwritten, digest } = review;
  const usual = isUpdate ? 'market.update' : 'plugin.review.accept';

  return (
    <section className="plugin-review" aria-label={plugin}>
      {isNamesake && <p role="alert">{t('plugin.review.namesake', { name: plugin })}</p>}
      {overwritten.length > 0 && (
        <>
          <p role="alert">{t('plugin.review.overwritten', { count: overwritten.length })}</p>
          <code>{overwritten.map(visibleLine).join('\n')}</code>
        </>
      )}
      {programs.length > 0 && (
        <>
          <p role="alert">{t('plugin.review', { name: plugin })}</p>
          <dl>
            {programs.map(({ kind, name, detail }, index) => (
              <div key={index}>
                <dt>{t(`plugin.review.${kind}`, { name: visibleLine(name) })}</dt>
                <dd>
                  <code>{visibleText(detail)}</code>
                </dd>
              </div>
            ))}
          </dl>
        </>
      )}
      <div className="form-buttons">
        <Button disabled={of.isBusy} onClick={of.reset}>
          {t('action.cancel')}
        </Button>
        <Button look="primary" disabled={of.isBusy} onClick={onOwnClick(() => of.start(digest))}>
          {t(isNamesake || overwritten.length > 0 ? 'plugin.review.replace' : usual)}
        </Button>
      </div>
    </section>
  );
});
