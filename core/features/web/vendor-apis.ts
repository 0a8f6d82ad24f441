import { z } from 'zod';
import type { Usage } from '../../model/usage';
import type { Hit } from './search-providers';
import type { SearchApi } from './search-vendors';

export interface VendorQuery {
  model: string;
  query: string;
  count: number;
  /** The only domains that are wanted. */
  allowed?: string[];
}

/** What a provider's reply shows. Hits come only from its record of the search, and never from a model's words. */
export interface Findings {
  /** How many searches are charged. */
  searches: number;
  hits: Hit[];
  /** Set if the provider itself says that a search ran and matched nothing. */
  isEmpty?: boolean;
  /** Its word for a search that went wrong. */
  fault?: string;
  /** What the model wrote, where a model searched. */
  words?: string;
  usage?: Usage;
  /** In US dollars, where the provider gives the total. */
  cost?: number;
}

interface Api {
  path: string;
  headers?: Record<string, string>;
  body(query: VendorQuery): object;
  findings: z.ZodType<Findings>;
}

const INSTRUCTIONS =
  'Search the web once for the text that the user sends, even if you know the answer. Then say in one cited sentence for each useful page what it holds.';

const MAX_TOKENS = 4096;

const text = z.string().catch('');
const number = z.number().catch(0);

/** The items that fit. A reply mixes many kinds, and one odd item must not cost the others. */
function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.array(z.unknown()).transform((list) => list.flatMap((each) => item.safeParse(each).data ?? []));
}

const pages = listOf(
  z
    .object({ url: text, link: text, title: text, snippet: text, content: text, cited_text: text })
    .transform((page) => ({
      url: page.url || page.link,
      title: page.title,
      snippet: page.snippet || page.content || page.cited_text,
    })),
);
const anyPages = pages.catch([]);

const cached = z.object({ cached_tokens: number }).catch({ cached_tokens: 0 });
const searchCount = z.object({ web_search_requests: z.number() }).optional().catch(undefined);

function usageOf(prompt: number, output: number, cacheRead: number): Usage {
  return { input: Math.max(0, prompt - cacheRead), output, cacheRead, cacheWrite: 0 };
}

const anthropicFindings = z
  .object({
    content: listOf(
      z.object({ type: z.string(), text, citations: anyPages, content: z.unknown().optional() }),
    ),
    usage: z.object({
      input_tokens: number,
      output_tokens: number,
      cache_read_input_tokens: number,
      cache_creation_input_tokens: number,
      server_tool_use: searchCount,
    }),
  })
  .transform(({ content, usage }): Findings => {
    // A search that fails still comes in a 200, with an error in place of its list.
    const results = content
      .filter(({ type }) => type === 'web_search_tool_result')
      .map((block) => block.content);
    const lists = results.filter((result) => Array.isArray(result));

    return {
      searches: usage.server_tool_use?.web_search_requests ?? lists.length,
      hits: [...content.flatMap((block) => block.citations), ...pages.parse(lists.flat())],
      isEmpty: lists.length > 0 && lists.flat().length === 0,
      fault: z.object({ error_code: z.string() }).safeParse(results[0]).data?.error_code,
      words: content.map((block) => block.text).join(''),
      usage: {
        input: usage.input_tokens,
        output: usage.output_tokens,
        cacheRead: usage.cache_read_input_tokens,
        cacheWrite: usage.cache_creation_input_tokens,
      },
    };
  });

const responsesFindings = z
  .object({
    output: listOf(
      z.object({
        type: z.string(),
        status: text,
        action: z.object({ type: text, sources: pages.nullish() }).nullish(),
        content: listOf(z.object({ type: text, text, annotations: anyPages })).catch([]),
      }),
    ),
    usage: z.object({ input_tokens: number, output_tokens: number, input_tokens_details: cached }),
  })
  .transform(({ output, usage }): Findings => {
    const calls = output.filter(({ type }) => type === 'web_search_call');
    const searches = calls.filter(
      ({ status, action }) =>
        ['', 'completed'].includes(status) && ['', 'search'].includes(action?.type ?? ''),
    );
    const parts = output.flatMap(({ content }) => content).filter(({ type }) => type === 'output_text');
    const sources = searches.flatMap(({ action }) => action?.sources ?? []);

    return {
      searches: searches.length,
      hits: searches.length > 0 ? [...parts.flatMap((part) => part.annotations), ...sources] : [],
      isEmpty: searches.length > 0 && searches.every(({ action }) => action?.sources?.length === 0),
      fault: calls.find(({ status }) => status !== 'completed')?.status,
      words: parts.map((part) => part.text).join(''),
      usage: usageOf(usage.input_tokens, usage.output_tokens, usage.input_tokens_details.cached_tokens),
    };
  });

const citations = listOf(z.object({ url_citation: z.unknown() }).transform((each) => each.url_citation));

const openrouterFindings = z
  .object({
    choices: listOf(z.object({ message: z.object({ content: text, annotations: citations.catch([]) }) })),
    usage: z.object({
      prompt_tokens: number,
      completion_tokens: number,
      prompt_tokens_details: cached,
      cost: z.number().nullish(),
      is_byok: z.boolean().nullish(),
      server_tool_use: searchCount,
    }),
  })
  .transform(({ choices: [choice], usage }): Findings => {
    const hits = pages.parse(choice?.message.annotations ?? []);
    return {
      searches: usage.server_tool_use?.web_search_requests ?? Math.min(hits.length, 1),
      hits,
      words: choice?.message.content,
      usage: usageOf(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details.cached_tokens),
      // With the user's own key for the model, the total leaves its tokens out.
      cost: usage.is_byok ? undefined : (usage.cost ?? undefined),
    };
  });

function glm(engine: string): Api {
  return {
    path: '/web_search',
    body: ({ query, count }) => ({ search_engine: engine, search_query: query, search_intent: false, count }),
    findings: z
      .object({ search_result: pages, search_intent: listOf(z.object({ intent: text })).catch([]) })
      .transform(({ search_result: hits, search_intent: [judged] }) =>
        hits.length === 0 && judged?.intent === 'SEARCH_NONE'
          ? { searches: 0, hits }
          : { searches: 1, hits, isEmpty: hits.length === 0 },
      ),
  };
}

/** How each provider is asked to search. GLM and Kimi have an API for it, and the others give a model a tool. */
export const APIS: Record<SearchApi, Api> = {
  anthropic: {
    path: '/messages',
    headers: { 'anthropic-version': '2023-06-01' },
    body: ({ model, query, allowed }) => ({
      model,
      max_tokens: MAX_TOKENS,
      system: INSTRUCTIONS,
      messages: [{ role: 'user', content: query }],
      tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 1, allowed_domains: allowed }],
    }),
    findings: anthropicFindings,
  },

  openai: {
    path: '/responses',
    body: ({ model, query, allowed }) => ({
      model,
      instructions: INSTRUCTIONS,
      input: query,
      tools: [{ type: 'web_search', filters: allowed && { allowed_domains: allowed } }],
      tool_choice: 'required',
      max_tool_calls: 1,
      max_output_tokens: MAX_TOKENS,
      include: ['web_search_call.action.sources'],
      store: false,
    }),
    findings: responsesFindings,
  },

  // Its Chat Completions can search too, but names no sources.
  qwen: {
    path: '/responses',
    body: ({ model, query }) => ({
      model,
      instructions: INSTRUCTIONS,
      input: query,
      tools: [{ type: 'web_search' }],
      max_tool_calls: 1,
      store: false,
    }),
    findings: responsesFindings,
  },

  openrouter: {
    path: '/chat/completions',
    body: ({ model, query, count, allowed }) => ({
      model,
      max_tokens: MAX_TOKENS,
      messages: [
        { role: 'system', content: INSTRUCTIONS },
        { role: 'user', content: query },
      ],
      tools: [
        {
          type: 'openrouter:web_search',
          parameters: { max_uses: 1, max_results: count, allowed_domains: allowed },
        },
      ],
    }),
    findings: openrouterFindings,
  },

  glm: glm('search-prime'),
  bigmodel: glm('search_std'),

  kimi: {
    path: '/tools/search',
    body: ({ query, count }) => ({ text_query: query, limit: count }),
    // A search that finds nothing is free.
    findings: z.object({ search_results: pages }).transform(({ search_results: hits }) => ({
      searches: Math.min(hits.length, 1),
      hits,
      isEmpty: hits.length === 0,
    })),
  },
};
