import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';
import { WorktreeCard } from '../worktrees/worktree-card';

export const WorktreesTab = observer(function WorktreesTab(): ReactElement {
  const view = useView('worktrees', '');
  const worktrees = view.state?.worktrees ?? [];

  return (
    <>
      <p className="muted">{t('worktree.about')}</p>
      {worktrees.length === 0 && <Placeholder view={view} empty={t('worktree.none')} />}
      {worktrees.map((worktree) => (
        <WorktreeCard key={worktree.path} worktree={worktree} />
      ))}
    </>
  );
});
