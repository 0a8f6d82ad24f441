import { startEngine, type Options } from './engine';

/** An engine that believes it talks to a vendor's URL. Every request goes to the scripted server instead. */
export async function startAtVendor(baseUrl: string, model: string, { host, ...options }: Options = {}) {
  const { origin, pathname } = new URL(baseUrl);
  const redirected: typeof fetch = (url: string, init) =>
    url.startsWith(`${origin}/`)
      ? fetch(url.replace(origin, started.server.origin), init)
      : Promise.reject(new Error(`A test tried to reach ${url}`));

  const started = await startEngine({
    ...options,
    root: pathname,
    models: [model],
    host: { fetch: redirected, env: { CAIRN_BASE_URL: baseUrl, ...host?.env } },
  });
  return { ...started, bodies: () => started.server.requests.map(({ body }) => body) };
}
