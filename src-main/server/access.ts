import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { isLoopback } from '../../core/permissions/network';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

export interface Access {
  token: string;
  /** The names that a proxy or a client knows this machine by, in lower case. */
  allowedHosts: string[];
  /** The address or the name that the server listens on. */
  host: string;
}

/**
 * Whether a request is addressed to us and, if a page sent it, comes from our own. Any port will do, so that a
 * tunnel may use its own. A name that a stranger's DNS could point at us will not, and a bare address has no DNS.
 */
export function isOwnRequest({ headers }: IncomingMessage, { allowedHosts, host: own }: Access): boolean {
  const [host, origin] = [headers.host?.toLowerCase() ?? '', headers.origin?.toLowerCase()];
  const name = nameOf(host);
  const isAddress = isIP(name.replace(/^\[(.*)\]$/, '$1')) !== 0;
  const isKnown = [...LOOPBACK_NAMES, own.toLowerCase(), ...allowedHosts].includes(name);
  if (!isKnown && (isLoopback(own) || !isAddress)) return false;
  if (origin === undefined) return true;

  // A proxy may put its own Host on what a page of its public name has sent.
  const page = /^https?:\/\/(.+)$/.exec(origin)?.[1] ?? '';
  return page === host || allowedHosts.includes(nameOf(page));
}

function nameOf(host: string): string {
  return host.replace(/:\d{1,5}$/, '');
}

/** A browser cannot set headers on a WebSocket or an event stream, so for those the query will do. */
export function hasToken({ headers }: IncomingMessage, token: string, query?: URLSearchParams): boolean {
  const inHeader = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];

  // Digests have one length, so the comparison takes the same time whatever was sent.
  return [query?.get('token'), inHeader].some(
    (given) => given && timingSafeEqual(digest(given), digest(token)),
  );
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
