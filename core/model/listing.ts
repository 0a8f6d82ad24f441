import { z } from 'zod';
import { isObject, type JsonObject } from './json';

const PER_MILLION = 1_000_000;

/** No model costs this many dollars for a million tokens, so such a figure is in another unit. */
const MAX_PRICE = 5000;

export const tokensSchema = z.int().min(256).max(1e9);
export const dollarsSchema = z.number().min(0).max(MAX_PRICE);

const priceSchema = z.object({
  input: dollarsSchema,
  output: dollarsSchema,
  cacheRead: dollarsSchema.optional(),
  cacheWrite: dollarsSchema.optional(),
});

/** What an endpoint's list says about one model. A field that makes no sense is left out. */
export const listingSchema = z.object({
  contextWindow: tokensSchema.optional().catch(undefined),
  maxOutputTokens: tokensSchema.optional().catch(undefined),
  price: priceSchema.optional().catch(undefined),
});
export type Listing = z.infer<typeof listingSchema>;

/** An entry of `GET /models`, with whatever else its server adds. */
export type ListedModel = JsonObject & { id: string };

export function listingOf(model: ListedModel): Listing {
  const route = isObject(model.top_provider) ? model.top_provider : {};

  return listingSchema.parse({
    contextWindow:
      model.max_input_tokens ?? // Anthropic
      model.context_length ?? // OpenRouter, Kimi, Together
      model.context_window ?? // Groq
      model.max_context_length ?? // Mistral
      model.max_model_len, // vLLM
    maxOutputTokens:
      route.max_completion_tokens ??
      model.max_completion_tokens ??
      model.max_output_tokens ??
      // Elsewhere than in Anthropic's list, this name can mean the window.
      (model.max_input_tokens ? model.max_tokens : undefined),
    price: priceOf(model),
  });
}

/** OpenRouter's form: dollars for one token, as text. A model that routes to others has -1. */
function priceOf({ id, pricing }: ListedModel): object | undefined {
  if (!isObject(pricing)) return undefined;

  const [input, output, cacheRead, cacheWrite] = [
    pricing.prompt,
    pricing.completion,
    pricing.input_cache_read,
    pricing.input_cache_write,
  ].map((text) => (typeof text === 'string' && text ? Number(text) * PER_MILLION : undefined));

  // A gateway may list a price that it does not know as zero.
  return input || output || id.endsWith(':free') ? { input, output, cacheRead, cacheWrite } : undefined;
}
