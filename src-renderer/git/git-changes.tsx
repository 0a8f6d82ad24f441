import './git.css';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ChangedFile, GitFile, GitScope } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { formatNumber, t } from '../app/language';
import { useView } from '../app/use-view';
import { CommentTray } from '../changes/comments';
import { FileRow } from '../changes/file-row';
import { reviewOf } from '../changes/review-state';
import { Pager, ScopeBar, type Turns } from '../changes/scope-bar';
import { WideReview } from '../changes/wide-review';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { sessionKey } from '../drafts/message-drafts';
import { useDraft } from '../drafts/use-draft';
import { editedFiles } from '../files/file-drafts';
import { showFile } from '../workbench/workbench-state';
import { CommitForm } from './commit-form';
import { Publishing } from './publishing';

const PAGE_FILES = 50;

interface Props {
  id: string;
  folder: string;
  git: GitScope;
  turns: Turns;
  isWorking: boolean;
}

/** The Changes panel in one of git's scopes. */
export const GitChanges = observer(function GitChanges({
  id,
  folder,
  git,
  turns,
  isWorking,
}: Props): ReactElement {
  const view = useView('gitChanges', `${git}/${folder}`);
  const [wide, setWide] = useState<ChangedFile | null>(null);
  // By name, the user's ticks. Any other file is chosen unless it is a secret. A file that one commit left out stays out.
  const [ticks, setTicks] = useDraft<[string, boolean][]>(sessionKey(id, 'commit', 'ticks'), []);

  const { files = [], more = 0, standing, problem, operation, hasGh = false } = view.state ?? {};
  const ticked = new Map(ticks);
  const isChosen = ({ name, isSecret }: GitFile): boolean => ticked.get(name) ?? !isSecret;
  const choose = (some: GitFile[], value: boolean): void =>
    setTicks([...new Map([...ticked, ...some.map(({ name }) => [name, value] as const)])]);

  const pageCount = Math.ceil(files.length / PAGE_FILES);
  const page = Math.max(0, Math.min(reviewOf(id).page, pageCount - 1));
  const start = page * PAGE_FILES;
  const shown = files.slice(start, start + PAGE_FILES);
  const scope = { id, turn: 0, isWorking, git: `${git}/${folder}` };

  const canCommit = git === 'uncommitted' && files.length > 0 && !operation;
  const chosen = files.filter(isChosen);
  const open = files.filter(({ isSecret }) => !isSecret);
  const base = standing?.base && visibleText(standing.base);
  const nothing = base ? t('git.sameAsBase', { base }) : t('git.noBase');

  const tick = (file: GitFile): ReactElement => (
    <input
      type="checkbox"
      aria-label={t('git.choose', { name: visibleText(file.name) })}
      checked={isChosen(file)}
      onChange={({ target }) => choose([file], target.checked)}
    />
  );

  return (
    <>
      <ScopeBar id={id} turns={turns} total={view.state && files.length + more} base={base} hasGit />
      <div className="changes-list" key={page}>
        {problem && <ProblemCard problem={problem} />}
        {operation && <Callout tone="warn" text={t('git.unfinished', { operation })} />}
        {git === 'uncommitted' && <UnsavedEdits id={id} />}
        {canCommit && open.length > 1 && (
          <label className="git-all">
            <input
              type="checkbox"
              checked={open.every(isChosen)}
              onChange={({ target }) => choose(target.checked ? open : files, target.checked)}
            />
            {t('git.chooseAll')}
          </label>
        )}
        {files.length > 0 ? (
          <ul>
            {shown.map((file) => (
              <FileRow
                key={file.path}
                {...scope}
                file={file}
                tick={canCommit && tick(file)}
                badge={
                  file.isSecret && (
                    <span className="badge git-secret" title={t('git.secretHint')}>
                      {t('git.secret')}
                    </span>
                  )
                }
                onWiden={() => setWide(file)}
              />
            ))}
          </ul>
        ) : (
          !problem && <Placeholder view={view} empty={git === 'branch' ? nothing : t('git.allCommitted')} />
        )}
        {more > 0 && <p className="changes-note">{t('git.tooMany', { count: formatNumber(more) })}</p>}
      </div>

      {pageCount > 1 && (
        <Pager id={id} changes={{ page, pageCount, start, files: shown, total: files.length }} />
      )}
      {wide ? (
        <WideReview {...scope} file={wide} files={files} onShow={setWide} />
      ) : (
        <CommentTray {...scope} />
      )}
      <div className="git-foot">
        {git === 'uncommitted' && view.state && !operation && (
          <CommitForm
            id={id}
            names={chosen.map(({ name }) => name)}
            hasChanges={canCommit}
            onCommitted={() =>
              setTicks(files.filter((file) => !isChosen(file)).map(({ name }) => [name, false]))
            }
          />
        )}
        {standing?.branch && (
          <Publishing key={standing.branch} id={id} standing={standing} hasGh={hasGh} isWorking={isWorking} />
        )}
      </div>
    </>
  );
});

/** A commit holds what is on disk, and the Files pane may show something else. */
const UnsavedEdits = observer(function UnsavedEdits({ id }: { id: string }): ReactElement | null {
  const names = editedFiles(id);
  const [path] = names;
  if (!path) return null;

  return (
    <Callout tone="warn" text={t('git.unsaved', { names: visibleText(names.join(', ')) })}>
      <Button onClick={() => showFile(id, { path })}>{t('git.showUnsaved')}</Button>
    </Callout>
  );
});
