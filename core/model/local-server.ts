import { isObject } from './json';
import type { ListedModel } from './listing';
import { serveOllama } from './ollama';
import { askServer, LOAD_MS, objectsIn, tokensIn, type Served, type ServerQuery } from './server-api';

type Serve = (query: ServerQuery, listed: ListedModel[]) => Promise<Served | undefined> | Served;

/** A server is known by its list of models, so its port and its name in the config do not matter. */
const SERVERS: { lists(model: ListedModel): boolean; serve: Serve }[] = [
  { lists: (model) => model.owned_by === 'llamacpp', serve: serveLlamaCpp },
  { lists: (model) => model.owned_by === 'vllm' || 'max_model_len' in model, serve: serveVllm },
  { lists: (model) => model.owned_by === 'organization_owner', serve: serveLmStudio },
  // Each of Ollama's names has a tag. So have some of a gateway's, which then fails Ollama's own API.
  { lists: (model) => model.id.includes(':'), serve: serveOllama },
];

/** Gives nothing for a server that is none of these, such as a gateway to hosted models. */
export async function findServed(query: ServerQuery, listed: ListedModel[]): Promise<Served | undefined> {
  // A gateway can pass on a local server's entries beside those of paid models.
  const own = listed.filter(({ id }) => id === query.model);
  const entries = own.length > 0 ? own : listed;
  return SERVERS.find((server) => entries.some((model) => server.lists(model)))?.serve(query, listed);
}

/** The window is one slot's share of `-c`. A router of several models loads the one that it is asked about. */
async function serveLlamaCpp(query: ServerQuery): Promise<Served> {
  const { model, isPeek } = query;
  const path = `/props?model=${encodeURIComponent(model)}${isPeek ? '&autoload=false' : ''}`;
  const props = await askServer(query, path, undefined, isPeek ? undefined : LOAD_MS);
  const settings = props?.default_generation_settings;
  return { server: 'llamaCpp', window: isObject(settings) ? tokensIn(settings.n_ctx) : undefined };
}

/** An adapter has no window of its own, and shares that of the one base model. */
function serveVllm({ model }: ServerQuery, listed: ListedModel[]): Served {
  const windows = [...listed.filter(({ id }) => id === model), ...listed].map((each) => each.max_model_len);
  return { server: 'vllm', window: windows.map(tokensIn).find(Boolean) };
}

async function serveLmStudio(query: ServerQuery): Promise<Served | undefined> {
  const served = await readLmStudio(query);
  if (!served || served.window || query.isPeek) return served;

  // A request loads the model with the user's settings, and LM Studio unloads it later. It never unloads one
  // that its API was told to load.
  const nudge = { model: query.model, messages: [{ role: 'user', content: 'Hi' }], max_tokens: 1 };
  await askServer(query, '/v1/chat/completions', nudge, LOAD_MS);
  return readLmStudio(query);
}

/** `/api/v1` came with version 0.4. */
async function readLmStudio(query: ServerQuery): Promise<Served | undefined> {
  const { model: name } = query;
  const models = (await askServer(query, '/api/v1/models'))?.models;

  if (Array.isArray(models)) {
    const model = objectsIn(models).find(
      ({ key, loaded_instances: loaded }) => key === name || objectsIn(loaded).some(({ id }) => id === name),
    );
    const loaded = objectsIn(model?.loaded_instances);
    const { config } = loaded.find(({ id }) => id === name) ?? loaded[0] ?? {};
    const window = isObject(config) ? tokensIn(config.context_length) : undefined;
    return { server: 'lmStudio', window, limit: tokensIn(model?.max_context_length) };
  }

  const older = await askServer(query, '/api/v0/models');
  const model = objectsIn(older?.data).find(({ id }) => id === name);
  const [window, limit] = [model?.loaded_context_length, model?.max_context_length].map(tokensIn);
  return older && { server: 'lmStudio', window, limit };
}
