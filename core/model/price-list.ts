import { runInNewContext } from 'node:vm';
import type { PriceCalculationResult, Provider, Usage } from '@pydantic/genai-prices';
import { z } from 'zod';
import { UserError } from '../errors/user-error';
import { MEGABYTE } from '../files/text-file';
import { priceListSchema, type PriceList } from './stored-catalog';
import { readBody } from './exchange';
import { parseJson } from './json';
import { dollarsSchema, tokensSchema } from './listing';

/** Today's edition of the catalog that Cairn bundles. */
const PRICE_LIST_URL =
  'https://raw.githubusercontent.com/pydantic/genai-prices/main/prices/new_data/v2/data.json';

/** It was under 1 MB when this was written. */
const MAX_MEGABYTES = 4;

/** The list matches names by regular expressions, and a bad one would never finish. */
const MATCH_MS = 1000;

const rateSchema = z.union([
  dollarsSchema,
  z.object({ base: dollarsSchema, tiers: z.array(z.object({ start: z.int(), price: dollarsSchema })) }),
]);
const ratesSchema = z
  .object({
    input_mtok: rateSchema,
    output_mtok: rateSchema,
    cache_read_mtok: rateSchema,
    cache_write_mtok: rateSchema,
    requests_kcount: rateSchema,
    web_searches_kcount: rateSchema,
  })
  .partial();

/** The library throws on a `match` or a `constraint` that it cannot read. */
const modelSchema = z.object({
  id: z.string(),
  match: z.record(z.string(), z.unknown()),
  context_window: tokensSchema.optional().catch(undefined),
  prices: z.union([
    z.array(z.object({ constraint: z.unknown().optional(), prices: ratesSchema })),
    ratesSchema,
  ]),
});

/** The request carries no key, and nothing about the user or their models. */
export async function downloadPriceList(
  fetch: typeof globalThis.fetch,
  signal: AbortSignal,
): Promise<PriceList> {
  const response = await fetch(PRICE_LIST_URL, { signal, redirect: 'error', credentials: 'omit' });
  const body = await readBody(response, signal, MAX_MEGABYTES * MEGABYTE);
  const list = response.ok ? priceListSchema.safeParse(parseJson(body)).data : undefined;
  if (!list?.length) throw new UserError('catalog.unreadable', { url: PRICE_LIST_URL });

  return list.map((provider) => ({ ...provider, models: soundModels(provider.models) }));
}

function soundModels(models: unknown[]): object[] {
  return models.flatMap((model) => modelSchema.safeParse(model).data ?? []);
}

/** Each step looks its model up, so a list is searched only once for it. */
const matches = new WeakMap<PriceList, Map<string, Provider | null>>();

/** Looks in the downloaded list, then in the bundled one. A gateway that neither knows charges the list price. */
export async function lookUp(
  list: PriceList,
  baseUrl: string,
  name: string,
  tokens: Usage,
): Promise<PriceCalculationResult> {
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const providerId = findProvider({ providerApiUrl: baseUrl })?.id;

  /** The seller with only this model, under exactly this name. */
  const search = (): Provider | null => {
    const vendorId = providerId ?? findProvider({ modelId: name.toLowerCase() })?.id;
    const seller =
      list.find(({ api_pattern }) => new RegExp(`^(?:${api_pattern})`).test(baseUrl)) ??
      list.find(({ id }) => id === vendorId);
    if (!seller) return null;

    const resold = list.filter(({ id }) => seller.fallback_model_providers?.includes(id));
    const models = soundModels([seller, ...resold].flatMap((each) => each.models));
    const provider = { id: seller.id, name: seller.id, api_pattern: '', models } as Provider;
    const found = calcPrice({}, name, { provider });
    return found && { ...provider, models: [{ ...found.model, match: { equals: name } }] };
  };

  const known = matches.get(list) ?? new Map<string, Provider | null>();
  const key = `${baseUrl} ${name}`;
  if (list.length > 0 && !known.has(key)) {
    const found = orNull(
      () => runInNewContext('search()', { search }, { timeout: MATCH_MS }) as Provider | null,
    );
    matches.set(list, known.set(key, found));
  }

  const provider = known.get(key);
  return (
    (provider && orNull(() => calcPrice(tokens, name, { provider }))) ??
    orNull(() => calcPrice(tokens, name, { providerId }))
  );
}

/** A reply is already paid for, and must not be lost over counts or an entry that the library dislikes. */
function orNull<T>(find: () => T): T | null {
  try {
    return find();
  } catch {
    return null;
  }
}
