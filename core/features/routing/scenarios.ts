import type { StringKey } from '../../../resources/translations';
import type { Config, ModelChoice, Tier } from '../../config/schema';

export type Scenario = 'default' | 'small' | 'subagent' | 'longContext' | 'vision';

/** Models in the order in which they are tried. `null` is the config's default model. */
export interface Chain {
  choices: (ModelChoice | null)[];
  /** Why it was chosen, where that is not simply the user's choice. */
  why?: StringKey;
}

/** A scenario with no model of its own uses the default one, and then its fallbacks too. */
export function chainFor({ routing }: Config, scenario: Scenario): Chain {
  const own = scenario === 'default' ? undefined : routing[scenario];
  if (own?.model) return { choices: [own.model, ...own.fallbacks] };
  return { choices: [null, ...(own?.fallbacks ?? []), ...routing.fallbacks] };
}

/** What is known about a step before it is routed. */
export interface Facts {
  byHand: ModelChoice | null;
  byHook?: ModelChoice;
  byPlugin?: ModelChoice;
  hasImages: boolean;
  isLong: boolean;
  tier?: Tier;
  isSubagent?: boolean;
}

/** The order of precedence: the user's hand, their router command or plugin, the conversation's needs, the token saver. */
export function chooseChain(config: Config, facts: Facts): Chain {
  const { byHand, byHook, byPlugin, hasImages, isLong, tier, isSubagent } = facts;
  const { routing } = config;
  const usual = chainFor(config, 'default');

  if (byHand) return { choices: [byHand, ...routing.fallbacks] };
  if (byHook) return { choices: [byHook, ...routing.fallbacks], why: 'route.hook' };
  if (byPlugin) return { choices: [byPlugin, ...routing.fallbacks], why: 'route.plugin' };
  if (isLong && routing.longContext.model)
    return { ...chainFor(config, 'longContext'), why: 'route.longContext' };
  if (hasImages && routing.vision.model) return { ...chainFor(config, 'vision'), why: 'route.vision' };
  if (isSubagent) return chainFor(config, 'subagent');
  if (tier) return { choices: [routing.tokenSaver[tier] ?? null, ...usual.choices], why: `route.${tier}` };
  return usual;
}
