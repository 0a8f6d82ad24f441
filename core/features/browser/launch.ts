import type { BrowserContext, LaunchOptions } from 'playwright-core';
import type { Environment } from '../../config/home';
import { errorText, UserError } from '../../errors/user-error';
import { clip } from '../../workspace/bounded-text';
import type { HostProxy } from '../../sandbox/proxy';
import { resolveHost } from '../../sandbox/destination';
import { startOwnBrowser } from './own-browser';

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

/** Chromium refuses to start as root with its sandbox on. */
const IS_ROOT = process.getuid?.() === 0;

/** A browser's program. The desktop app can be one itself, when it is started with `ownArgs`. */
export interface BrowserProgram {
  path: string;
  ownArgs?: string[];
}

export interface RunningBrowser {
  proxy: HostProxy;
  /** A profile with no cookies, whose every connection goes to the proxy with this pass. */
  openProfile(pass: { username: string; password: string }): Promise<BrowserContext>;
  close(): Promise<void>;
}

export const VIEWPORT = { width: 1280, height: 800 };

/**
 * Starts a headless browser. It is driven over a pipe, and exits when that closes, so it cannot outlive
 * us, even after `kill -9`.
 */
export async function launchBrowser(
  { path, ownArgs }: BrowserProgram,
  env: Environment,
): Promise<RunningBrowser> {
  const [{ chromium }, { HostProxy }] = await Promise.all([
    import('playwright-core'),
    import('../../sandbox/proxy'),
  ]);
  const proxy = new HostProxy(env, resolveHost);
  await proxy.listen({ host: '127.0.0.1', port: 0 });

  // Even loopback goes through the proxy, which lets nothing out without a pass.
  const route = { server: `http://127.0.0.1:${proxy.port}`, bypass: '<-loopback>' };
  const explain = (error: unknown): never => {
    const said = /(?<=\[err\] ).+/.exec(errorText(error))?.[0] ?? firstLineOf(error);
    throw new UserError('browser.cannotStart', { path, detail: clip(said, 300) }, 'settings');
  };

  if (ownArgs) {
    const args = [
      ...ownArgs,
      ...NO_WAY_ROUND,
      ...(IS_ROOT ? ['--no-sandbox'] : []),
      `--proxy-server=${route.server}`,
      `--proxy-bypass-list=${route.bypass}`,
    ];
    const openProfile: RunningBrowser['openProfile'] = ({ username, password }) => {
      const withPass = { ...env, CAIRN_PROXY_PASS: `${username}:${password}` };
      return startOwnBrowser(chromium, { path, args, env: withPass, timeout: LAUNCH_TIMEOUT_MS }).catch(
        explain,
      );
    };
    return { proxy, openProfile, close: () => proxy.close() };
  }

  const options: LaunchOptions = {
    executablePath: path,
    env,
    args: [...NO_WAY_ROUND, NO_AUTOFILL],
    proxy: route,
    chromiumSandbox: !IS_ROOT,
    timeout: LAUNCH_TIMEOUT_MS,
    // What a signal means is for the host to say.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  const browser = await chromium.launch(options).catch(async (error: unknown) => {
    await proxy.close();
    return explain(error);
  });
  return {
    proxy,
    openProfile: (pass) =>
      browser.newContext({
        acceptDownloads: false,
        serviceWorkers: 'block',
        proxy: { ...route, ...pass },
        viewport: VIEWPORT,
      }),
    close: () => browser.close().finally(() => proxy.close()),
  };
}

/** Playwright's errors start with the name of its method, and end with a long log. */
export function firstLineOf(error: unknown): string {
  return (errorText(error).split('\n')[0] ?? '').replace(/^\w+\.\w+: (Error: )?/, '');
}
