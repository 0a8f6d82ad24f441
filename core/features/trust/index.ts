import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import type { trustSurface } from './views';

export type { TrustGroup } from './trust-list';
export type { FolderTrust, TrustedFolder } from './views';

/** Shows what trusting a folder grants, and gives that trust or takes it back. The config layers enforce it. */
export function trust(services: Services): Feature & { surface(): Promise<ReturnType<typeof trustSurface>> } {
  return { surface: async () => (await import('./views')).trustSurface(services) };
}
