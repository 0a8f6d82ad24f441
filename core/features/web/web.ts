import type { Feature } from '../../agent/feature';
import type { Config } from '../../config/schema';
import { problemOf } from '../../errors/user-error';
import type { KeySources } from '../../model/providers';
import { http } from './http';
import { searchKey, searchTarget, webSearchSetup } from './search-setup';
import { webFetch } from './web-fetch';
import { webSearch } from './web-search';
import { isToolOff, toolState, type Readiness } from '../../agent/tool-state';

/** Fetching and searching. Search is offered even when it is not set up, so that the model can say what is missing. */
export function web(sources: KeySources): Feature {
  const tools = [webFetch(), http, webSearch(sources)];

  return {
    tools,
    offers: ({ config }, tool) => !tools.includes(tool) || !isToolOff(config, tool.name),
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
