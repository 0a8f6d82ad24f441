import type { PriceCalculationResult } from '@pydantic/genai-prices';
import type { Phrase } from '../../resources/translations';
import type { Config, ModelOverrides } from '../config/schema';
import { isLocal } from './base-url';
import type { ModelCatalog } from './catalog';
import { estimateRequest } from './estimate';
import type { JsonObject } from './json';
import { listModels } from './list-models';
import { listingOf, type Listing } from './listing';
import { findServed } from './local-server';
import { ModelError } from './model-error';
import { isCloudName, wouldCut } from './ollama';
import { presetAt, PRESETS } from './presets';
import type { ModelRequest } from './protocol';
import type { Endpoint } from './providers';
import type { Quirks } from './quirks';
import { adviceOn, type Served, type ServerQuery } from './server-api';
import { NO_USAGE, promptTokens, type Usage } from './usage';

const PER_MILLION = 1_000_000;

const LOCAL_PRESETS = PRESETS.filter((preset) => !preset.keyPage);

interface Sources {
  config: Config;
  catalog: ModelCatalog;
  fetch: typeof fetch;
  /** Stop. A local server can take minutes to load a model. */
  signal: AbortSignal;
}

/** One model's window and price, for one turn: from the user, the model's server, its listing or the catalog. */
export class ModelFacts {
  /** What the user has said about the model, under its name or, more exactly, under `PROVIDER/NAME`. */
  readonly overrides: ModelOverrides;
  private listing: Listing = {};
  /** Set once a local server has said how it serves the model. */
  served: Served | undefined;
  private asking: Promise<void> | undefined;
  /** Whether the local server was out of reach, or still loading, when it was last asked. */
  private isDown = false;
  private hasAnswered = false;
  private refreshing: Promise<void> | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly name: string,
    private readonly sources: Sources,
  ) {
    const entries = new Map(Object.entries(sources.config.models));
    this.overrides = { ...entries.get(name), ...entries.get(`${endpoint.name}/${name}`) };
  }

  async readListing(): Promise<void> {
    if (!isLocal(this.endpoint.baseUrl))
      this.listing = await this.sources.catalog.listing(this.endpoint, this.name);
  }

  /** What these facts change in a request. */
  get quirks(): Partial<Quirks> {
    const { maxOutputTokens } = this.listing;
    const servedAs = this.served?.copy;
    return { ...(maxOutputTokens && { maxOutputTokens }), ...(servedAs && { servedAs }) };
  }

  /** A server's own word beats a larger one of the user's, and what an overflow taught before its restart. */
  async window(learnt: number | undefined, isQuick: boolean): Promise<number | undefined> {
    await this.getReady();

    const { stated, served } = this;
    if (served?.window) return Math.min(served.window, stated ?? Infinity);

    const known = stated ?? learnt ?? this.listing.contextWindow;
    return known ?? (isQuick ? undefined : (await this.lookUp(NO_USAGE))?.model.context_window);
  }

  /** In US dollars, or `undefined` where nobody has said what the model costs. */
  async costOf(usage: Usage): Promise<number | undefined> {
    // A subscription is paid for by the month.
    const listed = presetAt(this.endpoint.baseUrl)?.plan ? { input: 0, output: 0 } : this.listing.price;
    const price: ModelOverrides['price'] = this.overrides.price ?? listed;
    if (price) {
      const { input, output, cacheRead = input, cacheWrite = input } = price;
      const total =
        usage.input * input +
        usage.output * output +
        usage.cacheRead * cacheRead +
        usage.cacheWrite * cacheWrite;
      return total / PER_MILLION;
    }
    if (this.isFree) return 0;

    // The catalog also lists models whose price it lacks, and gives those a total of zero.
    const entry = await this.lookUp(usage);
    const isPriced = entry && (entry.model_price.input_mtok !== undefined || this.name.endsWith(':free'));
    return isPriced ? entry.total_price : undefined;
  }

  /** Whether a spending limit can count this model. Before it says no, it asks everyone who might know. */
  async isPriced(): Promise<boolean> {
    const { catalog, config, signal } = this.sources;
    if ((await this.costOf(NO_USAGE)) !== undefined) return true;

    if (isLocal(this.endpoint.baseUrl)) await this.askServer();
    await (this.refreshing ??= catalog.refresh(this.endpoint, config, signal).then(() => this.readListing()));
    signal.throwIfAborted();

    // A local server that is down costs nothing, and the request will say that it is down.
    return (this.isDown && !this.hasAnswered) || (await this.costOf(NO_USAGE)) !== undefined;
  }

  /** A server that has replied is not down, whatever its list of models says. */
  sawReply(): void {
    this.hasAnswered = true;
  }

  /** For set-up: what to do about too small a window. It loads no model, and changes nothing on the server. */
  async advice(): Promise<Phrase | undefined> {
    if (!this.mayBeOwn) return undefined;

    const { fetch, signal } = this.sources;
    const listed = await listModels(this.endpoint, fetch, signal).catch(() => []);
    const served = await findServed({ ...this.query, isPeek: true }, listed);
    return served && adviceOn(served, this.name);
  }

  /** Learns how a local server serves the model. A window that the user has set for any other server is trusted. */
  async getReady(): Promise<void> {
    const looksOwn = this.hasPresetAddress || this.name.includes(':');
    if (this.mayBeOwn && (looksOwn || this.stated === undefined)) await this.askServer();
  }

  /** Throws an overflow for a request that the server would cut in silence. The other servers refuse it themselves. */
  async checkFit(request: ModelRequest, asChat: () => Promise<{ body: object }>): Promise<void> {
    const { server, window, isCloud } = this.served ?? {};
    if (isCloud || (server !== 'ollama' && server !== 'lmStudio')) return;

    const exact =
      server === 'ollama' ? await wouldCut(this.query, (await asChat()).body as JsonObject) : undefined;
    if (exact ?? estimateRequest(request) > (window ?? Infinity))
      throw this.explain(new ModelError('overflow', this.endpoint, { detail: `${window ?? '?'} tokens` }));
  }

  /** With too small a window, a shorter conversation is no remedy, so the error says how to get a larger one. */
  explain<T>(error: T): T {
    const advice = this.served?.window && adviceOn(this.served, this.name);
    if (advice && error instanceof ModelError && ['overflow', 'truncated'].includes(error.kind))
      error.problem.message = advice;
    return error;
  }

  private askServer(): Promise<void> {
    const { fetch, signal } = this.sources;

    const ask = async (): Promise<void> => {
      this.isDown = false;
      const listed = await listModels(this.endpoint, fetch, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        // A server that is down or starting is asked again, before the request that finds it up.
        if (error instanceof ModelError && ['unreachable', 'server'].includes(error.kind)) {
          this.asking = undefined;
          this.isDown =
            isLocal(this.endpoint.baseUrl) && (error.kind === 'unreachable' || error.status === 503);
        }
        return [];
      });

      const entry = listed.find(({ id }) => id === this.name);
      if (entry) this.listing = listingOf(entry);
      this.served = await findServed(this.query, listed);
    };
    return (this.asking ??= ask());
  }

  private async lookUp(usage: Usage): Promise<PriceCalculationResult> {
    // An open model on the user's own server has neither a vendor's price nor a vendor's window.
    if (this.served || this.hasPresetAddress) return null;

    const { catalog, config } = this.sources;
    const { lookUp } = await import('./price-list');
    return lookUp(await catalog.priceList(config), this.endpoint.baseUrl, this.name, {
      input_tokens: promptTokens(usage),
      cache_read_tokens: usage.cacheRead,
      cache_write_tokens: usage.cacheWrite,
      output_tokens: usage.output,
    });
  }

  /** A local address is not enough: a gateway there passes requests on to paid models. */
  private get isFree(): boolean {
    const { name, baseUrl } = this.endpoint;
    if (!isLocal(baseUrl) || isCloudName(this.name)) return false;
    return this.served ? !this.served.isCloud : LOCAL_PRESETS.some(({ id }) => id === name);
  }

  private get mayBeOwn(): boolean {
    return isLocal(this.endpoint.baseUrl) || this.hasPresetAddress;
  }

  private get hasPresetAddress(): boolean {
    const { name, baseUrl } = this.endpoint;
    const { port } = new URL(baseUrl);
    return LOCAL_PRESETS.some((preset) => preset.id === name || new URL(preset.baseUrl).port === port);
  }

  private get stated(): number | undefined {
    return this.overrides.contextWindow ?? this.sources.config.contextWindow;
  }

  private get query(): ServerQuery {
    const { fetch, signal } = this.sources;
    return { endpoint: this.endpoint, model: this.name, stated: this.stated, fetch, signal };
  }
}
