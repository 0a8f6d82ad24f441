import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import type { modelCheckSurface } from './views';

/** Tries the user's real provider with a few short requests, and reports what works. */
export function modelCheck(
  services: Pick<Services, 'loadConfig' | 'openModel'>,
): Feature & { surface(): Promise<ReturnType<typeof modelCheckSurface>> } {
  const closing = new AbortController();
  return {
    surface: async () => (await import('./views')).modelCheckSurface(services, closing.signal),
    close: async () => closing.abort(),
  };
}
