import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  STATUS_CODES,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import type { Engine } from '../../core/engine';
import { errorCode, errorText, UserError } from '../../core/errors/user-error';
import { hasToken, isOwnRequest } from './access';
import { DEFAULT_PORT } from './default-port';
import { carryMirror } from './mirror-socket';

const LOOPBACK = '127.0.0.1';
const TOKEN_BYTES = 32;

/** Room for the longest message that the engine takes, with its images, however it is escaped. */
const MAX_FRAME_BYTES = 64 * 1024 * 1024;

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
  /** The built renderer. It holds nothing secret, and is served without the token. */
  uiFolder: string;
}

export interface RunningServer {
  /** Opens the app. It carries the token, so whoever has it controls the engine. */
  url: string;
  /** Drops every client. The engine stays open. */
  close(): Promise<void>;
}

/** Serves the app's page, and the engine's mirror at `/mirror`, on loopback. */
export async function startServer(
  engine: Pick<Engine, 'connect'>,
  { port, uiFolder }: ServerOptions,
): Promise<RunningServer> {
  const token = randomBytes(TOKEN_BYTES).toString('base64url');
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });

  // `dev` looks on disk for each request, so a rebuild under a running server is served whole.
  const serveFile = sirv(uiFolder, { dev: true, etag: true });

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);

    // A page learns nothing from a failed WebSocket, so it asks again here: 426 means a good token.
    const status = refusalOf(request, token) ?? (isForMirror(request) ? 426 : undefined);
    if (status) return answer(response, status);
    if (request.method !== 'GET' && request.method !== 'HEAD') return answer(response, 405);

    // Nothing here needs ranges, and sirv throws on one that runs backwards.
    delete request.headers.range;
    serveFile(request, response, () => answer(response, 404));
  });

  server.on('upgrade', (request, socket, head) => {
    const status = refusalOf(request, token) ?? (isForMirror(request) ? undefined : 404);
    if (!status) return sockets.handleUpgrade(request, socket, head, (client) => carryMirror(engine, client));

    socket.on('error', () => socket.destroy());
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
      socket.destroy(),
    );
  });

  return {
    url: `http://${LOOPBACK}:${await listen(server, port)}/?token=${token}`,

    async close() {
      const closed = once(server.close(), 'close');
      for (const client of sockets.clients) client.terminate();
      server.closeAllConnections();
      await closed;
    },
  };
}

function isForMirror({ url = '' }: IncomingMessage): boolean {
  return url.split('?')[0] === '/mirror';
}

function refusalOf(request: IncomingMessage, token: string): number | undefined {
  if (!isOwnRequest(request)) return 403;
  return isForMirror(request) && !hasToken(request, token) ? 401 : undefined;
}

function answer(response: ServerResponse, status: number): void {
  response.writeHead(status, { 'Content-Type': 'text/plain', 'Cache-Control': 'no-store' });
  response.end(STATUS_CODES[status]);
}

async function listen(server: Server, chosen: number | undefined): Promise<number> {
  const port = chosen ?? DEFAULT_PORT;

  try {
    await once(server.listen(port, LOOPBACK), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (chosen === undefined) return listen(server, 0);

    const key = errorCode(error) === 'EADDRINUSE' ? 'cli.serve.portTaken' : 'cli.serve.portRefused';
    throw new UserError(key, { port, detail: errorCode(error) ?? errorText(error) }, 'settings');
  }
}
