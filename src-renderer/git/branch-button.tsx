import { GitBranch } from 'lucide-react';
import { runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { lazy, Suspense, useEffect, useState, type ReactElement } from 'react';
import { visibleText } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Picker } from '../controls/menu';
import { isInRepository } from './begin-commit';

const BranchList = lazy(async () => ({ default: (await import('./branch-list')).BranchList }));

/** In the header of a session whose folder is in a repository. A worktree has a button of its own. */
export const BranchButton = observer(function BranchButton(props: {
  id: string;
  folder: string;
}): ReactElement | null {
  const { id, folder } = props;
  const [isOpen, setOpen] = useState(false);
  const head = useView('branch', folder).state?.head;

  const isThere = Boolean(head);
  useEffect(() => {
    runInAction(() => isInRepository.set(isThere));
    return () => runInAction(() => isInRepository.set(false));
  }, [isThere]);
  if (!head || head.isWorktree) return null;

  const name = visibleText(head.isDetached ? t('git.detached', { name: head.name }) : head.name);
  const trigger = (
    <Button
      look="quiet"
      icon={GitBranch}
      className="header-branch"
      aria-label={t('git.branch', { name })}
      title={name}
    >
      <span className="truncate">{name}</span>
    </Button>
  );

  return (
    <Picker trigger={trigger} label={t('git.branches')} isOpen={isOpen} onOpenChange={setOpen}>
      <Suspense>
        <BranchList id={id} current={head.isDetached ? undefined : head.name} onDone={() => setOpen(false)} />
      </Suspense>
    </Picker>
  );
});
