import type { Usage } from '../usage';

type Counts<Name extends string> = Partial<Record<Name, number | null>>;

/** Each vendor and gateway has its own names for what was read from the cache and written to it. */
export type WireUsage = Counts<
  | 'prompt_tokens'
  | 'completion_tokens'
  | 'total_tokens'
  | 'cached_tokens'
  | 'prompt_cache_hit_tokens'
  | 'cache_read_input_tokens'
  | 'cache_creation_input_tokens'
> & {
  prompt_tokens_details?: Counts<
    'cached_tokens' | 'cache_write_tokens' | 'cache_creation_input_tokens' | 'cache_creation_tokens'
  > | null;
};

export function usageOf(usage: WireUsage): Partial<Usage> {
  const details = usage.prompt_tokens_details;
  const cacheRead =
    details?.cached_tokens ||
    usage.prompt_cache_hit_tokens ||
    usage.cached_tokens ||
    usage.cache_read_input_tokens ||
    0;
  const cacheWrite =
    details?.cache_write_tokens ||
    details?.cache_creation_input_tokens ||
    details?.cache_creation_tokens ||
    usage.cache_creation_input_tokens ||
    0;

  // Some gateways leave the cache's writes out of the prompt's count, or its reads too, as Anthropic does.
  const prompt = usage.prompt_tokens ?? 0;
  const input = [prompt - cacheRead - cacheWrite, prompt - cacheRead].find((rest) => rest >= 0) ?? prompt;

  // Gemini bills thinking as output, but counts it only in the total.
  const { completion_tokens: completion, total_tokens: total } = usage;
  const output =
    prompt && total
      ? Math.max(completion ?? 0, total - input - cacheRead - cacheWrite)
      : (completion ?? undefined);
  return { input, output, cacheRead, cacheWrite };
}
