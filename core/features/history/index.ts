/** What the rest of Cairn may use of file history, apart from the feature itself in `file-history.ts`. */

export { readChangeRecord } from './change-record';
export { groupOf, listed, nameOf } from './restore/listing';
export { isChoice } from './restore/plan';
export { previewRewind, rewind, undoRewind, type RewindOutcome, type RewindPreview } from './restore/rewind';
export { forkBefore, rewindCommands, undoableView } from './restore/rewind-commands';
export type { RewindChoiceGroup, RewindGroup, RewindPlan, RewindResult } from './restore/rewind-commands';
export { changeCommands } from './review/change-commands';
export { changesIn } from './review/changed-files';
export {
  changesView,
  changeView,
  type ChangedFile,
  type ChangesPage,
  type OpenChange,
} from './review/changes-view';
export { folderOf, LiveRecord, nameIn } from './review/live-record';
export { followRenamed } from './settle';
export { FileHistory } from './file-history';
