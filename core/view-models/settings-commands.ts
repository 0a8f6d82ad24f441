import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { editConfigFile } from '../config/config-file';
import { userConfigPath } from '../config/layers';
import { preferenceChangesSchema } from '../config/preferences';
import { modeSchema, routingSchema } from '../config/schema';
import { command } from '../mirror/protocol';
import { providerFormSchema } from '../model/provider-setup';
import { realFolder } from '../workspace/folder';
import type { NativeWindow } from './native-window';
import type { Services } from '../agent/services';

const nothing = z.object({});

/** Has the views read the settings again after a change, also one that failed halfway. */
export function announcer({ settings }: Services): <T>(change: Promise<T>) => Promise<T> {
  return (change) => change.finally(() => settings.emit('changed'));
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function settingsCommands(services: Services, native: NativeWindow | undefined) {
  const { home, providers, preferences } = services;
  const announce = announcer(services);

  return {
    'provider.test': command(providerFormSchema, (form) => providers.test(form)),

    'provider.save': command(
      providerFormSchema.extend({ model: z.string().trim().max(500).optional() }),
      (form) => announce(providers.save(form, form.model)),
    ),

    'provider.remove': command(z.object({ name: z.string() }), ({ name }) =>
      announce(providers.remove(name)),
    ),

    'provider.detect': command(nothing, () => providers.detectLocal()),

    'config.update': command(
      z
        .object({ mode: modeSchema, maxSteps: z.int().positive(), maxCost: z.number().positive().nullable() })
        .partial(),
      ({ mode, maxSteps, maxCost }) => {
        const changes: [string[], unknown][] = [
          [['permissions', 'mode'], mode],
          [['maxSteps'], maxSteps],
          [['maxCost'], maxCost],
        ];
        const given = changes.filter(([, value]) => value !== undefined);
        return announce(
          editConfigFile(
            userConfigPath(home),
            given.map(([keys, value]) => [keys, value ?? undefined]),
          ),
        );
      },
    ),

    'routing.save': command(routingSchema, async (routing) => {
      const { config } = await services.loadConfig(null);
      const before: Record<string, unknown> = config.routing;
      const usual: Record<string, unknown> = routingSchema.parse({});

      // A part that has not changed is left alone, with its comments, and one at its default is not written.
      const changes = Object.entries({ hook: undefined, ...routing })
        .filter(([key, value]) => !isDeepStrictEqual(value, before[key]))
        .map(([key, value]): [string[], unknown] => [
          ['routing', key],
          isDeepStrictEqual(value, usual[key]) ? undefined : value,
        ]);
      return announce(editConfigFile(userConfigPath(home), changes));
    }),

    /** For a file that the user has fixed by hand where we do not watch. */
    'config.reload': command(nothing, () => announce(Promise.resolve())),

    'preferences.set': command(preferenceChangesSchema, (chosen) => announce(preferences.set(chosen))),

    'folder.check': command(z.object({ path: z.string() }), ({ path }) => realFolder(path)),

    'folder.browse': command(nothing, () => native?.browseFolder() ?? null),

    'window.showing': command(z.object({ id: z.string().nullable() }), ({ id }) => native?.showing(id)),
  };
}
