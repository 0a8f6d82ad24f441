import './worktrees.css';
import { GitBranch, GitMerge } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { Kept, MergeResult, Standing, WorktreeRow } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { attempt, showToast } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useAnswerTo } from '../app/use-answer-to';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { copyText } from '../controls/copy-text';
import { Placeholder } from '../controls/placeholder';
import { describeKept } from './describe-kept';

const MAX_FILES = 12;

interface Props {
  worktree: WorktreeRow;
  /** Given where there is a session to ask. */
  onResolve?: (message: string) => void;
}

/** What a worktree holds that its project lacks, and the ways to merge and to remove it. */
export const WorktreeCard = observer(function WorktreeCard({ worktree, onResolve }: Props): ReactElement {
  const { path, branch, project } = worktree;
  const [attempts, setAttempts] = useState(0);
  const [merged, setMerged] = useState<MergeResult>();
  const [isConfirming, setConfirming] = useState(false);
  const { run, isBusy, problem } = useAction();
  const answer = useAnswerTo(`${attempts} ${path}`, () => engine.call('worktree.standing', { path }));

  const standing = answer.state;
  const into = standing?.into;
  const resumed = isBusy || answer.isStale ? undefined : standing?.resumed;
  // The question takes the place of what a merge had to say, so that it fits in view.
  const result = isConfirming ? undefined : (merged ?? resumed);
  const hasWork =
    standing !== undefined && (standing.commits + standing.files > 0 || resumed?.outcome === 'interrupted');

  const act = (work: () => Promise<unknown>): void => {
    setMerged(undefined);
    setConfirming(false);
    run(() => work().finally(() => setAttempts(attempts + 1)));
  };

  const remove = (evenIfUnmerged: boolean): void =>
    act(() => engine.call('worktree.remove', { path, evenIfUnmerged }).then(announce));

  return (
    <section className="worktree" aria-label={branch} aria-busy={isBusy}>
      <h4>
        <GitBranch />
        <span className="truncate">{branch}</span>
      </h4>
      <dl>
        <dt>{t('worktree.project')}</dt>
        <dd className="mono">{project}</dd>
        <dt>{t('worktree.folder')}</dt>
        <dd className="mono">{path}</dd>
      </dl>

      {standing ? <output>{describe(standing)}</output> : <Placeholder view={answer} />}
      {problem && <ProblemCard problem={{ ...problem, remedy: 'retry' }} />}
      {resumed?.outcome === 'merged' && <Callout tone="info" text={t('worktree.resumed')} />}
      {result && result.outcome !== 'merged' && (
        <>
          <Callout tone="warn" text={t(`worktree.${result.outcome}`, { path: result.folder })}>
            {result.outcome === 'conflict' && onResolve && into && (
              <Button onClick={() => onResolve(t('worktree.resolve.prompt', { name: into }))}>
                {t('worktree.resolve')}
              </Button>
            )}
          </Callout>
          {result.outcome === 'interrupted' && result.files.length > 0 && (
            <p>{t('worktree.editedSince', { path: result.folder })}</p>
          )}
          <ul className="mono">
            {result.files.slice(0, MAX_FILES).map((file) => (
              <li key={file}>{visibleText(file)}</li>
            ))}
            {result.files.length > MAX_FILES && (
              <li>{t('worktree.more', { count: result.files.length - MAX_FILES })}</li>
            )}
          </ul>
        </>
      )}
      {result?.trashed?.map((place) => (
        <Callout key={place} tone="info" text={t('worktree.halfWritten', { path: place })} />
      ))}

      <footer>
        {hasWork && into && (
          <Button
            look="primary"
            icon={GitMerge}
            disabled={isBusy}
            onClick={() => act(() => engine.call('worktree.merge', { path, into }).then(setMerged))}
          >
            <span className="truncate">{t('worktree.merge', { name: into })}</span>
          </Button>
        )}
        {standing && !hasWork && (
          <>
            <Button disabled={isBusy} onClick={() => remove(false)}>
              {t('worktree.remove')}
            </Button>
            <small className="muted">{t('worktree.remove.hint')}</small>
          </>
        )}
        {(hasWork || answer.failure) && (
          <Button disabled={isBusy} aria-expanded={isConfirming} onClick={() => setConfirming(!isConfirming)}>
            {t('worktree.remove.ask')}
          </Button>
        )}
      </footer>
      {isConfirming && (
        <Callout tone="warn" text={t('worktree.remove.confirm')}>
          <Button onClick={() => setConfirming(false)}>{t('action.cancel')}</Button>
          <Button onClick={() => remove(true)}>{t('worktree.remove.anyway')}</Button>
        </Callout>
      )}
    </section>
  );
});

/** The card goes with its worktree, so this is a toast. */
function announce(kept: Kept): void {
  const { trashed } = kept;
  const text = describeKept(kept);
  const action = trashed
    ? { label: t('worktree.kept.copy'), run: () => attempt(copyText(trashed)) }
    : undefined;
  if (text) showToast({ text, action });
}

function describe({ into, commits, files }: Standing): string {
  if (into === null) return t('worktree.detached');
  if (commits + files === 0) return t('worktree.merged', { name: into });

  const parts = [
    commits > 0 && t('worktree.commits', { count: commits }),
    files > 0 && t('worktree.files', { count: files }),
  ];
  return t('worktree.toMerge', { list: parts.filter(Boolean).join(' · ') });
}
