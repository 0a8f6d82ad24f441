import './changes.css';
import { ChevronDown, ChevronLeft, ChevronRight } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ChangedFile, ChangesPage } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { formatNumber, t } from '../app/language';
import { useView } from '../app/use-view';
import { Button, IconButton } from '../controls/button';
import { Callout } from '../controls/callout';
import { Menu, MenuItem } from '../controls/menu';
import { Placeholder } from '../controls/placeholder';
import { CommentTray } from './comments';
import { FileRow } from './file-row';
import { RevertNotice } from './revert-notice';
import { reviewOf, updateReview } from './review-state';
import { WideReview } from './wide-review';

export const ChangesPanel = observer(function ChangesPanel({ id }: { id: string }): ReactElement {
  const { turn, page } = reviewOf(id);
  const view = useView('changes', `${id}/${turn}/${page}`, { keepsPrevious: true });
  const status = useView('session', id).state?.status;
  const [wide, setWide] = useState<ChangedFile | null>(null);

  const changes = view.state;
  const scope = { id, turn, isWorking: status === 'running' || status === 'waiting' };

  return (
    <section className="changes" aria-label={t('changes.title')}>
      {changes && (changes.turns.length > 0 || turn > 0) && <ScopeBar id={id} changes={changes} />}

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

interface PartProps {
  id: string;
  changes: ChangesPage;
}

const ScopeBar = observer(function ScopeBar({ id, changes }: PartProps): ReactElement {
  const chosen = reviewOf(id).turn;
  const labelOf = (turn: number): string => (turn ? t('changes.turn', { turn }) : t('changes.session'));

  return (
    <div className="changes-bar">
      <Menu
        trigger={
          <Button look="quiet">
            {labelOf(chosen)}
            <ChevronDown />
          </Button>
        }
      >
        {[{ turn: 0, text: '' }, ...changes.turns].map(({ turn, text }) => (
          <MenuItem
            key={turn}
            label={labelOf(turn)}
            hint={text}
            isChosen={turn === chosen}
            onSelect={() => updateReview(id, { turn, page: 0 })}
          />
        ))}
      </Menu>
      <span>{t('changes.count', { count: changes.total === 1 ? 1 : formatNumber(changes.total) })}</span>
    </div>
  );
});

const Pager = observer(function Pager({ id, changes }: PartProps): ReactElement {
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

const LeftOut = observer(function LeftOut({ count, names }: ChangesPage['leftOut']): ReactElement {
  const rest = count > names.length ? [t('changes.more', { count: count - names.length })] : [];
  return (
    <Callout
      tone="warn"
      text={t('changes.leftOut', { names: [...names.map((name) => visibleText(name)), ...rest].join(', ') })}
    />
  );
});
