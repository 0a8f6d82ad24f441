import { join } from 'node:path';
import type { z } from 'zod';
import type { Config } from '../config/schema';
import { JsonStore } from '../files/json-store';
import { isLocal } from './base-url';
import { listModels } from './list-models';
import { listingOf, listingSchema, type ListedModel, type Listing } from './listing';
import type { Endpoint } from './providers';
import { listingsSchema, pricesSchema, type PriceList, type Prices } from './stored-catalog';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** A short `cairn run` is over before a refresh begins. */
const REFRESH_DELAY_MS = 10_000;
const DOWNLOAD_MS = 15_000;

/** OpenRouter, the longest list that we know, has under 1,000. */
const MAX_LISTED = 5000;

/**
 * What is known of models beyond the bundled catalog: each endpoint's own list, and the catalog's latest
 * edition. Both can be fetched again, so a file that cannot be read or written is no error.
 */
export class ModelCatalog {
  private readonly listings: JsonStore<z.infer<typeof listingsSchema>>;
  private readonly prices: JsonStore<Prices>;
  private loaded: Promise<Prices> | undefined;
  private readonly closing = new AbortController();
  private readonly jobs = new Set<Promise<unknown>>();
  /** By base URL, when a background refresh was last planned. */
  private readonly plannedAt = new Map<string, number>();

  constructor(
    home: string,
    private readonly fetch: typeof globalThis.fetch,
    /** Its timers must not keep the process open. */
    private readonly clock: { now(): number; after(ms: number, run: () => void): unknown },
  ) {
    this.listings = new JsonStore(join(home, 'catalog', 'listings.json'), listingsSchema);
    this.prices = new JsonStore(join(home, 'catalog', 'prices.json'), pricesSchema);
  }

  async listing({ baseUrl }: Endpoint, name: string): Promise<Listing> {
    const { endpoints } = await orEmpty(this.listings, listingsSchema);
    return listingSchema.safeParse(endpoints[baseUrl]?.models[name]).data ?? {};
  }

  /** Replaces what an endpoint has listed. A local server's list changes with each start, and is not kept. */
  async keep({ baseUrl }: Endpoint, listed: ListedModel[]): Promise<void> {
    if (isLocal(baseUrl)) return;

    const entries = listed.slice(0, MAX_LISTED).map((model) => [model.id, listingOf(model)] as const);
    const models = Object.fromEntries(entries.filter(([, said]) => Object.values(said).some(Boolean)));
    const entry = { listedAt: this.clock.now(), models };
    await this.listings
      .update(({ endpoints }) => (endpoints[baseUrl] = entry))
      .catch(() => this.listings.replace({ endpoints: { [baseUrl]: entry } }))
      .catch(() => {});
  }

  /** With refreshing off, an old download would hide a newer bundled catalog. */
  async priceList({ refreshCatalog }: Config): Promise<PriceList> {
    return refreshCatalog ? (await (this.loaded ??= orEmpty(this.prices, pricesSchema))).providers : [];
  }

  /** Call it when a hosted model has answered. Somebody who uses only local models contacts nobody. */
  refreshLater(endpoint: Endpoint, config: Config): void {
    const now = this.clock.now();
    const isPlanned = now - (this.plannedAt.get(endpoint.baseUrl) ?? -Infinity) < HOUR_MS;
    if (!config.refreshCatalog || isPlanned || isLocal(endpoint.baseUrl)) return;

    this.plannedAt.set(endpoint.baseUrl, now);
    this.clock.after(REFRESH_DELAY_MS, () => {
      if (this.closing.signal.aborted) return;
      const job = this.refresh(endpoint, config, this.closing.signal, DAY_MS).finally(() =>
        this.jobs.delete(job),
      );
      this.jobs.add(job);
    });
  }

  /** Fetches what is older than `maxAgeMs`. Whatever fails stays as it was. */
  async refresh(endpoint: Endpoint, config: Config, signal: AbortSignal, maxAgeMs = HOUR_MS): Promise<void> {
    if (isLocal(endpoint.baseUrl)) return;
    const isOld = (time = 0): boolean => Math.abs(this.clock.now() - time) >= maxAgeMs;

    const list = async (): Promise<void> => {
      const { endpoints } = await orEmpty(this.listings, listingsSchema);
      if (isOld(endpoints[endpoint.baseUrl]?.listedAt))
        await this.keep(endpoint, await listModels(endpoint, this.fetch, signal));
    };

    const download = async (): Promise<void> => {
      // Another process may have done it.
      if (!isOld((await (this.loaded = orEmpty(this.prices, pricesSchema))).fetchedAt)) return;

      const { downloadPriceList } = await import('./price-list');
      const limited = AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_MS)]);
      const prices = { fetchedAt: this.clock.now(), providers: await downloadPriceList(this.fetch, limited) };
      this.loaded = Promise.resolve(prices);
      await this.prices.replace(prices);
    };

    await Promise.allSettled([list(), config.refreshCatalog ? download() : undefined]);
  }

  /** Drops the requests of a background refresh, and waits only for what is being written. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.jobs);
  }
}

function orEmpty<T extends object>(store: JsonStore<T>, schema: z.ZodType<T>): Promise<T> {
  return store.read().catch(() => schema.parse({}));
}
