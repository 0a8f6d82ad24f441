import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';
import { scriptedSession } from './scripted-session.mjs';

export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { server, close, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

type Guard = (
  request: IncomingMessage,
  response: ServerResponse,
  origin: string,
) => Promise<boolean> | boolean;

/** The scripted server over streamable HTTP at `/mcp`, and over a WebSocket. `guard` may answer a request in its place. */
export async function startRemote(script: any = {}, guard?: Guard) {
  const heard = [];
  const sessions = new Map<string, (message: object) => void>();
  const streams = new Map<string, ServerResponse>();

  const open = () => {
    const session = randomUUID();
    const send = (message, id) => {
      const stream = streams.get(`${session} ${id}`);
      stream[message.method ? 'write' : 'end'](`data: ${JSON.stringify(message)}\n\n`);
    };
    const crash = () => {
      for (const stream of streams.values()) stream.socket?.end();
    };
    sessions.set(session, scriptedSession(script, { send, crash, heard: (message) => heard.push(message) }));
    return session;
  };

  const headers = [];
  const { server, close, origin } = await listen(async (request, response) => {
    if (await guard?.(request, response, origin)) return;
    if (request.method !== 'POST') return void response.writeHead(405).end();
    headers.push(request.headers);

    const message = JSON.parse(await text(request));
    const session = message.method === 'initialize' ? open() : String(request.headers['mcp-session-id']);
    if (!sessions.has(session)) return void response.writeHead(404).end();

    if (message.id === undefined) response.writeHead(202).end();
    else
      response
        .writeHead(200, { 'content-type': 'text/event-stream', 'mcp-session-id': session })
        .flushHeaders();
    streams.set(`${session} ${message.id}`, response);
    sessions.get(session)(message);
  });

  new WebSocketServer({ server }).on('connection', (socket, request) => {
    headers.push(request.headers);
    const receive = scriptedSession(script, {
      send: (message) => socket.send(JSON.stringify(message)),
      crash: () => socket.terminate(),
      heard: (message) => heard.push(message),
    });
    socket.on('error', () => {}).on('message', (data: Buffer) => receive(JSON.parse(data.toString())));
  });

  return {
    origin,
    url: `${origin}/mcp`,
    socketUrl: origin.replace('http', 'ws'),
    heard,
    headers,
    sessions,
    close,
  };
}

/** The same behind OAuth, with an authorization server that checks PKCE and takes each refresh token once. */
export async function startProtected(metadata: object = {}) {
  const state = { access: '', refresh: '', issued: 0, headers: [] };
  let challenge: string;

  const remote = await startRemote({}, async (request, response, origin) => {
    const { pathname, searchParams: query } = new URL(request.url, origin);
    const json = (body: object, status = 200) =>
      Boolean(response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)));

    if (pathname.endsWith('/mcp')) {
      if (request.headers.authorization === `Bearer ${state.access}`) return false;
      response.setHeader('www-authenticate', `Bearer resource_metadata="${origin}/resource", scope="notes"`);
      return json({}, 401);
    }

    state.headers.push(request.headers);
    if (pathname === '/resource') return json({ resource: origin, authorization_servers: [origin] });
    if (pathname === '/register')
      return json({ ...JSON.parse(await text(request)), client_id: 'client' }, 201);

    if (pathname === '/authorize') {
      challenge = query.get('code_challenge');
      const location = `${query.get('redirect_uri')}?code=granted&state=${query.get('state')}`;
      return Boolean(response.writeHead(302, { location }).end());
    }

    if (pathname === '/token') {
      const form = new URLSearchParams(await text(request));
      const proof = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      const isGood = form.has('code')
        ? form.get('code') === 'granted' && proof === challenge
        : form.get('refresh_token') === state.refresh;
      if (!isGood) return json({ error: 'invalid_grant' }, 400);

      Object.assign(state, {
        access: `a-${randomUUID()}`,
        refresh: `r-${randomUUID()}`,
        issued: state.issued + 1,
      });
      return json({ access_token: state.access, refresh_token: state.refresh, token_type: 'Bearer' });
    }

    return json({
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      ...metadata,
    });
  });
  return { ...remote, state };
}
