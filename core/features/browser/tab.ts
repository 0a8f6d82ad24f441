import type { BrowserContext, Page, Request } from 'playwright-core';
import { clip } from '../../workspace/bounded-text';
import { hostOf } from '../../permissions/network';
import { parseUrl } from '../../sandbox/destination';
import type { Pass } from '../../sandbox/proxy';
import { ToolError, type HostAccess } from '../../tools/tool';
import { FolderPages } from './folder-pages';
import { VIEWPORT, type RunningBrowser } from './launch';
import { DIALOG_MARK } from './own-browser';
import { PageHosts } from './page-hosts';
import { PageProblems } from './page-problems';

/** A page can open windows and dialogs without end. */
const MAX_PAGES = 5;
const MAX_NOTES = 10;

/** What one session has in the browser: its own cookies, its pages, and its own way through the proxy. */
export class Tab {
  /** The last snapshot, for reading on, and for telling the user what a ref is. */
  snapshot = '';
  readonly folder: FolderPages;
  private readonly problems: PageProblems;
  private readonly notes = new Set<string>();
  /** Pages and popups that are on their way. */
  private readonly visits = new Set<Request>();

  private constructor(
    private readonly context: BrowserContext,
    readonly hosts: PageHosts,
    private readonly pass: Pass,
  ) {
    context.on('request', (request) => this.onRequest(request));
    context.on('response', (response) => this.visits.delete(response.request()));
    context.on('requestfailed', (request) => this.visits.delete(request));
    context.on('page', (page) => this.onPage(page));
    context.on('close', () => pass.revoke());

    // The user has approved the click that a dialog confirms.
    context.on('dialog', (dialog) => {
      this.noteDialog(dialog.type(), dialog.message());
      dialog.accept().catch(() => {});
    });
    context.on('console', (message) => {
      const [first = '', ...words] = message.text().split(' ');
      if (first.startsWith(DIALOG_MARK)) this.noteDialog(first.slice(DIALOG_MARK.length), words.join(' '));
    });

    this.problems = new PageProblems(context);
    this.folder = new FolderPages(context);
    for (const page of context.pages()) this.onPage(page);
  }

  static async open(browser: RunningBrowser, access: HostAccess, onClosed: () => void): Promise<Tab> {
    const hosts = new PageHosts(access);
    const pass = browser.proxy.admit((host) => hosts.admits(host));
    const [username = '', password = ''] = pass.credentials.split(':');

    const context = await browser.openProfile({ username, password });
    // Each call has a limit of its own, which does not run while the user is asked.
    context.setDefaultTimeout(0);
    context.on('close', onClosed);
    return new Tab(context, hosts, pass);
  }

  /** The newest page: a popup covers its opener until it closes. */
  get page(): Page {
    const page = this.context.pages().at(-1);
    if (!page) throw noPage();
    return page;
  }

  /** Where a click would land. */
  get host(): string {
    return parseUrl(this.page.url())?.hostname || 'blank';
  }

  /** The role and the name of an element in the last snapshot, since a ref means nothing to the user. */
  nameOf(ref: string): string | undefined {
    const at = this.snapshot.indexOf(`[ref=${ref}]`);
    if (at === -1) return undefined;

    // One with no name of its own is followed by its text.
    const start = this.snapshot.lastIndexOf('\n', at) + 1;
    const [line = ''] = this.snapshot.slice(start, at + 500).split('\n');
    const name = line.replace(/^\s*- '?/, '').replace(/( \[[^\]]*\])*? \[ref=[^]*$/, '');
    const text = name.includes('"') ? undefined : /\]'?: (.+)$/.exec(line)?.[1];
    return clip(text ? `${name} ${JSON.stringify(text)}` : name, 120);
  }

  get isLoading(): boolean {
    return this.visits.size > 0;
  }

  /** The first page, with the popups over it closed. */
  async mainPage(): Promise<Page> {
    const [first, ...popups] = this.context.pages();
    await Promise.all(popups.map((popup) => popup.close()));
    this.visits.clear();
    return first ?? this.context.newPage();
  }

  async resize({ width, height }: { width?: number; height?: number }, isOpening: boolean): Promise<void> {
    const page = isOpening ? await this.mainPage() : this.page;
    const size = page.viewportSize() ?? VIEWPORT;
    await page.setViewportSize({ width: width ?? size.width, height: height ?? size.height });
  }

  async during<T>(access: HostAccess, work: () => Promise<T>): Promise<T> {
    this.hosts.begin(access);
    this.visits.clear();
    this.pass.forget();
    try {
      return await work();
    } finally {
      this.hosts.end();
    }
  }

  /** What has happened since the last call that a snapshot does not show. */
  takeNotes(): string[] {
    const blocked = this.hosts.takeBlocked().join(', ');
    if (blocked)
      this.notes.add(`Blocked: ${blocked}. If the page needs some, open it again with them in hosts.`);

    const notes = [...this.notes];
    this.notes.clear();
    return [...notes, ...this.problems.take()];
  }

  close(): Promise<void> {
    return this.context.close();
  }

  private note(text: string): void {
    if (this.notes.size < MAX_NOTES) this.notes.add(text);
  }

  private noteDialog(type: string, message: string): void {
    this.note(`A dialog (${clip(type, 20)}) was accepted: ${clip(message, 300)}`);
  }

  private onRequest(request: Request): void {
    if (!isVisit(request)) return;
    this.visits.add(request);
    this.expectVisit(request.url());
  }

  private expectVisit(url: string): void {
    const address = parseUrl(url);
    if (!address || !/^https?:$/.test(address.protocol) || this.folder.has(url)) return;

    this.hosts.expectVisit(hostOf(address));
    // The proxy may remember a no from when the host was only wanted for a picture.
    this.pass.forget();
  }

  /** A popup's first request can come well after the click, and this event comes with it. */
  private async watchPopups(page: Page): Promise<void> {
    const protocol = await this.context.newCDPSession(page);
    protocol.on('Page.windowOpen', ({ url }) => this.expectVisit(url));
    await protocol.send('Page.enable');
  }

  private onPage(page: Page): void {
    const count = this.context.pages().length;
    if (count > MAX_PAGES) return void page.close().catch(() => {});
    if (count > 1) this.note('A new window opened, and is shown. Use back to leave it.');

    // It fails only for a page that has closed.
    this.watchPopups(page).catch(() => {});
    page.on('download', () => this.note('A download was refused. Use web_fetch or a command for files.'));
    page.on('filechooser', () => this.note('The page asked for a file, and the browser cannot upload one.'));
    page.on('crash', () => void page.close().catch(() => {}));
  }
}

export function noPage(): ToolError {
  return new ToolError('No page is open, or it was closed after a long pause. Use the open action.');
}

/** Whether it loads a whole page, and not a frame or a picture within one. */
function isVisit(request: Request): boolean {
  if (!request.isNavigationRequest()) return false;
  try {
    return request.frame().parentFrame() === null;
  } catch {
    // A popup has no frame yet when it makes its first request.
    return true;
  }
}
