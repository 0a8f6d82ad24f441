import { z } from 'zod';
import type { Phrase } from '../../resources/translations';
import {
  EXTENSION_ACTIONS,
  EXTENSION_KINDS,
  isDisabled,
  setEnabled,
  withLosses,
  type ExtensionState,
} from '../agent/extension-state';
import { firstAnswer } from '../agent/feature';
import { settingsAt, type WorkspaceSettings } from '../agent/workspace-settings';
import { isLayer } from '../config/config-file';
import { SEARCH_PROVIDERS } from '../config/schema';
import { problemOf, UserError } from '../errors/user-error';
import { addServers, importableServers, importServers } from '../features/mcp';
import { command, type View } from '../mirror/protocol';
import { saveWebSearch, webSearchSetup, type WebSearchSetup } from '../features/web';
import { onExtensionChange } from './extension-watch';
import { liveView, onChange } from '../session/live-view';
import type { Services } from '../agent/services';
import { announcer } from './settings-commands';

export interface ExtensionsPage {
  states: ExtensionState[];
  /** Files that could not be read at all, and so belong to no one kind. */
  problems: Phrase[];
}

/** One feature that fails hides no other's. */
export async function inspectAll(
  { features }: Pick<Services, 'features'>,
  settings: WorkspaceSettings,
  probes = false,
): Promise<ExtensionsPage> {
  const problems = settings.extensions.broken.map(({ message }) => message);

  const lists = features.map(async (feature) => {
    try {
      return (await feature.inspect?.(settings, probes)) ?? [];
    } catch (error) {
      problems.push(problemOf(error).message);
      return [];
    }
  });
  return { states: withLosses((await Promise.all(lists)).flat()), problems };
}

/** The key is the folder's path, or empty for no folder. */
export function extensionsView(services: Services, key: string): Promise<View<ExtensionsPage>> {
  const read = (): Promise<ExtensionsPage> =>
    settingsAt(services, key || null).then(
      (settings) => inspectAll(services, settings),
      (error: unknown) => ({ states: [], problems: [problemOf(error).message] }),
    );
  return liveView(read, (refresh) => onExtensionChange(services, key || null, refresh));
}

/** How many of the Claude desktop app's servers are not among the user's yet. */
export function importableView(services: Services): Promise<View<{ count: number }>> {
  const read = async (): Promise<{ count: number }> => {
    const { mcpServers: own } = (await services.loadConfig(null)).config;
    const { names = [] } = (await importableServers(services.env)) ?? {};
    return { count: names.filter((name) => !(isLayer(own) && Object.hasOwn(own, name))).length };
  };
  return liveView(read, (refresh) => onChange([services.settings], refresh));
}

export function webSearchView(services: Services): Promise<View<WebSearchSetup>> {
  const read = async (): Promise<WebSearchSetup> =>
    webSearchSetup(services, (await services.loadConfig(null)).config);
  return liveView(read, (refresh) => onChange([services.settings], refresh));
}

const actionSchema = z.object({
  folder: z.string().nullable().default(null),
  kind: z.enum(EXTENSION_KINDS),
  name: z.string(),
  action: z.enum(EXTENSION_ACTIONS),
});

async function actOn(
  services: Services,
  { folder, kind, name, action }: z.infer<typeof actionSchema>,
): Promise<void> {
  const settings = await settingsAt(services, folder);
  const { states } = await inspectAll(services, settings);
  const state = states.find(
    (each) => each.kind === kind && each.name === name && each.actions?.includes(action),
  );
  if (!state) throw new UserError('extensions.changed', { name });

  if (action === 'enable' || action === 'disable')
    return setEnabled(services.home, state, action === 'enable');
  await firstAnswer(services.features, (feature) => feature.act?.(settings, state, action));
  if (action !== 'remove') return;

  // A switch goes with its extension, such as a plugin's skill, unless a namesake is left for it to keep off.
  const left = await inspectAll(services, await settingsAt(services, folder));
  const isGone = (one: ExtensionState): boolean =>
    !left.states.some((each) => each.kind === one.kind && each.name === one.name);
  for (const gone of states.filter(
    (each) => isGone(each) && isDisabled(settings.config, each.kind, each.name),
  ))
    await setEnabled(services.home, gone, true);
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function extensionCommands(services: Services) {
  const announce = announcer(services);

  return {
    'extension.act': command(actionSchema, (wanted) => announce(actOn(services, wanted))),

    'mcp.add': command(z.object({ text: z.string() }), ({ text }) =>
      announce(addServers(services.home, text)),
    ),

    'mcp.import': command(z.object({}), () => announce(importServers(services.home, services.env))),

    'webSearch.save': command(
      z.object({
        provider: z.enum(SEARCH_PROVIDERS).nullable(),
        url: z.string().optional(),
        key: z.string().optional(),
      }),
      (form) => announce(saveWebSearch(services, form)),
    ),
  };
}
