import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  request,
  STATUS_CODES,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import { isIP, type AddressInfo, type ListenOptions, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import type { Environment } from '../config/home';
import { errorText } from '../errors/user-error';
import {
  asHost,
  isLocalAddress,
  parseDestination,
  parseUrl,
  upstreamFor,
  withLocalPort,
  withoutBrackets,
  type Destination,
  type Resolver,
} from './destination';
import { dial, dialUpstream, splice, tunnelThrough, upstreamHeaders } from './dial';

/** Room for several installs at once, and far from the engine's limit of open files. */
const MAX_CONNECTIONS = 256;

/** Each new host may be a question to the user. */
const MAX_HOSTS = 256;

const HOP_HEADERS = new Set([
  'connection',
  'keep-alive',
  'proxy-authorization',
  'proxy-authenticate',
  'proxy-connection',
  'te',
  'upgrade',
]);

/** One launch's right to use the proxy. */
export interface Pass {
  /** The user name and password for the proxy's URL. */
  credentials: string;
  /** Has each host asked about afresh, for a client that outlasts one call. */
  forget(): void;
  /** Ends its connections, and gives the hosts that it was refused. */
  revoke(): string[];
}

interface Client {
  allowsHost(host: string): Promise<boolean>;
  answers: Map<string, Promise<boolean>>;
  refused: Set<string>;
  sockets: Set<Socket>;
}

interface Route {
  socket: Socket;
  destination: Destination;
  upstream?: URL;
}

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The only way out of the sandbox and of the browser: an HTTP proxy that asks a launch's policy about each host. */
export class HostProxy {
  /** By the header that they send. */
  private readonly clients = new Map<string, Client>();
  private readonly sockets = new Set<Socket>();
  // A request waits while the user is asked, which has no time limit.
  private readonly server = createServer({ requestTimeout: 0 });

  constructor(
    private readonly env: Environment,
    private readonly resolve: Resolver,
  ) {
    this.server.maxConnections = MAX_CONNECTIONS;
    this.server.on('connection', (socket) => track(this.sockets, socket.unref()));
    this.server.on('request', (incoming, response) => {
      this.forward(incoming, response).catch((error: unknown) => refuse(incoming.socket, error));
    });
    this.server.on('connect', (incoming, _, head) => {
      this.tunnel(incoming, head).catch((error: unknown) => refuse(incoming.socket, error));
    });
  }

  async listen(where: ListenOptions): Promise<void> {
    await once(this.server.listen(where).unref(), 'listening');
    // Failing to accept one connection is its client's to report, and must not end the engine.
    this.server.on('error', () => {});
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  admit(allowsHost: Client['allowsHost']): Pass {
    const credentials = `cairn:${randomBytes(16).toString('hex')}`;
    const header = `Basic ${Buffer.from(credentials).toString('base64')}`;
    const client: Client = { allowsHost, answers: new Map(), refused: new Set(), sockets: new Set() };
    this.clients.set(header, client);

    const revoke = (): string[] => {
      this.clients.delete(header);
      for (const socket of client.sockets) socket.destroy();
      return [...client.refused];
    };
    return { credentials, forget: () => client.answers.clear(), revoke };
  }

  async close(): Promise<void> {
    for (const socket of this.sockets) socket.destroy();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private async tunnel(incoming: IncomingMessage, head: Buffer): Promise<void> {
    // The server has let go of this socket, and its failure shows as its closing.
    incoming.socket.on('error', () => {});

    const { socket, destination, upstream } = await this.route(incoming, 'https', incoming.url ?? '');
    if (upstream) await tunnelThrough(socket, upstream, destination);

    incoming.socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    socket.write(head);
    splice(incoming.socket, socket);
  }

  private async forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = parseUrl(incoming.url ?? '');
    if (url?.protocol !== 'http:') throw new Refusal(400, 'Give a whole http: URL, or use CONNECT.');

    const { socket, upstream } = await this.route(incoming, 'http', `${url.hostname}:${url.port || 80}`);
    const outgoing = request({
      method: incoming.method,
      path: (upstream ? url.origin : '') + url.pathname + url.search,
      headers: { ...endToEnd(incoming.headers), host: url.host, ...(upstream && upstreamHeaders(upstream)) },
      createConnection: () => socket,
    });
    response.once('close', () => socket.destroy());
    incoming.pipe(outgoing);

    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.once('response', resolve).on('error', reject);
    });
    response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers));
    // A failure destroys the response, which is how the command learns of it.
    pipeline(answer, response, () => {});
  }

  /** Checks a request, and connects to its host or to the user's own proxy. */
  private async route(
    incoming: IncomingMessage,
    scheme: 'http' | 'https',
    authority: string,
  ): Promise<Route> {
    const client = this.clients.get(incoming.headers['proxy-authorization'] ?? '');
    if (!client) throw new Refusal(407, 'Use the credentials in the HTTP_PROXY variable.');
    track(client.sockets, incoming.socket);

    const destination = parseDestination(authority);
    if (!destination) throw new Refusal(400, 'The host name or port is malformed.');

    // Before the look-up, which would itself carry a name out.
    const { port } = destination;
    const host = withLocalPort(destination.host, port);
    if (!(await allows(client, host))) {
      client.refused.add(host);
      throw new Refusal(403, `${host} is not on the network allow list.`);
    }

    const upstream = upstreamFor(this.env, scheme, destination);
    const addresses = await this.addressesOf(client, destination, upstream !== undefined);
    const isDirect = !upstream || addresses.some(isLocalAddress);
    const socket = await (isDirect ? dial(addresses, port) : dialUpstream(upstream));

    track(client.sockets, socket);
    if (incoming.socket.destroyed) {
      socket.destroy();
      throw new Error('the command has gone');
    }
    return { socket, destination, upstream: isDirect ? undefined : upstream };
  }

  private async addressesOf(
    client: Client,
    { host, port }: Destination,
    hasUpstream: boolean,
  ): Promise<string[]> {
    if (isIP(withoutBrackets(host))) return [withoutBrackets(host)];
    if (/(^|\.)localhost$/.test(host)) return ['127.0.0.1', '::1'];

    const addresses = await this.resolve(host).catch((error: unknown) => {
      // Behind a proxy, it is often only the proxy that can look names up.
      if (hasUpstream) return [];
      throw error;
    });
    const usable: string[] = [];
    for (const address of addresses) {
      if (!isLocalAddress(address) || (await allows(client, withLocalPort(asHost(address), port))))
        usable.push(address);
    }
    if (usable.length > 0 || addresses.length === 0) return usable;

    client.refused.add(host);
    throw new Refusal(
      403,
      `${host} leads to the local address ${addresses[0]}, which is not on the network allow list.`,
    );
  }
}

/** Asks once for each launch and host, however many connections an install opens. */
function allows(client: Client, host: string): Promise<boolean> {
  const known = client.answers.get(host);
  if (known) return known;
  if (client.answers.size >= MAX_HOSTS) throw new Refusal(403, 'This command has asked for too many hosts.');

  const answer = client.allowsHost(host);
  client.answers.set(host, answer);
  return answer;
}

function track(sockets: Set<Socket>, socket: Socket): void {
  if (sockets.has(socket)) return;
  sockets.add(socket.once('close', () => sockets.delete(socket)));
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.has(name)));
}

function refuse(socket: Socket, error: unknown): void {
  const { status, message } =
    error instanceof Refusal
      ? error
      : new Refusal(502, `The host could not be reached: ${errorText(error)}.`);
  const body = `Cairn's sandbox: ${message}\n`;
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    // Git sends its credentials only after this challenge.
    ...(status === 407 ? ['Proxy-Authenticate: Basic realm="Cairn"'] : []),
    'Content-Type: text/plain; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ];
  if (socket.writable) socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}
