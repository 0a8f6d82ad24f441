import { createHmac } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { observable, runInAction } from 'mobx';
import { onChange } from '../../session/live-view';
import type { Session } from '../../session/session';
import { DevServer } from './dev-server';
import { FolderPages } from './folder-pages';
import { LoadedFiles } from './loaded-files';
import { PageAccess, type HostStanding } from './page-access';
import { COOKIE_PREFIX, pageHeaders } from './page-headers';
import { ENTRANCE, isNavigation, sendEntrance, sendOwnFile } from './page-html';
import type { PreviewServices } from './previews';

/** One step of the agent often writes several files, and a page often wants several hosts. */
const SETTLE_MS = 100;

export interface SitePlan {
  session: Session;
  /** The folder's files, as they are or as they were after a turn, or a server on this machine. */
  shows: { folder: string } & ({ turn?: number } | { port: number });
  secret: string;
  windowOrigin: string;
  /** For a browser on another machine. `isNewOrigin` says that another preview may have had this port before. */
  remote?: { hostname: string; isNewOrigin: boolean };
  /** Whether `localhost` means this machine to the page. */
  isOnThisMachine: boolean;
  isOwnPort(port: number): boolean;
}

/** One preview: whom it lets in, what its pages may reach, and when they must load again. */
export class Site {
  /** `version` goes up when the page should be loaded again. */
  readonly state = observable({ version: 0, isClosed: false });
  readonly secret: string;
  readonly hostname: string;

  private readonly access: PageAccess;
  private readonly loaded = new LoadedFiles(() => this.onFileChange());
  private readonly source: FolderPages | DevServer;
  private readonly stops: (() => void)[];
  private settling: NodeJS.Timeout | undefined;

  constructor(
    services: PreviewServices,
    private readonly plan: SitePlan,
  ) {
    const { session, shows, secret, remote } = plan;
    this.secret = secret;
    this.hostname = remote?.hostname ?? `${secret}.localhost`;
    this.access = new PageAccess(services, plan);

    const parts = { folder: shows.folder, access: this.access, loaded: this.loaded };
    this.source =
      'port' in shows
        ? new DevServer({ ...parts, ...plan, port: shows.port, onBack: () => this.reload() })
        : new FolderPages({ ...parts, history: services.history, session, turn: shows.turn });

    this.stops = [
      onChange([services.settings], () => void this.review()),
      session.log.subscribe(({ type }) => {
        if (type === 'grants.set' || type === 'session.changed') void this.review();
        // Which files a server makes its pages of cannot be known.
        if (/^files\.|^user\.edited$/.test(type) && 'port' in shows) this.onFileChange();
      }),
    ];
  }

  answersTo(host = ''): boolean {
    return host.toLowerCase().replace(/:\d+$/, '') === this.hostname;
  }

  /** Only the window's frame is let in. In a tab of its own, nothing would keep the page from leaving for any host. */
  admits(request: IncomingMessage): boolean {
    const { headers, url = '' } = request;
    if (!url.startsWith('/') || !this.answersTo(headers.host)) return false;
    if (headers['sec-fetch-dest'] === 'document') return false;
    if (url === ENTRANCE + this.secret) return true;

    const isOwn =
      [undefined, `http://${headers.host}`].includes(headers.origin) &&
      [undefined, 'same-origin', 'none'].includes(headers['sec-fetch-site']);
    const cookies = headers.cookie?.split(/; */) ?? [];
    return isOwn && (!this.plan.remote || cookies.includes(this.cookieFor(request)));
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers, url = '' } = request;
    const { remote, windowOrigin } = this.plan;
    const isEntrance = url === ENTRANCE + this.secret;

    const hosts = await this.access.hostsFor(isNavigation(request) && !isEntrance ? 'page' : 'part');
    for (const [name, value] of Object.entries(pageHeaders(headers.host ?? '', hosts, windowOrigin)))
      response.setHeader(name, value);

    if (isEntrance) {
      if (remote)
        response.setHeader('set-cookie', `${this.cookieFor(request)}; Path=/; HttpOnly; SameSite=Strict`);
      const isFirstVisit = !headers.cookie?.includes(this.cookieFor(request));
      return sendEntrance(response, Boolean(remote?.isNewOrigin) && isFirstVisit);
    }

    // A service worker could make up pages that have no policy.
    if (headers['service-worker']) return void response.writeHead(403).end();
    if (!sendOwnFile(url, response)) await this.source.answer(request, response);
  }

  async upgrade(request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    if (this.source instanceof DevServer) await this.source.upgrade(request, socket, head);
    else socket.destroy();
  }

  /** Takes a host that the page was kept from. If the policy allows it after all, the page loads again. */
  async want(host: string): Promise<HostStanding> {
    const standing = await this.access.want(host);
    if (standing === 'allow' && !this.access.isServed(host)) this.reload();
    return standing;
  }

  allow(host: string): Promise<void> {
    return this.access.allow(host);
  }

  close(): void {
    for (const stop of this.stops) stop();
    clearTimeout(this.settling);
    this.loaded.close();
    if (this.source instanceof DevServer) this.source.close();
    runInAction(() => (this.state.isClosed = true));
  }

  /** A browser gives its cookies to every port of a machine, so this one is good only from the browser's own address. */
  private cookieFor({ socket }: IncomingMessage): string {
    const proof = createHmac('sha256', this.secret).update(socket.remoteAddress ?? '');
    return `${COOKIE_PREFIX}${socket.localPort}=${proof.digest('hex')}`;
  }

  /** A policy that cannot be read fails the page's next request. */
  private async review(): Promise<void> {
    if (await this.access.haveHostsChanged().catch(() => true)) this.reload();
  }

  private onFileChange(): void {
    if (!(this.source instanceof DevServer && this.source.reloadsItself)) this.reload();
  }

  private reload(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => runInAction(() => this.state.version++), SETTLE_MS).unref();
  }
}
