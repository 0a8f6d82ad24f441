import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  STATUS_CODES,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import sirv from 'sirv';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Engine } from '../../core/engine';
import { errorCode, errorText, UserError } from '../../core/errors/user-error';
import { MEGABYTE } from '../../core/files/text-file';
import { hasToken, isOwnRequest, type Access } from './access';
import { serveApi } from './api/api';
import { isForEvents, streamEvents, wantedEvents } from './api/event-stream';
import { socketOutlet } from './api/outlets';
import { MAX_MEGABYTES } from './api/read-body';
import { refusalOf, refuse, type Refusal } from './api/refusal';
import { sendJson } from './api/rest';
import { DEFAULT_PORT } from './default-port';
import { carryMirror } from './mirror-socket';
import { carryPreview } from './preview-socket';

const LOOPBACK = '127.0.0.1';
const TOKEN_BYTES = 32;

/** The addresses that mean "every one of this machine's". */
const WILDCARDS = ['0.0.0.0', '::'];

/** Far more than people and their scripts keep open, and few enough to leave file handles for the sessions. */
const MAX_CONNECTIONS = 512;

/** The page brings the rest of its policy in a meta tag, where `frame-ancestors` has no effect. */
const SECURITY_HEADERS = {
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

export interface ServerOptions {
  /** 0 is any free port. With none, the default is tried first. */
  port?: number;
  /** The address to listen on. With none, only this machine can connect. */
  host?: string;
  /** The names that a proxy or a client knows this machine by. */
  allowedHosts?: string[];
  /** With none, each start has its own. */
  token?: string;
  /** The built renderer. It holds nothing secret, and is served without the token. */
  uiFolder: string;
}

export interface RunningServer {
  /** Opens the app. It carries the token, so whoever has it controls the engine. */
  url: string;
  port: number;
  /** Drops every client. The engine stays open. */
  close(): Promise<void>;
}

export function newToken(): string {
  return randomBytes(TOKEN_BYTES).toString('base64url');
}

/** Serves the app's page, the engine's mirror at `/mirror`, and the API below `/api`. */
export async function startServer(engine: Engine, options: ServerOptions): Promise<RunningServer> {
  const { host = LOOPBACK, token = newToken(), uiFolder } = options;
  const allowedHosts = (options.allowedHosts ?? []).map((name) => name.toLowerCase());
  const access: Access = { token, allowedHosts, host };
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MEGABYTES.large * MEGABYTE });

  // `dev` looks on disk for each request, so a rebuild under a running server is served whole.
  const serveFile = sirv(uiFolder, { dev: true, etag: true });

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);

    const url = urlOf(request);
    const refusal = turnAway(request, url, access);
    if (refusal) return sendJson(response, refusal.status, refusal.body);
    if (isForApi(url)) return void serveApi(engine, url, request, response);

    // A page learns nothing from a failed WebSocket, so it asks again here: 426 means a good token.
    if (isForMirror(url)) return answer(response, 426);
    if (request.method !== 'GET' && request.method !== 'HEAD') return answer(response, 405);

    // The window draws Office files in this page, which holds nothing of the user's.
    if (url.pathname === '/office-frame.html')
      response.setHeader('Content-Security-Policy', "frame-ancestors 'self'");

    // Nothing here needs ranges, and sirv throws on one that runs backwards.
    delete request.headers.range;
    serveFile(request, response, () => answer(response, 404));
  });
  server.maxConnections = MAX_CONNECTIONS;

  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const accept = (carry: (client: WebSocket) => void): void =>
      sockets.handleUpgrade(request, socket, head, carry);

    const url = urlOf(request);
    const refusal = turnAway(request, url, access);
    if (refusal) return refuseUpgrade(socket, refusal);
    if (isForMirror(url)) return accept((client) => carryMirror(engine, client));
    if (isForPreview(url)) return accept((client) => carryPreview(engine.previews.localPort, client));
    if (!isForEvents(url)) return refuseUpgrade(socket, refuse('api.noRoute'));

    wantedEvents(engine, url, request.headers['last-event-id']).then(
      (wanted) => accept((client) => streamEvents(engine, wanted, socketOutlet(client))),
      (error: unknown) => refuseUpgrade(socket, refusalOf(error)),
    );
  });

  const port = await listen(server, host, options.port);
  const endPreviews = engine.previews.serveBeside({ host, port });
  const address = WILDCARDS.includes(host) ? LOOPBACK : inUrl(host);
  return {
    port,
    url: `http://${address}:${port}/?token=${encodeURIComponent(token)}`,

    async close() {
      // In an old Electron, `close` does not give the server back.
      const closed = once(server, 'close');
      endPreviews();
      server.close();
      sockets.close();
      for (const client of sockets.clients) client.terminate();
      server.closeAllConnections();
      await closed;
    },
  };
}

function inUrl(address: string): string {
  return isIPv6(address) ? `[${address}]` : address;
}

/** Only its path and query mean anything. */
function urlOf({ url = '' }: IncomingMessage): URL {
  return new URL(`http://localhost${url.startsWith('/') ? url : '/'}`);
}

function isForMirror({ pathname }: URL): boolean {
  return pathname === '/mirror';
}

function isForPreview({ pathname }: URL): boolean {
  return pathname === '/preview';
}

function isForApi({ pathname }: URL): boolean {
  return `${pathname}/`.startsWith('/api/');
}

function turnAway(request: IncomingMessage, url: URL, access: Access): Refusal | undefined {
  if (!isOwnRequest(request, access)) return refuse('api.foreign');
  if (!isForMirror(url) && !isForPreview(url) && !isForApi(url)) return undefined;

  const query = isForMirror(url) || isForEvents(url) ? url.searchParams : undefined;
  return hasToken(request, access.token, query) ? undefined : refuse('api.noToken');
}

function answer(response: ServerResponse, status: number): void {
  response.writeHead(status, { 'Content-Type': 'text/plain', 'Cache-Control': 'no-store' });
  response.end(STATUS_CODES[status]);
}

function refuseUpgrade(socket: Duplex, { status, body }: Refusal): void {
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json',
  ];
  socket.end([...head, '', JSON.stringify(body)].join('\r\n'), () => socket.destroy());
}

async function listen(server: Server, host: string, chosen: number | undefined): Promise<number> {
  const port = chosen ?? DEFAULT_PORT;

  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const detail = errorCode(error) ?? errorText(error);
    if (detail !== 'EADDRINUSE' && detail !== 'EACCES')
      throw new UserError('api.badAddress', { host, detail }, 'settings');
    if (chosen === undefined) return listen(server, host, 0);

    const key = detail === 'EADDRINUSE' ? 'cli.serve.portTaken' : 'cli.serve.portRefused';
    throw new UserError(key, { port, detail }, 'settings');
  }
}
