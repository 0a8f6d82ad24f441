import { z } from 'zod';
import type { SearchProvider } from '../../config/schema';
import { parseUrl } from '../../sandbox/destination';

export interface Hit {
  title: string;
  url: string;
  snippet: string;
}

/** What a search gave, before the call's own filters. */
export interface Found {
  hits: Hit[];
  /** What a model made of the hits, where one did the search. */
  summary?: string;
  /** Who searched, and what it cost. */
  note?: string;
}

export function isWebHit({ url }: Hit): boolean {
  return /^https?:\/\//i.test(url) && parseUrl(url) !== undefined;
}

export interface Query {
  /** The provider's `endpoint`, or the user's for SearXNG. */
  endpoint: URL;
  query: string;
  count: number;
  key: string;
}

interface Provider {
  title: string;
  endpoint?: string;
  request(query: Query): [URL, RequestInit];
  hits: z.ZodType<Hit[]>;
}

const text = z.string().catch('');

/** One odd result must not cost the others. */
const results = z.array(z.unknown()).transform((list) =>
  list.flatMap((each) => {
    const { data } = z
      .object({ url: z.string(), title: text, content: text, description: text })
      .safeParse(each);
    return data ? [{ url: data.url, title: data.title, snippet: data.content || data.description }] : [];
  }),
);

function withQuery(endpoint: URL, values: Record<string, string>): URL {
  const url = new URL(endpoint);
  for (const [name, value] of Object.entries(values)) url.searchParams.set(name, value);
  return url;
}

const accept = 'application/json';

export const PROVIDERS: Record<SearchProvider, Provider> = {
  searxng: {
    title: 'SearXNG',
    request: ({ endpoint, query }) => [
      withQuery(endpoint, { q: query, format: 'json' }),
      { headers: { accept } },
    ],
    hits: z.object({ results }).transform((body) => body.results),
  },

  brave: {
    title: 'Brave Search',
    endpoint: 'https://api.search.brave.com/res/v1/web/search',
    request: ({ endpoint, query, count, key }) => [
      withQuery(endpoint, { q: query, count: String(count), text_decorations: 'false' }),
      { headers: { accept, 'x-subscription-token': key } },
    ],
    // With no results, there is no `web`.
    hits: z.object({ web: z.object({ results }).nullish() }).transform((body) => body.web?.results ?? []),
  },

  tavily: {
    title: 'Tavily',
    endpoint: 'https://api.tavily.com/search',
    request: ({ endpoint, query, count, key }) => [
      endpoint,
      {
        method: 'POST',
        headers: { accept, authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body: JSON.stringify({ query, max_results: count }),
      },
    ],
    hits: z.object({ results }).transform((body) => body.results),
  },
};

/** SearXNG answers 200 with no results when the engines behind it refuse, and names them with their reasons. */
export function silentEnginesIn(body: unknown): string | undefined {
  const { data } = z.object({ unresponsive_engines: z.array(z.array(z.string())) }).safeParse(body);
  return data?.unresponsive_engines.map((entry) => entry.join(': ')).join(', ');
}
