import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, symlinkSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { ROOT } from '../../../scripts/commands.js';
import { findProgram } from '../../support/programs';
import { writeFiles } from '../../support/scratch';

/** The release's program, which only says that it was started. */
export const NEW_PROGRAM = '#!/bin/sh\ntouch "$0.started"\n';

/** A feed on loopback, with one release. Change its fields to publish another, to spoil the file or to cut the line. */
export async function startFeed(version: string) {
  const server = createServer((request, response) => {
    feed.requests.push(request);
    if (feed.isDown) return void request.socket.destroy();

    const sha512 = createHash('sha512').update(NEW_PROGRAM).digest('base64');
    const listing = { version: feed.version, files: [{ url: `Cairn-${feed.version}.AppImage`, sha512 }] };
    response.end(request.url.includes('.yml') ? JSON.stringify(listing) : feed.program);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const feed = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    version,
    program: NEW_PROGRAM,
    isDown: false,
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
