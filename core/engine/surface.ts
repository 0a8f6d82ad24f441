import { problemOf } from '../errors/user-error';
import type { ServerMessage, Surface } from '../mirror/protocol';
import { MirrorServer } from '../mirror/server';
import type { Services } from '../agent/services';
import type { NativeWindow } from '../view-models/native-window';
import { kernelSurface } from '../view-models/surface';
import type { Features } from './features';

type SurfaceOf<F> = F extends { surface(): Promise<infer S> } ? S : never;
type Intersection<U> = (U extends unknown ? (each: U) => void : never) extends (all: infer I) => void
  ? I
  : never;

/** Everything that a window can see and do: the kernel's views and commands, and those of each feature. */
export type CairnSurface = ReturnType<typeof kernelSurface> &
  Intersection<SurfaceOf<Features['list'][number]>>;

type Sources = Services & Features['named'];

export function createSurface(services: Sources, native?: NativeWindow): Promise<CairnSurface> {
  return withFeatures(kernelSurface(services, native ? 'desktop' : 'client', native), services, native);
}

async function withFeatures(
  surface: Surface,
  services: Sources,
  native?: NativeWindow,
): Promise<CairnSurface> {
  for (const own of await Promise.all(services.features.map(async (each) => each.surface?.(native)))) {
    Object.assign(surface.views, own?.views);
    Object.assign(surface.commands, own?.commands);
  }
  return surface as CairnSurface;
}

/** The features' views are loaded only after the first screen has its own. */
export function openMirror(
  services: Sources,
  send: (message: ServerMessage) => void,
  native?: NativeWindow,
): MirrorServer {
  const kernel = kernelSurface(services, native ? 'desktop' : 'browser', native);
  return new MirrorServer(kernel, send, problemOf, () => withFeatures(kernel, services, native));
}
