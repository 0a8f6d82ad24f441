import { observable, runInAction } from 'mobx';
import { MirrorClient } from '../../core/mirror/client';
import type { ClientMessage, ServerMessage } from '../../core/mirror/protocol';
import type { CairnSurface, Notice, Problem } from '../../core/view-models/types';

type Incoming = ServerMessage<Problem, Notice>;
type Client = MirrorClient<CairnSurface, Problem, Notice>;

interface Port<Message> {
  send(message: ClientMessage): void;
  listen(listener: (message: Message) => void): void;
}

declare global {
  interface Window {
    /** From the desktop app's preload script. A browser has none. */
    cairnPort?: Port<Incoming>;
    /** It gives a daemon's frames as they came, and `null` when the daemon is lost. */
    cairnDaemonPort?: Port<string | null>;
  }
}

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;

/** Whether the server has refused this page's token, as it does after a restart. */
export const isTokenRefused = observable.box(false);

/** The address of the daemon that the desktop app has put this window on, if it has. */
export const machine = window.cairnPort ? new URLSearchParams(location.search).get('machine') : null;

/**
 * Set in a window or tab that was opened from another: the session that it starts on, or nothing once it has gone to
 * another machine.
 */
export const openedOn = new URLSearchParams(location.search).get('session');

/** The way to whoever shows this page, for what belongs to the window: its menu and its appearance. */
export const host: Client = window.cairnPort ? overIpc(window.cairnPort) : overWebSocket();

/** The way to the sessions. They are the host's own, unless the window is on a daemon. */
export const engine: Client = machine && window.cairnDaemonPort ? throughHost(window.cairnDaemonPort) : host;

function overIpc(port: Port<Incoming>): Client {
  const client: Client = new MirrorClient((message) => port.send(message));
  port.listen((message) => client.receive(message));
  client.opened();
  return client;
}

function throughHost(port: Port<string | null>): Client {
  const client: Client = new MirrorClient((message) => port.send(message));
  port.listen((frame) => (frame === null ? client.closed() : client.receive(JSON.parse(frame) as Incoming)));
  client.opened();
  return client;
}

function overWebSocket(): Client {
  const url = new URL(`mirror?token=${encodeURIComponent(takeToken())}`, location.href).href;
  let socket: WebSocket;
  let retryMs = FIRST_RETRY_MS;

  const client: Client = new MirrorClient((message) => socket.send(JSON.stringify(message)));

  const reconnect = async (): Promise<void> => {
    client.closed();

    // A WebSocket does not say why it failed, and a plain request does.
    const status = await fetch(url).then(
      (response) => response.status,
      () => 0,
    );
    if (status === 401) return runInAction(() => isTokenRefused.set(true));

    setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
  };

  const connect = (): void => {
    socket = new WebSocket(url.replace(/^http/, 'ws'));
    socket.addEventListener('message', ({ data }: MessageEvent<string>) =>
      client.receive(JSON.parse(data) as Incoming),
    );
    socket.addEventListener('close', () => void reconnect());
    socket.addEventListener('open', () => {
      retryMs = FIRST_RETRY_MS;
      client.opened();
    });
  };

  connect();
  return client;
}

/** Moves the token out of the address bar, where a screenshot or the history would keep it. */
function takeToken(): string {
  const given = new URLSearchParams(location.search).get('token');
  if (given) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem('token') ?? '';
}
