import type { FileOpener } from '../../agent/feature';
import type { FileServices } from './locate';
import type { filesSurface } from './surface';

export type { TextPart } from './text-parts';

/** The workbench's Files pane. */
export function files(services: FileServices): {
  surface(opener?: FileOpener): Promise<ReturnType<typeof filesSurface>>;
} {
  return { surface: async (opener) => (await import('./surface')).filesSurface(services, opener) };
}
