import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { withoutBrackets, type Destination } from './destination';

/** An address that is silent for this long gives way to the next. */
const CONNECT_TIMEOUT_MS = 10_000;

async function connected(socket: Socket, event: string): Promise<Socket> {
  const timer = setTimeout(() => socket.destroy(new Error('the connection timed out')), CONNECT_TIMEOUT_MS);
  try {
    await once(socket, event);
    // Whoever uses the socket learns of a failure when it closes.
    return socket.on('error', () => {});
  } finally {
    clearTimeout(timer);
  }
}

/** Takes addresses that were checked, and no name, which a second look-up could send elsewhere. */
export async function dial(addresses: string[], port: number): Promise<Socket> {
  // A network that has no route for IPv6 is far more common than one that has none for IPv4.
  const ordered = [...addresses].sort((one, other) => isIP(one) - isIP(other));
  let failure: unknown = new Error('it has no address');

  for (const host of ordered) {
    try {
      return await connected(connect({ host, port, allowHalfOpen: true }), 'connect');
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

export function dialUpstream(proxy: URL): Promise<Socket> {
  const host = withoutBrackets(proxy.hostname);
  if (proxy.protocol === 'http:')
    return connected(connect({ host, port: Number(proxy.port || 80) }), 'connect');

  const servername = isIP(host) ? undefined : host;
  return connected(connectSecurely({ host, servername, port: Number(proxy.port || 443) }), 'secureConnect');
}

export function upstreamHeaders({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};

  const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`));
  return { 'proxy-authorization': `Basic ${credentials.toString('base64')}` };
}

/** Has the user's proxy, to which `socket` leads, open a tunnel. */
export async function tunnelThrough(socket: Socket, proxy: URL, { host, port }: Destination): Promise<void> {
  const path = `${host}:${port}`;
  const headers = { host: path, ...upstreamHeaders(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();

  const [{ statusCode }, , head] = (await once(asking, 'connect')) as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) throw new Error(`the upstream proxy answered ${statusCode}`);
  socket.unshift(head);
}

/** Joins two connections until both have finished, or either fails. */
export function splice(one: Socket, other: Socket): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.pipe(to);
    from.on('error', () => to.destroy());
    from.on('close', () => to.destroySoon());
  }
}
