import { expect } from 'vitest';

export const PAGE = { url: 'https://tea.example/green', title: 'Green tea', snippet: 'Steep at 80 degrees.' };
const FROM_MEMORY = 'From memory: see https://made-up.example.';

/** With `skipped` the provider answers from the model's memory, as DashScope does in silence when it is busy. */
export type Outcome = 'found' | 'empty' | 'skipped' | 'failed';

const { url, title, snippet } = PAGE;
const foundIf = (outcome: Outcome, page: object) => (outcome === 'found' ? [page] : []);
const ran = (outcome: Outcome) => Number(outcome === 'found' || outcome === 'empty');
const wordsOf = (outcome: Outcome) => (outcome === 'found' ? 'It is steeped cool.' : FROM_MEMORY);

function responses(outcome: Outcome, listsSources: boolean, cites: boolean) {
  const action = {
    type: 'search',
    sources: listsSources ? foundIf(outcome, { type: 'url', url }) : undefined,
  };
  const call = { type: 'web_search_call', status: outcome === 'failed' ? 'failed' : 'completed', action };
  const annotations = cites
    ? foundIf(outcome, { type: 'url_citation', url: `${url}?utm_source=openai`, title })
    : [];
  const message = {
    type: 'message',
    content: [{ type: 'output_text', text: wordsOf(outcome), annotations }],
  };
  return {
    error: null,
    output: [{ type: 'reasoning', summary: [] }, ...(outcome === 'skipped' ? [] : [call]), message],
    usage: { input_tokens: 1000, output_tokens: 100 },
  };
}

function glm(engine: string) {
  return (body, outcome: Outcome) => {
    expect(body).toMatchObject({ search_engine: engine, search_query: expect.any(String) });
    return {
      search_intent: [{ intent: outcome === 'skipped' ? 'SEARCH_NONE' : 'SEARCH_ALWAYS' }],
      search_result: foundIf(outcome, { link: url, title, content: snippet }),
    };
  };
}

function qwen(body, outcome: Outcome) {
  expect(body.tools).toEqual([{ type: 'web_search' }]);
  return responses(outcome, true, false);
}

function kimi(body, outcome: Outcome) {
  expect(Object.keys(body)).toEqual(['text_query', 'limit']);
  return { search_results: foundIf(outcome, { ...PAGE, text: '' }) };
}

/** By address, how each provider answers a search. Each throws on a request that the real one would not search for. */
export const SEARCHES: Record<string, (body: any, outcome: Outcome, headers: Headers) => object> = {
  'https://api.anthropic.com/v1/messages'(body, outcome, headers) {
    expect(headers.get('anthropic-version')).toBe('2023-06-01');
    expect(body).toMatchObject({
      max_tokens: expect.any(Number),
      tools: [{ type: 'web_search_20250305', name: 'web_search' }],
    });

    const content =
      outcome === 'failed'
        ? { type: 'web_search_tool_result_error', error_code: 'unavailable' }
        : foundIf(outcome, { type: 'web_search_result', url, title, encrypted_content: 'x' });
    const search = [
      { type: 'server_tool_use', name: 'web_search' },
      { type: 'web_search_tool_result', content },
    ];
    const citations = outcome === 'found' ? [{ url, title, cited_text: snippet }] : null;
    return {
      content: [
        ...(outcome === 'skipped' ? [] : search),
        { type: 'text', text: wordsOf(outcome), citations },
      ],
      usage: {
        input_tokens: 1000,
        output_tokens: 100,
        server_tool_use: { web_search_requests: ran(outcome) },
      },
    };
  },

  'https://api.openai.com/v1/responses'(body, outcome) {
    expect(body.tools).toMatchObject([{ type: 'web_search' }]);
    return responses(outcome, body.include.includes('web_search_call.action.sources'), true);
  },

  'https://openrouter.ai/api/v1/chat/completions'(body, outcome) {
    expect(body.tools).toMatchObject([{ type: 'openrouter:web_search' }]);
    const annotations = foundIf(outcome, {
      type: 'url_citation',
      url_citation: { url, title, content: snippet },
    });
    const searches = { web_search_requests: ran(outcome) };
    return {
      choices: [{ message: { content: wordsOf(outcome), annotations } }],
      usage: { prompt_tokens: 1000, completion_tokens: 100, cost: 0.007, server_tool_use: searches },
    };
  },

  'https://dashscope-intl.aliyuncs.com/compatible-mode/v1/responses': qwen,
  'https://dashscope.aliyuncs.com/compatible-mode/v1/responses': qwen,
  'https://api.z.ai/api/paas/v4/web_search': glm('search-prime'),
  'https://open.bigmodel.cn/api/paas/v4/web_search': glm('search_std'),
  'https://api.moonshot.ai/v1/tools/search': kimi,
  'https://api.moonshot.cn/v1/tools/search': kimi,
};
