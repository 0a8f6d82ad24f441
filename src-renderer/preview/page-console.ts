import { makeAutoObservable, observable, runInAction } from 'mobx';
import type { HostStanding } from '../../core/view-models/types';
import { t } from '../app/language';
import { webAddress, type MessageOf } from './page-messages';

const MAX_LINES = 200;

/** Of one page, as each costs a look at the policy. */
const MAX_HOSTS = 20;

const NEVER_ALLOWED = /^(frame-src|object-src|form-action)$/;

export interface Line {
  level: 'log' | 'warn' | 'error';
  text: string;
  count: number;
}

/** What one load of a page has logged, and the hosts that it was kept from. */
export class PageConsole {
  lines: Line[] = [];
  /** In the order in which they came, so that no line moves under the pointer. */
  readonly hosts = observable.map<string, HostStanding | undefined>();

  constructor(
    private readonly origin: string,
    private readonly askAbout: (host: string) => Promise<HostStanding>,
  ) {
    makeAutoObservable(this);
  }

  get errors(): Line[] {
    return this.lines.filter(({ level }) => level === 'error');
  }

  take(message: MessageOf<'log'> | MessageOf<'failed'> | MessageOf<'blocked'>): void {
    if (message.type === 'log') return this.add(message.level ?? 'log', message.text);

    const url = webAddress(message.url);
    const host = url && hostOf(url);
    if (message.type === 'failed') {
      const { status } = message;
      // A blocked host has a line of its own, and is nothing for the agent to fix.
      if (!host || !this.hosts.has(host))
        this.add('error', t(status ? 'preview.failedWith' : 'preview.failed', { url: message.url, status }));
    } else if (host && url.origin !== this.origin) this.block(host, message.directive);
  }

  private block(host: string, directive: string): void {
    if (NEVER_ALLOWED.test(directive))
      return this.add(
        'warn',
        t(directive === 'form-action' ? 'preview.noForm' : 'preview.noFrame', { host }),
      );
    if (this.hosts.has(host) || this.hosts.size >= MAX_HOSTS) return;

    this.hosts.set(host, undefined);
    void this.askAbout(host)
      .catch((): HostStanding => 'deny')
      .then((standing) => runInAction(() => this.hosts.set(host, standing)));
  }

  private add(level: Line['level'], given: string): void {
    // The origin holds the preview's secret, and Cairn's own script is no part of the page's stack.
    const text = given
      .replace(/\n.*\/\.cairn-preview\/.*/g, '')
      .replaceAll(this.origin, '')
      .replaceAll(new URL(this.origin).host, 'localhost');

    const same = level === 'log' ? this.lines.slice(-1) : this.lines;
    const repeated = same.find((line) => line.level === level && line.text === text);
    if (repeated) {
      repeated.count++;
      return;
    }

    // A page that logs a lot must not push out its errors.
    const spare = this.lines.findIndex((line) => line.level !== 'error');
    if (this.lines.length >= MAX_LINES && spare >= 0) this.lines.splice(spare, 1);
    if (this.lines.length < MAX_LINES) this.lines.push({ level, text, count: 1 });
  }
}

/** As the policy names hosts: with a port only on this machine. */
function hostOf({ hostname, port, protocol }: URL): string {
  const isLocal = /^((.+\.)?localhost|(127|0)\.[\d.]+|\[::1\])$/.test(hostname);
  return isLocal ? `${hostname}:${port || (/^(https|wss):/.test(protocol) ? 443 : 80)}` : hostname;
}
