import { variable, type Environment } from '../config/home';
import { PROTOCOLS, protocolSchema, type Config, type Protocol, type ProviderConfig } from '../config/schema';
import type { SecretStore } from '../config/secret-store';
import { UserError } from '../errors/user-error';
import { normalizeBaseUrl, originOf } from './base-url';
import { PRESETS, type Preset } from './presets';
import type { Endpoint } from './protocol';

/** The name of the provider that `CAIRN_BASE_URL` describes. */
const FROM_ENVIRONMENT = 'environment';

export interface Provider extends ProviderConfig {
  name: string;
  source: 'config' | 'environment';
}

export interface KeySources {
  env: Environment;
  secrets: SecretStore;
}

/** A stored key is bound to its provider's origin, so that editing the URL cannot send it elsewhere. */
export function secretId({ name, baseUrl }: { name: string; baseUrl: string }): string {
  return `${name}@${originOf(baseUrl) ?? ''}`;
}

/** Every provider that the config or the environment describes, with the default one first. */
export function listProviders(config: Config, env: Environment): Provider[] {
  const protocol = protocolFrom(env);
  const vendors = PRESETS.filter((preset) => isSet(env, preset) && !(preset.id in config.providers));
  const all = [...configuredProviders(config), ...vendors.map((preset) => fromPreset(env, preset))];

  const first = defaultProvider(config, env, all, protocol);
  if (!first) return all;

  // CAIRN_API_KEY and CAIRN_PROTOCOL speak of the default provider, and of no other.
  const apiKeyEnv = variable(env, 'CAIRN_API_KEY') ? 'CAIRN_API_KEY' : first.apiKeyEnv;
  const others = all.filter((provider) => provider.name !== first.name);
  return [{ ...first, apiKeyEnv, protocol: protocol ?? first.protocol }, ...others];
}

export function configuredProviders(config: Config): Provider[] {
  return Object.entries(config.providers).map(([name, provider]) => ({
    ...provider,
    name,
    source: 'config',
  }));
}

function defaultProvider(
  config: Config,
  env: Environment,
  all: Provider[],
  protocol?: Protocol,
): Provider | undefined {
  const baseUrl = variable(env, 'CAIRN_BASE_URL');
  if (baseUrl) return { name: FROM_ENVIRONMENT, source: 'environment', baseUrl, protocol: 'openai' };

  if (config.provider) {
    const preset = PRESETS.find(({ id }) => id === config.provider);
    const named = all.find(({ name }) => name === config.provider) ?? (preset && fromPreset(env, preset));
    if (!named) throw new UserError('model.unknownProvider', { name: config.provider }, 'settings');
    return named;
  }

  return all.find(({ source }) => source === 'config') ?? defaultVendor(env, protocol);
}

function defaultVendor(env: Environment, protocol: Protocol | undefined): Provider | undefined {
  const hasOwnKey = variable(env, 'CAIRN_API_KEY') !== undefined;
  if (!hasOwnKey && !PRESETS.some((preset) => isSet(env, preset))) return undefined;

  // That a vendor's key is lying about is no reason to send that vendor CAIRN_API_KEY. Only a URL is.
  const isChosen = (preset: Preset): boolean =>
    isSet(env, hasOwnKey ? { urlVariable: preset.urlVariable } : preset);

  const candidates = PRESETS.filter((preset) => !protocol || preset.protocol === protocol);
  const preset = candidates.find(isChosen) ?? candidates[0];
  return preset && fromPreset(env, preset);
}

function isSet(env: Environment, { keyVariable, urlVariable }: Partial<Preset>): boolean {
  return [keyVariable, urlVariable].some((name) => name && variable(env, name));
}

function fromPreset(env: Environment, preset: Preset): Provider {
  const baseUrl = (preset.urlVariable && variable(env, preset.urlVariable)) ?? preset.baseUrl;
  return { name: preset.id, source: 'environment', baseUrl, protocol: preset.protocol };
}

function protocolFrom(env: Environment): Protocol | undefined {
  const value = variable(env, 'CAIRN_PROTOCOL');
  if (value === undefined) return undefined;

  const { data } = protocolSchema.safeParse(value);
  if (data) return data;
  throw new UserError(
    'error.variable',
    { name: 'CAIRN_PROTOCOL', value, expected: PROTOCOLS.join(' | ') },
    'settings',
  );
}

export interface FoundKey {
  key: string;
  /** The variable that it came from. A stored key has none. */
  variable?: string;
}

/** The key that was given for this provider's URL: its own variable, a stored key, then the vendor's variable. */
export async function findKey(
  provider: Provider,
  { env, secrets }: KeySources,
): Promise<FoundKey | undefined> {
  const fromVariable = (name: string | undefined): FoundKey | undefined => {
    const key = name && variable(env, name);
    return key ? { key, variable: name } : undefined;
  };

  const own = fromVariable(provider.apiKeyEnv);
  if (own) return own;

  const stored = await secrets.get(secretId(provider));
  if (stored) return { key: stored };

  const origin = originOf(provider.baseUrl);
  const vendors = PRESETS.filter((preset) => originOf(fromPreset(env, preset).baseUrl) === origin);
  const ranked = [...vendors.filter((preset) => preset.protocol === provider.protocol), ...vendors];
  return ranked.map((preset) => fromVariable(preset.keyVariable)).find(Boolean);
}

/** Checks what can be checked before any request: the URL, and that a vendor has a usable key. */
export function toEndpoint(provider: Provider, apiKey: string | undefined): Endpoint {
  const baseUrl = normalizeBaseUrl(provider.baseUrl);
  const needsKey = PRESETS.some((preset) => preset.keyPage && originOf(preset.baseUrl) === originOf(baseUrl));

  if (!apiKey && needsKey) throw new UserError('model.noKey', { url: baseUrl }, 'settings');
  if (apiKey && !/^[!-~]+$/.test(apiKey)) throw new UserError('model.badKey', { url: baseUrl }, 'settings');
  return { name: provider.name, protocol: provider.protocol, baseUrl, apiKey };
}

/** Shorter "keys" are placeholders for local servers, such as `ollama`, and ordinary words too. */
const MIN_SECRET_LENGTH = 12;

/** Every key that we know of, in use or overridden, so that none reaches a log or a child process. */
export async function knownKeys(config: Config, { env, secrets }: KeySources): Promise<string[]> {
  const providers = [...configuredProviders(config), ...listProviders(config, env)];
  const stored = await Promise.all([...new Set(providers.map(secretId))].map((id) => secrets.get(id)));
  const variables = [
    'CAIRN_API_KEY',
    ...providers.flatMap((provider) => provider.apiKeyEnv ?? []),
    ...PRESETS.flatMap((preset) => preset.keyVariable ?? []),
  ];
  const keys = new Set([...stored, ...variables.map((name) => variable(env, name))]);

  // Longest first, or hiding a key that is the start of another would leave the rest of that one.
  return [...keys]
    .filter((key): key is string => key !== undefined && key.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
}

export function hideKeys(text: string, keys: string[]): string {
  return keys.reduce((masked, key) => masked.replaceAll(key, '[key hidden]'), text);
}
