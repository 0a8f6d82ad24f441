import type { WebSocket } from 'ws';
import type { Engine } from '../../core/engine';
import type { ServerMessage } from '../../core/mirror/protocol';

/** A client this far behind is dropped. It reconnects and gets fresh snapshots, so it loses nothing. */
const MAX_UNSENT_BYTES = 32 * 1024 * 1024;

const CLOSE_CODES = { notJson: 1007, failed: 1011 };

/** Carries one window's mirror over a WebSocket, as JSON text frames. */
export function carryMirror(engine: Pick<Engine, 'connect'>, socket: WebSocket): void {
  const send = (message: ServerMessage): void => {
    if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
    else socket.send(JSON.stringify(message));
  };

  // A promise calls back in order, so frames that come before the mirror is ready queue on it.
  const opening = engine.connect(send).catch(() => socket.close(CLOSE_CODES.failed));

  socket.on('message', (frame: Buffer) => {
    try {
      const message: unknown = JSON.parse(frame.toString());
      void opening.then((mirror) => mirror?.receive(message));
    } catch {
      socket.close(CLOSE_CODES.notJson);
    }
  });
  socket.on('close', () => void opening.then((mirror) => mirror?.close()));

  // `ws` has already closed the socket with the code that tells the client why.
  socket.on('error', () => {});
}
