import './turn-card.css';
import { FileDiff, TriangleAlert, Undo2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { CardFile, SessionFrame, TurnCard as Card } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { folderName, formatNumber, say, t } from '../app/language';
import { useView } from '../app/use-view';
import { FILE_LOOKS, FileSize } from '../changes/file-look';
import { updateReview } from '../changes/review-state';
import { openInWorkbench } from '../chat/place';
import { Button } from '../controls/button';
import { ask } from '../rewind/going-back';
import { Evidence } from '../todos/evidence';
import { revealCall, showPane } from '../workbench/workbench-state';
import { GoalRounds } from './goal-rounds';

interface Props {
  id: string;
  turn: number;
  session: SessionFrame;
}

/** Ends a turn that changed something: what it made, what it checked, and the way back. */
export const TurnCard = observer(function TurnCard({ id, turn, session }: Props): ReactElement | null {
  const card = useView('turnCard', `${id}/${turn}`).state;
  if (!card || card.fileCount + card.lasting.length + card.unkept.count + card.goals.length === 0)
    return null;

  const { files, fileCount, undoneCount, checks, isExpired } = card;
  const isUndone = fileCount > 0 && undoneCount === fileCount;
  const isBusy = session.status === 'running' || session.status === 'waiting';

  const review = (expanded: string[] = []): void => {
    updateReview(id, { turn, page: 0, expanded });
    showPane('changes');
  };
  const undo = (): void =>
    ask({ purpose: 'undo', id, turn, title: session.title, message: { text: '', images: [] } });

  // What is no longer there can only be shown as a change.
  const open = ({ kind, path, isFolder }: CardFile): void =>
    kind === 'removed' || isFolder ? review([path]) : openInWorkbench(id, path);

  return (
    <section className="turn-card" aria-label={t('card.title', { turn })}>
      {card.goals.map((goal) => (
        <GoalRounds key={goal.id} goal={goal} />
      ))}
      {fileCount > 0 && (
        <header>
          <h3>{t('card.changed', { count: fileCount === 1 ? 1 : formatNumber(fileCount) })}</h3>
          {undoneCount > 0 && (
            <span className="badge">
              {isUndone ? t('card.undone') : t('card.partlyUndone', { count: formatNumber(undoneCount) })}
            </span>
          )}
          <span className="spacer" />
          {!isUndone && (
            <Button
              look="quiet"
              icon={FileDiff}
              aria-label={t('card.reviewTurn', { turn })}
              onClick={() => review()}
            >
              {t('card.review')}
            </Button>
          )}
          {!isUndone && !isExpired && !session.isReadOnly && (
            <Button
              look="quiet"
              icon={Undo2}
              aria-label={t('card.undo', { turn })}
              disabled={isBusy}
              onClick={undo}
            >
              {t('action.undo')}
            </Button>
          )}
        </header>
      )}

      {fileCount > 0 && (
        <ul className="turn-card-files">
          {files.map((file) => (
            <FileLine key={file.path} file={file} onOpen={() => open(file)} />
          ))}
          {fileCount > files.length && (
            <li>
              <button type="button" className="muted" disabled={isUndone} onClick={() => review()}>
                {t('changes.more', { count: formatNumber(fileCount - files.length) })}
              </button>
            </li>
          )}
        </ul>
      )}

      {checks.length > 0 && (
        <ul className="turn-card-checks" aria-label={t('card.checks')}>
          {checks.map((check, index) => (
            <li key={index}>
              <Evidence {...check} />
            </li>
          ))}
        </ul>
      )}
      <Lasting {...card} isExpired={isExpired && fileCount > 0 && !isUndone} />
    </section>
  );
});

const FileLine = observer(function FileLine({
  file,
  onOpen,
}: {
  file: CardFile;
  onOpen: () => void;
}): ReactElement {
  const { kind, from, size, isUndone } = file;
  const [Icon, tone] = FILE_LOOKS[kind];
  const name = visibleText(file.name);
  const base = folderName(name);
  const isGone = isUndone && kind !== 'modified';

  return (
    <li>
      <button
        type="button"
        className={isUndone ? 'turn-card-undone' : undefined}
        title={name}
        disabled={isGone}
        onClick={onOpen}
      >
        <Icon className={isUndone ? 'muted' : tone} aria-label={t(`changes.${kind}`)} />
        <span className="truncate turn-card-name">{base}</span>
        <span className="truncate muted spacer">
          {[name.slice(0, -base.length - 1), from && t('card.movedFrom', { name: visibleText(from) })]
            .filter(Boolean)
            .join(' · ')}
        </span>
        {isUndone ? <span className="turn-card-state">{t('card.undone')}</span> : <FileSize size={size} />}
      </button>
    </li>
  );
});

/** What Undo does not reach. */
const Lasting = observer(function Lasting({ lasting, unkept, isExpired }: Card): ReactElement | null {
  if (lasting.length + unkept.count === 0 && !isExpired) return null;

  const rest = unkept.count - unkept.names.length;
  const names = [
    ...unkept.names.map((name) => visibleText(name)),
    ...(rest > 0 ? [t('changes.more', { count: rest })] : []),
  ];

  return (
    <div className="turn-card-lasting">
      <h4>
        <TriangleAlert />
        {t('card.lasting')}
      </h4>
      {lasting.map(({ step, call, subject, reason, outcome }, index) => (
        <p key={index}>
          <button type="button" className="truncate mono" onClick={() => revealCall({ step, call })}>
            {visibleText(subject)}
          </button>
          {visibleText(say(reason))} {outcome !== 'ok' && t('card.unfinished')}
        </p>
      ))}
      {unkept.count > 0 && <p>{t('card.unkept', { names: names.join(', ') })}</p>}
      {isExpired && <p>{t('card.expired')}</p>}
    </div>
  );
});
