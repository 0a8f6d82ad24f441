import { ArrowUpFromLine, GitPullRequest } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement, type SyntheticEvent } from 'react';
import type { GitChanges, Problem, PullRequest } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { problemOf, useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { sessionKey } from '../drafts/message-drafts';
import { useDraft } from '../drafts/use-draft';
import { GitProblem, Underway } from './git-action';
import { PullRequestCard } from './pull-request-card';

/** GitHub is asked only while this shows. Checks also take a moment to appear after a push. */
const POLL_MS = 15_000;

interface Props {
  id: string;
  standing: NonNullable<GitChanges['standing']>;
  hasGh: boolean;
  isWorking: boolean;
}

/** Push, and the branch's pull request. */
export const Publishing = observer(function Publishing({
  id,
  standing,
  hasGh,
  isWorking,
}: Props): ReactElement {
  const { branch = '', base, remote, isPublished, unpushed } = standing;
  const pushing = useAction();
  const [asked, askAgain] = useState(0);
  const { pull, problem } = usePullRequest(id, hasGh && isPublished, asked);

  if (!remote) return <p className="git-row muted">{t('git.noRemote')}</p>;

  const push = (skipsHooks = false): void =>
    pushing.run(async () => {
      await engine.call('git.push', { id, skipsHooks });
      askAgain((count) => count + 1);
    });

  const name = visibleText(remote);
  const upToDate = t(isPublished ? 'git.pushed' : 'git.notPublished', { remote: name });
  const isBase = base === branch || base === `${remote}/${branch}`;
  const isElsewhere = problem?.message.key === 'git.notOnGitHub';
  const mayOpen = !isBase && !isElsewhere && (isPublished || unpushed > 0) && pull?.state !== 'OPEN';

  return (
    <>
      <div className="git-row">
        <output className="muted spacer">
          {unpushed > 0 ? t('git.unpushed', { count: unpushed, remote: name }) : upToDate}
        </output>
        {pushing.isBusy && <Underway id={id} />}
        {(unpushed > 0 || !isPublished) && (
          <Button icon={ArrowUpFromLine} disabled={pushing.isBusy} onClick={() => push()}>
            {t('git.push')}
          </Button>
        )}
      </div>
      <GitProblem action={pushing} onSkipHooks={() => push(true)} />

      {pull && <PullRequestCard id={id} pull={pull} isWorking={isWorking} />}
      {problem && !isElsewhere && !isBase && <p className="git-row tone-warn">{say(problem.message)}</p>}
      {mayOpen && hasGh && !problem && (pull !== undefined || !isPublished) && (
        <PullRequestForm id={id} branch={branch} onOpened={() => askAgain((count) => count + 1)} />
      )}
      {mayOpen && !hasGh && isPublished && <p className="git-row muted">{t('git.noGh')}</p>}
    </>
  );
});

/** `pull` is `null` where there is none, and missing until that is known. */
function usePullRequest(
  id: string,
  isWanted: boolean,
  asked: number,
): { pull?: PullRequest | null; problem?: Problem } {
  const [found, setFound] = useState<{ pull?: PullRequest | null; problem?: Problem }>({});

  useEffect(() => {
    let timer: number | undefined;
    let isStopped = !isWanted;

    const ask = async (): Promise<void> => {
      const outcome = await engine.call('git.pullRequest', { id }).then(
        (pull) => ({ pull }),
        (error: unknown) => ({ problem: problemOf(error) }),
      );
      if (isStopped) return;
      setFound(outcome);
      wait();
    };
    const wait = (): void =>
      void (timer = window.setTimeout(() => (document.hidden ? wait() : void ask()), POLL_MS));

    if (isWanted) void ask();
    return () => {
      isStopped = true;
      clearTimeout(timer);
    };
    // oxlint-disable-next-line react-hooks/exhaustive-deps -- a new `asked` is a reason to ask again
  }, [id, isWanted, asked]);

  return isWanted ? found : {};
}

const PullRequestForm = observer(function PullRequestForm(props: {
  id: string;
  branch: string;
  onOpened: () => void;
}): ReactElement {
  const { id, branch, onOpened } = props;
  const [form, setForm, clear] = useDraft<{ title: string; body: string } | null>(
    sessionKey(id, 'pull-request', branch),
    null,
  );
  const action = useAction();

  if (!form) {
    const begin = (): void =>
      action.run(async () => setForm(await engine.call('git.draftPullRequest', { id })));
    return (
      <div className="git-form">
        <GitProblem action={action} />
        <Button icon={GitPullRequest} disabled={action.isBusy} onClick={begin}>
          {t('git.beginPull')}
        </Button>
      </div>
    );
  }

  const open = (skipsHooks = false): void =>
    action.run(async () => {
      await engine.call('git.openPullRequest', { id, ...form, skipsHooks });
      clear();
      onOpened();
    });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    open();
  };

  return (
    <form className="git-form" onSubmit={submit}>
      <input
        className="input"
        aria-label={t('git.title')}
        placeholder={t('git.title')}
        maxLength={256}
        value={form.title}
        onChange={({ target }) => setForm({ ...form, title: target.value })}
      />
      <textarea
        className="input"
        rows={3}
        aria-label={t('git.body')}
        placeholder={t('git.body')}
        value={form.body}
        onChange={({ target }) => setForm({ ...form, body: target.value })}
      />
      <GitProblem action={action} onSkipHooks={() => open(true)} />
      <div className="git-row">
        <span className="spacer" />
        {action.isBusy ? (
          <Underway id={id} />
        ) : (
          <Button look="quiet" onClick={clear}>
            {t('action.cancel')}
          </Button>
        )}
        <Button type="submit" look="primary" disabled={action.isBusy || !form.title.trim()}>
          {t('git.openPull')}
        </Button>
      </div>
    </form>
  );
});
