import { ChevronDown, ChevronLeft, ChevronRight, GitCommitHorizontal } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ChangesPage, GitScope } from '../../core/view-models/types';
import { formatNumber, t } from '../app/language';
import { Button, IconButton } from '../controls/button';
import { Menu, MenuItem } from '../controls/menu';
import { beginCommit } from '../git/begin-commit';
import { reviewOf, updateReview } from './review-state';

export type Turns = ChangesPage['turns'];

const GIT_SCOPES: GitScope[] = ['uncommitted', 'branch'];

interface Props {
  id: string;
  turns: Turns;
  total: number | undefined;
  hasGit: boolean;
  /** The branch's base, where that is known. */
  base?: string;
}

/** Chooses whose changes the panel lists. */
export const ScopeBar = observer(function ScopeBar({ id, turns, total, hasGit, base }: Props): ReactElement {
  const { turn: chosen, git: wanted } = reviewOf(id);
  const git = hasGit ? wanted : null;
  const labelOf = (turn: number): string => (turn ? t('changes.turn', { turn }) : t('changes.session'));
  const gitLabel = git === 'branch' && base ? t('git.against', { base }) : git && t(`git.scope.${git}`);

  const turnItem = ({ turn, text }: Turns[number]): ReactElement => (
    <MenuItem
      key={turn}
      label={labelOf(turn)}
      hint={text}
      isChosen={!git && turn === chosen}
      onSelect={() => updateReview(id, { turn, page: 0 })}
    />
  );

  return (
    <div className="changes-bar changes-scope">
      <Menu
        trigger={
          <Button look="quiet">
            <span className="truncate">{gitLabel ?? labelOf(chosen)}</span>
            <ChevronDown />
          </Button>
        }
      >
        {turnItem({ turn: 0, text: '' })}
        {(hasGit ? GIT_SCOPES : []).map((scope) => (
          <MenuItem
            key={scope}
            label={t(`git.scope.${scope}`)}
            isChosen={scope === git}
            onSelect={() => updateReview(id, { git: scope, page: 0 })}
          />
        ))}
        {turns.map(turnItem)}
      </Menu>
      <span className="spacer" />
      {hasGit && git !== 'uncommitted' && (
        <Button look="quiet" icon={GitCommitHorizontal} onClick={() => beginCommit(id)}>
          {t('git.beginCommit')}
        </Button>
      )}
      {total !== undefined && (
        <span>{t('changes.count', { count: total === 1 ? 1 : formatNumber(total) })}</span>
      )}
    </div>
  );
});

export const Pager = observer(function Pager({
  id,
  changes,
}: {
  id: string;
  changes: Pick<ChangesPage, 'page' | 'pageCount' | 'start' | 'files' | 'total'>;
}): ReactElement {
  const { page, pageCount, start, files, total } = changes;
  const [from, to, all] = [formatNumber(start + 1), formatNumber(start + files.length), formatNumber(total)];

  return (
    <div className="changes-bar changes-pager">
      <IconButton
        icon={ChevronLeft}
        label={t('changes.previousPage')}
        disabled={page === 0}
        onClick={() => updateReview(id, { page: page - 1 })}
      />
      <output>{t('changes.range', { from, to, all })}</output>
      <IconButton
        icon={ChevronRight}
        label={t('changes.nextPage')}
        disabled={page === pageCount - 1}
        onClick={() => updateReview(id, { page: page + 1 })}
      />
    </div>
  );
});
