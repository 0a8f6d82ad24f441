import { GitBranch } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { focusComposer } from '../app/actions';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Picker } from '../controls/menu';
import { draftOf, setDraft } from '../drafts/message-drafts';
import { WorktreeCard } from './worktree-card';

/** In the header of a session that works in a worktree. */
export const WorktreeButton = observer(function WorktreeButton(props: {
  id: string;
  folder: string;
}): ReactElement | null {
  const { id, folder } = props;
  const [isOpen, setOpen] = useState(false);
  const worktree = useView('worktrees', '').state?.worktrees.find(({ path }) => path === folder);
  if (!worktree) return null;

  const draft = (message: string): void => {
    setDraft(id, [draftOf(id), message].filter(Boolean).join('\n\n'));
    setOpen(false);
    focusComposer();
  };
  const trigger = (
    <Button look="quiet" icon={GitBranch} title={worktree.branch}>
      {t('worktree.title')}
    </Button>
  );

  return (
    <Picker trigger={trigger} label={t('worktree.title')} isOpen={isOpen} onOpenChange={setOpen}>
      <WorktreeCard worktree={worktree} onResolve={draft} />
    </Picker>
  );
});
