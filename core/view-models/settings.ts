import { hostname } from 'node:os';
import type { Phrase } from '../../resources/translations';
import { userConfigPath, type LoadedConfig } from '../config/layers';
import { preferencesSchema, type Preferences } from '../config/preferences';
import { configSchema, type Config, type Effort, type Mode } from '../config/schema';
import { keyFilePath } from '../config/secret-store';
import { problemOf, type Problem } from '../errors/user-error';
import type { View } from '../mirror/protocol';
import { withoutSecrets } from '../model/base-url';
import { PRESETS, type Preset } from '../model/presets';
import { findKey, listProviders, type Provider } from '../model/providers';
import { realFolder } from '../workspace/folder';
import { auditPath } from '../permissions/audit-log';
import { onExtensionChange } from './extension-watch';
import { liveView, onChange } from '../session/live-view';
import type { NativeWindow } from './native-window';
import type { Services } from '../agent/services';

/** A provider as a window may know it: where its key is, and never the key. */
export interface ProviderEntry extends Omit<Provider, 'apiKeyEnv' | 'headers'> {
  /** A header's value may be a key too. */
  headerNames: string[];
  hasKey: boolean;
  keyVariable?: string;
}

export interface Settings extends Pick<
  Config,
  'model' | 'maxSteps' | 'maxCost' | 'routing' | 'refreshCatalog'
> {
  preferences: Preferences;
  isDesktop: boolean;
  /** What the engine's machine calls itself. Through a tunnel, its address does not tell. */
  hostname: string;
  /** Why the settings could not be read. The other fields are then defaults. */
  problem: Problem | null;
  mode: Mode;
  /** The default one first. */
  providers: ProviderEntry[];
  presets: Preset[];
  configPath: string;
  /** Set where there is no keyring, so that keys go to this file. */
  keyFile: string | null;
  grants: { folder: string; rule: string }[];
  /** The folders that the user has let Cairn work in. */
  folderModes: { folder: string; mode: Mode }[];
  /** The network allow list. */
  hosts: string[];
  auditPath: string;
}

export function settingsView(services: Services, native: NativeWindow | undefined): Promise<View<Settings>> {
  const { home, env, secrets } = services;

  const read = async (): Promise<Settings> => {
    let problem: Problem | null = null;
    const orElse = <T>(work: Promise<T>, fallback: T): Promise<T> =>
      work.catch((error: unknown) => {
        problem ??= problemOf(error);
        return fallback;
      });

    const config = await orElse(
      services.loadConfig(null).then((loaded) => loaded.config),
      configSchema.parse({}),
    );
    const providers = await orElse(providerEntries(config), []);
    const preferences = await orElse(services.preferences.get(), preferencesSchema.parse({}));
    const projects = Object.entries(await orElse(services.projects.all(), {}));

    return {
      preferences,
      problem,
      providers,
      model: config.model,
      maxSteps: config.maxSteps,
      maxCost: config.maxCost,
      routing: config.routing,
      refreshCatalog: config.refreshCatalog,
      isDesktop: native !== undefined,
      hostname: hostname(),
      mode: config.permissions.mode,
      presets: PRESETS,
      configPath: userConfigPath(home),
      keyFile: secrets.protection() === 'file' ? keyFilePath(home) : null,
      grants: projects.flatMap(([folder, { grants }]) =>
        [...new Set(grants)].map((rule) => ({ folder, rule })),
      ),
      folderModes: projects.flatMap(([folder, { mode }]) => (mode ? [{ folder, mode }] : [])),
      hosts: [...new Set(config.permissions.network)],
      auditPath: auditPath(home),
    };
  };

  const providerEntries = async (config: Config): Promise<ProviderEntry[]> => {
    const describe = async (provider: Provider): Promise<ProviderEntry> => {
      const { name, protocol, source, headers = {} } = provider;
      const baseUrl = withoutSecrets(provider.baseUrl);
      const found = await findKey(provider, services);
      return {
        name,
        baseUrl,
        protocol,
        source,
        headerNames: Object.keys(headers),
        hasKey: found !== undefined,
        keyVariable: found?.variable,
      };
    };
    return Promise.all(listProviders(config, env).map(describe));
  };

  return liveView(read, (refresh) => onChange([services.settings], refresh));
}

/** What the config comes to in one folder, and what is wrong with it. */
export interface FolderSettings {
  problem: Problem | null;
  warnings: Phrase[];
  untrusted: LoadedConfig['untrusted'];
  mode: Mode;
  /** The mode of a new session in the app, which the user may have chosen for this folder. */
  startingMode: Mode;
  model: string | null;
  effort: Effort | null;
}

/** The key is the folder's path, or empty for no folder. */
export function folderView(services: Services, key: string): Promise<View<FolderSettings>> {
  const read = async (): Promise<FolderSettings> => {
    try {
      const folder = key ? await realFolder(key) : null;
      const { config, warnings, untrusted } = await services.loadConfig(folder);
      return {
        problem: null,
        warnings,
        untrusted,
        mode: config.permissions.mode,
        startingMode: await services.projects.startingMode(folder, config.permissions.mode),
        model: config.model ?? null,
        effort: config.effort ?? null,
      };
    } catch (error) {
      return {
        problem: problemOf(error),
        warnings: [],
        untrusted: null,
        mode: 'normal',
        startingMode: 'normal',
        model: null,
        effort: null,
      };
    }
  };
  return liveView(read, (refresh) => onExtensionChange(services, key || null, refresh, [services.turns]));
}
