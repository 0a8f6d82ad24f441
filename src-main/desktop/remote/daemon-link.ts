import { UserError } from '../../../core/errors/user-error';
import { isLoopback } from '../../../core/permissions/network';

/** The link that `cairn serve` prints, taken apart. */
export interface DaemonLink {
  /** Ends in a slash, and keeps the path under which a proxy may serve the daemon. */
  address: string;
  token: string;
  /** For https: the certificates of those who may vouch for it. */
  authorities?: string[];
}

export function parseLink(text: string): DaemonLink {
  // A link that is copied from a terminal or a chat may bring words or brackets with it.
  const [found = ''] = /https?:\/\/[^\s<>"']+/i.exec(text) ?? [];
  if (!URL.canParse(found)) throw new UserError('remote.badLink');

  const { origin, pathname, searchParams } = new URL(found);
  const token = searchParams.get('token') ?? '';
  if (!/^[!-~]+$/.test(token)) throw new UserError('remote.noToken');

  return { address: origin + pathname.replace(/\/?$/, '/'), token };
}

export function hostOf(address: string): string {
  return new URL(address).host;
}

/** Whether what is sent to this address crosses a network unencrypted. */
export function isInTheClear(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return protocol === 'http:' && !isLoopback(hostname);
}
