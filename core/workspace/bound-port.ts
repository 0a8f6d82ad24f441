import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { errorCode } from '../errors/user-error';

/** A browser tries both for `localhost` and its subdomains, so no other program may be left one of them. */
export const LOOPBACKS = ['127.0.0.1', '::1'];

/** A browser opens six for each page, and more for its WebSockets. */
const MAX_CONNECTIONS = 256;
const MAX_TRIES = 5;

export interface BoundPort {
  port: number;
  /** Ends its connections too. */
  close(): void;
}

/** Listens on the same port of each address: `preferred` if that is free, and otherwise any. */
export async function bindPort(
  addresses: string[],
  makeServer: () => Server,
  preferred = 0,
  tries = MAX_TRIES,
): Promise<BoundPort> {
  const servers: Server[] = [];
  const sockets = new Set<Socket>();
  const close = (): void => {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
  };

  let port = preferred;
  for (const address of addresses) {
    const server = makeServer();
    server.maxConnections = MAX_CONNECTIONS;
    server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));

    try {
      await once(server.listen(port, address), 'listening');
      port = (server.address() as AddressInfo).port;
      // A connection that cannot be accepted, for want of file handles, is the client's to try again.
      servers.push(server.on('error', () => {}));
    } catch (error) {
      server.close();
      const isTaken = errorCode(error) === 'EADDRINUSE';
      // A machine may have no IPv6.
      if (!isTaken && servers.length > 0) continue;

      close();
      if (isTaken && tries > 1) return bindPort(addresses, makeServer, 0, tries - 1);
      throw error;
    }
  }
  return { port, close };
}
