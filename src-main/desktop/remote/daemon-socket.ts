import { WebSocket } from 'ws';
import { errorCode, errorText, type Problem } from '../../../core/errors/user-error';
import { MIRROR_VERSION, type ClientMessage } from '../../../core/mirror/protocol';
import { phrase, type StringKey } from '../../../resources/translations';
import { hostOf, type DaemonLink } from './daemon-link';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;

/** A network that has gone closes nothing, so a daemon that stays silent from one ping to the next is given up. */
const PING_MS = 15_000;
const HANDSHAKE_MS = 10_000;

const REFUSALS: Record<number, StringKey | undefined> = {
  401: 'remote.tokenRefused',
  403: 'remote.hostRefused',
  502: 'remote.daemon.unreachable',
  503: 'remote.daemon.unreachable',
  504: 'remote.daemon.unreachable',
};

export interface SocketListener {
  maxFrameBytes: number;
  /** Whatever the daemon sent. Nothing has checked it. */
  onFrame(text: string): void;
  onLost(problem: Problem): void;
}

/** A connection to a daemon's mirror that comes back by itself, and says hello each time. */
export class DaemonSocket {
  private socket: WebSocket | undefined;
  private retry: NodeJS.Timeout | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(
    private readonly link: DaemonLink,
    private readonly listener: SocketListener,
  ) {
    this.open();
  }

  /** While the connection is down, a message is dropped: `onLost` has said so. */
  send(message: ClientMessage): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  close(): void {
    const { socket } = this;
    this.socket = undefined;
    clearTimeout(this.retry);
    socket?.terminate();
  }

  private open(): void {
    const { address } = this.link;
    const socket = socketTo(this.link, 'mirror', this.listener.maxFrameBytes);
    this.socket = socket;

    let problem: Problem | undefined;
    const blame = (key: StringKey, detail = ''): Problem =>
      (problem ??= { message: phrase(key, { host: hostOf(address), detail }), remedy: 'retry' });

    socket.on('unexpected-response', (_, { statusCode = 0 }) => {
      blame(REFUSALS[statusCode] ?? 'remote.notCairn', `HTTP ${statusCode}`);
      socket.terminate();
    });
    socket.on('error', (error) => {
      const detail = errorCode(error) ?? errorText(error);
      blame(/CERT|SIGNATURE/.test(detail) ? 'remote.badCertificate' : 'remote.daemon.unreachable', detail);
    });
    socket.on('upgrade', (response) => socket.once('open', () => dropWhenSilent(socket, response.socket)));
    socket.on('open', () => this.send({ type: 'hello', version: MIRROR_VERSION }));

    socket.on('message', (frame: Buffer) => {
      if (this.socket !== socket) return;
      this.retryMs = FIRST_RETRY_MS;
      this.listener.onFrame(frame.toString());
    });
    socket.on('close', () => {
      if (this.socket !== socket) return;
      this.retry = setTimeout(() => this.open(), this.retryMs);
      this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
      this.listener.onLost(blame('remote.lost'));
    });
  }
}

/** No redirect is followed, so the token goes to this address only. */
export function socketTo(
  { address, token, authorities }: DaemonLink,
  route: string,
  maxPayload: number,
): WebSocket {
  return new WebSocket(address.replace(/^http/, 'ws') + route, {
    headers: { Authorization: `Bearer ${token}` },
    handshakeTimeout: HANDSHAKE_MS,
    maxPayload,
    perMessageDeflate: false,
    ca: authorities,
  });
}

/** Bytes are counted, and not pongs, because on a slow line a pong can wait behind one long frame. */
function dropWhenSilent(socket: WebSocket, wire: { bytesRead: number }): void {
  let heard = -1;
  const timer = setInterval(() => {
    if (wire.bytesRead === heard && socket.bufferedAmount === 0) return socket.terminate();
    heard = wire.bytesRead;
    socket.ping();
  }, PING_MS);
  socket.once('close', () => clearInterval(timer));
}
