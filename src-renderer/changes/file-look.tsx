import { FileDiff, FileInput, FileMinus, FilePlus } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ChangedFile } from '../../core/view-models/types';
import { formatBytes } from '../app/language';
import { ChangeSize } from '../code/file-view';

export const FILE_LOOKS = {
  added: [FilePlus, 'tone-good'],
  modified: [FileDiff, 'muted'],
  removed: [FileMinus, 'tone-bad'],
  moved: [FileInput, 'muted'],
} as const;

export const FileSize = observer(function FileSize({ size }: Pick<ChangedFile, 'size'>): ReactElement | null {
  if (!size) return null;
  if ('added' in size) return <ChangeSize {...size} />;

  return <span className="change-size muted">{formatBytes(size.bytes)}</span>;
});
