import { action, observable, reaction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import type { Problem } from '../../core/view-models/types';
import { host, machine } from '../app/connection';
import { say, t } from '../app/language';
import { problemOf } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { nameOf, type Page } from './page';
import { PageNotices } from './page-notices';

/** The widths that a page can be given. One that is wider than the pane is scaled down. */
export const WIDTHS = { pane: undefined, phone: 390, desktop: 1280 };
export type Size = keyof typeof WIDTHS;

/** Only this Chromium and later obey the header that turns a page's WebRTC off. Elsewhere it can reach any host that way. */
const CONFINES_PAGES = Number(/Chrome\/(\d+)/.exec(navigator.userAgent)?.[1]) >= 152;

/** The sessions whose pages the user wants shown all the same. */
const allowed = observable.set<string>();

interface Props {
  page: Page;
  size: Size;
  /** Tells two stages apart. */
  caption?: string;
  /** Lies over the page. */
  children?: ReactNode;
}

/** One page, or a question where this browser cannot confine it. */
export const Stage = observer(function Stage(props: Props): ReactElement {
  const { id } = props.page;
  if (CONFINES_PAGES || allowed.has(id)) return <ShownPage {...props} />;

  return (
    <section className="preview-stage" aria-label={props.caption}>
      <div className="preview-room">
        <div className="preview-trouble">
          <p>{t('preview.unconfined')}</p>
          <Button onClick={action(() => allowed.add(id))}>{t('preview.showAnyway')}</Button>
        </div>
      </div>
    </section>
  );
});

/** One page in its frame, at the chosen size. */
const ShownPage = observer(function ShownPage({ page, size, caption, children }: Props): ReactElement {
  const viewer = {
    origin: window.cairnPort && location.protocol === 'file:' ? 'file://' : location.origin,
    isRelayed: machine !== null,
  };
  const view = useView('preview', JSON.stringify({ id: page.id, address: page.address, viewer }));
  const site = view.state;
  const relay = useRelay();
  const origin = site && originOf(site.origin, relay.port);

  const room = useRef<HTMLDivElement>(null);
  const screen = useRef<HTMLDivElement>(null);
  const scale = useScale(room, WIDTHS[size]);

  useEffect(() => {
    if (!site || !origin || !screen.current) return undefined;

    const hide = page.showIn(screen.current, site, origin);
    const stop = reaction(
      () => site.live.version,
      () => page.reload(),
    );
    return () => (stop(), hide());
  }, [page, site, site?.secret, origin]);

  const failure = view.failure ?? relay.failure;
  const trouble = failure ? say(failure.message) : troubleOf(page, origin, site?.live.isClosed);
  const style = { width: WIDTHS[size], height: `${100 / scale}%`, scale: String(scale) };

  return (
    <section className="preview-stage" aria-label={caption}>
      {caption && <h3>{caption}</h3>}
      <PageNotices page={page} />
      <div ref={room} className="preview-room" data-size={size}>
        <div
          ref={screen}
          className="preview-screen"
          style={style}
          data-hidden={Boolean(trouble) || page.reach !== 'reached' || undefined}
        />
        {trouble && <output className="preview-trouble">{trouble}</output>}
        {!trouble && page.reach === 'waiting' && (
          <p className="preview-trouble placeholder-late">{t('app.loading')}</p>
        )}
        {children}
      </div>
    </section>
  );
});

function troubleOf({ reach, note, address }: Page, origin = '', isClosed = false): string | undefined {
  const turn = ('turn' in address && address.turn) || undefined;

  if (isClosed) return t('preview.closed');
  if (reach === 'unreachable') return t('preview.unreachable', { port: origin.replace(/.*:/, '') });
  if (!note || note === 'earlier' || note === 'later') return undefined;
  if (note === 'notKept' || (note === 'missing' && turn)) return t(`past.${note}`, { turn: turn ?? 0 });
  return t(`preview.${note}`, { page: nameOf(address) });
}

/** On a daemon, the desktop app offers the daemon's previews on a port of this machine. */
function useRelay(): { port?: number; failure?: Problem } {
  const [relay, setRelay] = useState<ReturnType<typeof useRelay>>({});

  useEffect(() => {
    if (machine === null) return;
    host.call('remote.previewPort', {}).then(
      (port) => setRelay({ port }),
      (error: unknown) => setRelay({ failure: problemOf(error) }),
    );
  }, []);
  return relay;
}

/** A daemon may name any origin, and is given only one that leads back to it. */
function originOf(named: string, relayPort: number | undefined): string | undefined {
  if (machine === null) return new URL(named).origin;

  const [, name] = /^http:\/\/([\da-f]+\.localhost):\d+$/.exec(named) ?? [];
  return name && relayPort ? `http://${name}:${relayPort}` : undefined;
}

function useScale(room: { current: HTMLElement | null }, width: number | undefined): number {
  const [available, setAvailable] = useState(Infinity);

  useEffect(() => {
    // A hidden pane has no width, and its page keeps the size that it had.
    const watcher = new ResizeObserver(
      ([entry]) => entry?.contentRect.width && setAvailable(entry.contentRect.width),
    );
    if (room.current) watcher.observe(room.current);
    return () => watcher.disconnect();
  }, [room]);
  return width ? Math.min(1, available / width) : 1;
}
