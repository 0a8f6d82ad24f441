import { z } from 'zod';
import { originOf, pathReadings } from './base-url';
import { exchange, loadAdapter, readBody, type Line } from './exchange';
import { parseJson } from './json';
import type { ListedModel } from './listing';
import { ModelError } from './model-error';
import { PRESETS, siteOf } from './presets';
import type { Endpoint } from './providers';

const TIMEOUT_MS = 10_000;

const modelsSchema = z.array(z.looseObject({ id: z.string() }));

/** Ollama with nothing pulled gives `null`, and Together a bare list. */
const listSchema = z.union([
  z.object({ data: modelsSchema.nullable() }).transform(({ data }) => data ?? []),
  modelsSchema,
]);

/** Asks an endpoint for its models, which also tests its URL and key. */
export async function listModels(
  endpoint: Endpoint,
  fetch: typeof globalThis.fetch,
  stop?: AbortSignal,
): Promise<ListedModel[]> {
  const adapter = await loadAdapter(endpoint.protocol);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = stop ? AbortSignal.any([stop, timeout]) : timeout;

  const listAt = async (url: string): Promise<ListedModel[]> => {
    const response = await exchange({ endpoint, url, fetch, signal }, (client) =>
      adapter.listModels(client, signal),
    );
    const models = listSchema.safeParse(parseJson(await readBody(response, signal))).data;
    if (!models)
      throw new ModelError('notAnApi', endpoint, {
        detail: `${response.status} ${response.headers.get('content-type') ?? ''}`.trim(),
      });

    // Gemini lists `models/NAME`, and is asked for `NAME`.
    return models.map((model) => ({ ...model, id: model.id.replace(/^models\//, '') }));
  };

  const [url, otherUrl] = pathReadings(endpoint.baseUrl);
  try {
    await checkKey({ endpoint, fetch, signal });
    return await listAt(url).catch((error: unknown) => {
      const isWrongPlace =
        error instanceof ModelError && (error.kind === 'notFound' || error.kind === 'notAnApi');
      if (!isWrongPlace || !otherUrl) throw error;
      return listAt(otherUrl).catch((other: unknown) =>
        Promise.reject(other instanceof ModelError && other.kind === 'auth' ? other : error),
      );
    });
  } catch (error) {
    throw timeout.aborted ? new ModelError('stalled', endpoint, { seconds: TIMEOUT_MS / 1000 }) : error;
  }
}

/** Only a refusal of the key counts. Whatever else is wrong, the listing shows. */
async function checkKey(line: Omit<Line, 'url'>): Promise<void> {
  const origin = originOf(line.endpoint.baseUrl);
  const site = PRESETS.map((preset) => siteOf(preset, origin)).find(Boolean);
  if (!site?.keyCheck) return;

  const url = site.baseUrl + site.keyCheck;
  try {
    const response = await exchange({ ...line, url }, (client) => client.fetch(url));
    await response.body?.cancel();
  } catch (error) {
    if (!(error instanceof ModelError) || error.kind === 'auth') throw error;
  }
}
