/** Where the key of each search provider that needs one is found. The variable wins. */
export const SEARCH_KEYS = {
  brave: { variable: 'BRAVE_API_KEY', secretId: 'search https://api.search.brave.com' },
  tavily: { variable: 'TAVILY_API_KEY', secretId: 'search https://api.tavily.com' },
} as const;
