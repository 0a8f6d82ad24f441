import { variable, type Environment } from '../config/home';
import {
  FEISHU_SECRET_VARIABLE,
  PROTOCOLS,
  protocolSchema,
  type Config,
  type Protocol,
  type ProviderConfig,
} from '../config/schema';
import { REMOTE_KEYS } from '../config/remote-control';
import { SEARCH_KEYS } from '../config/search-keys';
import { keysOf, secretValues, type KnownKeys } from '../config/secret-variables';
import type { SecretStore } from '../config/secret-store';
import { expandVariables } from '../config/variables';
import { UserError } from '../errors/user-error';
import { normalizeBaseUrl, originOf } from './base-url';
import { PRESETS, siteOf, type Preset } from './presets';

/** The name of the provider that `CAIRN_BASE_URL` describes. */
const FROM_ENVIRONMENT = 'environment';

export interface Provider extends ProviderConfig {
  name: string;
  source: 'config' | 'environment';
}

/** A URL with the protocol, the key and the headers that belong to it. */
export interface Endpoint {
  name: string;
  protocol: Protocol;
  baseUrl: string;
  apiKey: string | undefined;
  headers: Record<string, string>;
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

  const candidates = PRESETS.filter(
    (preset) => !protocol || (preset.protocol === 'anthropic') === (protocol === 'anthropic'),
  );
  const preset = candidates.find(isChosen) ?? candidates[0];
  return preset && fromPreset(env, preset);
}

function isSet(env: Environment, { keyVariable, urlVariable }: Partial<Preset>): boolean {
  return [keyVariable, urlVariable].some((name) => name && variable(env, name));
}

function fromPreset(env: Environment, preset: Preset): Provider {
  const baseUrl = (preset.urlVariable && variable(env, preset.urlVariable)) ?? preset.baseUrl;

  // Whatever stands in for OpenAI speaks Chat Completions, and may speak nothing else.
  const isStandIn = preset.protocol === 'openai-responses' && originOf(baseUrl) !== originOf(preset.baseUrl);
  return {
    name: preset.id,
    source: 'environment',
    baseUrl,
    protocol: isStandIn ? 'openai' : preset.protocol,
  };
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

/** The provider of that name, or the default one. A preset needs no entry in the config. */
export function findProvider(config: Config, env: Environment, name: string | undefined): Provider {
  const providers = listProviders(config, env);
  const preset = PRESETS.find(({ id, baseUrl }) => id === name && baseUrl);
  const found = name
    ? (providers.find((provider) => provider.name === name) ?? (preset && fromPreset(env, preset)))
    : providers[0];

  if (found) return found;
  throw name
    ? new UserError('model.unknownProvider', { name }, 'settings')
    : new UserError('model.noProvider', undefined, 'settings');
}

/** A key as it comes out of a web page, an email or a shell line: with spaces, quotes or its header's first word. */
export function cleanKey(pasted: string): string {
  return pasted
    .replace(/^\W*Bearer\s/i, '')
    .replace(/[\s\p{Cf}]/gu, '')
    .replace(/^["'“‘](.*)["'”’]$/, '$1');
}

/** Checks what can be checked before any request: the URL, and that a vendor has a usable key. */
export function toEndpoint(provider: Provider, givenKey: string | undefined, env: Environment): Endpoint {
  const baseUrl = normalizeBaseUrl(provider.baseUrl);
  const apiKey = cleanKey(givenKey ?? '') || undefined;
  const headers = headersOf(provider, env, (name, unset) => {
    throw new UserError('model.unsetInHeader', { name, url: baseUrl, variable: unset }, 'settings');
  });
  const endpoint = { name: provider.name, protocol: provider.protocol, baseUrl, apiKey, headers };
  const needsKey = PRESETS.some((preset) => siteOf(preset, originOf(baseUrl)));

  if (needsKey && !hasCredentials(endpoint)) throw new UserError('model.noKey', { url: baseUrl }, 'settings');
  if (apiKey && !/^[!-~]+$/.test(apiKey)) throw new UserError('model.badKey', { url: baseUrl }, 'settings');

  const [badHeader] = Object.entries(headers).find(([, value]) => !/^[ -~]+$/.test(value)) ?? [];
  if (badHeader) throw new UserError('model.badHeader', { name: badHeader, url: baseUrl }, 'settings');
  return endpoint;
}

function headersOf(
  { headers = {} }: Provider,
  env: Environment,
  whenUnset: (header: string, variable: string) => string,
): Record<string, string> {
  const expand = (header: string, value: string): string =>
    expandVariables(
      value,
      (name) => variable(env, name),
      (name) => whenUnset(header, name),
    );
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, expand(name, value)]));
}

export function isCredentialHeader(name: string): boolean {
  return /auth|key|token|secret|cookie/i.test(name);
}

function credentialsOf({ apiKey, headers }: Pick<Endpoint, 'apiKey' | 'headers'>): string[] {
  const inHeaders = Object.entries(headers).filter(([name]) => isCredentialHeader(name));
  return [apiKey ?? '', ...inHeaders.map(([, value]) => value.replace(/^(Bearer|Basic) /i, ''))].filter(
    Boolean,
  );
}

export function hasCredentials(endpoint: Endpoint): boolean {
  return credentialsOf(endpoint).length > 0;
}

/** What must be masked in whatever an endpoint says back. */
export function secretsOf(endpoint: Endpoint): string[] {
  return credentialsOf(endpoint).filter((secret) => secret.length >= MIN_ECHOED_LENGTH);
}

/** Masking a shorter one would garble the message around it. */
const MIN_ECHOED_LENGTH = 6;

/** Shorter "keys" are placeholders for local servers, such as `ollama`, and ordinary words too. */
export const MIN_SECRET_LENGTH = 12;

/** Every key that we know of, in use or overridden, and the values of secret variables, so that none reaches a log. */
export async function knownKeys(config: Config, { env, secrets }: KeySources): Promise<KnownKeys> {
  const providers = [...configuredProviders(config), ...listProviders(config, env)];
  const searches = Object.values(SEARCH_KEYS);
  const ids = new Set([...providers.map(secretId), ...searches.map((search) => search.secretId)]);
  const stored = await Promise.all([...ids, ...Object.values(REMOTE_KEYS)].map((id) => secrets.get(id)));
  const variables = [
    'CAIRN_API_KEY',
    'CAIRN_SERVE_TOKEN',
    FEISHU_SECRET_VARIABLE,
    ...Object.values(config.channels).map((channel) => channel.appSecretEnv),
    ...providers.flatMap((provider) => provider.apiKeyEnv ?? []),
    ...PRESETS.flatMap((preset) => preset.keyVariable ?? []),
    ...searches.map((search) => search.variable),
    ...Object.values(config.remotes).flatMap((remote) => remote.apiKeyEnv ?? []),
  ];
  const given = [...stored, ...variables.map((name) => variable(env, name))];
  // A provider that is not in use may lack its variables.
  const inHeaders = providers.flatMap((provider) =>
    credentialsOf({ apiKey: undefined, headers: headersOf(provider, env, () => '') }),
  );
  const keys = new Set([...given.map((key) => cleanKey(key ?? '')), ...inHeaders]);
  const own = [...keys].filter((key) => key.length >= MIN_SECRET_LENGTH);

  return keysOf(own, secretValues(env));
}

export const KEY_MASK = '[key hidden]';

export function hideKeys(text: string, keys: string[]): string {
  return keys.reduce((masked, key) => masked.replaceAll(key, KEY_MASK), text);
}

/** A task's output keeps this after its turn. A closure made in the turn would keep the whole conversation too. */
export function keyHider(keys: string[]): (text: string) => string {
  return (text) => hideKeys(text, keys);
}
