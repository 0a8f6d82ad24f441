import { observable } from 'mobx';
import { updateReview } from '../changes/review-state';
import { showPane } from '../workbench/workbench-state';

/** Whether the open session's folder is in one. */
export const isInRepository = observable.box(false);

/** Shows what is uncommitted, and has a message drafted for it. */
export function beginCommit(id: string): void {
  updateReview(id, { git: 'uncommitted', page: 0, wantsDraft: true });
  showPane('changes');
}
