import { z } from 'zod';
import { editConfigFile } from '../config/config-file';
import { userConfigPath } from '../config/layers';
import { preferenceChangesSchema } from '../config/preferences';
import { routingChanges } from '../config/routing-changes';
import { modeSchema, priceSchema, routingSchema } from '../config/schema';
import { command } from '../mirror/protocol';
import { providerFormSchema } from '../model/provider-setup';
import { realFolder } from '../workspace/folder';
import type { NativeWindow } from './native-window';
import type { Services } from '../agent/services';

const nothing = z.object({});
const modelName = z.string().trim().min(1).max(500);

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

    'provider.advise': command(
      providerFormSchema.extend({ model: modelName }),
      async (form) => (await providers.windowAdvice(form, form.model)) ?? null,
    ),

    'price.save': command(
      z.object({ provider: z.string().min(1).max(64), model: modelName, price: priceSchema }),
      ({ provider, model, price }) =>
        announce(
          editConfigFile(userConfigPath(home), [[['models', `${provider}/${model}`, 'price'], price]]),
        ),
    ),

    'catalog.switch': command(z.object({ isOn: z.boolean() }), ({ isOn }) =>
      announce(editConfigFile(userConfigPath(home), [[['refreshCatalog'], isOn ? undefined : false]])),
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

    'routing.save': command(
      z.object({ opened: routingSchema, edited: routingSchema }),
      ({ opened, edited }) => announce(editConfigFile(userConfigPath(home), routingChanges(opened, edited))),
    ),

    /** For a file that the user has fixed by hand where we do not watch. */
    'config.reload': command(nothing, () => announce(Promise.resolve())),

    'preferences.set': command(preferenceChangesSchema, (chosen) => announce(preferences.set(chosen))),

    'folder.check': command(z.object({ path: z.string() }), ({ path }) => realFolder(path)),

    'folder.browse': command(nothing, () => native?.browseFolder() ?? null),

    'window.holding': command(z.object({ names: z.array(z.string()) }), ({ names }) =>
      native?.holding(names),
    ),
    'window.showing': command(z.object({ id: z.string().nullable() }), ({ id }) => native?.showing(id)),
  };
}
