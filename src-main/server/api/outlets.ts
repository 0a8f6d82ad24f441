import type { ServerResponse } from 'node:http';
import type { WebSocket } from 'ws';
import type { Outlet } from './event-stream';

export function sseOutlet(response: ServerResponse): Outlet {
  const closed = new AbortController();
  if (response.destroyed) closed.abort();
  response.once('close', () => closed.abort());

  // The last header tells nginx not to hold events back.
  response.writeHead(200, {
    'Content-Type': 'text/event-stream',
    'Cache-Control': 'no-store, no-transform',
    'X-Accel-Buffering': 'no',
  });
  response.flushHeaders();

  const write = (frame: string, onSent?: () => void): void => {
    if (!response.writableEnded) response.write(frame, onSent);
  };
  return {
    closed: closed.signal,
    send: (json, seq, onSent) => write(`${seq === undefined ? '' : `id: ${seq}\n`}data: ${json}\n\n`, onSent),
    ping: () => write(': ping\n\n'),
    unsentBytes: () => response.writableLength,
    end: () => void response.end(),
    drop: () => void response.destroy(),
  };
}

export function socketOutlet(socket: WebSocket): Outlet {
  const closed = new AbortController();
  socket.once('close', () => closed.abort());

  // `ws` has already closed the socket with the code that tells the client why.
  socket.on('error', () => {});

  return {
    closed: closed.signal,
    send: (json, _seq, onSent) => socket.send(json, onSent),
    ping: () => socket.ping(),
    unsentBytes: () => socket.bufferedAmount,
    end: () => socket.close(),
    drop: () => socket.terminate(),
  };
}
