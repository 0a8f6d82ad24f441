import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  UnauthorizedError,
  type AuthProvider,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { UserError } from '../../errors/user-error';
import { isLoopback } from '../../model/base-url';
import type { Credentials, Saved } from './credentials';
import type { Endpoint } from './definition';
import { boundedFetch } from './http-transport';
import { listenForRedirect } from './redirect-listener';

const REQUEST_TIMEOUT_MS = 30_000;

export interface Account {
  name: string;
  endpoint: Endpoint;
  credentials: Credentials;
  fetch: typeof fetch;
}

/** Sends the saved token, and renews it when the server refuses it. It never involves the user. */
export function savedSignIn(account: Account): AuthProvider {
  const { credentials } = account;
  let sent: string | undefined;

  return {
    token: async () => (sent = (await credentials.read()).tokens?.access_token),

    async onUnauthorized({ response }) {
      const refused = sent;
      await noteChallenge(credentials, extractWWWAuthenticateParams(response));
      // Another session may have renewed it since.
      await credentials.update((saved) =>
        saved.tokens && saved.tokens.access_token !== refused ? saved : refresh(account, saved),
      );
    },
  };
}

export function noteChallenge(
  credentials: Credentials,
  asked: { scope?: string; resourceMetadataUrl?: URL },
): Promise<void> {
  return credentials.update((saved) => {
    const challenge = {
      scope: computeScopeUnion(saved.challenge?.scope, asked.scope),
      resourceMetadataUrl: asked.resourceMetadataUrl?.href ?? saved.challenge?.resourceMetadataUrl,
    };
    return JSON.stringify(challenge) === JSON.stringify(saved.challenge ?? {})
      ? saved
      : { ...saved, challenge };
  });
}

async function refresh(account: Account, saved: Saved): Promise<Saved> {
  if (!saved.tokens?.refresh_token) throw new UnauthorizedError();

  const draft = { ...saved };
  const refuse = (): never => {
    throw new UnauthorizedError();
  };
  const provider: OAuthClientProvider = {
    ...providerOver(draft, 'http://127.0.0.1/callback'),
    // Without this the SDK registers no new client, which is for a sign-in to do.
    saveClientInformation: undefined,
    invalidateCredentials: refuse,
    redirectToAuthorization: refuse,
  };

  await auth(provider, optionsOf(account, saved));
  return draft;
}

/** Sends the user to the server's page, and saves the tokens once the browser has come back. */
export async function signIn(
  account: Account,
  openUrl: (url: string) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const { name, endpoint, credentials } = account;
  const { clientId, clientSecret, clientMetadataUrl, callbackPort, scope: configured } = endpoint.oauth;
  const saved = await credentials.read();

  // A client is registered for one port, so each sign-in registers anew.
  const given = clientId ? { client_id: clientId, client_secret: clientSecret } : undefined;
  const draft: Saved = { challenge: saved.challenge, client: given };
  const scope = computeScopeUnion(configured, saved.tokens?.scope, saved.challenge?.scope);
  const options = { ...optionsOf(account, saved, signal), scope };
  const listener = await listenForRedirect(callbackPort, signal);

  try {
    const provider: OAuthClientProvider = {
      ...providerOver(draft, listener.url),
      clientMetadataUrl,
      state: () => listener.state,
      redirectToAuthorization(url) {
        signal.throwIfAborted();
        return openUrl(checkedUrl(account, url).href);
      },
    };
    await auth(provider, options);

    const answer = await listener.answer;
    const [authorizationCode, iss] = [answer.get('code'), answer.get('iss') ?? undefined];
    if (!authorizationCode) throw new UserError('mcp.signInDenied', { name });

    await auth(provider, { ...options, authorizationCode, iss });
    await credentials.update(() => draft);
  } finally {
    listener.close();
  }
}

/** The SDK's view of a sign-in in progress. Only `draft` changes, so a failure costs nothing that was saved. */
function providerOver(
  draft: Saved,
  redirectUrl: string,
): Omit<OAuthClientProvider, 'redirectToAuthorization'> {
  let verifier = '';
  let discovered: OAuthDiscoveryState | undefined;

  return {
    redirectUrl,
    clientMetadata: {
      client_name: 'Cairn',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: {},
    clientInformation: () => draft.client,
    saveClientInformation: (client) => void (draft.client = client),
    tokens: () => draft.tokens,
    saveTokens: (tokens) => void (draft.tokens = tokens),
    codeVerifier: () => verifier,
    saveCodeVerifier: (made) => void (verifier = made),
    discoveryState: () => discovered,
    saveDiscoveryState: (state) => void (discovered = state),
  };
}

/** The fetch is not the transport's, whose headers are for the server alone. */
function optionsOf(account: Account, { challenge }: Saved, signal?: AbortSignal): Parameters<typeof auth>[1] {
  const fetchFn: FetchLike = async (url, init) => {
    signal?.throwIfAborted();
    const limited = { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
    return boundedFetch(account.fetch)(checkedUrl(account, new URL(url)), limited);
  };
  const metadata = challenge?.resourceMetadataUrl;
  return {
    serverUrl: account.endpoint.url,
    resourceMetadataUrl: metadata ? new URL(metadata) : undefined,
    fetchFn,
  };
}

/** The server chooses these addresses. It may not point us at a program, or at plain HTTP on another machine. */
function checkedUrl({ name, endpoint }: Account, url: URL): URL {
  const server = new URL(endpoint.url);
  const isBeside = url.origin === server.origin || (isLoopback(url.hostname) && isLoopback(server.hostname));
  if (url.protocol === 'https:' || (url.protocol === 'http:' && isBeside)) return url;

  throw new UserError('mcp.signInAddress', { name, url: `${url.protocol}//${url.host}` });
}
