import type { PriceCalculationResult } from '@pydantic/genai-prices';
import type { Config, ModelOverrides } from '../config/schema';
import { PRESETS } from './presets';
import type { Endpoint } from './providers';
import { NO_USAGE, promptTokens, type Usage } from './usage';

const PER_MILLION = 1_000_000;

/** What the user has said about a model, under its name or, more exactly, under `PROVIDER/NAME`. */
export function overridesFor({ models }: Config, provider: string, name: string): ModelOverrides {
  const entries = new Map(Object.entries(models));
  return { ...entries.get(name), ...entries.get(`${provider}/${name}`) };
}

/** In US dollars, or `undefined` where nobody has said what the model costs. */
export async function costOf(
  endpoint: Endpoint,
  name: string,
  usage: Usage,
  { price }: ModelOverrides,
): Promise<number | undefined> {
  if (price) {
    const { input, output, cacheRead = input, cacheWrite = input } = price;
    const total =
      usage.input * input +
      usage.output * output +
      usage.cacheRead * cacheRead +
      usage.cacheWrite * cacheWrite;
    return total / PER_MILLION;
  }

  // The catalog also lists models whose price it lacks, and gives those a total of zero.
  const entry = await lookUp(endpoint, name, usage);
  const isPriced = entry && (entry.model_price.input_mtok !== undefined || name.endsWith(':free'));
  return isPriced ? entry.total_price : undefined;
}

export async function listedWindow(endpoint: Endpoint, name: string): Promise<number | undefined> {
  return (await lookUp(endpoint, name, NO_USAGE))?.model.context_window;
}

/** A gateway that the catalog does not know is taken to charge the model's list price. */
async function lookUp(
  { name: provider, baseUrl }: Endpoint,
  name: string,
  usage: Usage,
): Promise<PriceCalculationResult> {
  // An open model on the user's own server has neither a vendor's price nor a vendor's window.
  const { port } = new URL(baseUrl);
  const isOwnServer = PRESETS.some(
    (preset) => !preset.keyPage && (preset.id === provider || new URL(preset.baseUrl).port === port),
  );
  if (isOwnServer) return null;

  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const tokens = {
    input_tokens: promptTokens(usage),
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  };

  try {
    return calcPrice(tokens, name, { providerId: findProvider({ providerApiUrl: baseUrl })?.id });
  } catch {
    // The reply is already paid for, and must not be lost over counts that the catalog dislikes.
    return null;
  }
}
