import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { createWebSocketStream, type WebSocket } from 'ws';

/** Carries one connection of a desktop window's preview to this machine's preview server, which still wants its secret. */
export function carryPreview(port: number | undefined, socket: WebSocket): void {
  if (port === undefined) return socket.terminate();

  const stream = createWebSocketStream(socket);
  // Whichever end fails or finishes closes the other, and that is all there is to tell.
  pipeline(stream, connect(port, '127.0.0.1'), stream, () => {});
}
