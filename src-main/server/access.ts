import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port will do, so that an SSH tunnel may use its own. A name that DNS could point at us will not. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** Whether a request is addressed to this machine and, if a page sent it, comes from our own. */
export function isOwnRequest({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host.toLowerCase()}`);
}

/** A browser cannot set headers on a WebSocket, so the token may come in the query too. */
export function hasToken({ url = '', headers }: IncomingMessage, token: string): boolean {
  const inQuery = new URLSearchParams(/\?(.*)/.exec(url)?.[1]).get('token');
  const inHeader = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];

  // Digests have one length, so the comparison takes the same time whatever was sent.
  return [inQuery, inHeader].some((given) => given && timingSafeEqual(digest(given), digest(token)));
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
