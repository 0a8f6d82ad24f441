import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { phrase, translate, type StringKey } from '../../../resources/translations';
import { UserError } from '../../errors/user-error';

const PATIENCE_MINUTES = 5;

export interface RedirectListener {
  url: string;
  /** Only a redirect that brings this back counts, so no other page can plant its own account. */
  state: string;
  /** The query of that redirect. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** Waits on loopback for the browser to come back from a sign-in. */
export async function listenForRedirect(
  port: number | undefined,
  signal: AbortSignal,
): Promise<RedirectListener> {
  const state = randomBytes(32).toString('base64url');
  const server = createServer();

  await once(server.listen(port ?? 0, '127.0.0.1'), 'listening').catch(() => {
    throw new UserError('mcp.signInPort', { port: port ?? 0 }, 'settings');
  });

  let timer: NodeJS.Timeout | undefined;
  const answer = new Promise<URLSearchParams>((resolve, reject) => {
    const giveUp = (): void => reject(new UserError('mcp.signInTimeout', { minutes: PATIENCE_MINUTES }));
    timer = setTimeout(giveUp, PATIENCE_MINUTES * 60_000);
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });

    server.on('request', ({ url = '' }, response) => {
      const query = new URLSearchParams(url.startsWith('/callback?') ? url.slice(url.indexOf('?')) : '');
      const isOurs = query.get('state') === state;

      response.writeHead(isOurs ? 200 : 400, {
        'content-type': 'text/plain; charset=utf-8',
        connection: 'close',
      });
      response.end(page(isOurs ? 'mcp.page.done' : 'mcp.page.stray'), () => isOurs && resolve(query));
    });
  });
  // The sign-in can fail before anything waits for this.
  answer.catch(() => {});

  return {
    // A client with a fixed port was registered by hand, and the guides for that all say `localhost`.
    url: `http://${port ? 'localhost' : '127.0.0.1'}:${(server.address() as AddressInfo).port}/callback`,
    state,
    answer,
    close() {
      clearTimeout(timer);
      // Not chained: on Node 18, `close` gives nothing back.
      server.close();
      server.closeAllConnections();
    },
  };
}

/** The engine has no language, so the page has both. */
function page(key: StringKey): string {
  return `${translate('en', phrase(key))}\n\n${translate('zh', phrase(key))}\n`;
}
