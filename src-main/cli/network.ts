import type { Dispatcher, RequestInit as UndiciInit } from 'undici';
import { variable, type Environment } from '../../core/config/home';
import { isLoopback } from '../../core/model/base-url';
import { usageError } from './exit-code';

/** Node's `fetch` ends a request after five silent minutes, which a slow local model needs. The engine has its own watchdog. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'all_proxy'];

/**
 * A `fetch` that honours the proxy variables, except on loopback, and has no time limits of its own.
 * It loads undici by single files, because the whole package slows the start.
 */
export function proxiedFetch(env: Environment): typeof fetch {
  const dispatchers: Partial<Record<'direct' | 'proxied', Promise<Dispatcher>>> = {};

  return async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const isDirect =
      isLoopback(url.hostname) ||
      !PROXY_VARIABLES.some((name) => variable(env, name) ?? variable(env, name.toUpperCase()));

    const dispatcher = isDirect
      ? await (dispatchers.direct ??= directAgent())
      : await (dispatchers.proxied ??= proxyAgent(env));
    const { fetch: send } = await import('undici/lib/web/fetch/index.js');
    return send(url, { ...withUncopiedBody(init), dispatcher } as UndiciInit) as unknown as Promise<Response>;
  };
}

async function directAgent(): Promise<Dispatcher> {
  const { default: Agent } = await import('undici/lib/dispatcher/agent.js');
  return new Agent(PATIENT);
}

async function proxyAgent(env: Environment): Promise<Dispatcher> {
  // A tunnel needs `connect`, which only the package's entry file adds to its dispatchers.
  const { EnvHttpProxyAgent } = await import('undici');
  return new EnvHttpProxyAgent({
    ...PATIENT,
    httpProxy: proxyIn(env, 'http_proxy', 'all_proxy'),
    httpsProxy: proxyIn(env, 'https_proxy', 'all_proxy'),
    noProxy: variable(env, 'no_proxy') ?? variable(env, 'NO_PROXY') ?? '',
    // Many proxies open tunnels only to the HTTPS port.
    proxyTunnel: false,
  });
}

/**
 * `fetch` makes several copies of a body of bytes, and none of a stream. In a long session those copies were a third
 * of the peak memory. A stream cannot be sent twice, so a request that may follow a redirect keeps its bytes.
 */
function withUncopiedBody(init: RequestInit | undefined): object | undefined {
  if (init?.redirect !== 'manual' || !(init.body instanceof Uint8Array)) return init;

  const bytes = init.body;
  const headers = new Headers(init.headers);
  // Some servers refuse a body that comes in chunks.
  headers.set('content-length', String(bytes.length));

  const body = new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return { ...init, headers: [...headers], body, duplex: 'half' };
}

/** The first of these variables that is set, in either case. As with curl, `host:port` alone means HTTP. */
function proxyIn(env: Environment, ...names: string[]): string {
  const name = names
    .flatMap((lower) => [lower, lower.toUpperCase()])
    .find((candidate) => variable(env, candidate));
  if (!name) return '';

  const value = variable(env, name) ?? '';
  const url = value.includes('://') ? value.replace(/^socks5h:/, 'socks5:') : `http://${value}`;
  if (!/^(https?|socks5):/.test(url) || !URL.canParse(url)) throw usageError('cli.proxy', { name });
  return url;
}
