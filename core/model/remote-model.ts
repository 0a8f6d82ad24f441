import type { Config, ModelChoice, ModelOverrides } from '../config/schema';
import { UserError } from '../errors/user-error';
import {
  findAdaptation,
  isWrongPlace,
  windowIn,
  type Adaptation,
  type Refusal,
  type SentParam,
} from './adaptations';
import { pathReadings } from './base-url';
import { BodyEncoder } from './body-encoder';
import type { ModelCatalog } from './catalog';
import { estimateBlocks, estimateRequest } from './estimate';
import { ModelError } from './model-error';
import { ModelFacts } from './model-facts';
import {
  callsOf,
  type AskOptions,
  type Model,
  type ModelIdentity,
  type ModelRequest,
  type Reply,
} from './protocol';
import { findKey, findProvider, toEndpoint, type Endpoint, type KeySources } from './providers';
import type { QuirkMemory } from './quirk-memory';
import { knownQuirks, NO_QUIRKS, ROOMY_OUTPUT_TOKENS, type Quirks } from './quirks';
import type { BuiltReply } from './reply-builder';
import { requestBody } from './request-body';
import { streamReply } from './stream-reply';
import { NO_USAGE, promptTokens, type Usage } from './usage';

export interface ModelAccess extends KeySources {
  fetch: typeof fetch;
  quirks: QuirkMemory;
  catalog: ModelCatalog;
}

/** A model at an endpoint. It lasts for one turn, and learns from the requests that are refused in it. */
export class RemoteModel implements Model {
  private readonly overrides: ModelOverrides;
  /** The part of `learnt` that is known to be right. */
  private proven: Partial<Quirks>;
  private passing: Partial<Quirks> = {};
  /** The parameters that are left out on trial, after a refusal that named none. */
  private suspected: string[] = [];
  private readonly encoders: BodyEncoder[] = [];
  private tried = new Set<string>();
  /** What the likelier reading of the base URL answered, while the other is being tried. */
  private atFirstPath: ModelError | undefined;
  private lastSent: Pick<Refusal, 'params' | 'tools'> = { params: [], tools: [] };

  private constructor(
    readonly endpoint: Endpoint,
    readonly name: string,
    private readonly config: Config,
    private readonly access: ModelAccess,
    private learnt: Partial<Quirks>,
    /** The parameters whose absence has got such a request through. */
    private guessed: string[],
    readonly facts: ModelFacts,
  ) {
    this.overrides = facts.overrides;
    this.proven = learnt;
  }

  /** The chosen model, or the config's. Throws what the user must set up first. */
  static async open(
    config: Config,
    choice: ModelChoice | null,
    access: ModelAccess,
    signal = new AbortController().signal,
  ): Promise<RemoteModel> {
    const provider = findProvider(config, access.env, choice?.provider);
    const endpoint = toEndpoint(provider, (await findKey(provider, access))?.key, access.env);
    const name = choice?.model ?? config.model;
    if (!name) throw new UserError('model.noModel', { url: endpoint.baseUrl }, 'settings');

    const facts = new ModelFacts(endpoint, name, {
      catalog: access.catalog,
      fetch: access.fetch,
      config,
      signal,
    });
    const [{ learnt, guessed }] = await Promise.all([
      access.quirks.recall(memoryKey(endpoint, name)),
      facts.readListing(),
    ]);
    return new RemoteModel(endpoint, name, config, access, learnt, guessed, facts);
  }

  get identity(): ModelIdentity {
    const quirks = this.differences();
    const { name: provider, protocol } = this.endpoint;
    return {
      provider,
      model: this.name,
      protocol,
      quirks: Object.keys(quirks).length > 0 ? quirks : undefined,
      outputLimit: this.overrides.maxOutputTokens,
    };
  }

  get quirks(): Quirks {
    return { ...NO_QUIRKS, ...this.differences() };
  }

  contextWindow(isQuick = false): Promise<number | undefined> {
    return this.facts.window(this.learnt.contextWindow, isQuick);
  }

  get isWindowServed(): boolean {
    return this.facts.served?.window !== undefined;
  }

  costOf(usage: Usage): Promise<number | undefined> {
    return this.facts.costOf(usage);
  }

  async ask(request: ModelRequest, options: AskOptions): Promise<Reply> {
    await this.facts.getReady();
    const { endpoint, quirks } = this;
    const identity = { ...this.identity, protocol: endpoint.protocol };
    const { adapter, body, params, tools } = await requestBody(identity, request, options.readImage);
    this.lastSent = { params, tools };
    await this.facts.checkFit(request, () =>
      requestBody({ ...identity, protocol: 'openai' }, request, options.readImage),
    );

    // Its bytes are in use until the reply has come, so a request that is made meanwhile gets an encoder of its own.
    const encoder = this.encoders.pop() ?? new BodyEncoder();
    const { bytes, digest } = encoder.encode(body, adapter.listKey);
    options.onRequest?.(digest);

    const [url, otherUrl = url] = pathReadings(endpoint.baseUrl);
    const line = { endpoint, url: quirks.usesOtherPath ? otherUrl : url, fetch: this.access.fetch };
    const onLost = async (part: BuiltReply): Promise<void> => {
      const usage = usageOfLost(request, part);
      options.onLost?.({ usage, cost: await this.costOf(usage) });
    };
    const {
      blocks,
      stop,
      usage: counted,
    } = await streamReply(
      line,
      { adapter, body, bytes, timeouts: this.config.timeouts, onLost },
      options,
    ).catch((error: unknown) => {
      // That a guessed path is wrong too says less than what led to the guess.
      throw error instanceof ModelError && isWrongPlace(error)
        ? (this.atFirstPath ?? error)
        : this.facts.explain(error);
    });
    this.encoders.push(encoder);
    this.facts.sawReply();
    this.access.catalog.refreshLater(endpoint, this.config);

    for (const call of callsOf(blocks))
      call.name = tools.find(({ wireName }) => wireName === call.name)?.name ?? call.name;

    // Only a change that has worked is worth remembering.
    if (this.tried.size > 0) await this.remember(this.learnt);
    if (this.suspected.length > 0) await this.rememberGuess();
    this.tried = new Set();
    this.atFirstPath = undefined;

    // Many servers stop at a few thousand tokens unless the request allows more.
    if (
      stop.reason === 'length' &&
      !quirks.defaultOutputTokens &&
      !params.some(({ path }) => path === quirks.outputCap)
    )
      this.passing = { ...this.passing, defaultOutputTokens: ROOMY_OUTPUT_TOKENS };

    let usage = { ...NO_USAGE, ...counted };
    if (promptTokens(usage) === 0)
      usage = {
        ...usage,
        input: estimateRequest(request),
        output: usage.output || estimateBlocks(blocks),
        isEstimate: true,
      };
    return { blocks, stop, usage, cost: await this.costOf(usage) };
  }

  /** The window that the server or an overflow has stated. */
  get learntWindow(): number | undefined {
    return this.facts.served?.window ?? this.learnt.contextWindow;
  }

  /** Changes how the next request is made, if the error shows a way that has not been tried. */
  async adapt(error: ModelError): Promise<Adaptation | undefined> {
    const contextWindow = error.kind === 'overflow' ? windowIn(error.said) : undefined;
    if (contextWindow && contextWindow !== this.learnt.contextWindow) {
      this.learnt = { ...this.learnt, contextWindow };
      await this.remember({ ...this.proven, contextWindow });
    }

    const hasOtherPath = pathReadings(this.endpoint.baseUrl).length > 1;
    // A guess must not be learnt along with what a refusal states.
    const quirks = { ...this.quirks, refusedParams: this.learnt.refusedParams ?? [] };
    const adaptation = findAdaptation({ error, hasOtherPath, quirks, ...this.lastSent }, this.tried);
    if (!adaptation) return undefined;

    this.tried.add(adaptation.id);
    if ('usesOtherPath' in adaptation.quirks) this.atFirstPath = error;
    if (adaptation.isPassing) this.passing = { ...this.passing, ...adaptation.quirks };
    else this.learnt = { ...this.learnt, ...adaptation.quirks };
    return adaptation;
  }

  /** The optional parameters of the latest request. */
  get sentParams(): SentParam[] {
    return this.lastSent.params;
  }

  /** Leaves these out from now on, in place of the last guess, and remembers that if a reply comes. */
  guess(params: SentParam[]): void {
    this.suspected = params.map(({ id }) => id);
  }

  private rememberGuess(): Promise<void> {
    this.guessed = [...this.guessed, ...this.suspected.splice(0)];
    return this.access.quirks.rememberGuess(memoryKey(this.endpoint, this.name), this.guessed);
  }

  /** The user's word beats what we know or have learnt. */
  private differences(): Partial<Quirks> {
    const { images, tools } = this.overrides;
    const stated = { ...(images !== undefined && { images }), ...(tools !== undefined && { tools }) };
    const quirks = {
      ...knownQuirks(this.endpoint.baseUrl, this.name),
      ...this.facts.quirks,
      ...this.learnt,
      ...stated,
      ...this.passing,
    };

    const guesses = [...this.guessed, ...this.suspected];
    return guesses.length > 0
      ? { ...quirks, refusedParams: [...(quirks.refusedParams ?? []), ...guesses] }
      : quirks;
  }

  private remember(proven: Partial<Quirks>): Promise<void> {
    this.proven = proven;
    return this.access.quirks.remember(memoryKey(this.endpoint, this.name), proven);
  }
}

/** The counts that the provider gave, and our estimate for the rest. Its count of output is final only with the stop reason. */
function usageOfLost(request: ModelRequest, { blocks, stop, usage: counted }: BuiltReply): Usage {
  const usage = { ...NO_USAGE, ...counted };
  const isCounted = promptTokens(usage) > 0;
  if (isCounted && stop) return usage;

  const input = isCounted ? usage.input : estimateRequest(request);
  return { ...usage, input, output: Math.max(usage.output, estimateBlocks(blocks)), isEstimate: true };
}

function memoryKey({ baseUrl, protocol }: Endpoint, name: string): string {
  return `${baseUrl} ${protocol} ${name}`;
}
