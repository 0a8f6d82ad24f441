import { z } from 'zod';
import type { Phrase } from '../../resources/translations';
import { differences, type Change } from '../config/changes';
import { editConfigFile } from '../config/config-file';
import { userConfigPath } from '../config/layers';
import { protocolSchema, type Config, type ModelChoice } from '../config/schema';
import { UserError } from '../errors/user-error';
import { normalizeBaseUrl, originOf } from './base-url';
import { PRESETS } from './presets';
import { readBody } from './exchange';
import { parseJson } from './json';
import { listModels } from './list-models';
import { ModelFacts } from './model-facts';
import { isCopy } from './ollama';
import {
  cleanKey,
  configuredProviders,
  findKey,
  listProviders,
  secretId,
  toEndpoint,
  type Endpoint,
  type Provider,
} from './providers';
import type { ModelAccess } from './remote-model';

/** A server on this machine answers at once or is not there. */
const PROBE_MS = 1500;

/** A provider as a person fills it in. With no key given, the one that it already has stays. */
export const providerFormSchema = z.object({
  name: z
    .string()
    .transform((name) => name.replace(/[\s\p{Cc}]+/gu, ' ').trim())
    .pipe(z.string().min(1).max(64))
    // No map can hold this one.
    .refine((name) => name !== '__proto__'),
  baseUrl: z.string().max(2000),
  protocol: protocolSchema,
  apiKey: z.string().max(8000).transform(cleanKey).optional(),
  /** Added to the provider's own. An empty value removes one. */
  headers: z.record(z.string(), z.string().trim().max(8000)).optional(),
  /** What the form showed at first. A field that the user left alone stays as the config has it now. */
  opened: z.object({ baseUrl: z.string(), protocol: protocolSchema }).optional(),
  /** A provider that is being added never takes the place of another. */
  isNew: z.boolean().optional(),
  /** The user's answer to `setup.moved`: whether the key and the headers follow to a new origin, or are deleted. */
  carriesOver: z.boolean().optional(),
});
export type ProviderForm = z.infer<typeof providerFormSchema>;

/** Adds, tests and removes providers, for the settings dialog and `cairn login` alike. */
export class ProviderSetup {
  constructor(
    private readonly home: string,
    private readonly access: ModelAccess,
    private readonly userConfig: () => Promise<Config>,
  ) {}

  /** Lists the provider's models, which proves its URL and key. The provider is not saved. */
  async test(form: ProviderForm): Promise<string[]> {
    await this.check(form);
    const endpoint = await this.endpointOf(form);
    const listed = await listModels(endpoint, this.access.fetch);
    await this.access.catalog.keep(endpoint, listed);
    return listed
      .map(({ id }) => id)
      .filter((id) => !isCopy(id))
      .toSorted();
  }

  /** What to do about a local server that gives this model too small a window. */
  async windowAdvice(form: ProviderForm, model: string): Promise<Phrase | undefined> {
    const sources = { ...this.access, config: await this.userConfig(), signal: new AbortController().signal };
    return new ModelFacts(await this.endpointOf(form), model, sources).advice();
  }

  /** Saves what differs of the provider, and its key. With a model, the two become the default. `others` are as for `remove`. */
  async save(form: ProviderForm, model?: string, others: Change[] = []): Promise<void> {
    await this.check(form);
    const { secrets, env, quirks } = this.access;
    const [provider, before] = [await this.providerOf(form), await this.saved(form.name)];
    const { name, baseUrl, source } = provider;
    if (form.apiKey) toEndpoint(provider, form.apiKey, env);

    // What the environment describes is not copied into the file, where it would outlive its variables.
    const changes = source === 'config' ? changesTo(before, provider, form) : [];
    if (model && (source === 'config' || PRESETS.some(({ id }) => id === name)))
      changes.push([['provider'], name]);
    changes.push(...(model ? [[['model'], model] satisfies Change] : await this.keepDefault(provider)));

    const key = form.apiKey || (await this.carriedKey(form));
    if (key) await secrets.set(secretId(provider), key);
    await editConfigFile(userConfigPath(this.home), [...changes, ...others]);
    await quirks.forget(baseUrl);

    // Nothing would use the key for the old URL again, and nothing could remove it.
    if (before && source === 'config' && secretId(before) !== secretId(provider))
      await secrets.set(secretId(before), undefined);
  }

  /** `successor` is the default after it, if it was that. `others` are further changes to the config. */
  async remove(name: string, successor?: ModelChoice, others: Change[] = []): Promise<void> {
    const provider = await this.saved(name);
    if (!provider) return;

    const changes: Change[] = [[['providers', name], undefined], ...others];
    if ((await this.defaultName()) === name)
      changes.push([['provider'], successor?.provider], [['model'], successor?.model]);
    else if ((await this.userConfig()).provider === name) changes.push([['provider'], undefined]);

    await editConfigFile(userConfigPath(this.home), changes);
    await this.access.secrets.set(secretId(provider), undefined);
  }

  async defaultName(): Promise<string | undefined> {
    return (await this.knownProviders())[0]?.name;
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

  /** Refuses a form that would replace a provider, or lose its key or headers, without the user's word. */
  async check(form: ProviderForm): Promise<void> {
    const isTaken = ({ name }: Provider): boolean => name.toLowerCase() === form.name.toLowerCase();
    if (form.isNew && (await this.knownProviders()).some(isTaken))
      throw new UserError('setup.nameTaken', { name: form.name });

    const before = await this.saved(form.name);
    const [from, to] = [before?.baseUrl ?? '', (await this.providerOf(form)).baseUrl].map(originOf);
    if (!before || from === to || form.carriesOver !== undefined) return;

    const losesKey = !form.apiKey && (before.apiKeyEnv ?? (await this.access.secrets.get(secretId(before))));
    const losesHeader = Object.keys(before.headers ?? {}).some((name) => form.headers?.[name] === undefined);
    if (losesKey || losesHeader)
      throw new UserError('setup.moved', { name: form.name, from: from ?? '?', to: to ?? '?' });
  }

  /** With no `provider` in the config, a new entry could become the default by its place alone. */
  private async keepDefault(added: Provider): Promise<Change[]> {
    const config = await this.userConfig();
    if (config.provider || added.source !== 'config') return [];

    const usual = await this.defaultName();
    const [next] = listProviders(
      { ...config, providers: { ...config.providers, [added.name]: added } },
      this.access.env,
    );
    return usual && usual !== next?.name ? [[['provider'], usual]] : [];
  }

  private async saved(name: string): Promise<Provider | undefined> {
    return configuredProviders(await this.userConfig()).find((other) => other.name === name);
  }

  private async carriedKey({ name, carriesOver }: ProviderForm): Promise<string | undefined> {
    const before = carriesOver ? await this.saved(name) : undefined;
    return before && this.access.secrets.get(secretId(before));
  }

  private async endpointOf(form: ProviderForm): Promise<Endpoint> {
    const provider = await this.providerOf(form);
    const found = await findKey(provider, this.access);
    const isOwnVariable = found?.variable !== undefined && found.variable === provider.apiKeyEnv;
    const carried = isOwnVariable ? undefined : await this.carriedKey(form);
    return toEndpoint(provider, form.apiKey || carried || found?.key, this.access.env);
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

  /** A form inherits a known provider's key variable and headers only at the same origin, or if the user says so. */
  private async providerOf(form: ProviderForm): Promise<Provider> {
    const { name, apiKey, opened, headers: added = {} } = form;
    const saved = await this.saved(name);
    const baseUrl = normalizeBaseUrl(
      saved && form.baseUrl === opened?.baseUrl ? saved.baseUrl : form.baseUrl,
    );
    const protocol = saved && form.protocol === opened?.protocol ? saved.protocol : form.protocol;

    const known =
      (await this.knownProviders()).find(
        (provider) => provider.name === name && originOf(provider.baseUrl) === originOf(baseUrl),
      ) ?? (form.carriesOver ? saved : undefined);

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

/** The lines of a provider's entry that a form changes. A typed key takes the place of the key's variable. */
function changesTo(before: Provider | undefined, after: Provider, form: ProviderForm): Change[] {
  const entryOf = ({ baseUrl, protocol, headers, apiKeyEnv }: Provider): Partial<Provider> => ({
    baseUrl,
    protocol,
    headers: headers ?? {},
    apiKeyEnv,
  });
  const edited = entryOf({
    ...after,
    apiKeyEnv: form.apiKey || !after.apiKeyEnv ? undefined : before?.apiKeyEnv,
  });
  if (before && [before.baseUrl, form.opened?.baseUrl].includes(form.baseUrl))
    edited.baseUrl = before.baseUrl;

  return differences(before && entryOf(before), edited).map((each) => [
    ['providers', after.name, ...each.keys],
    each.edited,
  ]);
}
