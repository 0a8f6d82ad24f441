import {
  Client,
  DefaultCache,
  defaultHttpInstance,
  EventDispatcher,
  WSClient,
  type HttpInstance,
} from '@larksuiteoapi/node-sdk';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { errorText } from '../../../../core/errors/user-error';
import { clip } from '../../../../core/workspace/bounded-text';
import { phrase, type Phrase } from '../../../../resources/translations';
import { Undeliverable, type Channel, type ChannelListener, type Topic } from '../channel';
import type { Account } from './account';
import { readEvent } from './read-event';

const TIMEOUT_MS = 15_000;

/** The longest wait between two attempts to connect, as a multiple of the first. */
const MAX_BACK_OFF = 300;

const MAX_DETAIL = 300;

/** The SDK's own logger writes to stdout, and puts the secret in what it says of a failed request. */
const SILENT = { error() {}, warn() {}, info() {}, debug() {}, trace() {} };

const refusalSchema = z.object({ code: z.number().refine((code) => code !== 0), msg: z.string().optional() });
const botSchema = z.object({ bot: z.object({ open_id: z.string() }) });

/** Feishu answered, and the answer was no. */
class Refusal extends Error {
  constructor(
    detail: string,
    readonly code: number,
  ) {
    super(detail);
  }
}

/** Sensitive content, and the tenant's audit against leaks of data. */
const AUDITED = [230022, 230028];

/** The message that was replied to is recalled, hidden from the bot, about to vanish or deleted. */
const GONE = [230011, 230050, 230110, 230111];

/** The message API's refusals are final, but for a rate limit and a send in progress. So are a missing scope and a bad field. */
function isFinal(code: number): boolean {
  const isAboutMessage = code >= 230000 && code < 240000;
  return isAboutMessage ? ![230020, 230049].includes(code) : [99991672, 99992402].includes(code);
}

/** Feishu or Lark, through the official SDK: events come over its outbound WebSocket, and replies go by HTTP. */
export class FeishuChannel implements Channel {
  /** A post may have 30 KB, and a unit takes at most 7 bytes in its twice-encoded JSON. */
  readonly maxLength = 4000;

  private readonly closed = new AbortController();
  private readonly tokens = new DefaultCache();
  private readonly http: HttpInstance;
  private readonly client: Client;
  private socket: WSClient | undefined;
  private failures = 0;
  private lastReport = '';

  constructor(
    private readonly account: Account,
    private readonly listener: ChannelListener,
    private readonly firstRetryMs: number,
  ) {
    setMaxListeners(0, this.closed.signal);
    this.http = strictHttp(this.closed.signal);
    this.client = new Client({ ...account, httpInstance: this.http, cache: this.tokens, logger: SILENT });
    void this.stayConnected();
  }

  async send(chat: string, text: string, key: string, topic: Topic = []): Promise<void> {
    // A text message would read tags and links, and a post's text element is literal. A mention is defused even so.
    const element = { tag: 'text', text: text.replace(/<(?=at[\s>])/gi, '＜') };
    const content = JSON.stringify({ zh_cn: { content: [[element]] } });
    const data = { msg_type: 'post', content, uuid: key };
    const { message } = this.client.im.v1;
    const [replyTo, ...others] = topic;

    try {
      // A message that is sent to a topic group opens a new topic. Only a reply stays in one.
      await (replyTo
        ? message.reply({ path: { message_id: replyTo }, data: { ...data, reply_in_thread: true } })
        : message.create({ params: { receive_id_type: 'chat_id' }, data: { ...data, receive_id: chat } }));
    } catch (error) {
      if (error instanceof Refusal && isFinal(error.code)) {
        if (GONE.includes(error.code) && others.length > 0) return this.send(chat, text, key, others);
        throw new Undeliverable(error.message, AUDITED.includes(error.code));
      }

      // The token may have been revoked, and the SDK would go on using it for up to two hours.
      this.tokens.values.clear();
      throw error;
    }
  }

  close(): void {
    this.closed.abort();
    this.socket?.close({ force: true });
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.closed;

    while (!signal.aborted) {
      const error = await this.connect().catch((thrown: unknown) => thrown);
      const detail = clip(errorText(error), MAX_DETAIL);
      const { domain } = this.account;

      this.socket?.close({ force: true });
      this.tokens.values.clear();
      this.report(
        phrase(error instanceof Refusal ? 'feishu.refused' : 'feishu.unreachable', { domain, detail }),
      );

      const waitMs = this.firstRetryMs * Math.min(2 ** this.failures++, MAX_BACK_OFF);
      await sleep(waitMs, undefined, { signal }).catch(() => {});
    }
  }

  /** The SDK mends a connection that drops. This rejects when there was none, or when the SDK has given up. */
  private async connect(): Promise<never> {
    const { bot } = botSchema.parse(
      await this.client.request({ method: 'GET', url: '/open-apis/bot/v3/info' }),
    );
    this.closed.signal.throwIfAborted();

    const eventDispatcher = new EventDispatcher({ logger: SILENT }).register({
      'im.message.receive_v1': (event) => {
        const message = readEvent(event, bot.open_id);
        if (message) this.listener.receive(message);
      },
    });

    return new Promise((_, reject) => {
      let isConnected = false;
      const onReady = (): void => {
        isConnected = true;
        this.failures = 0;
        this.report(phrase('channel.connected'));
      };
      // Only through its logger does the SDK tell of an attempt that has failed.
      const error = (...parts: unknown[]): void => {
        const words = parts.flat().filter((part) => typeof part === 'string' && part !== '[ws]');
        if (!isConnected) reject(new Error(words.join(' ')));
      };

      this.socket = new WSClient({
        ...this.account,
        httpInstance: this.http,
        logger: { ...SILENT, error },
        handshakeTimeoutMs: TIMEOUT_MS,
        wsConfig: { pingTimeout: TIMEOUT_MS / 1000 },
        onReady,
        onReconnected: onReady,
        onReconnecting: () => {
          isConnected = false;
          this.report(phrase('channel.lost'));
        },
        onError: reject,
      });
      this.socket.start({ eventDispatcher }).catch(reject);
    });
  }

  /** An outage is told once, however many attempts it lasts. */
  private report(message: Phrase): void {
    if (this.closed.signal.aborted || message.key === this.lastReport) return;
    this.lastReport = message.key;
    this.listener.report(message);
  }
}

/**
 * The SDK's HTTP client, with a time limit and without redirects, which could take the secret elsewhere. Like the
 * WebSocket, it uses no proxy. Feishu refuses with a `code`, under any status, and that becomes an error.
 */
function strictHttp(signal: AbortSignal): HttpInstance {
  const http = defaultHttpInstance.create({
    signal,
    timeout: TIMEOUT_MS,
    maxRedirects: 0,
    proxy: false,
    validateStatus: null,
  });

  http.interceptors.response.use(({ status, data }) => {
    const refusal = refusalSchema.safeParse(data).data;
    const detail = refusal ? `${refusal.code} ${refusal.msg ?? ''}`.trim() : `HTTP ${status}`;

    if (refusal && status < 500) throw new Refusal(detail, refusal.code);
    if (status >= 300 || typeof data !== 'object') throw new Error(detail);
    return data;
  });
  return http as HttpInstance;
}
