import type { StringKey } from '../../resources/translations';
import { errorCode, errorText, UserError, type Remedy } from '../errors/user-error';
import { clip } from '../workspace/bounded-text';
import type { Endpoint } from './protocol';
import { hideKeys } from './providers';

const MAX_DETAIL = 300;

/** Says what a failed request means for the user, with the URL and the status. */
export function explainFailure(error: unknown, endpoint: Endpoint, hasReplyBegun = false): UserError {
  if (error instanceof UserError) return error;

  const status = error instanceof Error && 'status' in error ? Number(error.status) : NaN;
  const cause = rootCause(error);
  const text = errorCode(cause) && !status ? `${errorCode(cause)}: ${errorText(cause)}` : errorText(cause);
  const plain = text.replace(/<[^]*/, '').replace(/\s+/g, ' ').trim();
  const detail = clip(hideKeys(plain, endpoint.apiKey ? [endpoint.apiKey] : []), MAX_DETAIL);

  const isFromNetwork = !status && cause !== error;
  if (isFromNetwork && hasReplyBegun) return new UserError('model.cut', { url: endpoint.baseUrl });

  const [key, remedy] = meaningOf(status, isFromNetwork, endpoint);
  return new UserError(key, { url: endpoint.baseUrl, detail }, remedy);
}

function meaningOf(status: number, isFromNetwork: boolean, endpoint: Endpoint): [StringKey, Remedy] {
  if (status === 401 || status === 403) return [endpoint.apiKey ? 'model.auth' : 'model.noKey', 'settings'];
  if (status === 404 || status === 405) return ['model.notFound', 'settings'];
  if (status === 429) return ['model.rateLimit', 'retry'];
  if (status < 500) return ['model.refused', 'settings'];
  if (isFromNetwork) return ['model.unreachable', 'settings'];
  return ['model.server', 'retry'];
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}
