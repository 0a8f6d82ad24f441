import { z } from 'zod';
import { phrase, plain, type Phrase } from '../../../resources/translations';
import type { Services } from '../../agent/services';
import type { Config, ModelChoice, SearchProvider } from '../../config/schema';
import { UserError } from '../../errors/user-error';
import { parseJson } from '../../model/json';
import type { KeySources } from '../../model/providers';
import { clip, oneLine } from '../../workspace/bounded-text';
import type { Session } from '../../session/session';
import { hostOf } from '../../permissions/network';
import { defineTool, type Tool, type ToolContext } from '../../tools/tool';
import { urlSchema, webAddress } from './address';
import { download, type Download } from './download';
import { isWebHit, PROVIDERS, silentEnginesIn, type Found, type Hit } from './search-providers';
import { providerIn, searchKey, searchTarget } from './search-setup';
import { vendorOf, type Vendor } from './search-vendors';

/** Brave and Tavily take no longer query, and give no more results. */
const MAX_QUERY = 400;
const MAX_COUNT = 20;

const MAX_SNIPPET = 500;
const MAX_SUMMARY = 3000;

/** Payment is due, or Tavily's limit on a plan or on spending is reached. */
const OUT_OF_CREDIT = new Set([402, 432, 433]);

const domainsSchema = z.array(urlSchema).max(20).optional();

export type SearchServices = KeySources & Pick<Services, 'openModel'>;

/** `modelOf` gives the model that a session is using, whose provider is the only one that may get its queries. */
export function webSearch(sources: SearchServices, modelOf: (session: Session) => ModelChoice | null): Tool {
  // A search engine that the user set up wins.
  const vendorFor = (config: Config, session: Session): Vendor | undefined =>
    providerIn(sources, config) ? undefined : vendorOf(config, sources.env, modelOf(session));

  const search = async (
    query: { query: string; count: number; allowed?: string[] },
    context: ToolContext,
  ): Promise<Found> => {
    const { session, settings } = context;
    const vendor = vendorFor(settings.config, session);
    if (!vendor) return searchEngine(sources, query, context);

    const model = await sources.openModel(settings.config, modelOf(session));
    return (await import('./vendor-search')).searchVendor(vendor, model, query, context);
  };

  return defineTool({
    name: 'web_search',
    description: 'Search the web, and get titles, addresses and snippets. Read a result with web_fetch.',
    schema: z.object({
      query: z.string().trim().min(1).max(MAX_QUERY),
      count: z.int().min(1).max(MAX_COUNT).default(8),
      allowed_domains: domainsSchema.describe('Only results from these'),
      blocked_domains: domainsSchema,
    }),
    isListed: true,
    isSetUp: (config, session) => Boolean(providerIn(sources, config) ?? vendorFor(config, session)),
    isParallel: true,
    label: phrase('tool.web_search'),
    deed: 'fetch',
    subject: ({ query }) => query,
    effects(_args, _workspace, session, config) {
      const vendor = vendorFor(config, session);
      return { host: hostOf(vendor ? new URL(vendor.baseUrl) : searchTarget(sources, config).endpoint) };
    },
    activity: (_, output) => ({ kind: 'webSearch', found: output.match(/(?<=^ {3}URL: )\S+/gm) ?? [] }),

    async preview({ query }, { settings, session }) {
      const vendor = vendorFor(settings.config, session);
      if (vendor) return { basis: '', summary: [plain(query), priceOf(vendor)] };

      // Without a key, the user is spared the question.
      await searchKey(sources, searchTarget(sources, settings.config).provider);
      return { basis: '', summary: [plain(query)] };
    },

    async run({ query: words, count, allowed_domains, blocked_domains }, context) {
      const [allowed, blocked] = [hostsOf(allowed_domains), hostsOf(blocked_domains)];
      const sites = allowed.map((host) => `site:${host}`).join(' OR ');
      const query = [words, sites, ...blocked.map((host) => `-site:${host}`)].filter(Boolean).join(' ');
      const { hits, summary, note } = await search(
        {
          query: query.length > MAX_QUERY ? words : query,
          count,
          allowed: allowed.length > 0 ? allowed : undefined,
        },
        context,
      );

      // Not every engine heeds `site:`.
      const wanted = hits
        .filter(isWebHit)
        .filter(({ url }) => (allowed.length === 0 || isUnder(allowed, url)) && !isUnder(blocked, url));
      const parts = wanted.slice(0, count).map(describe);

      if (wanted.length === 0) {
        const nothing =
          hits.length > 0 ? `All ${hits.length} results were from other domains.` : 'Nothing was found.';
        parts.push(`${nothing} Try other words.`);
      } else if (summary?.trim() && wanted.length === hits.length)
        parts.push(
          `A model's summary of the results, which may be wrong: ${snippetOf(summary, MAX_SUMMARY)}`,
        );
      return { output: [...parts, ...(note ? [note] : [])].join('\n\n') };
    },
  });
}

/** What a search through the model's provider costs. */
export function priceOf({ title, fee, api }: Vendor): Phrase {
  const key = ['glm', 'bigmodel', 'kimi'].includes(api) ? 'webSearch.price' : 'webSearch.priceAndTokens';
  return phrase(key, { provider: title, fee: `$${fee}` });
}

async function searchEngine(
  sources: KeySources,
  { query, count }: { query: string; count: number },
  context: ToolContext,
): Promise<Found> {
  const { provider, endpoint } = searchTarget(sources, context.settings.config);
  const key = await searchKey(sources, provider);
  const answer = await download(...PROVIDERS[provider].request({ endpoint, query, count, key }), context);

  const body = context.hideKeys(answer.bytes.toString());
  const hits = answer.status === 200 ? PROVIDERS[provider].hits.safeParse(parseJson(body)).data : undefined;
  if (!hits) throw failureOf(provider, answer, body);

  const silent = silentEnginesIn(parseJson(body));
  if (hits.length === 0 && silent)
    throw new UserError('webSearch.enginesDown', { detail: snippetOf(silent) });
  return { hits };
}

function hostsOf(domains: string[] = []): string[] {
  return domains.map((domain) => webAddress(domain.replace(/^\*?\./, '')).hostname);
}

function isUnder(hosts: string[], url: string): boolean {
  return hosts.some((host) => `.${new URL(url).hostname}`.endsWith(`.${host}`));
}

function describe({ title, url, snippet }: Hit, index: number): string {
  const lines = [
    `${index + 1}. ${snippetOf(title) || new URL(url).hostname}`,
    `   URL: ${new URL(url).href}`,
    `   ${snippetOf(snippet)}`,
  ];
  return lines.join('\n').trimEnd();
}

function snippetOf(text: string, limit = MAX_SNIPPET): string {
  return oneLine(clip(text, limit));
}

function failureOf(name: SearchProvider, { status, headers }: Download, body: string): UserError {
  const values = { provider: PROVIDERS[name].title, status };

  if (status === 429) {
    const seconds = Number(headers.get('retry-after'));
    if (seconds > 0) return new UserError('webSearch.limitedFor', { ...values, seconds });
    return new UserError(name === 'searxng' ? 'webSearch.limiter' : 'webSearch.limited', values);
  }
  if (name === 'searxng' && status === 403) return new UserError('webSearch.noJson', undefined, 'settings');
  if (name === 'searxng' && status < 500) return new UserError('webSearch.notSearxng', values, 'settings');
  if (OUT_OF_CREDIT.has(status)) return new UserError('webSearch.noCredit', values, 'settings');

  // Brave answers a wrong key with 422, as it does a wrong parameter.
  if (status === 401 || status === 403 || body.includes('SUBSCRIPTION_TOKEN_INVALID'))
    return new UserError('webSearch.refused', values, 'settings');
  return new UserError('webSearch.failed', { ...values, detail: snippetOf(body) });
}
