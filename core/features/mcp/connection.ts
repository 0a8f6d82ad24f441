import { setMaxListeners } from 'node:events';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import {
  Client,
  InsufficientScopeError,
  ProtocolError,
  type RequestOptions,
  type Transport,
} from '@modelcontextprotocol/client';
import { version } from '../../../resources/version';
import { unlessAborted } from '../../errors/unless-aborted';
import { UserError } from '../../errors/user-error';
import { maskSecrets } from '../../permissions/mask-secrets';
import { clip } from '../../workspace/bounded-text';
import type { StartedChild } from '../../workspace/child-process';
import type { Credentials } from './credentials';
import type { Definition } from './definition';
import type { Asker } from './elicitation';
import { failureOf, isSessionGone, pagesOf, suggestsSse, wantsNewerProtocol, type Failure } from './failures';
import { httpTransport } from './http-transport';
import type { Link } from './link';
import { noteChallenge, savedSignIn } from './oauth';
import { OpenCalls } from './open-calls';
import { StdioTransport } from './stdio-transport';

/** More is kept than is shown, so that no secret is cut in two before it is hidden. */
const PRINTED_KEPT = 8000;
const PRINTED_SHOWN = 1000;
const MAX_DETAIL = 1000;

const PING_SECONDS = 10;

/** The longest that a timer can wait. The SDK's clock cannot stand still while the user is asked, so `OpenCalls` keeps time. */
const NEVER_MS = 2 ** 31 - 1;

/** What to say when each kind of wait runs out. */
const TIMEOUTS = { startup: 'mcp.startTimeout', call: 'mcp.timeout', ping: 'mcp.disconnected' } as const;

export interface ConnectionParts {
  name: string;
  definition: Definition;
  /** Starts a stdio server's process. */
  startProgram: () => Promise<StartedChild>;
  fetch: typeof fetch;
  credentials: Credentials | undefined;
  hide: (text: string) => string;
  onListChanged: () => void;
  /** It ended by itself. */
  onLost: (why: UserError) => void;
}

export type Request<T> = (client: Client, options: RequestOptions) => Promise<T>;

/** Whom a request is for. */
export interface Caller extends Pick<RequestOptions, 'signal' | 'onprogress'> {
  asker?: Asker;
}

interface Way {
  isSse?: boolean;
  isNewer?: boolean;
}

/** One life of a server: from its start or our greeting to its end. Whatever it throws is a `UserError` with no secret. */
export class Connection {
  /** Why it is over, once it is. */
  ended: UserError | undefined;

  private client: Client | undefined;
  private transport: Transport | undefined;
  private printed = '';
  private closing: Promise<void> | undefined;
  private readonly calls = new OpenCalls();
  private readonly over = new AbortController();

  constructor(private readonly parts: ConnectionParts) {
    setMaxListeners(0, this.over.signal);
  }

  async open(): Promise<void> {
    const { startupSeconds: seconds, target } = this.parts.definition;
    const timer = setTimeout(() => this.fail('mcp.startTimeout', { seconds }), seconds * 1000);

    const connect = (): Promise<void> =>
      this.connect({ isSse: target.transport === 'sse' }).catch((error: unknown) => {
        if (wantsNewerProtocol(error)) return this.connect({ isNewer: true });
        if (target.transport !== 'either' || !suggestsSse(error)) throw error;

        // If it is not of the older kind either, its first answer says more.
        return this.connect({ isSse: true }).catch((second: unknown) => {
          throw suggestsSse(second) ? error : second;
        });
      });

    try {
      await unlessAborted(connect(), this.over.signal);
    } catch (error) {
      this.fail(...(await this.explain(error)));
      await this.closing;
      throw this.ended;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Progress restarts the clock. Stop and the timeout both tell the server to give the request up. */
  async send<T>(request: Request<T>, wait: keyof typeof TIMEOUTS, caller: Caller = {}): Promise<T> {
    const { signal, asker, onprogress } = caller;
    const seconds = wait === 'ping' ? PING_SECONDS : this.parts.definition[`${wait}Seconds`];
    const { client } = this;
    if (this.ended || !client) throw this.ended;

    const call = await this.calls.begin(seconds, signal, asker);
    const options: RequestOptions = { signal: call.signal, timeout: NEVER_MS };
    if (onprogress)
      options.onprogress = (progress) => {
        call.renew();
        onprogress(progress);
      };

    try {
      return await unlessAborted(request(client, options), this.over.signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (isSessionGone(error) && client.transport?.sessionId) {
        this.fail('mcp.disconnected');
        throw this.errorOf('mcp.sessionGone');
      }
      if (this.ended) throw this.ended;
      if (call.hasTimedOut()) throw this.errorOf(TIMEOUTS[wait], { seconds });

      call.end();
      // The call has failed, and can be made again once the user has been to these pages.
      for (const page of pagesOf(error))
        if ((await asker?.ask(page, signal ?? this.over.signal))?.action !== 'accept') break;
      throw this.errorOf(...(await this.explain(error)));
    } finally {
      call.end();
    }
  }

  /** Ends the connection if the server does not answer. Any answer will do, even that it knows no `ping`. */
  async probe(): Promise<void> {
    const ping: Request<unknown> = (client, options) =>
      (client.getProtocolEra() === 'modern' ? client.discover(options) : client.ping(options)).catch(
        (error: unknown) => (error instanceof ProtocolError ? undefined : Promise.reject(error)),
      );
    await this.send(ping, 'ping').catch(() => this.fail('mcp.disconnected'));
  }

  /** Resolves when no process of it is left. */
  close(why = this.errorOf('mcp.stopped')): Promise<void> {
    this.ended ??= why;
    this.over.abort(this.ended);
    return (this.closing ??= this.transport?.close().catch(() => {}) ?? Promise.resolve());
  }

  private fail(...failure: Failure): void {
    if (this.ended) return;

    const why = this.errorOf(...failure);
    void this.close(why);
    this.parts.onLost(why);
  }

  private async connect(way: Way): Promise<void> {
    const { definition, onListChanged } = this.parts;
    const { root, startupSeconds } = definition;
    const onChange = { autoRefresh: false, debounceMs: 0, onChanged: onListChanged };

    const client = new Client(
      { name: 'cairn', version },
      {
        capabilities: { elicitation: { form: {}, url: {} }, ...(root && { roots: {} }) },
        listChanged: { tools: onChange, prompts: onChange },
        // Some older servers exit at a request that comes before `initialize`, so that is tried first.
        versionNegotiation: { mode: way.isNewer ? 'auto' : 'legacy' },
        logger: {},
      },
    );
    client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
      this.calls.ask(params, mcpReq.signal),
    );
    if (root)
      client.setRequestHandler('roots/list', () => ({
        roots: [{ uri: pathToFileURL(root).href, name: basename(root) }],
      }));

    // The end of an attempt that was given up is no failure.
    this.client = client;
    await this.transport?.close();

    const transport = await this.transportFor(way, {
      fail: (...failure) => this.client === client && this.fail(...failure),
      printed: (text) =>
        void (this.printed = (this.printed + text.slice(-PRINTED_KEPT)).slice(-PRINTED_KEPT)),
    });
    this.over.signal.throwIfAborted();

    this.transport = transport;
    // The timer in `open` comes first, and says more.
    await client.connect(transport, { timeout: startupSeconds * 2000 });
  }

  private async transportFor({ isSse }: Way, link: Link): Promise<Transport> {
    const { name, definition, startProgram, fetch, credentials } = this.parts;
    const { target } = definition;
    if (target.transport === 'stdio') return new StdioTransport(target, startProgram, link);
    if (target.transport === 'ws')
      return new (await import('./socket-transport')).SocketTransport(target, link);

    const authProvider = credentials && savedSignIn({ name, endpoint: target, credentials, fetch });
    return httpTransport(isSse ? 'sse' : 'http', target, { fetch, authProvider, link });
  }

  private async explain(error: unknown): Promise<Failure> {
    const { credentials } = this.parts;
    if (credentials && error instanceof InsufficientScopeError)
      await noteChallenge(credentials, {
        scope: error.requiredScope,
        resourceMetadataUrl: error.resourceMetadataUrl,
      });
    return failureOf(error, credentials !== undefined);
  }

  private errorOf(...[key, values = {}]: Failure): UserError {
    const safe = (text: string): string =>
      maskSecrets(stripVTControlCharacters(this.parts.hide(text)), []).trim();
    const printed = safe(this.printed).slice(-PRINTED_SHOWN);
    const shown = Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' ? clip(safe(value.slice(0, PRINTED_KEPT)), MAX_DETAIL) : value,
    ]);
    return new UserError(key, {
      ...Object.fromEntries(shown),
      name: this.parts.name,
      printed: printed && `\n${printed}`,
    });
  }
}
