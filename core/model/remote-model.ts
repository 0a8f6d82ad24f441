import type { Config, ModelChoice, Protocol } from '../config/schema';
import { UserError } from '../errors/user-error';
import { isLocal } from './base-url';
import { explainFailure } from './model-error';
import type { Adapter, Endpoint, Model, ModelEvent, ModelRequest, Transport } from './protocol';
import { findKey, listProviders, toEndpoint, type KeySources } from './providers';
import { repairMessages } from './repair';

/** Each SDK takes a while to load, so only the one in use does. */
const ADAPTERS: Record<Protocol, () => Promise<{ adapter: Adapter }>> = {
  openai: () => import('./openai-chat'),
  anthropic: () => import('./anthropic-messages'),
};

/** A stream this silent is dead. A local server may first spend minutes reading the prompt. */
const SILENCE_MS = 90_000;
const LOCAL_SILENCE_MS = 280_000;
const LIST_TIMEOUT_MS = 10_000;

export interface ModelAccess extends KeySources {
  fetch: typeof fetch;
}

/** The model that the user chose, or the config's. Throws what the user must set up first. */
export async function chooseModel(
  config: Config,
  choice: ModelChoice | null,
  access: ModelAccess,
): Promise<Model> {
  const providers = listProviders(config, access.env);
  const wanted = choice?.provider;
  const provider = wanted ? providers.find(({ name }) => name === wanted) : providers[0];

  if (!provider && wanted) throw new UserError('model.unknownProvider', { name: wanted }, 'settings');
  if (!provider) throw new UserError('model.noProvider', undefined, 'settings');

  const endpoint = toEndpoint(provider, (await findKey(provider, access))?.key);
  const name = choice?.model ?? config.model;
  if (!name) throw new UserError('model.noModel', { url: endpoint.baseUrl }, 'settings');

  return {
    provider: provider.name,
    name,
    stream: (request, signal) => streamReply(endpoint, request, { fetch: access.fetch, signal }),
  };
}

async function* streamReply(
  endpoint: Endpoint,
  request: ModelRequest,
  transport: Transport,
): AsyncIterable<ModelEvent> {
  const { adapter } = await ADAPTERS[endpoint.protocol]();
  const url = endpoint.baseUrl;
  const silenceMs = isLocal(url) ? LOCAL_SILENCE_MS : SILENCE_MS;
  const stall = new AbortController();
  const watchdog = setTimeout(
    () => stall.abort(new UserError('model.stalled', { url, seconds: silenceMs / 1000 })),
    silenceMs,
  );
  const signal = AbortSignal.any([transport.signal, stall.signal]);

  let last: 'nothing' | 'part' | 'stop' = 'nothing';
  try {
    const repaired = { ...request, messages: repairMessages(request.messages) };
    for await (const event of adapter.stream(endpoint, repaired, transportFor(transport.fetch, signal))) {
      watchdog.refresh();
      if (last !== 'stop') last = event.type === 'stop' ? 'stop' : 'part';
      yield event;
    }
  } catch (error) {
    if (!signal.aborted) throw explainFailure(error, endpoint, last !== 'nothing');
  } finally {
    clearTimeout(watchdog);
  }

  signal.throwIfAborted();
  if (last === 'nothing') throw new UserError('model.notAnApi', { url, detail: 'no stream' }, 'settings');
  if (last === 'part') throw new UserError('model.cut', { url });
}

/** A redirect would carry the key and the conversation to an endpoint that they were not given for. */
function transportFor(fetch: Transport['fetch'], signal: AbortSignal): Transport {
  return { signal, fetch: (input, init) => fetch(input, { ...init, redirect: 'error' }) };
}

/** Asks an endpoint for its models, which also tests its URL and key. */
export async function listModels(endpoint: Endpoint, fetch: Transport['fetch']): Promise<string[]> {
  const { adapter } = await ADAPTERS[endpoint.protocol]();
  const signal = AbortSignal.timeout(LIST_TIMEOUT_MS);

  try {
    return (await adapter.listModels(endpoint, transportFor(fetch, signal))).toSorted();
  } catch (error) {
    if (!signal.aborted) throw explainFailure(error, endpoint);
    throw new UserError(
      'model.stalled',
      { url: endpoint.baseUrl, seconds: LIST_TIMEOUT_MS / 1000 },
      'settings',
    );
  }
}
