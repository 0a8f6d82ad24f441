import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { NodeProgress, NodeRound } from '../../../../core/view-models/types';
import { say, t } from '../../../app/language';
import { Callout } from '../../../controls/callout';
import { RunStatus } from './run-status';

/** What a node took and gave, one round at a time. A round that failed is shown first. */
export const NodeRounds = observer(function NodeRounds({
  progress,
}: {
  progress: NodeProgress;
}): ReactElement | null {
  const { rounds } = progress;
  const [chosen, setChosen] = useState<string>();
  const round =
    rounds.find((each) => numberOf(each) === chosen) ??
    rounds.find(({ status }) => status === 'failed') ??
    rounds.at(-1);
  if (!round) return null;

  return (
    <section className="flow-rounds" aria-label={t('run.values')}>
      <div className="flow-rounds-head">
        <RunStatus status={round.status} />
        {round.rounds.length === 0 ? (
          <h3>{t(`runStatus.${round.status}`)}</h3>
        ) : (
          <select
            className="input"
            aria-label={t('run.round')}
            value={numberOf(round)}
            onChange={({ target }) => setChosen(target.value)}
          >
            {rounds.map((each) => (
              <option key={numberOf(each)} value={numberOf(each)}>
                {t('run.roundNumber', { number: numberOf(each), status: t(`runStatus.${each.status}`) })}
              </option>
            ))}
          </select>
        )}
      </div>
      {round.isReused && <p className="muted">{t('run.reusedHint')}</p>}
      {round.error && <Callout tone="bad" text={say(round.error)} />}
      <Values title={t('field.inputs')} values={round.inputs} />
      <Values title={t('field.outputs')} values={round.outputs} />
    </section>
  );
});

export function Values({
  title,
  values,
}: {
  title: string;
  values: Record<string, string>;
}): ReactElement | null {
  const entries = Object.entries(values);
  if (entries.length === 0) return null;

  return (
    <div className="flow-values">
      <h3>{title}</h3>
      <dl>
        {entries.map(([name, text]) => (
          <div key={name}>
            <dt>{name}</dt>
            {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a long value scrolls */}
            <dd tabIndex={0}>{text}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function numberOf({ rounds }: NodeRound): string {
  return rounds.map((index) => index + 1).join('.');
}
