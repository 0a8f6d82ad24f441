import { once } from 'node:events';
import { WebSocket } from 'ws';
import { MIRROR_VERSION } from '../../core/mirror/protocol';

/** The server's three kinds of client. Each gives a function that drops it with no goodbye. */
export function clientsOf(address: string) {
  const { origin, searchParams } = new URL(address);
  const token = searchParams.get('token');
  const headers = { authorization: `Bearer ${token}` };

  const socketAt = async (path: string) => {
    const socket = new WebSocket(`${origin.replace('http', 'ws')}${path}?token=${token}`, { origin });
    await once(socket, 'open');
    return socket.on('error', () => {});
  };

  const overEvents = async (id: string) => {
    const left = new AbortController();
    const response = await fetch(`${origin}/api/sessions/${id}/events`, { headers, signal: left.signal });
    response.body.pipeTo(new WritableStream()).catch(() => {});
    return () => left.abort();
  };

  const overSocket = async (id: string) => {
    const socket = await socketAt(`/api/sessions/${id}/events`);
    return () => socket.terminate();
  };

  const asWindow = async (id: string) => {
    const socket = await socketAt('/mirror');
    const views = [
      ['sidebar', '50'],
      ...['session', 'approvals', 'tasks', 'todos'].map((kind) => [kind, id]),
    ];
    socket.send(JSON.stringify({ type: 'hello', version: MIRROR_VERSION }));
    for (const [index, [kind, key]] of views.entries())
      socket.send(JSON.stringify({ type: 'subscribe', id: index + 1, kind, key }));
    return () => socket.terminate();
  };

  /** The body of a request that must succeed. */
  const ask = async (line: string, body?: object): Promise<any> => {
    const [method, path] = line.split(' ');
    const response = await fetch(`${origin}/api${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${line}: ${text}`);
    return text && JSON.parse(text);
  };

  return { ask, watchers: [overEvents, overSocket, asWindow] };
}
