import { UserError } from '../errors/user-error';

/** Checks a base URL and puts it in one form, with no trailing slash. */
export function normalizeBaseUrl(given: string): string {
  const url = parseUrl(given.trim());
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new UserError('model.badUrl', { url: given.replace(/\/\/[^/]*@/, '//…@') }, 'settings');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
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
