import {
  InsufficientScopeError,
  OAuthClientFlowError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  UnauthorizedError,
  UrlElicitationRequiredError,
  type ElicitRequestParams,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { StringKey, Values } from '../../../resources/translations';
import { errorCode, errorText } from '../../errors/user-error';
import { STREAM_ENDED } from './http-transport';

export type Failure = [key: StringKey, values?: Values];

/** What an error of the SDK's means to the user. `canSignIn` is unset where the definition has its own credentials. */
export function failureOf(error: unknown, canSignIn: boolean): Failure {
  const status = statusOf(error);
  const isRefusal = [UnauthorizedError, InsufficientScopeError, OAuthClientFlowError].some(
    (kind) => error instanceof kind,
  );

  if (isRefusal || status === 401) return [canSignIn ? 'mcp.needsSignIn' : 'mcp.badCredentials'];
  if (status) return ['mcp.httpStatus', { status, detail: bodyOf(error) }];

  if (error instanceof ProtocolError)
    return error.message.includes(STREAM_ENDED)
      ? ['mcp.disconnected']
      : ['mcp.refused', { detail: error.message }];
  if (error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent)
    return ['mcp.notMcp'];

  const cause = error instanceof Error ? error.cause : undefined;
  const detail = errorCode(cause) ?? errorText(cause ?? error);
  const isNetwork = error instanceof SseError || /^(fetch failed|terminated|net::)/.test(errorText(error));
  return isNetwork ? ['mcp.unreachable', { detail }] : ['mcp.failed', { detail: errorText(error) }];
}

const pageSchema = z.object({ message: z.string(), url: z.url(), elicitationId: z.string().catch('') });

/** The pages that the server wants the user to visit first. The SDK passes them on unchecked. */
export function pagesOf(error: unknown): ElicitRequestParams[] {
  const pages =
    error instanceof UrlElicitationRequiredError && z.array(pageSchema).safeParse(error.elicitations).data;
  return (pages || []).map((page) => ({ ...page, mode: 'url' }));
}

/** Whether the server has forgotten our session, and so turned the request away unread. Many say so with a 400. */
export function isSessionGone(error: unknown): boolean {
  return statusOf(error) === 404 || (statusOf(error) === 400 && /session/i.test(errorText(error)));
}

/** How a server of the older kind answers a POST to its stream. */
export function suggestsSse(error: unknown): boolean {
  return [400, 404, 405].includes(statusOf(error) ?? 0);
}

/** Whether the server knows only the revisions of the protocol that have no `initialize`. */
export function wantsNewerProtocol(error: unknown): boolean {
  if (error instanceof ProtocolError) return [-32022, -32601].includes(error.code);
  return statusOf(error) === 400 && errorText(error).includes('-32022');
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof SseError ? error.code : undefined;
}

/** A page of HTML says no more than its status does. */
function bodyOf(error: unknown): string {
  const text = errorText(error).replace(/^Error POSTing to endpoint: /, '');
  return error instanceof SseError || /^\s*</.test(text) ? '' : text;
}
