import { EventEmitter } from 'node:events';
import { REMOTE_KEYS } from '../../../core/config/remote-control';
import type { Engine } from '../../../core/engine';
import { problemOf, UserError, type Problem } from '../../../core/errors/user-error';
import type { RemoteControl, RemoteState } from '../../../core/view-models/remote';
import { waitingIn } from '../../../core/view-models/waiting';
import { phrase } from '../../../resources/translations';
import { refuseIfUnsaved, type AppWindow } from '../app-window';
import type { AskWithDialog } from '../approval-dialog';
import type { Attention } from '../attention';
import type { DesktopStore } from '../desktop-store';
import type { Windows } from '../windows';
import type { Daemon } from './daemon';
import { hostOf, isInTheClear, parseLink, type DaemonLink } from './daemon-link';
import { expireForClients } from './expiry';
import { Sharing } from './sharing';

interface Parts {
  engine: Engine;
  store: DesktopStore;
  windows: Windows;
  attention: Attention;
  approve: AskWithDialog;
  uiFolder: string;
}

/**
 * Remote control in both directions. A daemon stays connected while the windows are on this computer, so that
 * each machine can call for the user wherever they are.
 */
export class Remote extends EventEmitter<{ changed: [] }> {
  readonly sharing: Sharing;
  daemon: Daemon | undefined;

  /** Why the daemon that was saved could not even be tried. */
  private problem: Problem | null = null;

  constructor(private readonly parts: Parts) {
    super();
    this.setMaxListeners(0);
    const { engine, store, windows, uiFolder } = parts;
    const changed = (): void => void this.emit('changed');

    this.sharing = new Sharing(engine, store, uiFolder, changed);
    expireForClients(engine);
    for (const source of [engine.approvals, engine.questions]) source.on('changed', changed);
    windows.on('moved', changed);
  }

  /** Takes up what was on when the app last ran. It waits for no network. */
  async resume(): Promise<void> {
    const { engine, store } = this.parts;
    void this.sharing.resume();

    const address = store.get('daemon')?.address;
    if (!address) return;
    try {
      const token = await engine.secrets.get(REMOTE_KEYS.daemon);
      if (token) this.adopt(await this.open({ address, token }));
      else this.problem = { message: phrase('remote.tokenGone', { host: hostOf(address) }), remedy: 'retry' };
    } catch (error) {
      this.problem = problemOf(error);
    }
  }

  /** Each window is on a machine of its own choice. */
  controlFor(window: AppWindow): RemoteControl {
    return {
      on: (event, listener) => this.on(event, listener),
      off: (event, listener) => this.off(event, listener),
      read: () => this.read(window),
      share: (changes) => this.sharing.change(changes),
      renewLink: () => this.sharing.renewLink(),
      connect: (link, acceptsPlainHttp) => this.connect(window, link, acceptsPlainHttp),
      forget: () => this.forget(),
      move: (to, sessionId) => this.move(window, to, sessionId),
      previewPort: () => this.previewPort(),
    };
  }

  private read(window: AppWindow): RemoteState {
    const { engine, store } = this.parts;
    const address = store.get('daemon')?.address;
    const { approvals = [], questions = [] } =
      (window.machine ? waitingIn(engine) : this.daemon?.waiting) ?? {};

    return {
      sharing: this.sharing.state,
      daemon: this.daemon?.state ?? (address ? { address, isConnected: false, problem: this.problem } : null),
      waitingElsewhere: [...new Set([...approvals, ...questions].map(({ sessionId }) => sessionId))],
    };
  }

  /** A link is saved, in place of the one before, only once it has worked. */
  private async connect(
    window: AppWindow,
    text: string,
    acceptsPlainHttp: boolean,
  ): Promise<{ plainHost: string } | null> {
    const { engine, store, windows } = this.parts;
    const link = parseLink(text);
    refuseIfUnsaved(windows.all.filter((each) => each === window || each.machine));
    if (isInTheClear(link.address) && !acceptsPlainHttp) return { plainHost: hostOf(link.address) };

    const daemon = await this.open(link);
    try {
      const problem = await daemon.firstTry();
      if (problem) throw UserError.of({ message: problem.message, remedy: 'retry' });

      // In this order, a failure halfway cannot leave one daemon's token beside another's address.
      store.set('daemon', null);
      await engine.secrets.set(REMOTE_KEYS.daemon, link.token);
      store.set('daemon', { address: link.address, isShown: false });
    } catch (error) {
      daemon.close();
      throw error;
    }

    this.adopt(daemon);
    // The other windows' connections were to the daemon that this one replaces.
    for (const other of windows.all)
      if (other !== window && other.machine)
        other.moveTo(other.machine === link.address ? link.address : null);
    window.moveTo(link.address);
    return null;
  }

  private async forget(): Promise<void> {
    const { engine, store, windows } = this.parts;
    refuseIfUnsaved(windows.all.filter(({ machine }) => machine));
    await engine.secrets.set(REMOTE_KEYS.daemon, undefined);

    for (const window of windows.all) if (window.machine) window.moveTo(null);
    store.set('daemon', null);
    this.adopt(undefined);
  }

  private move(window: AppWindow, to: 'local' | 'daemon', sessionId?: string): void {
    const { store } = this.parts;
    const machine = to === 'daemon' ? (store.get('daemon')?.address ?? null) : null;

    if (sessionId) window.show({ type: 'open-session', id: sessionId }, machine);
    else window.unlessEditsStay(() => window.moveTo(machine));
  }

  private async previewPort(): Promise<number> {
    if (!this.daemon) throw new UserError('preview.closed');
    return this.daemon.previewPort();
  }

  private async open(link: DaemonLink): Promise<Daemon> {
    const { engine, approve } = this.parts;
    const [{ Daemon }, { trustedAuthorities }] = await Promise.all([
      import('./daemon'),
      import('./authorities'),
    ]);
    const authorities = link.address.startsWith('https:') ? await trustedAuthorities(engine.env) : undefined;

    return new Daemon({ ...link, authorities }, (request, signal) => approve(request, signal, link.address));
  }

  private adopt(daemon: Daemon | undefined): void {
    this.daemon?.close();
    this.daemon = daemon;
    this.problem = null;

    const follow = (): void => {
      if (daemon) this.parts.attention.follow(daemon.state.address, daemon.waiting);
      this.emit('changed');
    };
    daemon?.on('changed', follow);
    follow();
  }
}
