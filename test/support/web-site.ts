import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A string is an HTML page. */
export type Route = string | ((response: ServerResponse, request: IncomingMessage) => unknown);

export function send(type: string, body: string | Uint8Array, status = 200, headers = {}): Route {
  return (response) => response.writeHead(status, { 'content-type': type, ...headers }).end(body);
}

export function redirect(location: string, status = 302): Route {
  return (response) => response.writeHead(status, { location }).end();
}

/** A real web server on loopback, which remembers what reached it. */
export async function startSite(routes: Record<string, Route> = {}, host = '127.0.0.1') {
  const visits: { method: string; url: string; headers: IncomingMessage['headers']; body: string }[] = [];

  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    visits.push({ method, url, headers, body: Buffer.concat(await request.toArray()).toString() });

    const route = routes[url.split('?')[0]] ?? send('text/plain', 'No such page', 404);
    if (typeof route === 'string') response.writeHead(200, { 'content-type': 'text/html' }).end(route);
    else route(response, request);
  });
  await once(server.listen(0, host), 'listening');

  return {
    server,
    routes,
    visits,
    origin: `http://${host}:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
