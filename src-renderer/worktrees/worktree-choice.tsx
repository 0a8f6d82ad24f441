import './worktrees.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';

/** Under a new session's message box, where its folder is a git repository. */
export const WorktreeChoice = observer(function WorktreeChoice(props: {
  folder: string;
  isChosen: boolean;
  onChoose: (isChosen: boolean) => void;
}): ReactElement | null {
  const { folder, isChosen, onChoose } = props;
  const repository = useView('repository', folder).state;
  if (!repository?.isRepository) return null;

  return (
    <div className="worktree-choice">
      <label>
        <input type="checkbox" checked={isChosen} onChange={({ target }) => onChoose(target.checked)} />
        {t('worktree.choose')}
        {isChosen && <span>{t('worktree.choose.hint')}</span>}
      </label>
      {repository.isBusy && !isChosen && (
        <Callout tone="info" text={t('worktree.offer')}>
          <Button onClick={() => onChoose(true)}>{t('worktree.use')}</Button>
        </Callout>
      )}
    </div>
  );
});
