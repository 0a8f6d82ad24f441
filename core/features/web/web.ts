import type { Feature } from '../../agent/feature';
import type { Config } from '../../config/schema';
import { problemOf } from '../../errors/user-error';
import type { KeySources } from '../../model/providers';
import { http } from './http';
import { providerIn, searchKey, searchTarget, webSearchSetup } from './search-setup';
import { webFetch } from './web-fetch';
import { webSearch } from './web-search';
import { isToolOff, toolState, type Readiness } from '../../agent/tool-state';

const NOT_SET_UP = 'You cannot search the web until the user sets that up in Settings.';
const NOW_SET_UP = 'Web search is now set up: see web_search through tool_search.';

/** Fetching and searching. Where search is not set up, a note lets the model say what is missing. */
export function web(sources: KeySources): Feature {
  const tools = [webFetch(), http, webSearch(sources)];

  return {
    tools,
    offers: ({ config }, tool) => !tools.includes(tool) || !isToolOff(config, tool.name),

    notes({ config, conversation, tools: registry }): Record<string, string> {
      const has = (name: string): boolean => registry.own().some((tool) => tool.name === name);
      if (has('web_search')) return 'webSearch' in conversation.notes ? { webSearch: NOW_SET_UP } : {};
      return has('web_fetch') && !isToolOff(config, 'web_search') && !providerIn(sources, config)
        ? { webSearch: NOT_SET_UP }
        : {};
    },

    inspect: async ({ config }) => [
      await toolState(config, 'web_search', () => searchReadiness(sources, config)),
    ],
  };
}

/** A search may cost money, so none is made. */
async function searchReadiness(sources: KeySources, config: Config): Promise<Readiness> {
  try {
    const { provider, endpoint } = searchTarget(sources, config);
    await searchKey(sources, provider);
    return { status: 'ready', runs: endpoint.href };
  } catch (error) {
    const { provider } = await webSearchSetup(sources, config);
    return { status: provider ? 'failed' : 'unset', detail: problemOf(error).message };
  }
}
