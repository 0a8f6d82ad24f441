import './changes.css';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ChangedFile, ChangesPage } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Callout } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { GitChanges } from '../git/git-changes';
import { CommentTray } from './comments';
import { FileRow } from './file-row';
import { RevertNotice } from './revert-notice';
import { reviewOf } from './review-state';
import { Pager, ScopeBar } from './scope-bar';
import { WideReview } from './wide-review';

export const ChangesPanel = observer(function ChangesPanel({ id }: { id: string }): ReactElement {
  const { turn, page, git } = reviewOf(id);
  const view = useView('changes', `${id}/${turn}/${page}`, { keepsPrevious: true });
  const { status, workspace: folder } = useView('session', id).state ?? {};
  const hasGit = Boolean(useView('branch', folder ?? '').state?.head);
  const [wide, setWide] = useState<ChangedFile | null>(null);

  const changes = view.state;
  const scope = { id, turn, isWorking: status === 'running' || status === 'waiting' };
  const turns = changes?.turns ?? [];

  if (git && hasGit && folder) {
    return (
      <section className="changes" aria-label={t('changes.title')}>
        <GitChanges {...{ id, folder, git, turns }} isWorking={scope.isWorking} />
      </section>
    );
  }

  return (
    <section className="changes" aria-label={t('changes.title')}>
      {changes && (turns.length > 0 || turn > 0 || hasGit) && (
        <ScopeBar {...{ id, turns, hasGit }} total={changes.total} />
      )}

      <div className="changes-list" key={changes?.page}>
        {changes?.isOff && <Callout tone="warn" text={t('changes.off')} />}
        {changes?.isExpired && <Callout tone="info" text={t('changes.expired')} />}
        {changes?.total ? (
          <ul>
            {changes.files.map((file) => (
              <FileRow key={file.path} {...scope} file={file} onWiden={() => setWide(file)} />
            ))}
          </ul>
        ) : (
          !changes?.isOff && (
            <Placeholder view={view} empty={t(turn ? 'changes.emptyTurn' : 'changes.empty')} />
          )
        )}
        {changes && changes.leftOut.count > 0 && <LeftOut {...changes.leftOut} />}
        {changes && !changes.isOff && <p className="changes-note">{t('changes.limits')}</p>}
      </div>

      {changes && changes.pageCount > 1 && <Pager id={id} changes={changes} />}
      {wide ? (
        <WideReview {...scope} file={wide} files={changes?.files ?? []} onShow={setWide} />
      ) : (
        <>
          <RevertNotice id={id} />
          <CommentTray {...scope} />
        </>
      )}
    </section>
  );
});

const LeftOut = observer(function LeftOut({ count, names }: ChangesPage['leftOut']): ReactElement {
  const rest = count > names.length ? [t('changes.more', { count: count - names.length })] : [];
  return (
    <Callout
      tone="warn"
      text={t('changes.leftOut', { names: [...names.map((name) => visibleText(name)), ...rest].join(', ') })}
    />
  );
});
