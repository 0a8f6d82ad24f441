import { localPortOf } from '../../permissions/network';

export const COOKIE_PREFIX = 'cairn-preview-';

/**
 * The headers of every answer, which keep a page to its own origin and to `hosts`. Any answer can become a document,
 * in a frame or a worker. Where the page itself may go is up to the window's frame around it.
 */
export function pageHeaders(own: string, hosts: string[], windowOrigin: string): Record<string, string> {
  const authorities = [own, ...hosts.map((host) => (localPortOf(host) ? host : `${host}:*`))];
  const addresses = (...schemes: string[]): string[] =>
    authorities.flatMap((authority) => schemes.map((scheme) => `${scheme}://${authority}`));
  const patterns = addresses('http{s}?', 'ws{s}?').map((pattern) => `"${pattern}"`);

  const policy = [
    // A plain scheme covers its secure form.
    `default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ${addresses('http', 'ws').join(' ')}`,
    // Another site's page would bring a policy of its own, and so reach any host.
    "frame-src 'self' data: blob:",
    "object-src 'self' data: blob:",
    "form-action 'self'",
    `frame-ancestors 'self' ${windowOrigin.startsWith('file:') ? 'file:' : windowOrigin}`,
  ];

  return {
    'content-security-policy': policy.join('; '),
    // This also stops WebRTC, and the look-ups and connections that a browser makes ahead of time.
    'connection-allowlist': `(response-origin ${patterns.join(' ')}); redirects=allow`,
    'x-dns-prefetch-control': 'off',
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'same-origin',
    'cache-control': 'no-store',
  };
}
