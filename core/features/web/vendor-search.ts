import { phrase } from '../../../resources/translations';
import { dollarText } from '../../../resources/translations/cost-text';
import { UserError } from '../../errors/user-error';
import { pathReadings } from '../../model/base-url';
import { exchange, readBody } from '../../model/exchange';
import { isObject, parseJson } from '../../model/json';
import { classifyAnswer, classifyNetworkFault, ModelError } from '../../model/model-error';
import type { RemoteModel } from '../../model/remote-model';
import { NO_USAGE } from '../../model/usage';
import type { ToolContext } from '../../tools/tool';
import { isWebHit, type Found, type Hit } from './search-providers';
import type { Vendor } from './search-vendors';
import { withinTime } from './time-limit';
import { APIS, type Findings, type VendorQuery } from './vendor-apis';

/** A model that reasons can take a minute over one search. */
const VENDOR_TIMEOUT_MS = 180_000;

/** Searches through the model's own provider, in a side request that holds only the query. The session pays for it. */
export async function searchVendor(
  vendor: Vendor,
  model: RemoteModel,
  query: Omit<VendorQuery, 'model'>,
  context: ToolContext,
): Promise<Found> {
  const provider = vendor.title;
  const complaint = `${provider} did not finish the search in ${VENDOR_TIMEOUT_MS / 1000} s.`;
  const findings = await withinTime(VENDOR_TIMEOUT_MS, complaint, context, (signal) =>
    ask(vendor, model, query, { fetch: context.fetch, signal }),
  );

  // A reply that is of no use has still been paid for.
  const cost = await bill(vendor, model, findings, context);
  const hits = merged(findings.hits.filter(isWebHit));
  const note = `Searched with ${provider}. Cost: ${cost}.`;

  if (hits.length > 0) return { hits, summary: findings.words, note };
  if (findings.isEmpty) return { hits, note };
  if (findings.fault) throw new UserError('webSearch.vendorFault', { provider, detail: findings.fault });
  throw new UserError(findings.searches > 0 ? 'webSearch.noSources' : 'webSearch.notSearched', { provider });
}

async function ask(
  vendor: Vendor,
  { endpoint, name }: RemoteModel,
  query: Omit<VendorQuery, 'model'>,
  { fetch, signal }: Pick<ToolContext, 'fetch' | 'signal'>,
): Promise<Findings> {
  const api = APIS[vendor.api];
  const [url] = pathReadings(endpoint.baseUrl);
  const request = {
    method: 'POST',
    headers: { accept: 'application/json', 'content-type': 'application/json', ...api.headers },
    body: JSON.stringify(api.body({ ...query, model: name })),
  };

  try {
    const response = await exchange({ endpoint, url, fetch, signal }, (client) =>
      client.fetch(url + api.path, request),
    );
    const body = await readBody(response, signal).catch((error: unknown) => {
      throw classifyNetworkFault(endpoint, error, true);
    });

    const json = parseJson(body);
    if (isObject(json) && json.error) throw classifyAnswer(endpoint, body);
    return api.findings.safeParse(json).data ?? { searches: 0, hits: [], fault: 'unreadable reply' };
  } catch (error) {
    // The same key and model work for the conversation, so it is the search that is refused.
    if (!(error instanceof ModelError) || !['refused', 'notFound', 'auth'].includes(error.kind)) throw error;
    const detail = error.problem.message.values?.detail ?? error.kind;
    throw new UserError('webSearch.vendorRefused', { provider: vendor.title, detail }, 'settings');
  }
}

/** Logs what the search cost, and gives that in words. */
async function bill(
  { title, fee }: Vendor,
  model: RemoteModel,
  { searches, usage, cost: stated }: Findings,
  { session, ids }: ToolContext,
): Promise<string> {
  const label = phrase('webSearch.aside', { provider: title });
  const event = {
    type: 'aside.replied',
    turn: ids.turn,
    label,
    provider: model.endpoint.name,
    model: model.name,
  } as const;
  const fees = stated ?? searches * fee;
  const tokens = usage && stated === undefined ? await model.costOf(usage) : 0;

  if (tokens !== undefined) {
    session.log.append({ ...event, usage: usage ?? NO_USAGE, cost: fees + tokens });
    return dollarText(fees + tokens);
  }

  // The fee counts towards a spending limit even where the model has no price.
  session.log.append({ ...event, usage: usage ?? NO_USAGE });
  if (fees > 0) session.log.append({ ...event, usage: NO_USAGE, cost: fees });
  return `${dollarText(fees)}, and tokens with no known price`;
}

/** A page can be both a result and a citation. */
function merged(hits: Hit[]): Hit[] {
  const byUrl = new Map<string, Hit>();

  for (const hit of hits) {
    // OpenAI marks the addresses that it cites.
    const url = hit.url.replace(/[?&]utm_source=openai$/, '');
    const known = byUrl.get(url);
    byUrl.set(url, { url, title: known?.title || hit.title, snippet: known?.snippet || hit.snippet });
  }
  return [...byUrl.values()];
}
