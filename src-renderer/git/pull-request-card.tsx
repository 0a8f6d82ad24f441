import { GitPullRequest, Wrench } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { PullRequest } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { StatusIcon } from '../controls/status-icon';
import { GitProblem } from './git-action';

export const PullRequestCard = observer(function PullRequestCard(props: {
  id: string;
  pull: PullRequest;
  isWorking: boolean;
}): ReactElement {
  const { id, pull, isWorking } = props;
  const { number, title, url, state, checks } = pull;
  const fixing = useAction();

  const fix = async (): Promise<void> => {
    await engine.call('git.tellOfFailures', { id });
    await engine.call('session.message', { id, text: t('git.fixRequest', { number }) });
  };

  return (
    <section className="git-form git-pull" aria-label={t('git.pull')}>
      <div className="git-row">
        <GitPullRequest className="muted" />
        <a className="truncate" href={url} target="_blank" rel="noreferrer">
          #{number} {visibleText(title)}
        </a>
        <span className="spacer" />
        <span className="badge">{t(`git.pull.${state}`)}</span>
      </div>
      {state === 'OPEN' && checks.length > 0 && (
        <ul aria-label={t('git.checks')}>
          {checks.map(({ name, status, url: details }, index) => (
            <li key={index} className="git-row">
              <StatusIcon status={status} />
              <a className="truncate" href={details} title={details} target="_blank" rel="noreferrer">
                {visibleText(name)}
              </a>
            </li>
          ))}
        </ul>
      )}
      <GitProblem action={fixing} />
      {state === 'OPEN' && checks.some(({ status }) => status === 'error') && (
        <Button icon={Wrench} disabled={fixing.isBusy || isWorking} onClick={() => fixing.run(fix)}>
          {t('git.fix')}
        </Button>
      )}
    </section>
  );
});
