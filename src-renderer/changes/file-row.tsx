import { FileDiff, FileInput, FileMinus, FilePlus, Maximize2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ChangedFile } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { folderName, formatBytes, t } from '../app/language';
import { ChangeSize } from '../code/file-view';
import { IconButton } from '../controls/button';
import { FileReview, type FileScope } from './file-review';
import { reviewOf, updateReview } from './review-state';

const LOOKS = {
  added: [FilePlus, 'tone-good'],
  modified: [FileDiff, 'muted'],
  removed: [FileMinus, 'tone-bad'],
  moved: [FileInput, 'muted'],
} as const;

export const FileRow = observer(function FileRow({
  onWiden,
  ...scope
}: FileScope & { onWiden: () => void }): ReactElement {
  const { id, file } = scope;
  const { expanded } = reviewOf(id);
  const isOpen = expanded.includes(file.path);
  const [Icon, tone] = LOOKS[file.kind];

  const name = visibleText(file.name);
  const base = folderName(name);
  const toggle = (): void =>
    updateReview(id, {
      expanded: isOpen ? expanded.filter((path) => path !== file.path) : [...expanded, file.path],
    });

  return (
    <li>
      <div className="changed-file">
        <button type="button" aria-expanded={isOpen} title={name} onClick={toggle}>
          <Icon className={tone} aria-label={t(`changes.${file.kind}`)} />
          <span className="truncate">{base}</span>
          <span className="truncate muted">{name.slice(0, -base.length - 1)}</span>
          {file.kind === 'moved' ? (
            <span className="change-size muted" aria-hidden>
              {t('changes.moved')}
            </span>
          ) : (
            <Size size={file.size} />
          )}
        </button>
        <IconButton icon={Maximize2} label={t('changes.widen', { name })} onClick={onWiden} />
      </div>
      {isOpen && <FileReview {...scope} />}
    </li>
  );
});

const Size = observer(function Size({ size }: Pick<ChangedFile, 'size'>): ReactElement | null {
  if (!size) return null;
  if ('added' in size) return <ChangeSize {...size} />;

  return <span className="change-size muted">{formatBytes(size.bytes)}</span>;
});
