import { Maximize2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement, ReactNode } from 'react';
import { visibleText } from '../../resources/translations/visible-text';
import { folderName, t } from '../app/language';
import { IconButton } from '../controls/button';
import { FILE_LOOKS, FileSize } from './file-look';
import { FileReview, type FileScope } from './file-review';
import { reviewOf, updateReview } from './review-state';

export const FileRow = observer(function FileRow({
  onWiden,
  tick,
  badge,
  ...scope
}: FileScope & { onWiden: () => void; tick?: ReactNode; badge?: ReactNode }): ReactElement {
  const { id, file } = scope;
  const { expanded } = reviewOf(id);
  const isOpen = expanded.includes(file.path);
  const [Icon, tone] = FILE_LOOKS[file.kind];

  const name = visibleText(file.name);
  const base = folderName(name);
  const toggle = (): void =>
    updateReview(id, {
      expanded: isOpen ? expanded.filter((path) => path !== file.path) : [...expanded, file.path],
    });

  return (
    <li>
      <div className="changed-file">
        {tick}
        <button type="button" aria-expanded={isOpen} title={name} onClick={toggle}>
          <Icon className={tone} aria-label={t(`changes.${file.kind}`)} />
          <span className="truncate">{base}</span>
          <span className="truncate muted">{name.slice(0, -base.length - 1)}</span>
          {badge}
          {file.kind === 'moved' ? (
            <span className="change-size muted" aria-hidden>
              {t('changes.moved')}
            </span>
          ) : (
            <FileSize size={file.size} />
          )}
        </button>
        <IconButton icon={Maximize2} label={t('changes.widen', { name })} onClick={onWiden} />
      </div>
      {isOpen && <FileReview {...scope} />}
    </li>
  );
});
