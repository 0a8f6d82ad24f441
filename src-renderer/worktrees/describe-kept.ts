import type { Kept } from '../../core/view-models/types';
import { t } from '../app/language';

/** Says where to find what a removed worktree held. It is empty if the project had everything. */
export function describeKept({ trashed, branches }: Kept): string {
  const sentences = [
    branches.length > 0 && t('worktree.kept.branches', { list: branches.join(', ') }),
    trashed && t('worktree.kept.files', { path: trashed }),
  ];
  return sentences.filter(Boolean).join(' ');
}
