import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { TurnEnd } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { StatusIcon } from '../controls/status-icon';
import { needsPrice, PriceForm } from '../settings/price-form';

interface Props {
  end: TurnEnd;
  /** The session to continue. Only its latest turn can be. */
  continueIn?: string;
}

/** Why a turn ended without an answer. */
export const TurnEnding = observer(function TurnEnding({ end, continueIn }: Props): ReactElement | null {
  const action = useAction();
  const problem = action.problem ?? end.problem;
  if (!problem) return null;

  const hasFailed = end.outcome === 'failed';
  if (!continueIn) {
    return (
      <p className="quiet-line">
        <StatusIcon status={hasFailed ? 'failed' : 'stopped'} />
        <span className="truncate" title={say(problem.message)}>
          {say(problem.message)}
        </span>
      </p>
    );
  }

  const goOn = (): void => action.run(() => engine.call('session.continue', { id: continueIn }));
  if (needsPrice(problem.message))
    return <PriceForm message={problem.message} next={{ label: t('price.saveAndContinue'), run: goOn }} />;

  const button = (
    <Button disabled={action.isBusy} onClick={goOn}>
      {t(hasFailed ? 'action.retry' : 'action.continue')}
    </Button>
  );

  if (hasFailed || action.problem) return <ProblemCard problem={problem}>{button}</ProblemCard>;
  return (
    <Callout tone="info" text={say(problem.message)}>
      {button}
    </Callout>
  );
});
