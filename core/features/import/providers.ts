import { join } from 'node:path';
import { phrase, type StringKey } from '../../../resources/translations';
import type { Services } from '../../agent/services';
import type { Change } from '../../config/changes';
import { agentHomesOf, variable } from '../../config/home';
import type { ProviderConfig } from '../../config/schema';
import { TOKEN } from '../../config/secret-variables';
import type { Unhonoured } from '../../config/unhonoured';
import { readDataFile } from '../../files/data-file';
import { normalizeBaseUrl, originOf } from '../../model/base-url';
import type { JsonObject } from '../../model/json';
import { PRESETS } from '../../model/presets';
import { configuredProviders, isCredentialHeader, MIN_SECRET_LENGTH } from '../../model/providers';
import { objectAt, textAt } from './items';
import type { Ledger } from './ledger';

/** The fields that are carried over, and those that only label a provider. */
const UNDERSTOOD = [
  'name',
  'base_url',
  'wire_api',
  'env_key',
  'env_key_instructions',
  'http_headers',
  'env_http_headers',
];
const KEY_FIELDS = ['experimental_bearer_token', 'requires_openai_auth', 'auth', 'aws'];

const PROTOCOLS = new Map<string, ProviderConfig['protocol']>([
  ['responses', 'openai-responses'],
  ['chat', 'openai'],
]);

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

export type ProviderSources = Pick<Services, 'env' | 'loadConfig' | 'providers'>;

export interface CodexProvider extends ProviderConfig {
  /** Its name in Cairn. */
  name: string;
  /** Its name in the ledger. */
  key: string;
  isNew: boolean;
}

export interface CodexProviders {
  providers: CodexProvider[];
  lost: Unhonoured[];
  /** The keys that Codex uses for them, to be masked in its sessions. */
  secrets: string[];
}

/** Reads `model_providers` in the user's own config. A project's could send the user's key to any host. */
export async function codexProviders(
  { env, loadConfig }: ProviderSources,
  ledger: Ledger,
): Promise<CodexProviders> {
  const path = join(agentHomesOf(env).codex, 'config.toml');
  // A file that cannot be read is reported with the rest of the set-up.
  const entries = Object.entries(
    objectAt((await readDataFile(path).catch(() => undefined))?.data.model_providers),
  );
  const own = configuredProviders((await loadConfig(null)).config);
  const found: CodexProviders = { providers: [], lost: [], secrets: [] };

  for (const [id, value] of entries) {
    const entry = objectAt(value);
    const lose = (field: string, why: StringKey): void =>
      void found.lost.push({
        name: `model_providers.${id}${field && `.${field}`}`,
        path,
        reason: phrase(why),
      });
    found.secrets.push(...secretsIn(entry, env));

    const baseUrl = urlOf(entry.base_url);
    const protocol = PROTOCOLS.get(textAt(entry.wire_api) || 'responses');
    if (!baseUrl || !protocol || !/^[\w .-]{1,50}$/.test(id) || id === '__proto__') {
      lose('', 'import.provider.unusable');
      continue;
    }

    for (const field of Object.keys(entry).filter(
      (each) => !UNDERSTOOD.includes(each) && entry[each] !== false,
    ))
      lose(field, KEY_FIELDS.includes(field) ? 'import.provider.key' : 'import.provider.field');

    if (textAt(entry.base_url).includes('?')) lose('base_url?…', 'import.provider.field');

    const keyVariable = textAt(entry.env_key);
    const apiKeyEnv = VARIABLE_NAME.test(keyVariable) ? keyVariable : undefined;
    if (keyVariable && !apiKeyEnv) lose('env_key', 'import.provider.key');

    const key = `provider:${id}@${baseUrl}`;
    const same = own.find((other) => urlOf(other.baseUrl) === baseUrl && other.name.startsWith(id));
    const taken = [...own, ...found.providers].map(({ name }) => name);
    // Sessions and routes that name a vendor must not start to reach another host.
    const isVendors = PRESETS.some((preset) => preset.id === id.toLowerCase());
    const isFree =
      !isVendors && !['environment', ...taken].some((name) => name.toLowerCase() === id.toLowerCase());

    found.providers.push({
      name: same?.name ?? (isFree ? id : `${id}-codex`),
      key,
      isNew: !same && !ledger.get(key),
      baseUrl,
      protocol,
      apiKeyEnv,
      headers: headersOf(entry, env, lose),
    });
  }
  return found;
}

function urlOf(written: unknown): string | undefined {
  try {
    return originOf(textAt(written)) && normalizeBaseUrl(textAt(written));
  } catch {
    return undefined;
  }
}

/** No key is copied: a header names its variable, and one that holds a key itself is left out. */
function headersOf(
  entry: JsonObject,
  env: ProviderSources['env'],
  lose: (field: string, why: StringKey) => void,
): Record<string, string> {
  const headers: [string, string][] = [];

  for (const [name, value] of Object.entries(objectAt(entry.http_headers))) {
    // Cairn would fill in `${NAME}`, where Codex sends it as it is.
    const isPlain = HEADER_NAME.test(name) && /^[ -~]+$/.test(textAt(value)) && !textAt(value).includes('${');
    const isKey = isCredentialHeader(name) || TOKEN.test(textAt(value)) || /^Bearer /i.test(textAt(value));
    if (isPlain && !isKey) headers.push([name, textAt(value)]);
    else lose(`http_headers.${name}`, isPlain ? 'import.provider.key' : 'import.provider.field');
  }

  for (const [name, value] of Object.entries(objectAt(entry.env_http_headers))) {
    // Codex leaves out a header whose variable is unset, and Cairn would refuse to send the request.
    const isSet = HEADER_NAME.test(name) && VARIABLE_NAME.test(textAt(value)) && variable(env, textAt(value));
    if (isSet) headers.push([name, `\${${textAt(value)}}`]);
    else lose(`env_http_headers.${name}`, 'import.provider.unset');
  }
  return Object.fromEntries(headers);
}

function secretsIn(entry: JsonObject, env: ProviderSources['env']): string[] {
  const inHeaders = (headers: unknown): string[] =>
    Object.entries(objectAt(headers)).flatMap(([name, value]) =>
      isCredentialHeader(name) ? textAt(value) : [],
    );

  const variables = [textAt(entry.env_key), ...inHeaders(entry.env_http_headers)];
  return [
    textAt(entry.experimental_bearer_token),
    ...inHeaders(entry.http_headers),
    ...variables.map((name) => variable(env, name) ?? ''),
  ]
    .map((secret) => secret.replace(/^(Bearer|Basic) /i, ''))
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH);
}

/** It sends no request, and the default provider stays what it was. */
export async function addProvider({ providers }: ProviderSources, provider: CodexProvider): Promise<void> {
  const { name, baseUrl, protocol, headers, apiKeyEnv } = provider;
  const key: Change[] = apiKeyEnv ? [[['providers', name, 'apiKeyEnv'], apiKeyEnv]] : [];
  await providers.save({ name, baseUrl, protocol, headers, isNew: true }, undefined, key);
}
