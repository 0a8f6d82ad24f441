import { z } from 'zod';
import { editConfigFile } from '../config/config-file';
import { userConfigPath } from '../config/layers';
import { protocolSchema, type Config } from '../config/schema';
import { normalizeBaseUrl, originOf } from './base-url';
import { PRESETS } from './presets';
import { readBody } from './exchange';
import { parseJson } from './json';
import { listModels } from './list-models';
import {
  cleanKey,
  configuredProviders,
  findKey,
  listProviders,
  secretId,
  toEndpoint,
  type Provider,
} from './providers';
import type { ModelAccess } from './remote-model';

/** A server on this machine answers at once or is not there. */
const PROBE_MS = 1500;

/** A provider as a person fills it in. With no key given, the one that it already has stays. */
export const providerFormSchema = z.object({
  name: z
    .string()
    .trim()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u, 'use letters, digits, spaces, dots and dashes'),
  baseUrl: z.string().max(2000),
  protocol: protocolSchema,
  apiKey: z.string().max(8000).transform(cleanKey).optional(),
  /** Added to the provider's own. An empty value removes one. */
  headers: z.record(z.string(), z.string().trim().max(8000)).optional(),
});
export type ProviderForm = z.infer<typeof providerFormSchema>;

/** Adds, tests and removes providers, for the settings dialog and `cairn login` alike. */
export class ProviderSetup {
  constructor(
    private readonly home: string,
    private readonly access: ModelAccess,
    private readonly userConfig: () => Promise<Config>,
  ) {}

  /** Lists the provider's models, which proves its URL and key. Nothing is saved. */
  async test(form: ProviderForm): Promise<string[]> {
    const provider = await this.providerOf(form);
    const apiKey = form.apiKey || (await findKey(provider, this.access))?.key;
    return listModels(toEndpoint(provider, apiKey, this.access.env), this.access.fetch);
  }

  /** Saves the provider and its key. With a model, the two become the default. */
  async save(form: ProviderForm, model?: string): Promise<void> {
    const provider = await this.providerOf(form);
    const { name, baseUrl, protocol } = provider;
    if (form.apiKey) toEndpoint(provider, form.apiKey, this.access.env);

    // What the environment describes is not copied into the file, where it would outlive its variables.
    const changes: [string[], unknown][] = [];
    if (provider.source === 'config') {
      changes.push([['providers', name, 'baseUrl'], baseUrl], [['providers', name, 'protocol'], protocol]);
      changes.push([['providers', name, 'headers'], provider.headers]);
      if (form.apiKey || !provider.apiKeyEnv) changes.push([['providers', name, 'apiKeyEnv'], undefined]);
    }
    if (model && (provider.source === 'config' || PRESETS.some(({ id }) => id === name)))
      changes.push([['provider'], name]);
    if (model) changes.push([['model'], model]);

    const before = configuredProviders(await this.userConfig()).find((other) => other.name === name);
    if (form.apiKey) await this.access.secrets.set(secretId(provider), form.apiKey);
    await editConfigFile(userConfigPath(this.home), changes);
    await this.access.quirks.forget(baseUrl);

    // Nothing would use the key for the old URL again, and nothing could remove it.
    const hasMoved = before && provider.source === 'config' && secretId(before) !== secretId(provider);
    if (hasMoved) await this.access.secrets.set(secretId(before), undefined);
  }

  async remove(name: string): Promise<void> {
    const config = await this.userConfig();
    const provider = configuredProviders(config).find((other) => other.name === name);
    if (!provider) return;

    const isDefault = (config.provider ?? Object.keys(config.providers)[0]) === name;
    const removed = [['providers', name], ...(isDefault ? [['provider'], ['model']] : [])];
    await editConfigFile(
      userConfigPath(this.home),
      removed.map((keys) => [keys, undefined]),
    );
    await this.access.secrets.set(secretId(provider), undefined);
  }

  /** The presets whose servers are running on this machine. */
  async detectLocal(): Promise<string[]> {
    if (!(await this.userConfig()).detectLocalServers) return [];

    const probe = async ({ id, baseUrl }: { id: string; baseUrl: string }): Promise<string[]> => {
      const signal = AbortSignal.timeout(PROBE_MS);
      const body = await readBody(await this.access.fetch(`${baseUrl}/models`, { signal }), signal);
      return z.object({ data: z.array(z.unknown()) }).safeParse(parseJson(body)).success ? [id] : [];
    };
    const results = await Promise.allSettled(PRESETS.filter((preset) => !preset.keyPage).map(probe));
    return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }

  private async knownProviders(): Promise<Provider[]> {
    const config = await this.userConfig();
    try {
      return listProviders(config, this.access.env);
    } catch {
      // The default provider is missing or misdescribed, and the form may be what mends that.
      return configuredProviders(config);
    }
  }

  /** A form inherits a known provider's key variable and headers only while it points at the same origin. */
  private async providerOf({
    name,
    baseUrl: given,
    protocol,
    apiKey,
    headers: added = {},
  }: ProviderForm): Promise<Provider> {
    const baseUrl = normalizeBaseUrl(given);
    const known = (await this.knownProviders()).find(
      (provider) => provider.name === name && originOf(provider.baseUrl) === originOf(baseUrl),
    );

    const entries = Object.entries({ ...known?.headers, ...added }).filter(([, value]) => value !== '');
    const headers = entries.length > 0 ? Object.fromEntries(entries) : undefined;

    const isUnchanged =
      known?.protocol === protocol && normalizeBaseUrl(known.baseUrl) === baseUrl && !apiKey && !headers;
    return {
      name,
      baseUrl,
      protocol,
      headers,
      apiKeyEnv: known?.apiKeyEnv,
      source: isUnchanged ? known.source : 'config',
    };
  }
}
