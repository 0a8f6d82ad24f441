import { UserError } from '../errors/user-error';
import { withLocalPort } from '../sandbox/destination';
import { matchesHost } from './rules';

/** Where package managers get their packages, with the mirrors that are usual in mainland China. */
const REGISTRIES = `
  registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com registry.npmmirror.com cdn.npmmirror.com jsr.io npm.jsr.io
  pypi.org files.pythonhosted.org pypi.tuna.tsinghua.edu.cn mirrors.aliyun.com conda.anaconda.org repo.anaconda.com
  crates.io index.crates.io static.crates.io proxy.golang.org sum.golang.org goproxy.cn
  repo.maven.apache.org repo1.maven.org plugins.gradle.org services.gradle.org
  rubygems.org index.rubygems.org repo.packagist.org api.nuget.org pub.dev repo.hex.pm
`
  .trim()
  .split(/\s+/);

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i;

/** As many as browsers follow. */
const MAX_REDIRECTS = 20;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Any other header may be a credential, whatever its name, and stays with the origin that it was meant for. */
const HARMLESS_HEADERS = new Set(['accept', 'accept-language', 'content-type', 'range', 'user-agent']);

/** `host` is as a URL has it, or as a server is told to listen, which is without brackets. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** What the gate judges of an address. Each port of this machine is another program, and so a host of its own. */
export function hostOf({ hostname, port, protocol }: URL): string {
  return withLocalPort(hostname.replace(/\.$/, ''), Number(port) || (protocol === 'https:' ? 443 : 80));
}

export function localPortOf(host: string): number | undefined {
  return Number(/:(\d+)$/.exec(host)?.[1]) || undefined;
}

export function isListedHost(list: string[], host: string): boolean {
  return [...REGISTRIES, ...list].some((pattern) => matchesHost(pattern, host));
}

/** A fetch that puts every host to `requireHost` before it goes there, also one that it is redirected to. */
export function guardedFetch(send: typeof fetch, requireHost: (host: string) => Promise<void>): typeof fetch {
  return async (input, init) => {
    const first = new Request(input, init);
    let headers = new Headers(first.headers);
    let body = first.body ? await first.arrayBuffer() : undefined;
    let { method } = first;
    let url = new URL(first.url);

    for (let count = 0; count <= MAX_REDIRECTS; count++) {
      if (!/^https?:$/.test(url.protocol)) throw new UserError('error.notWebAddress', { url: url.href });
      await requireHost(hostOf(url));

      const response = await send(url.href, {
        method,
        headers,
        body,
        // A request's own signal stops following once the request is collected, which a long body outlasts.
        signal: init?.signal ?? first.signal,
        redirect: 'manual',
      });
      const location = response.headers.get('location');
      if (!REDIRECTS.has(response.status) || location === null || first.redirect === 'manual')
        return Object.defineProperty(response, 'url', { value: url.href });
      await response.body?.cancel();

      const next = new URL(location, url);
      if (next.origin !== url.origin)
        headers = new Headers([...headers].filter(([name]) => HARMLESS_HEADERS.has(name)));
      if (response.status < 307 && method !== 'HEAD') [method, body] = ['GET', undefined];
      url = next;
    }
    throw new UserError('error.tooManyRedirects', { url: first.url, limit: MAX_REDIRECTS });
  };
}
