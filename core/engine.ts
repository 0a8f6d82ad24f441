import { homeOf } from './config/home';
import { prepareHome } from './config/prepare-home';
import { sortByStage } from './agent/feature';
import { createFeatures, type Features } from './engine/features';
import type { Host } from './engine/host';
import { createServices } from './engine/services';
import { realLocation } from './files/real-path';
import { watchFolder } from './files/watch-folder';
import type { ArgsOf, Command, ResultOf, ServerMessage } from './mirror/protocol';
import type { MirrorServer } from './mirror/server';
import type { NativeWindow } from './view-models/native-window';
import type { Services } from './agent/services';
import type { CairnSurface } from './engine/surface';

export type { Host };

type NamedFeatures = Features['named'];

export interface Engine extends Services, NamedFeatures {
  /** Serves the view models and commands to one window. */
  connect(send: (message: ServerMessage) => void, native?: NativeWindow): Promise<MirrorServer>;
  /** The same views and commands, for a host that is no window. */
  surface(): Promise<CairnSurface>;
  /** Runs a command of that table. Its arguments are checked as a window's are. */
  call<Name extends keyof CairnSurface['commands']>(
    name: Name,
    args: ArgsOf<CairnSurface, Name>,
  ): Promise<ResultOf<CairnSurface, Name>>;
  /** Has automations look at the clock again. Timers do not count the time that a computer sleeps. */
  wake(): void;
  /** Whether any automation is due to run, now or later. */
  hasPlans(): Promise<boolean>;
  /** Interrupts every turn, and resolves when each log is closed and each child has gone. */
  close(): Promise<void>;
}

/** Makes the kernel and plugs the features into it. It holds no globals, so several can run side by side. */
export async function createEngine(host: Host): Promise<Engine> {
  await prepareHome(homeOf(host.env));
  const home = await realLocation(homeOf(host.env));

  const kernel = createServices(host, home);
  const { list, named, memory } = createFeatures(kernel, host);
  const services = { ...kernel, ...named };

  const { features, tools } = kernel;
  features.push(...sortByStage(list));
  for (const tool of features.flatMap((feature) => feature.tools ?? [])) tools.add(tool);

  await services.history.upgrade();

  let watchers: Promise<(() => void)[]> | undefined;
  const watchHome = async (): Promise<(() => void)[]> => [
    await services.sessions.watch(),
    watchFolder(home, async (name) => /\.(yaml|json)$/.test(name) && services.settings.emit('changed')),
  ];

  // `cairn run` has no window, so it loads no view models and watches nothing.
  const loadSurface = async (): Promise<typeof import('./engine/surface')> =>
    (await Promise.all([import('./engine/surface'), (watchers ??= watchHome())]))[0];
  let table: Promise<CairnSurface> | undefined;
  const surface = (): Promise<CairnSurface> =>
    (table ??= loadSurface().then(({ createSurface }) => createSurface(services)));

  const wake = (): void => {
    if (host.runsAutomations) for (const feature of features) feature.wake?.();
  };
  wake();

  return {
    ...services,
    wake,
    hasPlans: async () =>
      (await Promise.all(features.map(async (feature) => feature.hasPlans?.()))).includes(true),
    surface,
    connect: async (send, native) => (await loadSurface()).openMirror(services, send, native),

    async call(name, args) {
      const command: Command = (await surface()).commands[name];
      return (await command.run(command.schema.parse(args))) as ResultOf<CairnSurface, typeof name>;
    },

    async close() {
      await Promise.all([memory.side.close(), services.turns.close(), services.catalog.close()]);
      await services.shells.close();
      // A SessionEnd hook may need the sandbox.
      await Promise.all(features.map(async (feature) => feature.close?.())).finally(() =>
        services.sandbox.close(),
      );
      for (const stop of (await watchers) ?? []) stop();
    },
  };
}
