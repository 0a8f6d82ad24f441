import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { Socket } from 'node:net';
import { UserError } from '../../errors/user-error';
import { keepRecent } from '../../files/keep-recent';
import { isLoopback } from '../../permissions/network';
import type { Session } from '../../session/session';
import { bindPort, LOOPBACKS, type BoundPort } from '../../workspace/bound-port';
import type { HostServer, PreviewServices } from './previews';
import { Site, type SitePlan } from './site';

const MAX_SITES = 32;

/** A pane that is closed and opened again finds its server still there. */
const LINGER_MS = 30_000;

/** A page's storage belongs to its origin, so a preview that is opened again gets the secret and port that it had. */
const MAX_REMEMBERED = 1000;

/** The window that a preview is for. */
export interface Viewer {
  origin: string;
  /** Set in a desktop window on a daemon, which carries the preview to a port of its own machine. */
  isRelayed?: boolean;
}

export interface OpenSite {
  site: Site;
  origin: string;
  release(): void;
}

interface Entry {
  site: Site;
  sessionId: string;
  /** Set for a browser on another machine. Such a preview has a port to itself. */
  beside?: HostServer;
  port?: BoundPort;
  holders: number;
  linger?: NodeJS.Timeout;
}

/**
 * Every open preview, each on an origin of its own. On this machine that is a secret name under `localhost`.
 * Other machines cannot resolve such a name, so for them it is a port, and a cookie holds the secret.
 */
export class Sites {
  private readonly entries = new Map<string, Entry>();
  private readonly remembered = new Map<string, { secret: string; port?: number }>();
  private local: BoundPort | undefined;
  private lastLocalPort: number | undefined;
  private latest: Promise<unknown> = Promise.resolve();
  private isShutDown = false;

  constructor(
    private readonly services: PreviewServices,
    private readonly hostServers: Set<HostServer>,
  ) {}

  get localPort(): number | undefined {
    return this.local?.port;
  }

  /** Openings take turns, so that two never listen for the same preview. */
  open(session: Session, shows: SitePlan['shows'], viewer: Viewer): Promise<OpenSite> {
    const opening = this.latest.then(async () => {
      if (this.isShutDown) throw new UserError('preview.closed');
      if ('port' in shows && this.isOwnPort(shows.port)) throw new UserError('preview.ownServer');

      const key = JSON.stringify([session.id, shows, viewer]);
      const entry = this.entries.get(key) ?? (await this.start(key, session, shows, viewer));
      clearTimeout(entry.linger);
      entry.holders++;

      const { site, port = this.local } = entry;
      const release = (): void => {
        if (--entry.holders === 0)
          entry.linger = setTimeout(() => this.close((each) => each === entry), LINGER_MS).unref();
      };
      return { site, origin: `http://${site.hostname}:${port?.port}`, release };
    });
    this.latest = opening.catch(() => {});
    return opening;
  }

  find(secret: string): Site {
    const entry = [...this.entries.values()].find(({ site }) => site.secret === secret);
    if (!entry) throw new UserError('preview.closed');
    return entry.site;
  }

  close(isMeant: (entry: Pick<Entry, 'sessionId' | 'beside' | 'holders'>) => boolean): void {
    for (const [key, entry] of this.entries) {
      if (!isMeant(entry)) continue;
      clearTimeout(entry.linger);
      entry.site.close();
      entry.port?.close();
      this.entries.delete(key);
    }

    if ([...this.entries.values()].some(({ beside }) => !beside)) return;
    this.local?.close();
    this.local = undefined;
  }

  async shutDown(): Promise<void> {
    this.isShutDown = true;
    await this.latest;
    this.close(() => true);
  }

  private async start(
    key: string,
    session: Session,
    shows: SitePlan['shows'],
    viewer: Viewer,
  ): Promise<Entry> {
    if (this.entries.size >= MAX_SITES) this.close(({ holders }) => holders === 0);
    if (this.entries.size >= MAX_SITES) throw new UserError('preview.tooMany', { limit: MAX_SITES });

    const { protocol, hostname } = new URL(viewer.origin);
    const isLocal = protocol === 'file:' || (protocol === 'http:' && isLoopback(hostname));
    const beside = isLocal ? undefined : [...this.hostServers].find(({ host }) => !isLoopback(host));
    if (!isLocal && (protocol !== 'http:' || !beside)) throw new UserError('preview.behindProxy');

    // Whoever was let in before sharing was turned off, or its link renewed, must not come back with an old cookie.
    const known = this.remembered.get(key);
    const secret = (isLocal && known?.secret) || randomBytes(16).toString('hex');
    let site: Site | undefined;

    const port = beside && (await bindPort([beside.host], () => serverFor(() => site), known?.port));
    if (isLocal) {
      this.local ??= await bindPort(LOOPBACKS, () => serverFor(this.byName), this.lastLocalPort);
      this.lastLocalPort = this.local.port;
    }

    const isNewOrigin = port?.port !== known?.port;
    site = new Site(this.services, {
      session,
      shows,
      secret,
      windowOrigin: viewer.origin,
      remote: isLocal ? undefined : { hostname, isNewOrigin },
      isOnThisMachine: isLocal && !viewer.isRelayed,
      isOwnPort: (each) => this.isOwnPort(each),
    });

    const entry = { site, sessionId: session.id, beside, port, holders: 0 };
    this.entries.set(key, entry);
    keepRecent(this.remembered, key, { secret, port: port?.port }, MAX_REMEMBERED);
    return entry;
  }

  private readonly byName = ({ headers }: IncomingMessage): Site | undefined =>
    [...this.entries.values()].find(({ site, beside }) => !beside && site.answersTo(headers.host))?.site;

  private isOwnPort(port: number): boolean {
    const servers = [
      this.local,
      ...this.hostServers,
      ...Array.from(this.entries.values(), (each) => each.port),
    ];
    return servers.some((server) => server?.port === port);
  }
}

/** Whatever is not let in gets no answer at all, since a document without the policy's headers would be free of it. */
function serverFor(siteOf: (request: IncomingMessage) => Site | undefined): Server {
  const admitted = (request: IncomingMessage): Site | undefined => {
    const site = siteOf(request);
    if (site?.admits(request)) return site;
    request.socket.destroy();
    return undefined;
  };

  return createServer((request, response) => {
    admitted(request)
      ?.answer(request, response)
      .catch(() => response.destroy());
  })
    .on('clientError', (_, socket) => socket.destroy())
    .on('upgrade', (request, socket: Socket, head) => {
      socket.on('error', () => socket.destroy());
      admitted(request)
        ?.upgrade(request, socket, head)
        .catch(() => socket.destroy());
    });
}
