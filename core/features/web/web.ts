import type { Feature } from '../../agent/feature';
import type { Config, ModelChoice } from '../../config/schema';
import { problemOf } from '../../errors/user-error';
import type { Session } from '../../session/session';
import type { Router } from '../routing';
import { http } from './http';
import { providerIn, searchKey, searchTarget, webSearchSetup } from './search-setup';
import { vendorOf } from './search-vendors';
import { webFetch } from './web-fetch';
import { priceOf, webSearch, type SearchServices } from './web-search';
import { isToolOff, toolState, type Readiness } from '../../agent/tool-state';

const NOT_SET_UP = 'You cannot search the web until the user sets that up in Settings.';
const NOW_SET_UP = 'Web search is now set up: see web_search through tool_search.';

/** Fetching and searching. Where search is not set up, a note lets the model say what is missing. */
export function web(sources: SearchServices, router: Router): Feature {
  // The model of a running turn's latest step, which routing may have chosen in place of the session's.
  const routed = new WeakMap<Session, ModelChoice>();
  const search = webSearch(sources, (session) => routed.get(session) ?? session.state.model);
  const tools = [webFetch(), http, search];

  return {
    tools,
    offers: ({ config }, tool) => !tools.includes(tool) || !isToolOff(config, tool.name),

    afterTurn: ({ session }) => void routed.delete(session),

    // This runs at each step, once its model is chosen and before its tools are listed.
    notes(turn): Record<string, string> {
      const { config, session, conversation, tools: registry } = turn;
      const model = router.current(turn);
      if (model) routed.set(session, { provider: model.endpoint.name, model: model.name });

      const has = (name: string): boolean => registry.own().some((tool) => tool.name === name);
      if (has('web_search')) return 'webSearch' in conversation.notes ? { webSearch: NOW_SET_UP } : {};
      return has('web_fetch') && !isToolOff(config, 'web_search') && !search.isSetUp?.(config, session)
        ? { webSearch: NOT_SET_UP }
        : {};
    },

    inspect: async ({ config }) => [
      await toolState(config, 'web_search', () => searchReadiness(sources, config)),
    ],
  };
}

/** A search may cost money, so none is made. */
async function searchReadiness(sources: SearchServices, config: Config): Promise<Readiness> {
  try {
    const vendor = providerIn(sources, config) ? undefined : vendorOf(config, sources.env, null);
    if (vendor) {
      // This throws if the provider has no key.
      await sources.openModel(config, null);
      return { status: 'ready', detail: priceOf(vendor) };
    }

    const { provider, endpoint } = searchTarget(sources, config);
    await searchKey(sources, provider);
    return { status: 'ready', runs: endpoint.href };
  } catch (error) {
    const { provider } = await webSearchSetup(sources, config);
    return { status: provider ? 'failed' : 'unset', detail: problemOf(error).message };
  }
}
