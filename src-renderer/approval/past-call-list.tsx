import { CircleAlert, History, LoaderCircle } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { formatMoment, say, t } from '../app/language';
import type { PastCalls } from './use-past-calls';

export const PastCallList = observer(function PastCallList({ past }: { past: PastCalls }): ReactElement {
  const { calls, total } = past.status === 'found' ? past : { calls: [], total: 0 };
  const isBad = 'problem' in past;
  const Icon = isBad ? CircleAlert : History;

  return (
    <section className="past-calls" aria-label={t('rules.past')}>
      <p className={isBad ? 'tone-bad' : 'muted'} aria-live="polite">
        {past.status === 'loading' ? <LoaderCircle className="spin" /> : <Icon />}
        {visibleLine(headline(past))}
      </p>
      {calls.length > 0 && (
        <ul>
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
