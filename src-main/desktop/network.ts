import { app, net } from 'electron';

/** Chromium's network stack knows the system's proxy and certificates, which Node's does not, and has no time limits. */
export const systemFetch: typeof fetch = (input, init) =>
  net.fetch(input instanceof URL ? input.href : input, { ...init, credentials: 'omit', cache: 'no-store' });

/** Chromium opens six HTTP/1.1 connections to a host, so a seventh session on a local server would wait its turn. */
export function liftConnectionLimit(): void {
  app.commandLine.appendSwitch('ignore-connections-limit', 'localhost,127.0.0.1');
}
