import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Engine } from '../../../core/engine';
import { isForEvents, streamEvents, wantedEvents } from './event-stream';
import { sseOutlet } from './outlets';
import { refusalOf } from './refusal';
import { runRoute, sendJson } from './rest';

/** Answers a request below `/api` that has shown the token. */
export async function serveApi(
  engine: Engine,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    if (request.method === 'GET' && isForEvents(url)) {
      const wanted = await wantedEvents(engine, url, request.headers['last-event-id']);
      streamEvents(engine, wanted, sseOutlet(response));
    } else if (request.method === 'GET' && url.pathname === '/api/openapi.json') {
      const { openApiOf } = await import('./openapi');
      sendJson(response, 200, openApiOf(await engine.surface()));
    } else await runRoute(engine, url, request, response);
  } catch (error) {
    const { status, body } = refusalOf(error);

    // What is left of a body is thrown away as it comes, so that its sender gets as far as reading the answer.
    request.resume();
    sendJson(response, status, body);
  }
}
