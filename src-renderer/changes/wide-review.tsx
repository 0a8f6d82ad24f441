import { ChevronDown, ChevronUp, Columns2, Rows2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ChangedFile } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { Button, IconButton } from '../controls/button';
import { Modal } from '../controls/modal';
import { CommentTray } from './comments';
import { FileReview, type FileScope } from './file-review';
import { RevertNotice } from './revert-notice';
import { reviewOf, updateReview } from './review-state';

interface Props extends FileScope {
  /** The page that the file is on. */
  files: ChangedFile[];
  onShow: (file: ChangedFile | null) => void;
}

/** One file across the whole window, where there is room for both sides. */
export const WideReview = observer(function WideReview({ files, onShow, ...scope }: Props): ReactElement {
  const { id, file, isWorking } = scope;
  const { isSplit } = reviewOf(id);

  // By path, because a file that has been reverted is no longer in the list.
  const previous = files.findLast(({ path }) => path < file.path);
  const next = files.find(({ path }) => path > file.path);

  const tools = (
    <>
      <Button
        look="quiet"
        icon={Rows2}
        aria-pressed={!isSplit}
        onClick={() => updateReview(id, { isSplit: false })}
      >
        {t('changes.unified')}
      </Button>
      <Button
        look="quiet"
        icon={Columns2}
        aria-pressed={isSplit}
        onClick={() => updateReview(id, { isSplit: true })}
      >
        {t('changes.split')}
      </Button>
      <IconButton
        icon={ChevronUp}
        label={t('changes.previousFile')}
        disabled={!previous}
        onClick={() => onShow(previous ?? null)}
      />
      <IconButton
        icon={ChevronDown}
        label={t('changes.nextFile')}
        disabled={!next}
        onClick={() => onShow(next ?? null)}
      />
    </>
  );

  return (
    <Modal title={visibleText(file.name)} className="wide-review" tools={tools} onClose={() => onShow(null)}>
      <FileReview key={file.path} {...scope} isSplit={isSplit && file.kind === 'modified'} />
      <RevertNotice id={id} />
      <CommentTray id={id} isWorking={isWorking} onSent={() => onShow(null)} />
    </Modal>
  );
});
