import { editConfigFile } from '../../config/config-file';
import { variable } from '../../config/home';
import { userConfigPath } from '../../config/layers';
import type { Config, SearchProvider } from '../../config/schema';
import { SEARCH_KEYS } from '../../config/search-keys';
import { UserError } from '../../errors/user-error';
import { withoutSecrets } from '../../model/base-url';
import { cleanKey, type KeySources } from '../../model/providers';
import { webAddress } from './address';
import { PROVIDERS } from './search-providers';
import { vendorOf } from './search-vendors';

type Keyed = keyof typeof SEARCH_KEYS;
const KEYED = Object.keys(SEARCH_KEYS) as Keyed[];

/** What a settings form shows. It holds no secret. */
export interface WebSearchSetup {
  /** The one in use: the config's choice, or else what the address or a variable implies. */
  provider: SearchProvider | null;
  /** The default model's provider, if it has a search. It is used while `provider` is null. */
  vendor: string | null;
  /** Of the SearXNG server, or empty. */
  url: string;
  keys: Record<Keyed, { variable: string; source: 'variable' | 'stored' | null }>;
}

export async function webSearchSetup(sources: KeySources, config: Config): Promise<WebSearchSetup> {
  const about = async (provider: Keyed): Promise<WebSearchSetup['keys'][Keyed]> => {
    const { variable: name, secretId } = SEARCH_KEYS[provider];
    if (variable(sources.env, name)) return { variable: name, source: 'variable' };
    return { variable: name, source: (await sources.secrets.get(secretId)) ? 'stored' : null };
  };

  return {
    provider: providerIn(sources, config) ?? null,
    vendor: vendorOf(config, sources.env, null)?.title ?? null,
    url: withoutSecrets(config.webSearch.url ?? ''),
    keys: { brave: await about('brave'), tavily: await about('tavily') },
  };
}

/** A `key` or `url` that is left out stays as it is, and an empty key is removed. Bad input saves nothing. */
export async function saveWebSearch(
  { home, secrets }: Pick<KeySources, 'secrets'> & { home: string },
  { provider, url, key }: { provider: SearchProvider | null; url?: string; key?: string },
): Promise<void> {
  if (provider === null) return editConfigFile(userConfigPath(home), [[['webSearch'], undefined]]);

  const changes: [string[], unknown][] = [[['webSearch', 'provider'], provider]];
  if (provider === 'searxng' && url !== undefined) {
    searxngEndpoint(url);
    changes.push([['webSearch', 'url'], url.trim()]);
  }
  const secret = provider !== 'searxng' && key?.trim() ? checkedKey(provider, key) : undefined;

  await editConfigFile(userConfigPath(home), changes);
  if (provider !== 'searxng' && key !== undefined) await secrets.set(SEARCH_KEYS[provider].secretId, secret);
}

/** Where searches go. Throws, with the remedy, if that is not set up. */
export function searchTarget(
  sources: KeySources,
  config: Config,
): { provider: SearchProvider; endpoint: URL } {
  const provider = providerIn(sources, config);
  if (!provider) throw new UserError('webSearch.unset', undefined, 'settings');

  const { endpoint } = PROVIDERS[provider];
  return { provider, endpoint: endpoint ? new URL(endpoint) : searxngEndpoint(config.webSearch.url ?? '') };
}

/** Empty for a provider that needs none. */
export async function searchKey({ env, secrets }: KeySources, provider: SearchProvider): Promise<string> {
  if (provider === 'searxng') return '';

  const { variable: name, secretId } = SEARCH_KEYS[provider];
  const key = variable(env, name) ?? (await secrets.get(secretId));
  if (!key) throw new UserError('webSearch.noKey', { provider: PROVIDERS[provider].title, name }, 'settings');
  return checkedKey(provider, key);
}

export function providerIn({ env }: KeySources, { webSearch }: Config): SearchProvider | undefined {
  if (webSearch.provider) return webSearch.provider;
  return webSearch.url ? 'searxng' : KEYED.find((provider) => variable(env, SEARCH_KEYS[provider].variable));
}

function checkedKey(provider: Keyed, pasted: string): string {
  const key = cleanKey(pasted);
  if (/^[!-~]+$/.test(key)) return key;
  throw new UserError('webSearch.badKey', { provider: PROVIDERS[provider].title }, 'settings');
}

/** People paste the server's front page, or the address of a search. */
function searxngEndpoint(given: string): URL {
  try {
    const { origin, pathname } = webAddress(given.trim());
    return new URL(`${origin}${pathname.replace(/(\/search)?\/?$/, '')}/search`);
  } catch {
    throw new UserError('webSearch.badUrl', undefined, 'settings');
  }
}
