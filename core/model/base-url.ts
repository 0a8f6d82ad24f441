import { UserError } from '../errors/user-error';

/** Checks a base URL and puts it in one form, with no trailing slash. */
export function normalizeBaseUrl(given: string): string {
  const url = parseUrl(given.trim());
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new UserError('model.badUrl', { url: withoutSecrets(given) }, 'settings');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** A URL as it may be shown. People put keys before the host and in the query. */
export function withoutSecrets(url: string): string {
  return url.replace(/^([^/]*\/\/)?[^/]*@/, '$1…@').replace(/[?#][^]*/, '');
}

/** The scheme, host and port: what a key is bound to. Text that is no URL has none. */
export function originOf(url: string): string | undefined {
  return parseUrl(url.trim())?.origin;
}

export function isLocal(url: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(parseUrl(url)?.hostname ?? '');
}

function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}
