import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';
import protobuf from 'protobufjs';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { until } from './engine';

export const APP_ID = 'cli_0123456789abcdef';
export const APP_SECRET = 'feishu-secret-0123456789abcdefgh';
export const BOT = { key: '@_user_1', id: { open_id: 'ou_bot' }, name: 'Cairn' };

/** As the SDK writes it. Its two ids have 64 bits, which it turns off in this library; small ones encode alike. */
const Frame = protobuf
  .parse(
    `syntax = "proto2";
    message Header { required string key = 1; required string value = 2; }
    message Frame {
      required uint32 SeqID = 1; required uint32 LogID = 2; required int32 service = 3; required int32 method = 4;
      repeated Header headers = 5; optional bytes payload = 8;
    }`,
    { keepCase: true },
  )
  .root.lookupType('Frame');

const [CONTROL, DATA] = [0, 1];
const MAX_POST_BYTES = 30_000;
const CLIENT_CONFIG = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 0.01, ReconnectNonce: 0 };

interface Written {
  id?: string;
  from?: string;
  /** One that starts with `oc_group` is a group. */
  chat?: string;
  kind?: string;
  mentions?: object[];
  /** The id of the first message of its topic. */
  topic?: string;
  /** Into how many frames the event is cut. */
  frames?: number;
}

/** A stand-in for Feishu on loopback, written from the SDK's source: tokens, the event socket and the message API. */
export async function startFeishu() {
  const sent: { chat: string; text: string; topic?: string }[] = [];
  const received = new Map<string, { chat: string; topic?: string }>();
  const acknowledged = new Map<string, number>();
  const uuids = new Set<string>();
  const state = {
    secret: APP_SECRET,
    token: 't-1',
    isDown: false,
    /** What happens to the next sends. With `lost`, the message is shown and the answer never arrives. */
    faults: [] as ('busy' | 'lost' | 'muted' | 'none')[],
    /** What the tenant's content audit refuses. */
    audit: undefined as RegExp | undefined,
    recalled: [] as string[],
    sends: 0,
    connections: 0,
  };

  const createMessage = (
    raw: string,
    query: URLSearchParams,
    replyTo?: string,
  ): [number, object] | undefined => {
    const { receive_id: to, msg_type: kind, content, uuid } = JSON.parse(raw);
    const { chat, topic } = received.get(replyTo) ?? { chat: to };
    state.sends++;
    if (state.recalled.includes(replyTo)) return [400, { code: 230011, msg: 'The message is recalled.' }];

    const fault = state.faults.shift();
    if (fault === 'busy') return [400, { code: 230020, msg: 'rate limit' }];
    if (fault === 'muted') return [400, { code: 230035, msg: 'Send Message Permission deny.' }];
    if (Buffer.byteLength(raw) > MAX_POST_BYTES) return [400, { code: 230025, msg: 'too long' }];

    const elements = JSON.parse(content).zh_cn?.content.flat() ?? [];
    const isPlain = kind === 'post' && elements.every(({ tag }) => tag === 'text');
    if (!chat || (!replyTo && query.get('receive_id_type') !== 'chat_id') || !isPlain)
      return [400, { code: 230001, msg: 'invalid' }];

    const text = elements.map((element) => element.text).join('');
    if (state.audit?.test(text)) return [400, { code: 230028, msg: 'The messages do NOT pass the audit.' }];

    if (!uuids.has(uuid)) sent.push({ chat, text, topic });
    if (uuid) uuids.add(uuid);
    return fault === 'lost' ? undefined : [200, { code: 0, data: { message_id: `om_sent_${sent.length}` } }];
  };

  const answer = (url: URL, raw: string, authorization?: string): [number, object] | undefined => {
    if (url.pathname === '/open-apis/auth/v3/tenant_access_token/internal') {
      const { app_id: id, app_secret: secret } = JSON.parse(raw);
      return id === APP_ID && secret === state.secret
        ? [200, { code: 0, tenant_access_token: state.token, expire: 7200 }]
        : [200, { code: 10014, msg: `app secret invalid: ${secret}` }];
    }
    if (url.pathname === '/callback/ws/endpoint') {
      const { AppID: id, AppSecret: secret } = JSON.parse(raw);
      const URL = `${origin.replace('http', 'ws')}/ws?device_id=1&service_id=7`;
      return id === APP_ID && secret === state.secret
        ? [200, { code: 0, data: { URL, ClientConfig: CLIENT_CONFIG } }]
        : [200, { code: 1000040345, msg: 'app_id or app_secret is invalid' }];
    }

    if (authorization !== `Bearer ${state.token}`) return [400, { code: 99991663, msg: 'invalid token' }];
    if (url.pathname === '/open-apis/bot/v3/info') return [200, { code: 0, bot: BOT.id }];

    const [isSend, replyTo] =
      /^\/open-apis\/im\/v1\/messages(?:\/(om_\w+)\/reply)?$/.exec(url.pathname) ?? [];
    return isSend ? createMessage(raw, url.searchParams, replyTo) : [404, {}];
  };

  const http = createServer(async (request, response) => {
    const raw = await readBody(request).catch(() => undefined);
    const isServed = raw !== undefined && !state.isDown;
    const reply = isServed && answer(new URL(request.url, origin), raw, request.headers.authorization);

    if (!reply) response.destroy();
    else response.writeHead(reply[0], { 'content-type': 'application/json' }).end(JSON.stringify(reply[1]));
  });

  const encode = (method: number, headers: object, payload: Uint8Array) => {
    const list = Object.entries(headers).map(([key, value]) => ({ key, value: String(value) }));
    return Frame.encode({ SeqID: 0, LogID: 0, service: 7, method, headers: list, payload }).finish();
  };

  const sockets = new WebSocketServer({ server: http, path: '/ws' });
  /** A client listens from its first ping on. */
  const ready = new WeakSet<object>();
  sockets.on('connection', (socket) => {
    state.connections++;
    socket.on('error', () => {});
    socket.on('message', (data: Buffer) => {
      const { method, headers, payload } = Frame.decode(data) as any;
      const id = headers.find(({ key }) => key === 'message_id')?.value;

      if (method === DATA) return void acknowledged.set(id, JSON.parse(Buffer.from(payload).toString()).code);
      ready.add(socket);
      socket.send(encode(CONTROL, { type: 'pong' }, Buffer.from(JSON.stringify(CLIENT_CONFIG))));
    });
  });

  await once(http.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const drop = () => sockets.clients.forEach((socket) => socket.terminate());
  onTestFinished(() => {
    drop();
    http.closeAllConnections();
    http.close();
  });

  let events = 0;
  let read = 0;

  /** Delivers a user's message, and waits for its acknowledgement. */
  const write = async (content: string | object, written: Written = {}) => {
    const event = `event_${++events}`;
    const { id = `om_${events}`, from = 'ou_owner', chat = 'oc_direct', kind = 'text', frames = 1 } = written;
    const { topic } = written;
    for (const each of [id, topic ?? id]) received.set(each, { chat, topic });

    const message = {
      thread_id: topic && `omt_${topic}`,
      root_id: topic === id ? undefined : topic,
      message_id: id,
      chat_id: chat,
      chat_type: chat.startsWith('oc_group') ? 'group' : 'p2p',
      message_type: kind,
      content: JSON.stringify(typeof content === 'string' ? { text: content } : content),
      mentions: written.mentions,
    };
    const bytes = Buffer.from(
      JSON.stringify({
        schema: '2.0',
        header: { event_id: event, event_type: 'im.message.receive_v1', app_id: APP_ID },
        event: { sender: { sender_id: { open_id: from }, sender_type: 'user' }, message },
      }),
    );

    const socket = await until(() => [...sockets.clients].findLast((each) => ready.has(each)));
    const size = Math.ceil(bytes.length / frames);
    for (let seq = 0; seq < frames; seq++) {
      const headers = { type: 'event', message_id: event, sum: frames, seq, trace_id: event };
      socket.send(encode(DATA, headers, bytes.subarray(seq * size, (seq + 1) * size)));
    }
    await until(() => acknowledged.get(event) === 200);
  };

  return {
    state,
    sent,
    write,
    drop,
    openSockets: () => sockets.clients.size,
    /** The user's config for this stand-in. No test may start the SDK with another domain. */
    config: (settings: object = {}) =>
      JSON.stringify({
        channels: { feishu: { appId: APP_ID, allowedUsers: ['ou_owner'], ...settings, domain: origin } },
      }),
    /** Waits for a message with these words, after the last one that was waited for, and gives it. */
    sees: async (words: string) => {
      read = await until(
        () => sent.findIndex(({ text }, index) => index >= read && text.includes(words)) + 1,
      );
      return sent[read - 1].text;
    },
  };
}

/** The number by which an approval is answered. */
export function codeIn(request: string) {
  return /“y (\d+)”/.exec(request)[1];
}
