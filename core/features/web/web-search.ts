import { z } from 'zod';
import { phrase, plain } from '../../../resources/translations';
import type { SearchProvider } from '../../config/schema';
import { UserError } from '../../errors/user-error';
import { parseJson } from '../../model/json';
import type { KeySources } from '../../model/providers';
import { clip } from '../../workspace/bounded-text';
import { parseUrl } from '../../sandbox/destination';
import { hostOf } from '../../permissions/network';
import { defineTool, type Tool } from '../../tools/tool';
import { urlSchema, webAddress } from './address';
import { download, type Download } from './download';
import { PROVIDERS, silentEnginesIn, type Hit } from './search-providers';
import { providerIn, searchKey, searchTarget } from './search-setup';

/** Brave and Tavily take no longer query, and give no more results. */
const MAX_QUERY = 400;
const MAX_COUNT = 20;

const MAX_SNIPPET = 500;

/** Payment is due, or Tavily's limit on a plan or on spending is reached. */
const OUT_OF_CREDIT = new Set([402, 432, 433]);

const domainsSchema = z.array(urlSchema).max(20).optional();

export function webSearch(sources: KeySources): Tool {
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
    isSetUp: (config) => providerIn(sources, config) !== undefined,
    isParallel: true,
    label: phrase('tool.web_search'),
    deed: 'fetch',
    subject: ({ query }) => query,
    effects: (_args, _workspace, _session, config) => ({
      host: hostOf(searchTarget(sources, config).endpoint),
    }),
    activity: (_, output) => ({ kind: 'webSearch', found: output.match(/(?<=^ {3}URL: )\S+/gm) ?? [] }),

    async preview({ query }, { settings }) {
      // Without a key, the user is spared the question.
      await searchKey(sources, searchTarget(sources, settings.config).provider);
      return { basis: '', summary: [plain(query)] };
    },

    async run({ query: words, count, allowed_domains, blocked_domains }, context) {
      const [allowed, blocked] = [hostsOf(allowed_domains), hostsOf(blocked_domains)];
      const sites = allowed.map((host) => `site:${host}`).join(' OR ');
      const query = [words, sites, ...blocked.map((host) => `-site:${host}`)].filter(Boolean).join(' ');
      const { provider, endpoint } = searchTarget(sources, context.settings.config);
      const key = await searchKey(sources, provider);
      const answer = await download(
        ...PROVIDERS[provider].request({
          endpoint,
          query: query.length > MAX_QUERY ? words : query,
          count,
          key,
        }),
        context,
      );

      const body = context.hideKeys(answer.bytes.toString());
      const hits =
        answer.status === 200 ? PROVIDERS[provider].hits.safeParse(parseJson(body)).data : undefined;
      if (!hits) throw failureOf(provider, answer, body);

      // Not every engine heeds `site:`.
      const listed = hits
        .filter(({ url }) => /^https?:\/\//i.test(url) && parseUrl(url))
        .filter(({ url }) => (allowed.length === 0 || isUnder(allowed, url)) && !isUnder(blocked, url))
        .slice(0, count);
      if (listed.length > 0) return { output: listed.map(describe).join('\n\n') };

      const silent = silentEnginesIn(parseJson(body));
      if (hits.length === 0 && silent)
        throw new UserError('webSearch.enginesDown', { detail: oneLine(silent) });
      const nothing =
        hits.length > 0 ? `All ${hits.length} results were from other domains.` : 'Nothing was found.';
      return { output: `${nothing} Try other words.` };
    },
  });
}

function hostsOf(domains: string[] = []): string[] {
  return domains.map((domain) => webAddress(domain.replace(/^\*?\./, '')).hostname);
}

function isUnder(hosts: string[], url: string): boolean {
  return hosts.some((host) => `.${new URL(url).hostname}`.endsWith(`.${host}`));
}

function describe({ title, url, snippet }: Hit, index: number): string {
  const lines = [`${index + 1}. ${oneLine(title)}`, `   URL: ${new URL(url).href}`, `   ${oneLine(snippet)}`];
  return lines.join('\n').trimEnd();
}

function oneLine(text: string): string {
  return clip(text, MAX_SNIPPET).replace(/\s+/g, ' ').trim();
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
  return new UserError('webSearch.failed', { ...values, detail: oneLine(body) });
}
