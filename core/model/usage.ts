import { z } from 'zod';

/** `input` counts only what was neither read from nor written to the provider's cache. */
export const usageSchema = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  /** Set where the provider gave no count, and ours stands in. */
  isEstimate: z.boolean().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    ...(a.isEstimate || b.isEstimate ? { isEstimate: true } : {}),
  };
}

export function promptTokens({ input, cacheRead, cacheWrite }: Usage): number {
  return input + cacheRead + cacheWrite;
}

/** What some requests used and cost. */
export interface Spend {
  requests: number;
  usage: Usage;
  /** In US dollars, for the requests whose price is known. */
  cost: number;
  /** How many have no known price. While there are any, `cost` is only a floor. */
  unpriced: number;
}

export const NO_SPEND: Spend = { requests: 0, usage: NO_USAGE, cost: 0, unpriced: 0 };

export function addSpend(spend: Spend, { usage, cost }: { usage: Usage; cost?: number }): Spend {
  return {
    requests: spend.requests + 1,
    usage: addUsage(spend.usage, usage),
    cost: spend.cost + (cost ?? 0),
    unpriced: spend.unpriced + (cost === undefined ? 1 : 0),
  };
}
