/** A server that people run themselves. A test may change these fields between turns. */
export interface LocalServer {
  kind: 'ollama' | 'lmStudio' | 'oldLmStudio' | 'llamaCpp' | 'vllm';
  /** The window that a model gets when it is loaded. */
  window: number;
  /** The model's own limit. */
  limit?: number;
  /** Ollama: the size of the weights, and the largest window that it has the memory for. */
  bytes?: number;
  mostWindow?: number;
  /** Ollama: the model runs in its cloud. */
  isCloud?: boolean;
  /** Ollama: how many characters make a token. */
  density?: number;
}

const SHAPE = { block_count: 4, embedding_length: 512, 'attention.head_count': 8 };

/** The servers' own APIs, as their source or manuals describe them. Each serves one model. */
export function localApi(local: LocalServer, name: string) {
  const copies = new Map<string, number>();
  const loads: string[] = [];
  const cuts: string[] = [];
  let loaded: { name: string; window: number } | undefined;

  const limit = () => local.limit ?? 131_072;
  const names = () => [name, ...copies.keys()];
  const windowOf = (model: string) => Math.min(copies.get(model) ?? local.window, limit());

  const load = (model: string) => {
    if (loaded?.name !== model || loaded.window !== windowOf(model)) loads.push(model);
    return (loaded = { name: model, window: windowOf(model) });
  };

  /** Ollama drops the oldest messages until the rest fit, and keeps the system's and the last. */
  const fit = ({ model, messages, tools = [] }) => {
    const { window } = load(model);
    const kept = [...messages];
    const oldest = () => kept.findIndex(({ role }) => role !== 'system');
    while (JSON.stringify([tools, kept]).length / (local.density ?? 4) > window && oldest() < kept.length - 1)
      kept.splice(oldest(), 1);
    return kept;
  };

  const ollama = {
    '/api/tags': () => ({ models: names().map((each) => ({ name: each, size: local.bytes ?? 1e6 })) }),
    '/api/ps': () => ({ models: loaded ? [{ name: loaded.name, context_length: loaded.window }] : [] }),
    '/api/show': () => ({
      details: {},
      remote_host: local.isCloud ? 'https://ollama.example' : undefined,
      model_info: Object.fromEntries([
        ['general.architecture', 'llama'],
        ...Object.entries({ ...SHAPE, context_length: limit() }).map(([key, n]) => [`llama.${key}`, n]),
      ]),
    }),
    '/api/create': ({ model, parameters }) => (copies.set(model, parameters.num_ctx), { status: 'success' }),
    '/api/generate': ({ model }) =>
      windowOf(model) > (local.mostWindow ?? Infinity)
        ? { error: 'model requires more system memory than is available' }
        : (load(model), { done: true, done_reason: 'load' }),
    '/v1/chat/completions': (body) => {
      const kept = fit(body);
      if (body['_debug_render_only']) return { _debug_info: { rendered_template: JSON.stringify(kept) } };
      if (kept.length < body.messages.length) cuts.push(body.model);
      return undefined;
    },
  };

  const loadsOnRequest = {
    '/v1/chat/completions': ({ model, stream }) => (load(model), stream ? undefined : { choices: [] }),
  };
  const routes = {
    ollama,
    lmStudio: {
      ...loadsOnRequest,
      '/api/v1/models': () => {
        const instances = loaded ? [{ id: name, config: { context_length: windowOf(name) } }] : [];
        return { models: [{ key: name, max_context_length: limit(), loaded_instances: instances }] };
      },
    },
    oldLmStudio: {
      ...loadsOnRequest,
      '/api/v0/models': () => ({
        data: [{ id: name, max_context_length: limit(), loaded_context_length: loaded && windowOf(name) }],
      }),
    },
    llamaCpp: { '/props': () => ({ default_generation_settings: { n_ctx: local.window } }) },
    vllm: {},
  };

  const listed = () =>
    ({
      ollama: { owned_by: 'library' },
      lmStudio: { owned_by: 'organization_owner' },
      oldLmStudio: { owned_by: 'organization_owner' },
      llamaCpp: { owned_by: 'llamacpp' },
      vllm: { owned_by: 'vllm', max_model_len: local.window },
    })[local.kind];

  return {
    /** The window of each copy that Ollama was told to make. */
    copies,
    /** Each model that was loaded into memory. */
    loads,
    /** The model of each request that Ollama answered without all of its messages. */
    cuts,
    /** Gives nothing for a request that is the scripted model's. */
    answer: (path: string, text: string): { error?: string } | undefined =>
      path === '/v1/models'
        ? ({ data: names().map((id) => ({ id, ...listed() })) } as object)
        : routes[local.kind][path]?.(JSON.parse(text || '{}')),
  };
}
