import { Undo2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ChangedFile, OpenChange } from '../../core/view-models/types';
import { remarkOn } from '../../resources/translations/document-diff';
import { visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { firstChangedLine, placeOf, type Hunk } from '../code/diff-lines';
import { FileActions } from '../code/file-actions';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { ReviewDiff } from './review-diff';
import { updateReview } from './review-state';

export interface FileScope {
  id: string;
  turn: number;
  file: ChangedFile;
  isWorking: boolean;
  /** For a file in one of git's scopes, the key of that list. */
  git?: string;
}

/** A revert as it was asked for, of the content that was then shown. */
interface Revert {
  basis: string;
  hunk?: ReturnType<typeof placeOf>;
}

export const FileReview = observer(function FileReview(
  props: FileScope & { isSplit?: boolean },
): ReactElement {
  const { id, turn, file, isWorking, git, isSplit = false } = props;
  const { path, name } = file;
  const view = useView(git ? 'gitChange' : 'change', git ? `${git}\0${path}` : `${id}/${turn}/${path}`);
  const action = useAction();
  const [unconfirmed, setUnconfirmed] = useState<Revert | null>(null);

  const review = view.state?.review;
  if (!review)
    return (
      <div className="file-review">
        <Placeholder view={view} empty={t('changes.asItWas')} />
      </div>
    );

  const { diff, basis, canRevert, isEditedSince, isUncertain } = review;
  const doubt = isEditedSince ? 'edited' : isUncertain && 'uncertain';

  const isMoved = file.kind === 'moved';
  const remark = diff && remarkOn(diff);

  const revert = (wanted: Revert): void =>
    action.run(async () => {
      setUnconfirmed(null);
      const done = await engine.call('changes.revert', { id, turn, path, ...wanted });
      updateReview(id, { reverted: { name, ...done } });
    });
  const ask = (hunk?: Hunk): void => {
    if (!action.isBusy) (doubt ? setUnconfirmed : revert)({ basis, hunk: hunk && placeOf(hunk) });
  };

  const hint = diff?.document ? 'documents.hint' : 'changes.hint';

  return (
    <div className="file-review">
      <div className="file-review-bar">
        <span className={doubt ? 'tone-warn' : 'muted'}>
          {doubt ? t(`changes.${doubt}`) : !isMoved && t(git ? 'git.hint' : hint)}
        </span>
        {basis !== '' && (
          <FileActions sessionId={id} path={path} line={firstChangedLine(diff)} run={action.run} />
        )}
        {canRevert && (
          <Button
            look="quiet"
            icon={Undo2}
            disabled={isWorking}
            title={isWorking ? t('changes.busy') : undefined}
            onClick={() => ask()}
          >
            {t(isMoved ? 'changes.moveBack' : 'changes.revertFile')}
          </Button>
        )}
      </div>

      {action.problem && <ProblemCard problem={action.problem} />}
      {unconfirmed && doubt && (
        <Callout tone="warn" text={t(`changes.confirm.${doubt}`)}>
          <Button ref={takeFocus} onClick={() => setUnconfirmed(null)}>
            {t('action.cancel')}
          </Button>
          <Button onClick={() => revert(unconfirmed)}>{t('changes.revertAnyway')}</Button>
        </Callout>
      )}

      {file.from && <p className="placeholder">{t('changes.movedFrom', { name: visibleText(file.from) })}</p>}
      {remark && <p className="placeholder">{t(remark)}</p>}
      {diff?.hunks.length ? (
        <ReviewDiff
          {...{ id, turn, file, diff, isSplit }}
          knowsAuthors={!git}
          onRevert={isWorking || git ? undefined : ask}
        />
      ) : (
        !isMoved &&
        !remark && <p className="placeholder">{git && !diff ? t('git.noLines') : withoutLines(review)}</p>
      )}
    </div>
  );
});

/** This also scrolls the question into view, from a hunk far below. */
function takeFocus(button: HTMLButtonElement | null): void {
  button?.focus();
}

function withoutLines({ diff, isBinary }: NonNullable<OpenChange['review']>): string {
  if (diff) return diff.omitted > 0 ? t('diff.omitted', { count: diff.omitted }) : t('diff.none');
  return t(isBinary ? 'changes.binary' : 'changes.notKept');
}
