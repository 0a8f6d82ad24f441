import type { FileOpener } from '../../agent/feature';
import type { StorageServices, storageSurface } from './storage-page';

export type { StoragePage } from './storage-page';
export type { TrashKind } from './trash';
export { remove as removeTrees } from './tree';
export type { UsageKind } from './usage';

/** Settings › Storage. */
export function storage(services: StorageServices): {
  surface(opener?: FileOpener): Promise<ReturnType<typeof storageSurface>>;
} {
  return { surface: async (opener) => (await import('./storage-page')).storageSurface(services, opener) };
}
