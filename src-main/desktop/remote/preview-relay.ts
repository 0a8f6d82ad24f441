import { createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { createWebSocketStream } from 'ws';
import { bindPort, LOOPBACKS, type BoundPort } from '../../../core/workspace/bound-port';
import type { DaemonLink } from './daemon-link';
import { socketTo } from './daemon-socket';

/** The daemon sends what it has read from a socket, which is far less. */
const MAX_FRAME_BYTES = 1024 * 1024;

/**
 * Offers a daemon's preview server on a port of this machine. Each connection travels as a WebSocket, so it passes
 * whatever proxy or tunnel the mirror does.
 */
export function relayPreviews(link: DaemonLink): Promise<BoundPort> {
  return bindPort(LOOPBACKS, () =>
    createServer((client) => {
      const stream = createWebSocketStream(socketTo(link, 'preview', MAX_FRAME_BYTES));
      pipeline(client, stream, client, () => {});
    }),
  );
}
