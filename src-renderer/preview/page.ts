import { makeAutoObservable, runInAction } from 'mobx';
import type { ShownSite } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { t } from '../app/language';
import type { PageAddress } from '../workbench/workbench-state';
import { putPicked, putPicture } from './comment-draft';
import { PageConsole } from './page-console';
import { PageFrame, type FrameEvent } from './page-frame';
import { webAddress, type MessageOf } from './page-messages';

/** A frame does not say that it has failed, so a preview that stays silent this long cannot be reached. */
const REACH_MS = 5000;
const MAX_TRAIL = 50;

/** What the page wants of the user. */
type Request = { link: string } | { says: string; asks: boolean };

let lastKey = 0;

/** A previewed page as the window knows it. It outlasts its frame, so a pane that opens again shows the same place. */
export class Page {
  readonly key = ++lastKey;
  /** The paths that have been shown. The frame's own history is the tab's too, so it is not used. */
  trail: string[] = [];
  position = 0;
  reach: 'waiting' | 'reached' | 'unreachable' = 'waiting';
  note: MessageOf<'shown'>['note'] = undefined;
  console: PageConsole | undefined = undefined;
  request: Request | undefined = undefined;
  isPicking = false;
  /** What the arrow keys have reached, for a screen reader. */
  pointing = '';

  private shown: { frame: PageFrame; site: ShownSite } | undefined = undefined;
  private scroll = '';
  /** Set from our own opening of a path until the page there speaks, by when a redirect may have changed the path. */
  private isOpening = false;
  private hasSpoken = false;
  /** The frame shows something that has no script of ours, such as an image. */
  private isAway = false;

  constructor(
    readonly id: string,
    readonly address: PageAddress,
  ) {
    makeAutoObservable<Page, 'shown'>(this, { address: false, shown: false });
  }

  get path(): string {
    return this.trail[this.position] ?? '';
  }

  /** Where the page is now, as the agent and the user would name it. */
  get location(): string {
    const { address, path } = this;
    if (!path) return nameOf(address);
    return 'url' in address
      ? nameOf(address) + decoded(path).replace(/^\/$/, '')
      : decoded(path).slice(1) || '/';
  }

  /** For a page of the folder, the file that shows. */
  get file(): string {
    if (!this.path && 'path' in this.address) return this.address.path;
    return decoded(this.path.replace(/[?#].*/, '').replace(/\/$/, '/index.html'), decodeURIComponent).slice(
      1,
    );
  }

  get canPick(): boolean {
    return this.isPicking || (this.console !== undefined && !this.note && !this.isAway);
  }

  get canGoBack(): boolean {
    return this.isAway || this.position > 0;
  }

  get canGoForward(): boolean {
    return this.position < this.trail.length - 1;
  }

  /** Shows the page in an element, until the returned function is called. */
  showIn(parent: HTMLElement, site: ShownSite, origin: string): () => void {
    const frame = new PageFrame(parent, origin, t('preview.title'), (event) => this.take(event));
    this.shown = { frame, site };
    this.reach = 'waiting';
    if (this.trail.length === 0) this.trail = [site.start];
    this.reload();

    const giveUp = (): void => {
      if (this.reach === 'waiting') this.reach = 'unreachable';
    };
    const timer = setTimeout(() => runInAction(giveUp), REACH_MS);
    return () => {
      clearTimeout(timer);
      frame.close();
    };
  }

  reload(): void {
    if (!this.shown) return;
    const { frame, site } = this.shown;

    this.isOpening = true;
    void frame.open(`${frame.origin}/${site.entrance.slice(1)}#${this.path}`);
  }

  step(by: 1 | -1): void {
    this.request = undefined;
    if (by > 0 || !this.isAway) {
      this.position += by;
      this.scroll = '';
    }
    this.reload();
  }

  setPicking(isOn: boolean): void {
    this.isPicking = isOn;
    this.pointing = '';
    this.shown?.frame.send({ type: 'pick', isOn });
    if (isOn) this.shown?.frame.focus();
  }

  answer(isConfirmed: boolean): void {
    this.request = undefined;
    if (isConfirmed) this.shown?.frame.send({ type: 'confirm' });
  }

  allow(host: string): Promise<void> {
    return engine.call('preview.allowHost', { secret: this.shown?.site.secret ?? '', host });
  }

  private take(event: FrameEvent): void {
    switch (event.type) {
      case 'entered':
        this.reach = 'reached';
        return;
      case 'shown':
        return this.begin(event);
      case 'loaded':
        // A page's message can arrive just after its frame's event, and then puts this right.
        this.isAway = !this.hasSpoken && !this.isOpening;
        this.hasSpoken = false;
        return;
      case 'moved':
        return this.arrive(event.path, event.replaces);
      case 'scrolled':
        this.scroll = event.places;
        return;
      case 'log':
      case 'failed':
      case 'blocked':
        return this.console?.take(event);
      case 'link':
        return this.follow(event.url);
      case 'dialog':
        return this.ask({ says: event.text, asks: event.asks });
      default:
        if (this.isPicking) this.takeFromPicker(event);
    }
  }

  private takeFromPicker(
    event: Extract<FrameEvent, { type: 'pointing' | 'picked' | 'picture' | 'cancelled' }>,
  ): void {
    if (event.type === 'pointing') this.pointing = event.label;
    else if (event.type === 'picked')
      putPicked(this.id, { ...event, page: nameOf(this.address), at: this.location });
    else if (event.type === 'picture') void putPicture(this.id, event);
    else this.setPicking(false);
  }

  private begin({ path, note }: MessageOf<'shown'>): void {
    if (!this.shown) return;
    const { frame, site } = this.shown;

    if (!this.isOpening && path !== this.path) this.scroll = '';
    this.arrive(path, this.isOpening);
    Object.assign(this, { note, isOpening: false, hasSpoken: true, isAway: false });
    this.console = new PageConsole(frame.origin, (host) =>
      engine.call('preview.wantHost', { secret: site.secret, host }),
    );

    if (this.scroll) frame.send({ type: 'scroll', places: this.scroll });
    if (this.isPicking) frame.send({ type: 'pick', isOn: true });
  }

  private arrive(path: string, replaces: boolean): void {
    if (replaces || path === this.path) {
      this.trail[this.position] = path;
      return;
    }

    if (this.request && 'link' in this.request) this.request = undefined;
    this.trail = [...this.trail.slice(0, this.position + 1), path].slice(-MAX_TRAIL);
    this.position = this.trail.length - 1;
  }

  /** A dev server's page may link to itself by its real address. */
  private follow(link: string): void {
    const url = webAddress(link);
    if (!url || url.protocol.startsWith('ws')) return;
    if (!('url' in this.address) || url.host !== nameOf(this.address)) return this.ask({ link: url.href });

    this.arrive(url.pathname + url.search + url.hash, false);
    this.scroll = '';
    this.reload();
  }

  /** A page must not swap the address that the user is about to open. */
  private ask(request: Request): void {
    if (!document.querySelector('.preview-request:is(:hover, :focus-within)')) this.request = request;
  }
}

/** What the user chose. Unlike a page's location, no page can word it. */
export function nameOf(address: PageAddress): string {
  return 'url' in address
    ? (webAddress(address.url)?.host ?? address.url)
    : (address.path.split(/[\\/]/).at(-1) ?? '');
}

function decoded(path: string, decode = decodeURI): string {
  try {
    return decode(path);
  } catch {
    return path;
  }
}
