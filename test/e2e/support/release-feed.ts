import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, symlinkSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { ROOT } from '../../../scripts/commands.js';
import { findProgram } from '../../support/programs';
import { writeFiles } from '../../support/scratch';

/** The release's program, which says that it was started, and whether the old one still had the home. */
export const NEW_PROGRAM =
  '#!/bin/sh\nif [ -L "$CAIRN_HOME/window/SingletonLock" ]; then echo early; else echo alone; fi > "$0.started"\n';

/** A feed on loopback, with one release. Change its fields to publish another, to spoil or stall the file, or to cut the line. */
export async function startFeed(version: string) {
  const server = createServer((request, response) => {
    feed.requests.push(request);
    if (feed.isDown) return void request.socket.destroy();

    const sha512 = createHash('sha512').update(NEW_PROGRAM).digest('base64');
    const listing = { version: feed.version, files: [{ url: `Cairn-${feed.version}.AppImage`, sha512 }] };
    if (request.url.includes('.yml')) response.end(JSON.stringify(listing));
    else if (feed.stalls) response.write(feed.program);
    else response.end(feed.program);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const feed = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    version,
    program: NEW_PROGRAM,
    isDown: false,
    stalls: false,
    requests: [] as IncomingMessage[],
    close: () => server.close().closeAllConnections(),
  };
  return feed;
}

/** The built app as version 1.2.0 of a build that names this feed, and what makes it take itself for an AppImage. */
export function buildWithFeed(root: string, url: string) {
  const [appPath, image] = [join(root, 'app'), join(root, 'Cairn.AppImage')];
  const releases = { page: `${url}/page`, isSigned: false };
  writeFiles(root, {
    'app/package.json': JSON.stringify({
      name: 'Cairn',
      version: '1.2.0',
      main: 'out/main/index.cjs',
      releases,
    }),
    'app/dev-app-update.yml': `provider: generic\nurl: ${url}\nupdaterCacheDirName: updates\n`,
    'Cairn.AppImage': 'old',
  });
  chmodSync(image, 0o755);
  symlinkSync(join(ROOT, 'out'), join(appPath, 'out'));

  const env = {
    APPIMAGE: image,
    APPDIR: dirname(findProgram('electron')),
    XDG_CACHE_HOME: join(root, 'cache'),
  };
  return { appPath, env, image };
}
