import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import {
  request as send,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import type { Socket } from 'node:net';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import { realLocation } from '../../files/real-path';
import { dial, splice } from '../../sandbox/dial';
import { LOOPBACKS } from '../../workspace/bound-port';
import { isSiteFile } from '../../workspace/folder-site';
import type { LoadedFiles } from './loaded-files';
import type { PageAccess } from './page-access';
import { COOKIE_PREFIX } from './page-headers';
import { HEAD_BYTES, isNavigation, sendNote, withReporter } from './page-html';
import type { SitePlan } from './site';

const RETRY_MS = 500;

/** A page that writes its data to the folder must not reload for it. */
const SOURCE_FILE = /\.(html?|css|m?js)$/i;

/** Those of one connection, and those that would have the browser call another host or let another site in. */
const DROPPED =
  /^(connection|keep-alive|transfer-encoding|upgrade|trailer|content-security-policy.*|connection-allowlist.*|report.*|nel|link|alt-svc|speculation-rules|x-frame-options|access-control-.*|clear-site-data|(www|proxy)-authenticate)$/;

interface Parts extends Pick<SitePlan, 'remote' | 'isOwnPort'> {
  port: number;
  folder: string;
  access: PageAccess;
  loaded: LoadedFiles;
  /** The server answers again, after a page could not be loaded. */
  onBack(): void;
}

/** Passes a page's requests and WebSockets on to a server of this machine, which takes them for its own page's. */
export class DevServer {
  private readonly sockets = new Set<Socket>();
  private readonly streams = new Set<Socket>();
  private retry: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly parts: Parts) {}

  /** A server with hot reload keeps a line open to its page. */
  get reloadsItself(): boolean {
    return this.streams.size > 0;
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const isPage = isNavigation(request);
    if (await this.isHidden(request)) return sendNote(response, 403, 'refused');

    let answer: IncomingMessage;
    try {
      const socket = await this.connect();
      response.once('close', () => socket.destroy());

      const headers = { ...this.headersOf(request), connection: 'close' };
      const outgoing = send({
        method: request.method,
        path: request.url,
        headers,
        createConnection: () => socket,
      });
      request.pipe(outgoing.on('error', () => socket.destroy()));
      [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
    } catch {
      if (isPage && !response.destroyed) this.waitForServer();
      return sendNote(response, 502, 'down');
    }

    const type = answer.headers['content-type'] ?? '';
    const getsScript = isPage && /^text\/html/i.test(type) && !answer.headers['content-encoding'];
    if (/^text\/event-stream/i.test(type)) this.streams.add(answer.socket);

    this.copyHeaders(answer.headers, response);
    if (getsScript) response.removeHeader('content-length');
    response.writeHead(answer.statusCode ?? 502).flushHeaders();
    await (getsScript ? pipeline(answer, addReporter, response) : pipeline(answer, response));
  }

  async upgrade(request: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
    const socket = await this.connect();
    if (client.destroyed) return void socket.destroy();

    const lines = Object.entries(this.headersOf(request)).map(([name, value]) => `${name}: ${String(value)}`);
    socket.write([`GET ${request.url} HTTP/1.1`, ...lines, '', ''].join('\r\n'), 'latin1');
    socket.write(head);

    this.streams.add(socket);
    splice(client, socket);
    client.once('end', () => socket.destroySoon());
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.retry);
    for (const socket of this.sockets) socket.destroy();
  }

  private async connect(): Promise<Socket> {
    const { port } = this.parts;
    if (this.isClosed || this.parts.isOwnPort(port)) throw new Error('That port is not to be previewed');

    const socket = await dial(LOOPBACKS, port);
    this.sockets.add(socket);
    return socket.once('close', () => [this.sockets, this.streams].forEach((set) => set.delete(socket)));
  }

  /** A plain file server that the user has started would give the page the folder's secrets, and follow its links. */
  private async isHidden({ url = '' }: IncomingMessage): Promise<boolean> {
    const name = posix.normalize(unescape(url.replace(/[?#].*/, '')));
    return (await this.hides(name)) || (name.endsWith('/') && this.hides(`${name}index.html`));
  }

  private async hides(name: string): Promise<boolean> {
    const { folder, access, loaded } = this.parts;

    // An address that cannot be a file's path is one of the server's own.
    const path = await realLocation(join(folder, name)).catch(() => undefined);
    if (path === undefined) return false;

    const isOpen = isSiteFile(folder, path) && (await access.mayRead(path));
    if (isOpen && SOURCE_FILE.test(path)) await loaded.add(path);
    return !isOpen && (await stat(path).catch(() => undefined)) !== undefined;
  }

  private headersOf({ headers }: IncomingMessage): IncomingHttpHeaders {
    const { host, origin, referer, cookie, ...rest } = headers;
    const own = `localhost:${this.parts.port}`;
    const cookies = cookie?.split(/; */).filter((each) => !each.startsWith(COOKIE_PREFIX)) ?? [];

    return {
      ...rest,
      host: own,
      'accept-encoding': 'identity',
      ...(origin && { origin: `http://${own}` }),
      ...(referer && { referer: referer.replace(host ?? own, own) }),
      ...(cookies.length > 0 && { cookie: cookies.join('; ') }),
    };
  }

  /** The headers that the response already has are the policy's, and stay. */
  private copyHeaders(
    { location, 'set-cookie': cookies, ...rest }: IncomingHttpHeaders,
    response: ServerResponse,
  ): void {
    for (const [name, value = ''] of Object.entries(rest))
      if (!DROPPED.test(name) && !response.hasHeader(name)) response.setHeader(name, value);

    const own = new RegExp(`^http://(localhost|127\\.0\\.0\\.1|\\[::1\\]):${this.parts.port}(/+|$)`);
    if (location) response.setHeader('location', location.replace(own, '/'));

    // Under `localhost` the frame is another site than the window, where a browser keeps only such cookies.
    const attributes = this.parts.remote ? '' : '; SameSite=None; Secure; Partitioned';
    const kept = cookies?.filter((each) => !each.startsWith(COOKIE_PREFIX));
    const rewrite = (cookie: string): string =>
      cookie.replace(/;\s*(domain|samesite)=[^;]*/gi, '') + attributes;
    if (kept) response.setHeader('set-cookie', kept.map(rewrite));
  }

  /** A port that is open but speaks no HTTP is not waited for, or the page would reload for ever. */
  private waitForServer(wasClosed = false): void {
    clearTimeout(this.retry);
    if (this.isClosed) return;

    this.connect().then(
      (socket) => {
        socket.destroy();
        if (wasClosed) this.parts.onBack();
      },
      () => (this.retry = setTimeout(() => this.waitForServer(true), RETRY_MS).unref()),
    );
  }
}

/** Holds back only the start of a page, so that one that is streamed still shows as it comes. */
async function* addReporter(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let start: Buffer | undefined = Buffer.alloc(0);

  for await (const chunk of chunks) {
    if (!start) yield chunk;
    else {
      start = Buffer.concat([start, chunk]);
      if (start.length < HEAD_BYTES && !/<(!doctype|html|head|body)[^>]*>/i.test(start.toString('latin1')))
        continue;
      yield withReporter(start);
      start = undefined;
    }
  }
  if (start) yield withReporter(start);
}
