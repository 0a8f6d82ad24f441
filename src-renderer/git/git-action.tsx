import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import type { Action } from '../app/use-action';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { StatusIcon } from '../controls/status-icon';
import { enterTerminal } from '../terminal/terminal-state';

const HOOK_FAULTS = /^(git\.hook|program\.failedInSandbox)/;
const FOR_THE_TERMINAL =
  /^git\.(push(Behind|Login)|ghLogin|unfinished|conflicts|cannotSign|changedTool|indexBehind|timedOut)$/;

/** Why a click failed, with the buttons that help. */
export const GitProblem = observer(function GitProblem(props: {
  action: Action;
  onSkipHooks?: () => void;
}): ReactElement | null {
  const { action, onSkipHooks } = props;
  const { problem } = action;
  if (!problem || problem.message.key === 'git.cancelled') return null;

  const isHook = HOOK_FAULTS.test(problem.message.key);
  return (
    <div className="git-problem">
      <ProblemCard problem={problem}>
        {(isHook || FOR_THE_TERMINAL.test(problem.message.key)) && (
          <Button onClick={enterTerminal}>{t('terminal.title')}</Button>
        )}
        {isHook && onSkipHooks && <Button onClick={onSkipHooks}>{t('git.skipHooks')}</Button>}
      </ProblemCard>
    </div>
  );
});

/** Stands beside a button whose work can take minutes. */
export const Underway = observer(function Underway({ id }: { id: string }): ReactElement {
  return (
    <span className="git-underway placeholder-late">
      <StatusIcon status="running" />
      <Button look="quiet" onClick={() => attempt(engine.call('git.cancel', { id }))}>
        {t('action.cancel')}
      </Button>
    </span>
  );
});
