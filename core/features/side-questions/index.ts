import { phrase } from '../../../resources/translations';
import type { Feature } from '../../agent/feature';
import type { ActionCommand } from '../../agent/slash-command';
import type { SideServices, SideThreads } from './threads';
import type { sideSurface } from './views';

export type { SideExchange } from './threads';

/** Answers a question about a session from its context, beside its turn and outside its history. */
export function sideQuestions(
  services: SideServices,
): Feature & { surface(): Promise<ReturnType<typeof sideSurface>> } {
  let loaded: Promise<SideThreads> | undefined;
  const threads = (): Promise<SideThreads> =>
    (loaded ??= import('./threads').then(({ SideThreads }) => new SideThreads(services)));

  const btw: ActionCommand = {
    kind: 'action',
    name: 'btw',
    description: phrase('side.command'),
    argument: phrase('side.argument'),
    needsArgument: true,
    needsSession: true,
    run: async ({ session, argument }) => ({
      sideQuestion: await (await threads()).ask(session?.id ?? '', argument),
    }),
  };

  return {
    commands: () => [btw],
    surface: async () => (await import('./views')).sideSurface(await threads()),
    beforeDelete: async (id) => (await loaded)?.dismiss(id),
    close: async () => (await loaded)?.close(),
  };
}
