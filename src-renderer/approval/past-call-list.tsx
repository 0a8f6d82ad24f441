import { CircleAlert, History, LoaderCircle } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { formatMoment, say, t } from '../app/language';
import type { PastCalls } from './use-past-calls';

export const PastCallList = observer(function PastCallList({ past }: { past: PastCalls }): ReactElement {
  const stale = past.status === 'loading' ? past.stale : undefined;
  const { calls = [], total = 0 } = (past.status === 'found' ? past : stale) ?? {};
  const isBad = 'problem' in past;
  const Icon = isBad ? CircleAlert : History;

  return (
    <section className="past-calls" aria-label={t('rules.past')} aria-busy={past.status === 'loading'}>
      <p className={isBad ? 'tone-bad' : 'muted'} aria-live="polite">
        {past.status === 'loading' ? <LoaderCircle className="spin" /> : <Icon />}
        {visibleLine(headline(past))}
      </p>
      {calls.length > 0 && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- or a keyboard could not scroll it
        <ul tabIndex={0}>
          {calls.map(({ time, tool, text }, index) => (
            <li key={index}>
              <span className="muted">{visibleLine(tool)}</span>
              <code>{visibleLine(text)}</code>
              <span className="muted">{formatMoment(time)}</span>
            </li>
          ))}
        </ul>
      )}
      {total > calls.length && (
        <small className="muted">{t('rules.past.more', { count: total - calls.length })}</small>
      )}
    </section>
  );
});

function headline(past: PastCalls): string {
  switch (past.status) {
    case 'blank':
    case 'loading':
    case 'noFolder':
      return t(`rules.past.${past.status}`);
    case 'invalid':
      return say(past.problem.message);
    case 'failed':
      return t('rules.past.failed', { detail: say(past.problem.message) });
    case 'found':
      return past.total === 0 ? t('rules.past.none') : t('rules.past.some', { count: past.total });
  }
}
