export type { Kept } from './clear-away';
export { type Entry, isSame, readEntry, writeEntry } from './entry';
export type { MergeResult, Standing } from './merge-back';
export { gitProgram, type Git } from './run-git';
export { type WorktreeRow } from './views';
export {
  type WorktreeServices,
  addWorktree,
  createWorktree,
  dropWorktree,
  gitIn,
  isBusy,
  removeWorktree,
  repositoryAt,
  worktreePath,
} from './worktrees';
