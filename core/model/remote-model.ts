import type { Config, ModelChoice, ModelOverrides } from '../config/schema';
import { UserError } from '../errors/user-error';
import { findAdaptation, isWrongPlace, windowIn, type Adaptation, type Refusal } from './adaptations';
import { pathReadings } from './base-url';
import { BodyEncoder } from './body-encoder';
import { costOf, listedWindow, overridesFor } from './catalog';
import { estimateBlocks, estimateRequest } from './estimate';
import { ModelError } from './model-error';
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
import { knownQuirks, NO_QUIRKS, type Quirks } from './quirks';
import { requestBody } from './request-body';
import { streamReply } from './stream-reply';
import { NO_USAGE, promptTokens, type Usage } from './usage';

export interface ModelAccess extends KeySources {
  fetch: typeof fetch;
  quirks: QuirkMemory;
}

/** A model at an endpoint. It lasts for one turn, and learns from the requests that are refused in it. */
export class RemoteModel implements Model {
  private readonly overrides: ModelOverrides;
  /** The part of `learnt` that is known to be right. */
  private proven: Partial<Quirks>;
  private passing: Partial<Quirks> = {};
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
  ) {
    this.overrides = overridesFor(config, endpoint.name, name);
    this.proven = learnt;
  }

  /** The chosen model, or the config's. Throws what the user must set up first. */
  static async open(config: Config, choice: ModelChoice | null, access: ModelAccess): Promise<RemoteModel> {
    const provider = findProvider(config, access.env, choice?.provider);
    const endpoint = toEndpoint(provider, (await findKey(provider, access))?.key, access.env);
    const name = choice?.model ?? config.model;
    if (!name) throw new UserError('model.noModel', { url: endpoint.baseUrl }, 'settings');

    return new RemoteModel(
      endpoint,
      name,
      config,
      access,
      await access.quirks.recall(memoryKey(endpoint, name)),
    );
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

  /** The user's word first, then what an overflow taught us, then the catalog's. */
  async contextWindow(isQuick = false): Promise<number | undefined> {
    return (
      this.overrides.contextWindow ??
      this.config.contextWindow ??
      this.learnt.contextWindow ??
      (isQuick ? undefined : listedWindow(this.endpoint, this.name))
    );
  }

  costOf(usage: Usage): Promise<number | undefined> {
    return costOf(this.endpoint, this.name, usage, this.overrides);
  }

  async ask(request: ModelRequest, options: AskOptions): Promise<Reply> {
    const { endpoint, quirks } = this;
    const identity = { ...this.identity, protocol: endpoint.protocol };
    const { adapter, body, params, tools } = await requestBody(identity, request, options.readImage);
    this.lastSent = { params, tools };

    // Its bytes are in use until the reply has come, so a request that is made meanwhile gets an encoder of its own.
    const encoder = this.encoders.pop() ?? new BodyEncoder();
    const { bytes, digest } = encoder.encode(body, adapter.listKey);
    options.onRequest?.(digest);

    const [url, otherUrl = url] = pathReadings(endpoint.baseUrl);
    const line = { endpoint, url: quirks.usesOtherPath ? otherUrl : url, fetch: this.access.fetch };
    const {
      blocks,
      stop,
      usage: counted,
    } = await streamReply(line, { adapter, body, bytes, timeouts: this.config.timeouts }, options).catch(
      (error: unknown) => {
        // That a guessed path is wrong too says less than what led to the guess.
        throw error instanceof ModelError && isWrongPlace(error) ? (this.atFirstPath ?? error) : error;
      },
    );
    this.encoders.push(encoder);

    for (const call of callsOf(blocks))
      call.name = tools.find(({ wireName }) => wireName === call.name)?.name ?? call.name;

    // Only a change that has worked is worth remembering.
    if (this.tried.size > 0) await this.remember(this.learnt);
    this.tried = new Set();
    this.atFirstPath = undefined;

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

  /** The window that an overflow has stated. */
  get learntWindow(): number | undefined {
    return this.learnt.contextWindow;
  }

  /** Changes how the next request is made, if the error shows a way that has not been tried. */
  async adapt(error: ModelError): Promise<Adaptation | undefined> {
    const contextWindow = error.kind === 'overflow' ? windowIn(error.said) : undefined;
    if (contextWindow && contextWindow !== this.learnt.contextWindow) {
      this.learnt = { ...this.learnt, contextWindow };
      await this.remember({ ...this.proven, contextWindow });
    }

    const hasOtherPath = pathReadings(this.endpoint.baseUrl).length > 1;
    const adaptation = findAdaptation(
      { error, hasOtherPath, quirks: this.quirks, ...this.lastSent },
      this.tried,
    );
    if (!adaptation) return undefined;

    this.tried.add(adaptation.id);
    if ('usesOtherPath' in adaptation.quirks) this.atFirstPath = error;
    if (adaptation.isPassing) this.passing = { ...this.passing, ...adaptation.quirks };
    else this.learnt = { ...this.learnt, ...adaptation.quirks };
    return adaptation;
  }

  /** The user's word beats what we know or have learnt. */
  private differences(): Partial<Quirks> {
    const { images, tools } = this.overrides;
    const stated = { ...(images !== undefined && { images }), ...(tools !== undefined && { tools }) };
    return { ...knownQuirks(this.endpoint.baseUrl, this.name), ...this.learnt, ...stated, ...this.passing };
  }

  private remember(proven: Partial<Quirks>): Promise<void> {
    this.proven = proven;
    return this.access.quirks.remember(memoryKey(this.endpoint, this.name), proven);
  }
}

function memoryKey({ baseUrl, protocol }: Endpoint, name: string): string {
  return `${baseUrl} ${protocol} ${name}`;
}
