import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Engine } from '../../../core/engine';
import { UserError } from '../../../core/errors/user-error';
import { MAX_MEGABYTES, readBody } from './read-body';
import { matchPath, partsOf } from './route-parts';
import { ROUTES } from './routes';

/** Runs the command that a request names. It throws what `refusalOf` turns into an answer. */
export async function runRoute(
  engine: Engine,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const fitting = ROUTES.filter(({ path }) => matchPath(path, url.pathname));
  if (fitting.length === 0) throw new UserError('api.noRoute');

  const route = fitting.find(({ method }) => method === request.method);
  if (!route) {
    const methods = fitting.map(({ method }) => method).join(', ');
    response.setHeader('Allow', methods);
    throw new UserError('api.badMethod', { methods });
  }

  const parts = partsOf(route, await engine.surface());
  const query = Object.fromEntries(url.searchParams);
  parts.query.parse(query);

  const body = parts.body && (await readBody(request, MAX_MEGABYTES[route.isLarge ? 'large' : 'usual']));
  parts.body?.parse(body);

  const given = route.body ? { [route.body]: body } : (body as object | undefined);
  const args = { ...query, ...given, ...matchPath(route.path, url.pathname), ...route.fixed };
  const result: unknown = await engine.call(route.command, args);
  const shown = route.present ? route.present(result) : result;

  if (route.result) sendJson(response, route.status ?? 200, shown);
  else response.writeHead(204).end();
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  if (status === 401) response.setHeader('WWW-Authenticate', 'Bearer');
  response.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
  response.end(`${JSON.stringify(body)}\n`);
}
