import { UserError } from '../errors/user-error';
import { PRESETS, siteOf } from './presets';

/** What people copy along from a vendor's example. */
const OPERATION = /\/(chat\/completions|completions|responses|messages|models)$/i;

const PRIVATE_HOST =
  /^(10\.[\d.]+|192\.168\.[\d.]+|172\.(1[6-9]|2\d|3[01])\.[\d.]+|.+\.(local|lan|internal))$/;

/** Takes a base URL as a person pasted it, and gives it in one form, with no trailing slash. */
export function normalizeBaseUrl(given: string): string {
  const url = parseUrl(given);
  if (!url || url.username || url.password) {
    throw new UserError('model.badUrl', { url: withoutSecrets(given) }, 'settings');
  }

  // Azure's portal shows a URL for each deployment. One API serves them all, by the model's name.
  const path = url.pathname.replace(/\/+$/, '').replace(OPERATION, '');
  if (url.hostname.endsWith('.azure.com') && /^(\/openai\b.*)?$/.test(path)) return `${url.origin}/openai/v1`;

  const site =
    path === '' || path === '/v1'
      ? PRESETS.map((preset) => siteOf(preset, url.origin)).find(Boolean)
      : undefined;
  return site?.baseUrl ?? url.origin + path;
}

/** People write a base URL with or without `/v1`, and servers differ too. The likelier reading is first. */
export function pathReadings(baseUrl: string): [string, string?] {
  const { origin, pathname } = new URL(baseUrl);
  const isVendors = PRESETS.some((preset) => siteOf(preset, origin));

  if (!/\/v\d/.test(pathname)) return [`${baseUrl}/v1`, baseUrl];
  return pathname.endsWith('/v1') && !isVendors ? [baseUrl, baseUrl.slice(0, -'/v1'.length)] : [baseUrl];
}

/** A URL as it may be shown. People put keys before the host and in the query. */
export function withoutSecrets(url: string): string {
  return url.replace(/[^/]*@/, '…@').replace(/[?#][^]*/, '');
}

/** The scheme, host and port: what a key is bound to. Text that is no URL has none. */
export function originOf(url: string): string | undefined {
  return parseUrl(url)?.origin;
}

/** Any name by which a client reaches this machine. Wider than the policy's, as a server on 0.0.0.0 is open to all. */
export function isLoopback(hostname: string): boolean {
  return /^((.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

/** On this machine or its own network: the user's own server, which may be slow. */
export function isLocal(url: string): boolean {
  const hostname = parseUrl(url)?.hostname ?? '';
  return isLoopback(hostname) || PRIVATE_HOST.test(hostname);
}

function parseUrl(given: string): URL | undefined {
  const text = given.trim().replace(/^["'<](.*)["'>]$/, '$1');
  const isBareHost = /^(localhost|\[[\da-f:]+\]|[\w-]+(\.[\w-]+)+)(:\d+)?(\/|$)/i.test(text);

  try {
    if (isBareHost) return new URL(`${isLocal(`http://${text}`) ? 'http' : 'https'}://${text}`);
    const url = new URL(text);
    return /^https?:$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}
