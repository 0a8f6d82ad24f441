/** What the rest of Cairn may use of Settings › Storage. */

export { storageCommands, storageView, type StoragePage } from './storage-page';
export type { TrashKind } from './trash';
export type { UsageKind } from './usage';
