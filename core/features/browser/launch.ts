import type { Browser } from 'playwright-core';
import type { Environment } from '../../config/home';
import { errorText, UserError } from '../../errors/user-error';
import { clip } from '../../workspace/bounded-text';
import type { HostProxy } from '../../sandbox/proxy';
import { resolveHost } from '../../sandbox/destination';

const LAUNCH_TIMEOUT_MS = 60_000;

/** What would go round the proxy: the browser's own look-ups, and UDP. */
const NO_WAY_ROUND = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
];

/** Chrome describes every form to Google. Turning that feature off would replace Playwright's own list of them. */
const NO_AUTOFILL = '--autofill-server-url=data:,';

export interface RunningBrowser {
  browser: Browser;
  proxy: HostProxy;
  /** The proxy's address, and that even loopback goes through it. Without a pass, it lets nothing out. */
  route: { server: string; bypass: string };
  close(): Promise<void>;
}

/**
 * Starts a headless browser with a profile of its own. It is driven over a pipe, and exits when that
 * closes, so it cannot outlive us, even after `kill -9`.
 */
export async function launchBrowser(path: string, env: Environment): Promise<RunningBrowser> {
  const [{ chromium }, { HostProxy }] = await Promise.all([
    import('playwright-core'),
    import('../../sandbox/proxy'),
  ]);
  const proxy = new HostProxy(env, resolveHost);
  await proxy.listen({ host: '127.0.0.1', port: 0 });
  const route = { server: `http://127.0.0.1:${proxy.port}`, bypass: '<-loopback>' };

  try {
    const browser = await chromium.launch({
      executablePath: path,
      env,
      args: [...NO_WAY_ROUND, NO_AUTOFILL],
      proxy: route,
      // Chromium refuses to start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
      timeout: LAUNCH_TIMEOUT_MS,
      // What a signal means is for the host to say.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    return { browser, proxy, route, close: () => browser.close().finally(() => proxy.close()) };
  } catch (error) {
    await proxy.close();
    const said = /(?<=\[err\] ).+/.exec(errorText(error))?.[0] ?? firstLineOf(error);
    throw new UserError('browser.cannotStart', { path, detail: clip(said, 300) }, 'settings');
  }
}

/** Playwright's errors start with the name of its method, and end with a long log. */
export function firstLineOf(error: unknown): string {
  return (errorText(error).split('\n')[0] ?? '').replace(/^\w+\.\w+: (Error: )?/, '');
}
